"""Single sentences that have the same words, differ in a detail, and are read together."""

import string
from collections import Counter
from collections.abc import Iterator
from itertools import chain, combinations

from skillzip_lint.basics.grouping import grouped
from skillzip_lint.basics.memo import shared_by_copies
from skillzip_lint.basics.patterns import regex
from skillzip_lint.bundle.bundle import Bundle
from skillzip_lint.bundle.file_roles import is_handed_on
from skillzip_lint.bundle.graph import Graph
from skillzip_lint.bundle.protected_files import ProtectedFiles
from skillzip_lint.bundle.read_order import prerequisites
from skillzip_lint.markdown.blocks import Block
from skillzip_lint.markdown.differences import differences, other_words
from skillzip_lint.markdown.document import Document
from skillzip_lint.markdown.passages import Passage
from skillzip_lint.markdown.plain_text import ASCII_LOWER, may_hold_cjk
from skillzip_lint.markdown.scopes import Scope, Scopes
from skillzip_lint.markdown.units import modality_of

MIN_KEY = 8
MAX_GROUP = 12
"""More look-alikes than this in one file are a generated series, not copies."""
MIN_WORDS = 4
MAX_DIFFERENCES = 2
OPENING_BYTES = 400

_FULL_STOP = regex(rb"\.\s")
_CODE = regex(rb"`[^`\0\1]*`")
_NOT_IN_KEY = (
    string.punctuation + string.whitespace + string.digits + "notildaNOTILDA’≤≥"
).encode()
# Never, always, must, should, may, you and the, once the bytes above are gone.
_TRACES = (b"ever", b"wys", b"mus", b"shu", b"my", b"yu", b"he")
_SAMPLE_MARKS = ("❌", "✗", "✘", "✅", "✓", '"', "“", "「")


def scope_of(passage: Passage) -> Scope:
    return passage.document.derive(Scopes).of(passage.block)


def opposed(first: Passage, second: Passage) -> bool:
    """Whether one forbids what the other says to do."""
    return (modality_of(first.text) == "must_not") != (modality_of(second.text) == "must_not")


def look_alikes(bundle: Bundle) -> list[tuple[Passage, Passage]]:
    """The one that an agent reads first is in front. Pairs in parallel branches are left out."""
    documents = bundle.derive(Graph).documents
    keyed = [_Keys(each) for each in documents if not is_handed_on(bundle.in_skill(each.path))]
    uses = Counter(chain.from_iterable(keys.all for keys in keyed))
    shared = {key for key, count in uses.items() if count > 1 and len(key) >= MIN_KEY}
    buckets: dict[bytes, list[tuple[Document, Block, bytes]]] = {}
    for keys in keyed:
        for key, block, source in keys.among(shared):
            buckets.setdefault(key, []).append((keys.document, block, source))
    alike: dict[Block, Document] = {}
    for hits in buckets.values():
        files = [document.path for document, _, _ in hits]
        if len({source for _, _, source in hits}) > 1 and _may_meet(bundle, files):
            alike |= {block: document for document, block, _ in hits}
    groups: dict[tuple[str, ...], list[Passage]] = {}
    for block, document in sorted(alike.items(), key=lambda each: (each[1].path, each[0].start)):
        for sentence in _text_of(document, block).statements():
            if len(words := other_words(sentence.text)) >= MIN_WORDS:
                groups.setdefault(words, []).append(sentence)
    varied = (group for group in groups.values() if len({each.text for each in group}) > 1)
    return [pair for group in varied for pair in _read_together(bundle, group)]


def _text_of(document: Document, block: Block) -> Passage:
    if block.kind == "item":
        return Passage(document, block, "item", block.start, block.head_end)
    return Passage(document, block, "paragraph", block.start, block.end)


