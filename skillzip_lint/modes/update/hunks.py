"""Finding a hunk's place in a file from which a fix may since have taken text.

Removed text next to the change is put back, so that the new lines stand among the very
neighbours that their author saw. The compression that follows removes it again, if it still can.
"""

from functools import cached_property

from skillzip_lint.basics import paths
from skillzip_lint.basics.errors import PatchRefusedError
from skillzip_lint.files.formats.lock_file import Removal
from skillzip_lint.markdown.document import Document
from skillzip_lint.modes.update.diffs import Hunk, Line
from skillzip_lint.modes.update.line_edits import Placed
from skillzip_lint.modes.update.patched_file import Target, headings_at
from skillzip_lint.modes.update.removed_lines import RemovedRun

Matches = dict[int, int]
"""For each old line of a hunk that is still in the file, its line there."""


def place_hunk(target: Target, hunk: Hunk) -> Placed:
    old = hunk.old
    if not any(map(str.strip, old)) and not target.is_base and not _is_at_the_end(target, hunk):
        raise target.refusal(hunk, "it has no context, and a fix may have shifted the lines")
    starts = target.text.find(old) if old else [min(hunk.start, len(target.text.lines))]
    if hunk.start in starts and target.is_base:
        starts = [hunk.start]
    if len(starts) > 1:
        raise target.refusal(hunk, f"it fits in {len(starts)} places; give it more context")
    if not target.is_base and starts != [hunk.start] and _is_all_removed(target, hunk):
        raise target.refusal(hunk, "a fix removed all of its lines, so nothing shows where it goes")
    if starts:
        return Placed(target.path, starts[0], starts[0] + len(old), hunk.lines)
    if not paths.is_markdown(target.path):
        raise target.refusal(hunk, "its lines are not in the file")
    return _Alignment(target, hunk).placed()


def _is_at_the_end(target: Target, hunk: Hunk) -> bool:
    lines = target.text.lines
    return not lines or (
        hunk.start + len(hunk.old) == len(lines) and not target.removed_lines.removals
    )


def _is_all_removed(target: Target, hunk: Hunk) -> bool:
    """If its lines are in the file too, they may be the witnesses of those that it means."""
    old = hunk.old
    absent = (
        target.removed_lines.in_hunk(old)
        if target.text.lines and target.removed_lines.removals
        else {}
    )
    filled = [absent.get(index) for index, line in enumerate(old) if line.strip()]
    return bool(absent) and all(each and each.removals for each in filled)


