"""Whether every link and route still leads where it did."""

import posixpath
import re
from collections.abc import Iterator
from functools import cached_property

from skillzip_lint.audit.terms import Fault
from skillzip_lint.audit.version import Version, is_markdown


class Equals:
    """Files that were merged into an identical one, and new files that are a copy of an old one."""

    def __init__(self, before: Version, after: Version, new: list[str]) -> None:
        self._before, self._after = before, after
        self.copies: dict[str, list[str]] = {}
        for path in new:
            said, title = _said(after, path), after.files[path].partition(b"\n")[0]
            originals = [
                other
                for other, data in before.files.items()
                if is_markdown(other) and data.startswith(title) and _said(before, other) == said
            ]
            if originals:
                self.copies[path] = originals

    def has_twin(self, deleted: str) -> bool:
        same = self._by_content[self._before.files[deleted]]
        return any(self.stands_for(other, deleted) for other in same)

    def stands_for(self, path: str, old: str) -> bool:
        before = self._before
        if path in self.copies:
            return old in self.copies[path]
        return (
            old not in self._after.files
            and path in self._after.files
            and before.files.get(path, 0) == before.files.get(old, 1)
            and self._linked(path) == self._linked(old)
        )

    def _linked(self, path: str) -> list[bytes | str]:
        before = self._before
        links = (link for piece in before.page(path).pieces for link in piece.links)
        return [before.files.get(t, t) for t, _ in (before.target(path, link) for link in links)]

    @cached_property
    def _by_content(self) -> dict[bytes, list[str]]:
        found: dict[bytes, list[str]] = {}
        for path in filter(is_markdown, self._before.files):
            found.setdefault(self._before.files[path], []).append(path)
        return found


def _said(version: Version, path: str) -> list[object]:
    page = version.page(path)
    return [page.front, *(piece[:3] for piece in page.pieces)]


def retargeted(before: Version, after: Version, path: str, equals: Equals) -> Iterator[Fault]:
    """A line that stays may only follow its target, to a new file or to an identical one."""
    had: dict[object, list[tuple[str, ...]]] = {}
    for piece in before.page(path).pieces:
        if piece.links:
            had.setdefault((piece.words, piece.section, len(piece.links)), []).append(piece.links)

    def follows(old_link: str, link: str) -> bool:
        (old, old_anchor), (new, anchor) = before.target(path, old_link), after.target(path, link)
        has_moved = bool(anchor) and new not in before.files
        same_file = new == old or has_moved or equals.stands_for(new, old)
        same_anchor = re.sub(r"-\d+$", "", anchor) == re.sub(r"-\d+$", "", old_anchor)
        was_dead = old in before.files and old_anchor not in ("", *before.page(old).anchors)
        return not before.exists(old) or (same_file and (same_anchor or was_dead))

    new = [piece for piece in after.page(path).pieces if piece.links]
    standing = {(piece.words, piece.links) for piece in new}
    for piece in new:
        olds = had.get((piece.words, piece.section, len(piece.links)), [])
        # If all the lines with these words still stand, this one is an addition.
        is_changed = any((piece.words, old) not in standing for old in olds)
        if is_changed and not any(all(map(follows, old, piece.links)) for old in olds):
            yield Fault("route", path, piece.line, f"a link now leads to {', '.join(piece.links)}")


def lost_routes(before: Version, after: Version, path: str, equals: Equals) -> Iterator[Fault]:
    """What this file led to, it still leads to, at most through a new or read-first one."""
    now = _destinations(after, path)
    own = set(now)
    through = [target for target in now if target in after.files and target not in before.files]
    through += (target for target in after.read_first(path) if target not in through)
    for source in through:
        found = _destinations(after, source) - now if is_markdown(source) else set()
        now |= found
        through += [
            target for target in found if target in after.files and target not in before.files
        ]
    had = _destinations(before, path)
    for target in sorted(had - now - {path}):
        if not any(equals.stands_for(other, target) for other in now):
            yield Fault("route", path, 1, f"no longer leads to {target}")
    home = _home(before, path)
    was_dead = any(
        not before.exists(before.target(path, link)[0])
        for piece in before.page(path).pieces
        for link in piece.links
    )
    for target in sorted(own - had):
        if home and not target.startswith(home + "/") and not was_dead:
            yield Fault(
                "entry", path, 1, f"must work with {home}/ alone, and now leads to {target}"
            )


def _destinations(version: Version, path: str) -> set[str]:
    pieces = version.lasting(path)
    linked = {t for piece in pieces if piece.links for t in version.targets(path, piece)}
    may_name = (piece.words for piece in pieces if "." in piece.words or "/" in piece.words)
    named = version.named(path, " ".join(may_name))
    return set(filter(version.exists, linked | named))


def _home(version: Version, path: str) -> str:
    """The folder of the nested public skill that a file belongs to, or ""."""
    folder = version.skill_of(path)
    while folder and f"{folder}/SKILL.md" not in version.terms.entries:
        folder = version.skill_of(folder)
    return folder


def dead_links(before: Version, after: Version, touched: list[str]) -> Iterator[Fault]:
    """Links that worked, or are new, and lead nowhere."""
    signs = {
        posixpath.basename(p).encode(errors="replace") + (b"#" if p in after.files else b"")
        for p in touched
    }
    signs |= {b"%"}  # a name may be percent-encoded
    sources = [
        path
        for path, data in after.files.items()
        if is_markdown(path)
        and (path in touched or (b"](" in data and any(s in data for s in signs)))
    ]
    dead_before = {key for path in sources if path in before.files for key in _dead(before, path)}
    # A link whose path was fixed may show a fragment that was wrong all along.
    excused = {fragment for target, fragment in dead_before if not before.exists(target)}
    for path in sources:
        for (target, fragment), line in _dead(after, path).items():
            if (target, fragment) in dead_before:
                continue
            if not after.exists(target):
                yield Fault("route", path, line, f"links to {target}, which does not exist")
            elif fragment not in excused:
                yield Fault(
                    "anchor", path, line, f"links to {target}#{fragment}, which does not exist"
                )


def _dead(version: Version, path: str) -> dict[tuple[str, str], int]:
    found = {}
    for piece in version.page(path).pieces:
        for link in piece.links:
            target, fragment = version.target(path, link)
            has_anchors = fragment and target in version.files and is_markdown(target)
            if not version.exists(target) or (
                has_anchors and fragment not in version.page(target).anchors
            ):
                found[target, fragment] = piece.line
    return found