class _Keys:
    """For each sentence, what is left of its bytes without numbers, code and modal words."""

    def __init__(self, document: Document) -> None:
        self.document, data = document, document.data
        self._blocks = [
            block
            for block in document.blocks
            if block.kind == "paragraph"
            or (
                block.kind == "item"
                and not (block.children and block.children[0].kind == "paragraph")
            )
        ]
        sources = [data[b.start : b.head_end if b.children else b.end] for b in self._blocks]
        # One pass over the whole document is many times faster than one for each sentence.
        self._text, self._keys = _keyed(b"\0".join(sources))
        self.all = self._keys.replace(b"\0", b"\1").split(b"\1")

    def among(self, wanted: set[bytes]) -> Iterator[tuple[bytes, Block, bytes]]:
        """Each of these keys, with its block and its sentence."""
        if wanted.isdisjoint(self.all):
            return
        texts, keyed = self._text.split(b"\0"), self._keys.split(b"\0")
        for block, text, joined in zip(self._blocks, texts, keyed, strict=False):
            if not wanted.isdisjoint(keys := joined.split(b"\1")):
                for key, sentence in zip(keys, text.split(b"\1"), strict=True):
                    if key in wanted:
                        yield key, block, sentence.strip()


@shared_by_copies
def _keyed(blocks: bytes) -> tuple[bytes, bytes]:
    """The text and its keys. In both, a NUL ends a block, and the byte 1 a sentence."""
    text = _FULL_STOP.sub(b"\1", blocks.replace(b"\1", b" "))
    if not may_hold_cjk(text):
        return text, _garbled(text)
    text = text.replace("。".encode(), b"\1")
    keys = _garbled(text).split(b"\0")
    for number, source in enumerate(text.split(b"\0")):
        if may_hold_cjk(source):
            sentences = source.decode(errors="ignore").split("\1")
            keys[number] = "\1".join(["".join(other_words(each)) for each in sentences]).encode()
    return text, b"\0".join(keys)


def _garbled(text: bytes) -> bytes:
    text = _CODE.sub(b"", text).translate(ASCII_LOWER, _NOT_IN_KEY)
    for trace in _TRACES:
        text = b"".join(text.split(trace))  # `replace` would search twice
    return text


def _may_meet(bundle: Bundle, files: list[str]) -> bool:
    """Most look-alikes stand in parallel references, of which an agent reads one."""
    distinct = set(files)
    return len(distinct) < len(files) or any(
        not distinct.isdisjoint(_read_before(bundle, path)) for path in distinct
    )


def _read_together(bundle: Bundle, group: list[Passage]) -> Iterator[tuple[Passage, Passage]]:
    files = grouped(group, lambda each: each.path)
    files = {path: own for path, own in files.items() if len(own) <= MAX_GROUP}
    for path, own in files.items():
        before = _read_before(bundle, path) if len(files) > 1 else []
        pairs = [(a, b) for other in before for a in files.get(other, ()) for b in own]
        for first, second in (*pairs, *combinations(own, 2)):
            if (
                1 <= len(differences(first, second)) <= MAX_DIFFERENCES
                and _opening(first) == _opening(second)
                and _stands_alone(first)
                and _stands_alone(second)
                and _share_a_scope(scope_of(first), scope_of(second))
                and bundle.derive(ProtectedFiles).handed_on.isdisjoint((first.path, second.path))
            ):
                yield first, second


def _share_a_scope(first: Scope, second: Scope) -> bool:
    return first.covers(second) or second.covers(first)


def _stands_alone(sentence: Passage) -> bool:
    """It is no lead-in, whose list says the rest, and no sample of what to do or avoid."""
    text, scope = sentence.text.replace("*", ""), scope_of(sentence)
    is_sample = text.startswith(_SAMPLE_MARKS) or scope.quoted or scope.counter_example
    return not (is_sample or text.endswith((":", "：")))


def _opening(sentence: Passage) -> tuple[str, ...]:
    """The first words of its block, which may give it a subject of its own."""
    start = sentence.block.start
    return other_words(sentence.document.text(start, min(sentence.start, start + OPENING_BYTES)))


def _read_before(bundle: Bundle, path: str) -> list[str]:
    """What an agent that came by way of the skill has read by the time that it reads `path`."""
    graph, skill = bundle.derive(Graph), bundle.skill_file(bundle.owner(path))
    if path == skill or path not in graph.routed:
        return []
    sources = {edge.source for edge in graph.incoming.get(path, ())} - {path}
    only_way_in = sources if len(sources) == 1 else ()
    return list(dict.fromkeys([skill, *only_way_in, *prerequisites(bundle, path)]))
