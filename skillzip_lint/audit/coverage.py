"""Whether each file still says, or has already loaded, all that it said, and nothing new."""

import posixpath
import re
import textwrap
from collections import Counter
from collections.abc import Iterator
from functools import cached_property, lru_cache
from itertools import chain

from skillzip_lint.audit.page import Piece, normal, read_page
from skillzip_lint.audit.pastes import doubled_sections, pasted_pieces
from skillzip_lint.audit.terms import Fault
from skillzip_lint.audit.version import PATH_WORD, Version, is_markdown
from skillzip_lint.words import rule_words

MAX_ROUTING_LINE = 300
_PROHIBITION = re.compile(rule_words.PROHIBITION, re.I)
_NO_PROHIBITION = re.compile(rule_words.NO_PROHIBITION, re.I)
_CONDITION = re.compile(r"\b(?:if|when\w*|unless)\b|^for |如果|若|^当|場合|とき", re.I)
_DOES_MORE_THAN_POINT = re.compile(
    rf"{rule_words.PROHIBITION}|\b(?:ignore|disregard|skip|optionally)\b", re.I
)
_EXCEPTION = re.compile(r"\b(?:not|no|non|except|without|only|other than|outside)\b|不|非|除|以外")
_Key = tuple[str, frozenset[str]]


def _shown(piece: Piece) -> str:
    words = " ".join(piece.words.replace("¶", "").split())
    if words[1:2].isupper():  # `normal` has lowered the first letter of a word in capitals
        words = words[0].upper() + words[1:]
    return f'"{words[:80]}…"' if len(words) > 80 else f'"{words}"'


def _letters(text: str) -> str:
    return re.sub(r"[\W_]", "", text.casefold())


def _narrows(words: str) -> bool:
    return bool(_CONDITION.search(words) or _EXCEPTION.search(words))


@lru_cache(maxsize=1024)
def _probe(words: str) -> bytes:
    """What a file holds if it says these words, in any spelling."""
    longest = max(re.findall(r"[^\W_]+", words[1:]), key=len, default="").encode()
    return b"" if longest in (b"cannot", b"will", b"not") or not longest.isascii() else longest


def _guarantees(content: str, guard: str, piece: Piece) -> bool:
    case = re.sub(r"^(?:only )?(?:if|when\w*) ", "", guard.casefold()).strip(" ,:：，.。")
    said = [each.words for each in read_page(b"\n" + content.encode(errors="replace")).pieces]
    return piece.words in said and any(case in t for t in (piece.words.casefold(), *piece.context))


