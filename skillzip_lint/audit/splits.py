"""Judging a split by undoing it: with each pointer replaced by its text, nothing may differ."""

import posixpath
import re
from collections import Counter
from collections.abc import Iterator
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple
from urllib.parse import unquote

from skillzip_lint.audit.split_pointers import Pointer, letters, lines_of, pointers_in
from skillzip_lint.audit.terms import Fault
from skillzip_lint.audit.version import Version, is_markdown
from skillzip_lint.words import section_words

_DESTINATION = re.compile(
    r"""(?:(?<=\]\()|(?<=\]: )|(?<=href=["'])|(?<=src=["']))(<[^<>]*>|[^()\s"']*)"""
)
_PROHIBITION = re.compile(
    rf"(?:{section_words.EMPHATIC_PROHIBITION}|(?:^|(?<=[.!?] ))(?:Never|Do not)\b(?![^.!?]*\?))"
    r"[^.!?。！？|:：\[<]{0,30}"
)
_CHANGELOG = re.compile(rf"(?i)[\W\d]*(?:\w+、)?\W*(?:{section_words.CHANGELOG})(?:\W.*)?")


def _without_destinations(text: str) -> str:
    return _DESTINATION.sub("", text) if "]" in text or "=" in text else text


class Line(NamedTuple):
    text: str
    path: str
    """The file that it stands in."""

    @property
    def words(self) -> str:
        return _without_destinations(self.text).rstrip()


class Undone(NamedTuple):
    """Two versions that differ only in what is not a split."""

    old: dict[str, bytes]
    new: dict[str, bytes]
    faults: list[Fault]


def undo_splits(before: Version, after: Version) -> Undone:
    undone = Undone(dict(before.files), dict(after.files), [])
    changed = [path for path, data in before.files.items() if after.files.get(path, data) != data]
    for path in changed:
        if posixpath.basename(path) == "SKILL.md":
            _Split(before, after, path, undone).undo([p for p in changed if is_markdown(p)])
    return undone


