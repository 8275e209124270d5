"""All that `repeated-in-file` and `covered-upstream` report."""

from collections.abc import Iterator

from skillzip_lint.bundle.bundle import Bundle
from skillzip_lint.bundle.findings import Finding
from skillzip_lint.edits.remove.block_links import block_findings
from skillzip_lint.edits.remove.copies import Copies
from skillzip_lint.edits.remove.repeated_sections import RepeatedSections

MAX_LISTED = 5


def repeat_findings(bundle: Bundle, rule: str) -> Iterator[Finding]:
    """The copies that stay are given once for each section."""
    sections, copies = bundle.derive(RepeatedSections), bundle.derive(Copies)
    yield from sections.findings[rule]
    found = [copies.finding(copy) for copy in copies.all if copy.rule == rule]
    found += (finding for name, finding in bundle.derive(block_findings) if name == rule)
    staying: dict[object, list[Finding]] = {}
    for finding in sorted(found, key=lambda each: each.place.offset):
        document, offset = bundle.document(finding.place.path), finding.place.offset
        if not finding.kept or not document:
            yield finding
        elif not sections.over(document.path, document.block_at(offset)):
            staying.setdefault((document, document.heading_above(offset)), []).append(finding)
    for first, *others in staying.values():
        more = f" ({len(others) + 1:,} repeats stay in this section)" if others else ""
        places = (each.place._replace(note="another repeat") for each in others[:MAX_LISTED])
        yield first._replace(message=first.message + more, related=(*first.related, *places))
