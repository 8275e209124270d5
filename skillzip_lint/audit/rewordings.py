"""Audits a rewording by expanding it again, until the ordinary checks can judge what is left.

A call gives way to its procedure's steps. A merged guard or a paraphrase becomes a plain copy of
the text that stands for it, which must then be covered as any removed copy is.
"""

import re
from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import NamedTuple

from markdown_it import MarkdownIt
from markdown_it.tree import SyntaxTreeNode

from skillzip_lint.audit.checks import find_faults
from skillzip_lint.audit.page import Piece, read_page
from skillzip_lint.audit.terms import Fault, Terms
from skillzip_lint.audit.version import is_markdown
from skillzip_lint.words import fix_lines, rule_words

_PARSER = MarkdownIt("commonmark", {"maxNesting": 400}).enable("table").disable("inline")
# All that a fold may write, beside the procedure's name.
_CALLS = [each.call for each in fix_lines.REPEAT_LINES]
_NOTES = [each.only_when_called for each in fix_lines.REPEAT_LINES]
_STEP_REFERENCE = re.compile(rule_words.STEP_REFERENCE, re.I)
_ALTERNATIVE = re.compile(r", or (?=(?:if|when|whenever) )|，或者(?=如果|若|当)|(?<=場合)、または")
_GUARD_END = re.compile(r", |，|(?<=場合)は?、")
_NEVER_REMOVED = re.compile(f"{rule_words.PROHIBITION}|{rule_words.EXEMPTION}", re.I)
_MUST_AGREE = {
    "literal": r"`[^`]*`",
    "negation": r"\b(?:not|no|never|without)\b|[不没无未]",
    "condition": r"\b(?:if|when|whenever|in case|unless|until|only)\b|仅|只",
}


class Claim(NamedTuple):
    """A recorded verdict that one text says all that another does."""

    kept: str
    dropped: str
    judged_kept: str
    judged_dropped: str
    """The two as the judge saw them."""
    is_section: bool = False

    @property
    def was_judged(self) -> bool:
        texts = [re.sub(r"[\W_]", "", text) for text in self[:4]]
        return texts[:2] == texts[2:]


def find_rewording_faults(
    old: Mapping[str, bytes], new: Mapping[str, bytes], terms: Terms, claims: list[Claim]
) -> list[Fault]:
    before, after, faults, lifted = dict(old), dict(new), list[Fault](), list[str]()
    for path in sorted(filter(is_markdown, old.keys() & new.keys())):
        if old[path] != new[path]:
            had, has = _Text(path, _unlinked(old[path], new[path], claims)), _Text(path, new[path])
            faults += _unfold(had, has)
            has = _Text(path, has.data)
            _unmerge(had, has)
            faults += _unparaphrase(had, has, claims)
            before[path], after[path] = had.data, has.data
            lifted += _lifted(had, _Text(path, has.data))
    return faults + find_faults(before, after, replace(terms, restored=tuple(lifted)))


class _Text:
    """A file whose lines can be overwritten while they keep their numbers."""

    def __init__(self, path: str, data: bytes) -> None:
        self.path, page = path, read_page(data)
        self.pieces = page.pieces
        self.said = {(piece.words, piece.context) for piece in page.pieces}
        self.lines = re.findall(r"[^\n]*\n|[^\n]+", data.decode(errors="replace"))
        skipped = page.front.count("\n")
        body = "\n" * skipped + "".join(self.lines[skipped:]).removeprefix("\ufeff")
        tokens = _PARSER.parse(body)
        self.blocks = SyntaxTreeNode(tokens).children
        self._inlines = {t.map[0] + 1: t for t in tokens if t.type == "inline" and t.map}

    @property
    def data(self) -> bytes:
        return "".join(self.lines).encode()

    def only_here(self, other: "_Text") -> list[Piece]:
        own = (piece for piece in self.pieces if piece.kind == "text")
        return [piece for piece in own if (piece.words, piece.context) not in other.said]

    def source(self, piece: Piece) -> str:
        return self._inlines[piece.line].content

    def overwrite(self, start: int, end: int, text: str) -> None:
        last = self.lines[end - 1]
        ending = last[len(last.rstrip("\r\n")) :] if text else ""
        self.lines[start:end] = [text.rstrip("\r\n") + ending, *[""] * (end - start - 1)]

    def reword(self, piece: Piece, source: str) -> None:
        token = self._inlines[piece.line]
        assert token.map
        line = self.lines[token.map[0]]
        marker = line[: line.find(token.content.partition("\n")[0].strip())]
        self.overwrite(token.map[0], token.map[1], marker + " ".join(source.split()))

    def span(self, node: SyntaxTreeNode) -> tuple[int, int]:
        assert node.map
        start, end = node.map
        while not self.lines[end - 1].strip():
            end -= 1
        return start, end


def _words(source: str) -> str:
    pieces = read_page(b"\n" + source.strip().encode(errors="replace")).pieces
    return pieces[0].words if len(pieces) == 1 else ""