class _Split:
    def __init__(self, before: Version, after: Version, root: str, undone: Undone) -> None:
        self._before, self._after, self._root, self._undone = before, after, root, undone
        old, new = list(pointers_in(before, root)), list(pointers_in(after, root))
        same = {each.text for each in old} & {each.text for each in new}
        self._targets = {each.target for each in new if each.text not in same}
        grown = (
            each.target for each in new if before.files.get(each.target) != after.files[each.target]
        )
        self._targets.update(filter(self._took_from_the_root, set(grown) - self._targets))
        self._old = [each for each in old if each.target in self._targets]
        self._new = [each for each in new if each.target in self._targets]

    def _took_from_the_root(self, target: str) -> bool:
        gained = _said_lines(self._after, target) - _said_lines(self._before, target)
        return bool(gained & self._gone_from_the_root)

    @cached_property
    def _gone_from_the_root(self) -> set[str]:
        return _said_lines(self._before, self._root) - _said_lines(self._after, self._root)

    def undo(self, changed: list[str]) -> None:
        before, after, root, undone = self._before, self._after, self._root, self._undone
        if not self._targets:
            return
        had, has = (
            list(map(_without_destinations, lines_of(v.files[root]).lines)) for v in (before, after)
        )
        if had == has:  # a repaired link may look like a new pointer
            return
        undone.faults.extend(self._stray_lines())
        undone.faults.extend(self._invented_titles())
        undone.faults.extend(self._hidden_prohibitions())
        for target in self._targets:
            undone.new.pop(target, None)
            if target in before.files:
                undone.new[target] = before.files[target]
        old, new = self._joined(before, self._old), self._joined(after, self._new)
        if self._is_same(old, new):
            undone.new[root] = before.files[root]
            undone.faults.extend(self._torn_code())
        else:
            undone.old[root] = _text(before.files[root], old)
            undone.new[root] = _text(after.files[root], self._with_old_links(old, new))
        for path in set(changed) - self._targets - {root}:
            if undone.new.get(path) != after.files[path]:
                continue  # the split of another root has accounted for it
            old, new = (
                [Line(t, path) for t in lines_of(v.files[path]).lines] for v in (before, after)
            )
            if lines_of(before.files[path]).front == lines_of(after.files[path]).front:
                is_same = self._is_same(old, new)
                new = self._with_old_links(old, new)
                undone.new[path] = before.files[path] if is_same else _text(after.files[path], new)

    def _joined(self, version: Version, pointers: list[Pointer]) -> list[Line]:
        own, joined, start = lines_of(version.files[self._root]).lines, list[Line](), 0
        for pointer in pointers:
            joined += (Line(text, self._root) for text in own[start : pointer.span.start])
            moved = lines_of(version.files[pointer.target]).lines
            joined += (Line(moved[number], pointer.target) for number in pointer.section)
            start = pointer.span.stop
        return joined + [Line(text, self._root) for text in own[start:]]

    def _is_same(self, old: list[Line], new: list[Line]) -> bool:
        old, new = ([line for line in lines if line.text.strip()] for lines in (old, new))
        return len(old) == len(new) and all(map(self._says_the_same, old, new))

    def _says_the_same(self, old: Line, new: Line) -> bool:
        if old.text == new.text:
            return True  # a link that should have changed is found dead
        links = (_DESTINATION.findall(line.text) for line in (old, new))
        return old.words == new.words and all(
            was == now
            or self._place(self._before, old.path, was) == self._place(self._after, new.path, now)
            for was, now in zip(*links, strict=True)
        )

    def _place(self, version: Version, source: str, link: str) -> tuple[str, str]:
        """Where a link would lead if the root were whole."""
        target, fragment = version.target(source, unquote(link.strip("<>")))
        if fragment and target in self._targets:
            target = self._root
        return target, re.sub(r"-\d+$", "", fragment)

    def _with_old_links(self, old: list[Line], new: list[Line]) -> list[Line]:
        by_words = {line.words: line for line in old if line.words != line.text.rstrip()}
        twins = ((by_words.get(line.words, line), line) for line in new)
        return [twin if self._says_the_same(twin, line) else line for twin, line in twins]

    def _stray_lines(self) -> Iterator[Fault]:
        """Beside what its pointers stand for, a file may only gain headings of the root."""
        headings = {
            letters(each.text) for each in lines_of(self._before.files[self._root]).headings
        }
        for target in sorted(self._targets):
            data = self._after.files[target]
            if data == self._before.files.get(target):
                continue
            old = _outside(self._before.files.get(target, b""), target, self._old)
            new = _outside(data, target, self._new)
            titles = {
                each.start for each in lines_of(data).headings if letters(each.text) in headings
            }
            if target not in self._before.files:
                new = {number: text for number, text in new.items() if number not in titles}
            words = ([Line(text, target).words for text in each.values()] for each in (old, new))
            if next(words) != next(words):
                message = "has gained or lost text that no pointer stands for"
                yield Fault("coverage", target, min(new, default=0) + 1, message)

    def _invented_titles(self) -> Iterator[Fault]:
        """A pointer says only what its target does, apart from what stood in it before."""
        had = {line for pointer in self._old for line in pointer.own_lines}
        has = {line for pointer in self._new for line in pointer.own_lines}
        stands = set(lines_of(self._after.files[self._root]).lines)
        for line in sorted(has - had):
            yield Fault("coverage", self._root, 1, f'added "{line.strip()[:80]}" to a pointer')
        for line in sorted(had - stands):
            yield Fault("coverage", self._root, 1, f'lost "{line.strip()[:80]}" from a pointer')

    def _hidden_prohibitions(self) -> Iterator[Fault]:
        old = lines_of(self._before.files[self._root])
        in_sight = letters("\n".join(lines_of(self._after.files[self._root]).lines))
        history = {
            number
            for heading in old.headings
            if _CHANGELOG.fullmatch(heading.text)
            for number in old.under(heading)
        }
        for above, token in pairwise(old.tokens):
            is_text = token.type == "inline" and above.type != "th_open"
            if not is_text or not token.map or token.map[0] in history:
                continue
            text = " ".join(_without_destinations(token.content).replace("**", "").split())
            for found in _PROHIBITION.findall(text):
                if letters(found) not in in_sight and letters(found) in self._moved_letters:
                    line = token.map[0] + old.front.count("\n") + 1
                    message = f'"{found.strip()}…" has moved, and is not quoted under its heading'
                    yield Fault("coverage", self._root, line, message)

    @cached_property
    def _moved_letters(self) -> str:
        pages = (lines_of(self._after.files[target]) for target in sorted(self._targets))
        return letters("\n".join(line for page in pages for line in page.lines))

    def _torn_code(self) -> Iterator[Fault]:
        def code(version: Version) -> Counter[str]:
            present = {self._root, *self._targets} & version.files.keys()
            tokens = (token for path in present for token in lines_of(version.files[path]).tokens)
            return Counter(token.content.rstrip() for token in tokens if token.type == "fence")

        if code(self._before).keys() - code(self._after).keys():
            yield Fault("coverage", self._root, 1, "a code block is no longer whole")


def _said_lines(version: Version, path: str) -> set[str]:
    return set(map(letters, lines_of(version.files.get(path, b"")).lines))


def _outside(data: bytes, path: str, pointers: list[Pointer]) -> dict[int, str]:
    page = lines_of(data)
    inside = {number for each in pointers if each.target == path for number in each.section}
    lines = {n: text for n, text in enumerate(page.lines) if text.strip() and n not in inside}
    return {-1: page.front} | lines if page.front else lines


def _text(data: bytes, lines: list[Line]) -> bytes:
    return (lines_of(data).front + "\n".join(line.text for line in lines).rstrip() + "\n").encode()
