"""A bundle's repeats: as a table, and as the share of each file and section that can go."""

from collections.abc import Iterator

from skillzip_lint.basics.grouping import grouped
from skillzip_lint.basics.terminal import shortened
from skillzip_lint.bundle.bundle import Bundle
from skillzip_lint.bundle.findings import Edit, Finding, Place, Stage
from skillzip_lint.markdown.plain_text import plain_text
from skillzip_lint.reports.page.html import Content, Html, table, tag
from skillzip_lint.rules.run_rules import run_rules, selected

OPEN_ROWS, MAX_ROWS, MAX_PLACES = 10, 300, 4
EXCERPT_CHARACTERS = 160

_NEAR_COPIES = ("overlapping-section", "drifted-copy")
_ACTIONS = {
    Stage.REMOVE: ("takes out 1 copy", "takes out {:,} copies"),
    Stage.LINK: ("puts a link for 1 copy", "puts links for {:,} copies"),
    Stage.MERGE_FILES: ("keeps one of the files", "keeps one of each of {:,} sets"),
    Stage.SHARE: ("moves it to a shared file", "moves it to a shared file"),
}


class Repeats:
    def __init__(self, bundle: Bundle) -> None:
        self._bundle = bundle
        rules = (r for r in selected(bundle) if r.family == "redundancy")
        self.findings = run_rules(bundle, (rule for rule in rules if rule.name != "witness-lost"))
        self.tokens = _saved(self.findings)
        self._cuts: dict[str, dict[int, int]] = {}
        self._deleted: set[str] = set()
        for edit in _edits(self.findings):
            self._deleted.update(path for path, data in edit.files.items() if data is None)
            for splice in edit.splices:
                cut = splice.end - splice.start - len(splice.text)
                self._cuts.setdefault(splice.path, {})[splice.start] = max(cut, 0)

    def share(self, path: str, start: int, end: int) -> float:
        """How much of these bytes a fix would remove."""
        cut = sum(size for at, size in self._cuts.get(path, {}).items() if start <= at < end)
        return 1 if path in self._deleted else min(cut / max(end - start, 1), 1)

    def listing(self) -> Iterator[Html]:
        """One row for each text, the dearest first."""
        groups = grouped(self.findings, _row_of)
        ordered = sorted(
            groups.values(),
            key=lambda group: (-_saved(group), not _is_near_copy(group), -len(group)),
        )
        rows = [self._row(group) for group in ordered[:MAX_ROWS]]
        header = ("Text", "Where", "What --fix does", "Saves")
        yield table(header, rows[:OPEN_ROWS], "repeats") if rows else tag("p.quiet", "None found.")
        if rest := rows[OPEN_ROWS:]:
            title = f"{len(rest):,} more" + (
                f", of {len(ordered):,}" if len(ordered) > MAX_ROWS else ""
            )
            yield tag("details", tag("summary", title), table(header, rest, "repeats"))

    def _row(self, group: list[Finding]) -> list[Content]:
        first = group[0]
        others = (place for finding in group for place in finding.related)
        places = list(dict.fromkeys(map(self._at, (*others, *(each.place for each in group)))))
        more = len(places) - MAX_PLACES
        where = [tag("div", place) for place in places[:MAX_PLACES]]
        if more > 0:
            where.append(tag("div.quiet", f"and {more:,} more"))
        if first.edit:
            one, several = _ACTIONS.get(first.edit.stage, _ACTIONS[Stage.REMOVE])
            action = tag("span.fixable", several.format(len(group)) if group[1:] else one)
        else:
            action = tag("span", f"leaves it: {first.kept}" if first.kept else "leaves it to you")
        rules = tag("div.quiet", ", ".join(dict.fromkeys(each.rule for each in group)))
        excerpt = plain_text(first.place.excerpt).strip() or first.place.excerpt
        text = shortened(excerpt or first.message, EXCERPT_CHARACTERS)
        is_one_of_many = first.edit and first.edit.stage is Stage.SHARE
        note = tag("div.quiet", first.message) if is_one_of_many or _is_near_copy(group) else ""
        saved = _saved(group)
        return [
            [text, note],
            where,
            [tag("div", action, title=first.message), rules],
            f"{saved:,}" if saved else "",
        ]

    def _at(self, place: Place) -> str:
        bundle = self._bundle
        return (
            f"{bundle.local(place.path) if bundle.holds(place.path) else place.path}:{place.line}"
        )


def _row_of(finding: Finding) -> object:
    """Copies of one text share a row, and so does all that one edit does."""
    if finding.edit and finding.edit.stage in (Stage.MERGE_FILES, Stage.SHARE):
        return finding.edit
    if finding.rule in _NEAR_COPIES:
        return finding.place[:2], finding.rule
    other = (finding.related or (finding.place,))[0]
    return other[:2], bool(finding.edit), finding.kept


def _is_near_copy(group: list[Finding]) -> bool:
    return group[0].rule in _NEAR_COPIES


def _edits(findings: list[Finding]) -> set[Edit]:
    return {finding.edit for finding in findings if finding.edit}


def _saved(findings: list[Finding]) -> int:
    return sum(edit.tokens for edit in _edits(findings))