def _inline(node: SyntaxTreeNode) -> str:
    """What a heading or paragraph holds, or an item that is one paragraph."""
    while len(node.children) == 1:
        node = node.children[0]
    return node.content if node.type == "inline" else ""


def _unfold(had: _Text, has: _Text) -> Iterator[Fault]:
    anchors = read_page(has.data).anchors - read_page(had.data).anchors
    steps = [item for node in has.blocks if node.type == "ordered_list" for item in node.children]
    for heading, note, body in zip(has.blocks, has.blocks[1:], has.blocks[2:], strict=False):
        title = _inline(heading)
        anchor = title.lower().replace(" ", "-")
        if anchor not in anchors or body.type != "ordered_list" or _inline(note) not in _NOTES:
            continue
        line, link = has.span(heading)[0], f"[{title}](#{anchor})"
        calls = [step for step in steps if _inline(step).replace(link, "{}") in _CALLS]
        if len(calls) < 2:
            yield Fault("coverage", has.path, line + 1, f"fewer than two steps call {title}")
        if any(p.kind != "heading" and _STEP_REFERENCE.search(p.words) for p in had.pieces):
            yield Fault("order", has.path, line + 1, "steps are renumbered, and one is referred to")
        for listed in filter(None, [body, *(call.parent for call in calls)]):
            numbers = [int(item.info) for item in listed.children]
            if numbers not in ([1] * len(numbers), list(range(1, len(numbers) + 1))):
                yield Fault("order", has.path, line + 1, "a list of steps is misnumbered")
        start, end = has.span(body)
        expansion = "".join(has.lines[start:end])
        for span in [has.span(call) for call in calls]:
            has.overwrite(*span, expansion)
        has.overwrite(line, end, "")


def _unmerge(had: _Text, has: _Text) -> None:
    gone = {(piece.words, piece.context): piece for piece in had.only_here(has)}
    for piece in has.only_here(had):
        *guards, last = _ALTERNATIVE.split(has.source(piece))
        if guards and (end := _GUARD_END.search(last)):
            rules = [guard + last[end.start() :] for guard in guards] + [last]
            variants = [gone.get((_words(rule), piece.context)) for rule in rules]
            if all(variants):
                has.reword(piece, rules[0])
                for variant in filter(None, variants):
                    had.reword(variant, rules[0])


def _unlinked(old: bytes, new: bytes, claims: list[Claim]) -> bytes:
    """A section that gave way to a link becomes a plain copy of the one that it leads to."""
    ending = "\r\n" if b"\r\n" in old else "\n"
    for claim in claims:
        kept, dropped = (text.replace("\n", ending).encode() for text in claim[:2])
        if claim.is_section and claim.was_judged and old.count(dropped) == 1 and dropped not in new:
            said = [piece.words for piece in read_page(b"\n" + kept).pieces]
            lost = (p.words for p in read_page(b"\n" + dropped).pieces if p.words not in said)
            if all(any(not _unbridgeable(each, words) for each in said) for words in lost):
                old = old.replace(dropped, kept)
    return old


def _unparaphrase(had: _Text, has: _Text, claims: list[Claim]) -> Iterator[Fault]:
    by_words = {
        _words(claim.dropped): claim
        for claim in claims
        if claim.was_judged and not claim.is_section
    }
    for piece in had.only_here(has):
        if claim := by_words.get(piece.words):
            if reason := _unbridgeable(_words(claim.kept), piece.words):
                yield Fault("coverage", had.path, piece.line, f"no verdict covers this: {reason}")
            had.reword(piece, re.sub(r"\A\s*[-*+]\s+", "", claim.kept))


def _unbridgeable(kept: str, dropped: str) -> str:
    if _NEVER_REMOVED.search(dropped):
        return "it may be a prohibition or an exemption"
    for name, pattern in _MUST_AGREE.items():
        own, theirs = (re.findall(pattern, text, re.I) for text in (dropped, kept))
        if own != theirs if name == "literal" else len(own) != len(theirs):
            return f"a {name} differs"
    own, theirs = (re.findall(r"[0-9]+", text) for text in (dropped, kept))
    if len(own) == len(theirs) and own != theirs:  # or else one of them is spelled out
        return "a number differs"
    for pattern in (rule_words.OBLIGATION, rule_words.ADVICE, rule_words.PROHIBITION):
        if len({bool(re.search(pattern, text, re.I)) for text in (dropped, kept)}) > 1:
            return "a modal verb differs"
    return ""


def _lifted(had: _Text, has: _Text) -> Iterator[str]:
    """The added paragraphs that each narrowing subsection used to state, under no lead-in."""
    added = has.only_here(had)
    for piece in added:
        depth = len(piece.section)
        inner = [p for p in had.pieces if p.section[:depth] == piece.section and p.section[depth:]]
        cases = {p.section[depth] for p in inner if p.section[depth] in p.context}
        stating = {
            p.section[depth]
            for p in inner
            if p.words == piece.words and p.context == piece.context | {p.section[depth]}
        }
        is_only_one = sum(p.words == piece.words for p in added) == 1
        if len(cases) > 1 and cases == stating and is_only_one:
            yield has.source(piece)