class _Alignment:
    def __init__(self, target: Target, hunk: Hunk) -> None:
        self._target, self._hunk, self._old = target, hunk, hunk.old
        self._absent = target.removed_lines.in_hunk(self._old)
        self._filled = [index for index, line in enumerate(self._old) if line.strip()]
        self._positions: list[int] = []
        """For each line of the hunk, how many old lines stand before it."""
        count = 0
        for line in hunk.lines:
            self._positions.append(count)
            count += line.sign != "+"

    def placed(self) -> Placed:
        for index in self._deleted:
            is_gone = index in self._absent and self._old[index] not in self._target.text.numbers
            if is_gone and (reason := self._moved(self._absent[index])):
                raise self._refusal(reason)
        matches = self._only_match()
        low, high = self._needed(matches)
        gone = {
            index: self._absent[index]
            for index in self._filled
            if low <= index < high and index not in matches
        }
        for removed in dict.fromkeys(gone.values()):
            self._require_whole(removed, matches)
        was = self._laid_out(matches, low, high, as_before=True)
        records = self._records(gone, was)
        dropped = tuple(dict.fromkeys(records[i] for i in self._deleted if i in records))
        for removal in dropped:
            if paths.child(self._target.bundle.root, removal.witness.path) in self._modules:
                raise self._refusal(
                    f"it changes text that now stands in {removal.witness.path}, which other files "
                    "read too; patch that file to change it for all"
                )
        return self._laid_out(matches, low, high, as_before=False)._replace(dropped=dropped)

    @property
    def _modules(self) -> set[str]:
        return self._target.removed_lines.modules

    @cached_property
    def _deleted(self) -> list[int]:
        pairs = zip(self._positions, self._hunk.lines, strict=True)
        return [position for position, line in pairs if line.sign == "-"]

    def _refusal(self, reason: str) -> PatchRefusedError:
        return self._target.refusal(self._hunk, reason)

    def _only_match(self) -> Matches:
        numbers, found = self._target.text.numbers, list[Matches]()
        for count, index in enumerate(self._filled):
            for start in numbers.get(self._old[index], ()):
                matches = self._match(self._filled[count:], start)
                is_new = not any(start in each.values() for each in found)
                if matches and is_new and self._agrees_with_the_lock(matches):
                    found.append(matches)
                if len(found) > 1:
                    raise self._refusal("it fits in several places; give it more context")
            if index not in self._absent:
                break
        if not found:
            raise self._refusal(self._why_not_found())
        return found[0]

    def _match(self, indexes: list[int], at: int) -> Matches | None:
        lines, passed = self._target.text.lines, self._target.removed_lines.read_first_lines
        matches: Matches = {}
        for index in indexes:
            while at < len(lines) and lines[at] != self._old[index]:
                if lines[at].strip() and at not in passed:
                    break
                at += 1
            if lines[at : at + 1] == [self._old[index]]:
                matches[index] = at
                at += 1
            elif index not in self._absent:
                return None
        return matches

    def _agrees_with_the_lock(self, matches: Matches) -> bool:
        """A line may match its witness in another section, where its neighbours never stood."""
        sections: list[list[int]] = [[]]
        for index in self._filled:
            removed = self._absent.get(index)
            if index in matches:
                is_heading = self._target.is_heading(matches[index])
            else:
                is_heading = bool(removed and removed.is_heading)
            if is_heading:
                sections.append([])
            sections[-1].append(index)
        for section in sections:
            present = [matches[index] for index in section if index in matches]
            gone = (self._absent[index] for index in section if index not in matches)
            headings = self._target.headings_at(present[0]) if present else ()
            if present and not all(each.may_be_under(headings) for each in gone):
                return False
        return True

    def _why_not_found(self) -> str:
        numbers = self._target.text.numbers
        missing = [index for index in self._filled if self._old[index] not in numbers]
        for index in missing:
            if index not in self._absent:
                return f'the file has no line "{self._old[index].strip()[:60]}"'
        for index in missing:
            if reason := self._moved(self._absent[index]):
                return reason
        if len(missing) == len(self._filled):
            return "a fix removed all of its lines, so nothing shows where it goes"
        return "its lines no longer stand together"

    def _moved(self, removed: RemovedRun) -> str:
        linked = [each.witness.path for each in removed.removals if each.stand_in]
        path = (
            self._target.bundle.local(removed.moved_to) if removed.moved_to else "".join(linked[:1])
        )
        return path and f"its text now stands in {path}; write the diff against that file"

    def _needed(self, matches: Matches) -> tuple[int, int]:
        """The old lines that are written: those in the file, the change, and its neighbours."""
        pairs = zip(self._positions, self._hunk.lines, strict=True)
        changes = [(at, at + (line.sign == "-")) for at, line in pairs if line.sign != " "]
        first, last = (changes[0][0], changes[-1][1]) if changes else (min(matches), min(matches))
        low, high = min(first, *matches), max(last, max(matches) + 1)
        above = max((index for index in self._filled if index < first), default=None)
        below = min((index for index in self._filled if index >= last), default=None)
        if above is not None and above not in matches:
            low = min(low, self._absent[above].start)
        if below is not None and below not in matches and self._absent[below].removals:
            high = max(high, self._absent[below].end)
        return low, high

    def _require_whole(self, removed: RemovedRun, matches: Matches) -> None:
        if reason := self._moved(removed):
            raise self._refusal(reason)
        shown = range(removed.start, removed.end)
        if (
            removed.start < 0
            or removed.end > len(self._old)
            or not matches.keys().isdisjoint(shown)
        ):
            raise self._refusal("it shows only a part of a passage that a fix removed")

    def _laid_out(self, matches: Matches, low: int, high: int, *, as_before: bool) -> Placed:
        """The hunk's new side, or its old one, in place of the file's lines that it matches."""
        lines, later = self._target.text.lines, iter(matches.values())
        first = next(later)
        out: list[Line] = []
        at, kept_apart = first, False
        for index, (sign, text) in zip(self._positions, self._hunk.lines, strict=True):
            is_new = sign == "+"
            if not (not as_before if is_new else low <= index < high):
                continue
            stays = as_before or sign != "-"
            if kept_apart and stays:
                if text.strip():
                    out.append(Line("", ""))
                kept_apart = False
            if is_new or index not in matches:
                if stays:
                    out.append(Line("+" if is_new else "", text))
                continue
            out.append(Line(" " if stays else "-", text))
            at += 1
            following = next(later, at)
            for line in lines[at:following]:  # blank lines give way to the hunk's own
                out += [Line("", ""), Line(" ", line)] if line.strip() else [Line("-", line)]
                kept_apart |= bool(line.strip())
            at = following
        return Placed(self._target.path, first, at, out)

    def _records(self, gone: dict[int, RemovedRun], was: Placed) -> dict[int, Removal]:
        """The record of each removed line. It must come back under the headings that it had."""
        document = Document(self._target.path, self._target.text.patched([was]).data)
        written = [line for line in was.lines if line.sign != "-"]
        numbers = [
            n for n, line in enumerate(written, was.start) if not line.sign and line.text.strip()
        ]
        records: dict[int, Removal] = {}
        for (index, removed), number in zip(gone.items(), numbers, strict=True):
            headings = headings_at(document, number)
            fitting = [each for each in removed.removals if each.place.headings == headings]
            if removed.removals and not fitting:
                raise self._refusal("a fix removed the section that it changes")
            if fitting:
                records[index] = fitting[0]
        return records
