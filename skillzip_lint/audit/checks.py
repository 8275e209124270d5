"""All the checks on a rewrite, but for its cost."""

import posixpath
import re
from collections import Counter
from collections.abc import Iterator, Mapping

import yaml

from skillzip_lint.audit.coverage import Coverage
from skillzip_lint.audit.link_checks import Equals, dead_links, lost_routes, retargeted
from skillzip_lint.audit.page import read_page, split_front
from skillzip_lint.audit.splits import undo_splits
from skillzip_lint.audit.terms import Fault, Terms
from skillzip_lint.audit.version import Version, is_markdown
from skillzip_lint.words import host_syntax

_BOM = b"\xef\xbb\xbf"


def find_faults(old: Mapping[str, bytes], new: Mapping[str, bytes], terms: Terms) -> list[Fault]:
    """What is wrong with `new` as a rewrite of `old`. Both are by path within the bundle."""
    before, after = Version(old, terms), Version(new, terms)
    touched = _touched(before, after)
    undone = undo_splits(before, after)
    faults = [
        fault
        for path in touched
        for fault in _locked(before, path, only_split=undone.old.get(path) == undone.new.get(path))
    ]
    for path in filter(is_markdown, touched):
        if path in old and path in new:
            faults += _bytes(path, old[path], new[path])
            faults += _lost_expansions(before, after, path)
            faults += _front_matter(before, after, path)
    faults += undone.faults
    if (undone.old, undone.new) == (old, new):
        faults += _changed_meaning(before, after)
    else:
        faults += _changed_meaning(Version(undone.old, terms), Version(undone.new, terms))
    faults += dead_links(before, after, touched)
    stranded = (before.reached() & new.keys()) - after.reached() if touched else ()
    faults += [Fault("route", path, 1, "can no longer be reached") for path in sorted(stranded)]
    return faults


def _touched(before: Version, after: Version) -> list[str]:
    old, new = before.files, after.files
    return sorted(path for path in {*old, *new} if old.get(path) != new.get(path))


def _changed_meaning(before: Version, after: Version) -> list[Fault]:
    old, new, terms, faults = before.files, after.files, before.terms, list[Fault]()
    coverage, touched = Coverage(before, after), _touched(before, after)
    documents = list(filter(is_markdown, touched))
    equals = Equals(before, after, [path for path in documents if path not in old])
    for path in documents:
        if path not in new and (path in terms.entries or not equals.has_twin(path)):
            check = "entry" if path in terms.entries else "coverage"
            faults.append(Fault(check, path, 1, "is gone"))
    for path in documents:
        if path in old and path in new:
            faults += coverage.changed_file(path)
            faults += lost_routes(before, after, path, equals)
            faults += retargeted(before, after, path, equals)
    for path in documents:
        if path not in old and path not in equals.copies:
            faults += coverage.new_file(path)
    faults += _unrendered(before, after, [p for p in documents if p not in equals.copies])
    return faults


def _locked(before: Version, path: str, *, only_split: bool) -> Iterator[Fault]:
    if not is_markdown(path):
        yield Fault("locked", path, 1, "changed, and is not Markdown")
    elif any(not folder or path.startswith(folder + "/") for folder in before.signed_folders):
        yield Fault("locked", path, 1, "changed, and the bundle is signed")
    elif path in before.files and (reason := before.terms.locked(path, only_split)):
        yield Fault("locked", path, 1, f"changed, and {reason}")


def _unrendered(before: Version, after: Version, documents: list[str]) -> Iterator[Fault]:
    had = {text for p in documents if p in before.files for text in before.page(p).unrendered}
    had.update(
        text for each in before.terms.restored for text in read_page(each.encode()).unrendered
    )
    for path in filter(after.files.__contains__, documents):
        for text in sorted(after.page(path).unrendered - had):
            yield Fault("coverage", path, 1, f'added "{text[:80]}", which is not rendered')


def _bytes(path: str, old: bytes, new: bytes) -> Iterator[Fault]:
    def line_ends(data: bytes) -> set[bytes]:
        crlf = data.count(b"\r\n")
        counts = {b"\r\n": crlf, b"\n": data.count(b"\n") - crlf}
        return {end for end, count in counts.items() if count}

    if old.startswith(_BOM) != new.startswith(_BOM):
        yield Fault("bytes", path, 1, "its byte order mark changed")
    if line_ends(old) and not line_ends(new) <= line_ends(old):
        yield Fault("bytes", path, 1, "its line ends changed")
    if old.endswith(b"\n") != new.endswith(b"\n"):
        yield Fault("bytes", path, 1, "its final newline changed")


def _lost_expansions(before: Version, after: Version, path: str) -> Iterator[Fault]:
    if posixpath.basename(path) != "SKILL.md":
        return
    old, new = (version.files[path].decode(errors="replace") for version in (before, after))
    pattern = host_syntax.ALWAYS_EXPANDED
    if re.search(host_syntax.TAKES_ARGUMENTS, old):
        pattern += f"|{host_syntax.ARGUMENT}"

    def expanded(text: str) -> Counter[str]:
        if after.files.keys() <= before.files.keys():  # nothing moved, so a line may be a paste
            text = "\n".join(dict.fromkeys(text.splitlines()))
        names = re.findall(host_syntax.IMPORT, text)
        imports = (f"@{name}" for name in names if before.target(path, name)[0] in before.files)
        return Counter([*re.findall(pattern, text), *imports])

    for text in expanded(old) - expanded(new):
        yield Fault("entry", path, 1, f"lost `{text}`, which a host expands only here")


def _front_matter(before: Version, after: Version, path: str) -> Iterator[Fault]:
    old, new = (split_front(version.files[path])[0] for version in (before, after))
    only_quoted = re.sub("['\"]", "", old) == re.sub("['\"]", "", new)
    if old != new and not (only_quoted and _is_yaml(new) and not _is_yaml(old)):
        yield Fault("entry", path, 1, "its front matter changed")


def _is_yaml(front: str) -> bool:
    try:
        list(yaml.parse(front, Loader=yaml.CSafeLoader))
    except yaml.YAMLError:
        return False
    return True