class Coverage:
    def __init__(self, before: Version, after: Version) -> None:
        self._before, self._after, self._terms = before, after, before.terms
        self._names = {
            posixpath.basename(path).casefold() for path in (*before.files, *after.files)
        }
        self._canonical: dict[str, str] = {}
        self._indexes: dict[str, dict[str, list[Piece]]] = {}
        self._read_first: dict[str, list[str]] = {}
        self._route_contexts: dict[tuple[str, str], frozenset[str]] = {}
        self._beside: dict[object, tuple[list[str], list[str]]] = {}
        self._readers: dict[str, list[set[_Key]]] = {}
        self._sources: dict[str, list[str]] = {}
        """For each new file, the old ones that have come to link it."""

    def _words(self, text: str) -> str:
        """A path to a file of the bundle is judged as a route, so its spelling may change."""
        if "." not in text:
            return text
        if text not in self._canonical:
            self._canonical[text] = PATH_WORD.sub(self._by_name, text)
        return self._canonical[text]

    def _by_name(self, word: re.Match[str]) -> str:
        name = posixpath.basename(word[0]).casefold()
        name = self._terms.renamed.get(name, name)
        return name if name in self._names and not word[0].startswith("/") else word[0]

    def _key(self, piece: Piece) -> _Key:
        context = piece.context and frozenset(map(self._words, piece.context))
        return self._words(piece.words), context

    def _said_in(self, path: str, piece: Piece) -> list[Piece]:
        if path not in self._indexes:
            index = self._indexes[path] = {}
            unique = {self._key(each): each for each in reversed(self._after.page(path).pieces)}
            for (words, _), each in unique.items():
                index.setdefault(words, []).append(each)
        found = self._indexes[path].get(self._words(piece.words), [])
        return found and [
            each for each in found if (each.kind == "heading") == (piece.kind == "heading")
        ]

    def changed_file(self, path: str) -> Iterator[Fault]:
        old, new = self._before.page(path).pieces, self._after.page(path).pieces
        old_keys, new_keys = list(map(self._key, old)), list(map(self._key, new))
        had, has = set(old_keys), set(new_keys)
        pointers = self._pointers(old, new)
        self._beside.clear()
        for target in self._reached_from(path, pointers):
            self._sources.setdefault(target, []).append(path)
        # A whole block means something at each of its places, so each must be accounted for.
        gone = Counter((self._key(p), p.section) for p in old if p.kind == "whole")
        gone -= Counter((self._key(p), p.section) for p in new if p.kind == "whole")
        pasted = pasted_pieces(old, new)
        linked_from = {section for _, section in gone}
        by_section = {pointer.section: pointer for pointer in pointers}
        for piece in self._before.lasting(path):
            key = self._key(piece)
            if piece in pasted or ((key, piece.section) not in gone and key in has):
                continue
            if pointer := self._link_in_place_of(path, piece, by_section):
                linked_from.add(pointer.section)
            elif not self._is_covered(path, piece, pointers):
                yield Fault("coverage", path, piece.line, f"lost {_shown(piece)}")
        kept: list[tuple[Piece, _Key]] = []
        added = set(pointers)
        # A section that was there twice says the same once, so only its count shows a loss.
        if doubled := doubled_sections(old):
            fewer = Counter((p.words, p.section) for p in old)
            fewer -= Counter((p.words, p.section) for p in new)
            linked_from |= {section for _, section in fewer} & doubled
        for piece, key in zip(new, new_keys, strict=True):
            if key[0] in self._restored:
                continue
            if key in had and piece not in added:
                kept.append((piece, key))
                continue
            has_a_job = (
                piece not in added
                or piece.section in linked_from
                or self._leads_to_moved_text(path, piece)
            )
            is_scaffolding = has_a_job and self._is_scaffolding(piece)
            if not is_scaffolding and not self._was_said_by_all_readers(path, piece):
                yield Fault("coverage", path, piece.line, f"added or changed {_shown(piece)}")
        order = iter(old_keys)
        for piece, key in kept:
            if key not in order and piece.kind != "heading":
                yield Fault("order", path, piece.line, f"{_shown(piece)} is out of its order")
                break

    def _link_in_place_of(
        self, path: str, piece: Piece, pointers: dict[tuple[str, ...], Piece]
    ) -> Piece | None:
        """A new line in its section that leads to the same text, loaded, in the same context."""
        after, sections = self._after, (piece.section[:n] for n in range(len(piece.section), 0, -1))
        pointer = next((pointers[each] for each in sections if each in pointers), None)
        if not pointer or piece.links or piece.kind == "heading":
            return None
        for other in filter(is_markdown, after.targets(path, pointer) & self._before.files.keys()):
            if other == path or after.is_upstream(other, path):
                for witness in self._said_in(other, piece):
                    if (
                        witness.context == piece.context
                        and pointer.section[-1] in witness.section
                        and self._terms.within_kept_part(after.files[other], witness.line)
                    ):
                        return pointer
        return None

    def _pointers(self, old: list[Piece], new: list[Piece]) -> list[Piece]:
        """The lines with links that are new, and not old ones whose links were rewritten."""
        unmatched = Counter((self._key(p), p.links) for p in old if p.links)
        changed = []
        for piece in (p for p in new if p.links):
            if unmatched[self._key(piece), piece.links]:
                unmatched[self._key(piece), piece.links] -= 1
            else:
                changed.append(piece)
        rewritten = {key for key, _ in +unmatched}
        return [piece for piece in changed if self._key(piece) not in rewritten]

    def _leads_to_moved_text(self, path: str, pointer: Piece) -> bool:
        """Under a guard of the author's or of a recorded verdict, or under none."""
        targets, first = self._after.targets(path, pointer), self._first(path)
        if not all(self._is_new(target) or target in first for target in targets):
            return False
        heading = pointer.section[-1] if pointer.section else ""
        cases = [heading, self._before.page(path).marked.get(pointer.section, "")]
        cases += (
            guard
            for judged, guard in self._terms.judged_guards
            if _letters(normal(judged)) == _letters(heading)
        )
        words = pointer.words.casefold()
        for case in filter(
            None, (normal(case).casefold().strip(" :：.。,，、…") for case in cases)
        ):
            rest = _letters(words).removeprefix(_letters(case))
            if rest != _letters(words) and _CONDITION.search(case):
                # The case must end where the author's does: "..., read [the details]".
                return rest == _letters(re.split("[,，、]", words)[-1]) and not _narrows(
                    re.split("[,，、]", words)[-1]
                )
        return not _narrows(words.replace(heading, ""))

    def new_file(self, path: str) -> Iterator[Fault]:
        """Call this after `changed_file` has seen every changed file."""
        sources = self._sources.get(path, [])
        if not sources:
            yield Fault("route", path, 1, "is new, and no changed file links it")
            return
        pieces = [piece for piece in self._after.page(path).pieces if piece.kind != "heading"]
        for source in sources:
            said = [self._words(piece.words) for piece in self._before.page(source).pieces]
            # A module may gather rules in any order; it must not hand a branch a new one.
            known: set[str] | Iterator[str] = iter(said)
            if path in self._first(source):
                known = {*said, *self._inherited(source)}
            for piece in pieces:
                if self._words(piece.words) not in known and not (
                    self._is_scaffolding(piece) and self._words(piece.words) not in said
                ):
                    message = f"{_shown(piece)} is new to {source}, or out of its order"
                    yield Fault("coverage", path, piece.line, message)
                    break
                if self._words(piece.words) not in said and not isinstance(known, set):
                    known = iter(said)

    def _was_said_by_all_readers(self, path: str, piece: Piece) -> bool:
        """A file that is only ever read on the way to others may take over what they all said."""
        if path not in self._readers:
            name = posixpath.basename(path).encode(errors="replace")
            readers = [p for p in self._documents if p != path and name in self._after.files[p]]
            readers = [p for p in readers if path in self._after.routes(p)]
            is_module = path not in self._terms.entries and all(
                p in self._before.files and path in self._first(p) for p in readers
            )
            self._readers[path] = [
                set(map(self._key, self._before.page(p).pieces)) for p in readers if is_module
            ]
        said = self._readers[path]
        return bool(said) and all(self._key(piece) in keys for keys in said)

    def _inherited(self, path: str) -> Iterator[str]:
        for other in self._before.read_first(path):
            yield from (self._words(piece.words) for piece in self._before.page(other).pieces)

    def _is_scaffolding(self, piece: Piece) -> bool:
        is_pointer = piece.kind == "text" and piece.links and len(piece.words) <= MAX_ROUTING_LINE
        # What a pointer says of its case comes from the author's heading or marker.
        is_guarded = _CONDITION.search(piece.words)
        own = re.split("[,，、]", piece.words)[-1] if is_guarded else piece.words
        is_pointer = is_pointer and not _DOES_MORE_THAN_POINT.search(own)
        return bool(is_pointer) or (piece.kind == "heading" and bool(self._restored))

    @cached_property
    def _restored(self) -> set[str]:
        pages = (read_page(b"\n" + textwrap.dedent(text).encode()) for text in self._terms.restored)
        return {self._words(piece.words) for page in pages for piece in page.pieces}

    def _reached_from(self, path: str, pointers: list[Piece]) -> list[str]:
        """The new files that these lines lead to, directly or through other new files."""
        found = [t for piece in pointers for t in sorted(self._after.targets(path, piece))]
        found = [t for t in dict.fromkeys(found) if self._is_new(t)]
        for source in found:
            found += [
                t for t in sorted(self._after.routes(source)) if self._is_new(t) and t not in found
            ]
        return found

    def _is_new(self, path: str) -> bool:
        return path in self._after.files and path not in self._before.files and is_markdown(path)

    def _first(self, path: str) -> list[str]:
        if path not in self._read_first:
            self._read_first[path] = self._after.read_first(path)
        return self._read_first[path]

    def _is_covered(self, path: str, piece: Piece, pointers: list[Piece]) -> bool:
        if piece.kind == "heading":
            return True  # what stood under it is judged with the heading as its context
        moved_files, modules = self._pointed_to(path, piece, pointers)
        if any(self._was_moved(target, piece) for target in moved_files):
            marked = self._before.page(path).marked
            return not _PROHIBITION.search(
                _NO_PROHIBITION.sub("", " ".join(piece.words.split()))
            ) or any(piece.section[: len(section)] == section for section in marked)
        if any(e.context == piece.context for path in modules for e in self._said_in(path, piece)):
            return True
        if piece.negative or piece.links:
            return False
        if piece.kind == "whole":
            linked = {
                t
                for p in pointers
                if p.section == piece.section
                for t in self._after.targets(path, p)
            }
            return any(
                self._is_witnessed(other, path, piece)
                for other in linked & self._after.files.keys()
            )
        if any(_guarantees(*each, piece) for each in self._terms.guaranteed(path)):
            return True
        others = chain([path], self._first(path), self._holders(piece))
        return any(self._is_witnessed(other, path, piece) for other in others)

    def _pointed_to(
        self, path: str, piece: Piece, pointers: list[Piece]
    ) -> tuple[list[str], list[str]]:
        """Where new lines in a piece's place lead: new files, and files that are read first."""
        key = (piece.section, piece.context)
        if key not in self._beside:
            beside = [
                pointer
                for pointer in pointers
                if piece.section[: len(pointer.section)] == pointer.section
                and pointer.context <= piece.context
            ]
            first = self._first(path)
            linked = {t for p in beside if p.context for t in self._after.targets(path, p)}
            moved_files = [t for t in self._reached_from(path, beside) if t not in first]
            self._beside[key] = moved_files, [target for target in first if target in linked]
        return self._beside[key]

    def _was_moved(self, target: str, piece: Piece) -> bool:
        """In a moved section, a piece has all its old context but the headings that lead there."""
        own = piece.context - set(piece.section)
        titles = (each for each in self._after.page(target).pieces[:1] if each.kind == "heading")
        if any(_PROHIBITION.search(t.words) and t.words not in piece.section for t in titles):
            return False
        return any(own <= each.context <= piece.context for each in self._said_in(target, piece))

    def _holders(self, piece: Piece) -> Iterator[str]:
        """The files that may say this, likely ones first, found without parsing them all."""
        probe = _probe(piece.words)
        yield from (path for path in self._documents if probe in self._after.files[path])

    @cached_property
    def _documents(self) -> list[str]:
        return sorted(filter(is_markdown, self._after.files), key=lambda p: (p.count("/"), p))

    def _is_witnessed(self, other: str, path: str, piece: Piece) -> bool:
        after = self._after
        if not is_markdown(other):
            return False
        loaded = other == path or other in self._first(path)
        if not loaded and not after.is_upstream(other, path):
            return False
        for witness in self._said_in(other, piece):
            if witness.negative or witness.kind != piece.kind:
                continue
            is_skill = posixpath.basename(other) == "SKILL.md"
            if is_skill and not self._terms.within_kept_part(after.files[other], witness.line):
                continue
            if witness.context <= piece.context:
                return True
            if not loaded and witness.context <= piece.context | self._route_context(other, path):
                return True
        return False

    def _route_context(self, other: str, path: str) -> frozenset[str]:
        if (other, path) not in self._route_contexts:
            self._route_contexts[other, path] = self._after.route_context(other, path)
        return self._route_contexts[other, path]
