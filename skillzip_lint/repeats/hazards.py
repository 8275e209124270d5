"""Signs that the same words mean something else, or do other work, at a copy's place."""

from bisect import bisect_right
from functools import lru_cache

from skillzip_lint.bundles.bundle import Bundle
from skillzip_lint.bundles.graph import Graph
from skillzip_lint.bundles.loading import Loading
from skillzip_lint.documents.document import Document
from skillzip_lint.documents.units import Unit, modality_of
from skillzip_lint.documents.wording import own_text
from skillzip_lint.patterns import WordList, regex

MAX_BLOCKS_BETWEEN = 4

_ENDS_A_SENTENCE = regex(r"[.!。！]\W{0,3}\Z")
_YEAR = regex(r"\((?:19|20)\d\d\)")
_PICTURES = regex(rb"[\s*+-]*+(?:!\[[^\]]*+\]\([^)]*+\)\s*+)++")
_CHECKPOINT = regex(
    r"(?i)\bbefore (?:you )?(?:continu|proceed|go(?:ing)? (?:on|further)|mov\w+ on)|\bnow\b|"
    r"\b(?:stop|pause),? (?:and|for)\b|\bwait (?:for|until)\b|\bat that point\b|"
    r"\b(?:not|n't|never) (?:continue|proceed|go on)\b|继续|现在|暂停|等待|続行|進む前|進める前"
)
_EARLY_PRONOUN = regex(r"(?i)(?:[a-z']+ ){1,3}(?:it|its|they|them|their)\b(?<! if it)")
_NAMES_A_THING = regex(r"(?i)\b(?:an?|the|each|every|any|your|all)\b")
_LOCAL_MARK = regex(r"\[\^[^\]\s]+\]|<\w+ [^<>]*\b(?:id|name)=|\{#[\w-]+\}")
_TURNS_OR_PICKS = regex(
    r"\b(?:except(?:ions?)?|exempt\w*|optional|waived?|ignor(?:e|able)|relaxed|suspended|lifted|"
    r"(?:not|n't|no longer) (?:appl|requir|need)\w+|(?:choose|pick|select) (?:one|an?|between)|"
    r"one of|either|alternatives?|proposed|rejected|removed|retired)\b|"
    r"例外|可选|任选|不适用|豁免|任意|いずれか|対象外"
)
_TICKED_OFF = regex(
    r"check ?list|definition of done|final checks?\b|acceptance criteria|清单|验收|チェックリスト"
)
_NUMBER = r"two|three|four|five|six|seven|eight|nine|ten|both|\d\d?"
_ORDINAL = r"first|second|third|fourth|fifth|last"
_RULE = r"(?:rule|constraint|guideline|principle|bullet)"
_COUNTS_RULES = WordList(
    rf"\b(?:(?:{_NUMBER}) (?:\w+ )?{_RULE}s|(?:{_ORDINAL}) {_RULE}|{_RULE} #?\d)\b|"
    r"[二两三四五六七八九十\d]\s?(?:条|つの)(?:规则|原则|ルール)|第.条"
)
_EXEMPTS = regex(r"(?i)\b(?:exempt|exception|(?:one|only) (?:case|time))\b|例外|除外")
_REGION_MARK = regex(rb"(?i)<!--[^>]{0,80}?(?<![a-z])(?:(begin|start)|end)(?![a-z])[^>]{0,80}-->")
_OVERRULES = regex(
    (
        r"(?m)\b(?:rules?|guidelines|instructions)\b(?:[^.\n]|\.md){0,60}"
        r"(?:(?:not|n't|no longer) appl|suspended|waived)|"
        r"\b(?:overrides?|supersedes?|replaces?|ignore|disregard)\b[^.\n]{0,30}"
        r"(?:\b(?:earlier|previous|general|other|those) (?:rules|instructions)|skill\.md)|"
        r"^[-*+ ]*(?:(?:update|correction|revised)\**:|actually,)|^#+ exceptions?\s*$|"
        r"规则.{0,40}不适用|更正：|訂正："
    ).encode()
)
_LINE = regex(rb"(?m)^.{16,400}")
_MODALS = frozenset(b"always you must should may can do".split())
_NEGATIONS = frozenset((b"never", b"not", b"avoid"))
_NOT_IN_WORDS = bytes(b if b < 128 and chr(b).isalnum() else 32 for b in range(256))
_RESTORES = "earlier text sets the rule aside, and this copy restores it"


def hazard_of_copy(unit: Unit) -> str:
    """Why a unit is needed where it stands, whatever else says the same. "" if it isn't."""
    document, block, scope = unit.document, unit.block, unit.scope
    if not scope.rules and _CHECKPOINT.search(unit.text):
        return "it may mark a point at which to stop"
    if not scope.rules and _is_an_entry(unit):
        return "it may be an entry of a list of sources, or a cell of a flattened table"
    if _PICTURES.fullmatch(document.data, block.start, block.end):
        return "it is a picture, which speaks of what stands beside it"
    if any(map(_TURNS_OR_PICKS.search, scope.labels)):
        return "its heading makes it an exception or a choice"
    if block.kind == "item" and any(map(_TICKED_OFF.search, scope.labels)):
        return "it is an item of a checklist, which is gone through as it stands"
    if block.kind == "item" and document.derive(_counts_rules):
        return "the file counts its rules, or names one by its position"
    following = block.sibling(1)
    if following and following.kind == "paragraph" and _EXEMPTS.search(document.source(following)):
        return "the text after it makes an exception to it"
    if _any_within(_opposites(document, unit), 0, block.start):
        return _RESTORES
    return _bound_to_context(unit)


def hazard_of_pair(bundle: Bundle, copy: Unit, witness: Unit) -> str:
    """Why this witness doesn't make this copy needless, or ""."""
    if bond := _bound_to_context(witness):
        return f"the other copy can't stand in for it: {bond}"
    if _is_introduced(witness) and witness.block.outermost is not copy.block.outermost:
        return "the text above the other copy may narrow it"
    if _may_have_lost_its_heading(copy, witness):
        return "so much prose lies between the two that it may be about something else"
    if witness.path != copy.path and witness.path in bundle.derive(_entered_midway):
        return "a link leads into the middle of the file that holds the other copy"
    for document, start, end in _read_between(bundle, copy, witness):
        turns = _opposites(document, copy), document.derive(_overrulings)
        if any(_any_within(offsets, start, end) for offsets in turns):
            return _RESTORES
    return ""


def _is_an_entry(unit: Unit) -> bool:
    if unit.block.kind == "item":
        return unit.modality == "info" and ("://" in unit.source or bool(_YEAR.search(unit.source)))
    return not _ENDS_A_SENTENCE.search(unit.text)


def _may_have_lost_its_heading(copy: Unit, witness: Unit) -> bool:
    """Scraped manuals say the same of one parameter after another, with no heading between."""
    document, first, second = copy.document, witness.block, copy.block
    return (
        second.kind == "paragraph"
        and witness.document is document
        and not copy.scope.rules
        and document.heading_above(first.start) is document.heading_above(second.start)
        and second.index - first.outermost.index > MAX_BLOCKS_BETWEEN
    )


def _bound_to_context(unit: Unit) -> str:
    pronoun = _EARLY_PRONOUN.match(unit.text)
    if pronoun and not _NAMES_A_THING.search(pronoun[0]):
        return "it speaks of something that other text names"
    if _LOCAL_MARK.search(unit.source):
        return "it holds a footnote or an anchor"
    if bisect_right(unit.document.derive(_marked_regions), unit.block.start) % 2:
        return "it lies between two comments that mark a region"
    return ""


def _is_introduced(unit: Unit) -> bool:
    """Whether prose that is no rule stands right above its list. It may say what that is for."""
    above = unit.block.outermost.sibling(-1)
    return bool(
        unit.block.kind == "item"
        and above
        and above.kind == "paragraph"
        and modality_of(own_text(unit.document, above)) == "info"
    )


def _counts_rules(document: Document) -> bool:
    return _COUNTS_RULES.found_in(document.text(document.body_start, len(document.data)))


def _marked_regions(document: Document) -> list[int]:
    """Starts and ends, in turn."""
    bounds: list[int] = []
    for mark in _REGION_MARK.finditer(document.data):
        if bool(mark[1]) == (len(bounds) % 2 == 0):
            bounds.append(mark.start())
    return bounds[: len(bounds) // 2 * 2]


def _entered_midway(bundle: Bundle) -> set[str]:
    graph = bundle.derive(Graph)
    entered = {
        e.resolution.path for _, e in graph.all_edges() if e.fragment and e.source not in e.targets
    }
    return entered.difference(graph.starts)


def _read_between(bundle: Bundle, copy: Unit, witness: Unit) -> list[tuple[Document, int, int]]:
    """The text that an agent reads after the witness and before the copy."""
    if witness.path == copy.path:
        return [(copy.document, witness.block.end, copy.block.start)]
    loaded = bundle.derive(Loading).loaded_before(copy.path)
    later = filter(None, map(bundle.document, loaded[loaded.index(witness.path) + 1 :]))
    return [
        (witness.document, witness.block.end, len(witness.document.data)),
        *((document, 0, len(document.data)) for document in later),
        (copy.document, 0, copy.block.start),
    ]


def _any_within(offsets: list[int], start: int, end: int) -> bool:
    return bisect_right(offsets, start - 1) < bisect_right(offsets, end - 1)


def _overrulings(document: Document) -> list[int]:
    text = document.data.lower()
    return [found.start() for found in _OVERRULES.finditer(text, document.body_start)]


@lru_cache(maxsize=4096)
def _claim(line: bytes) -> tuple[bytes, bool]:
    """A line without its modal words, and whether they forbid."""
    words = line.lower().replace(b"don't", b"not").translate(_NOT_IN_WORDS).split()
    key = b"".join([word for word in words if word not in _MODALS and word not in _NEGATIONS])
    return key, not _NEGATIONS.isdisjoint(words)


def _opposites(document: Document, unit: Unit) -> list[int]:
    """Where a document forbids what the unit asks for, or the other way round."""
    key, is_negative = _claim(unit.source.encode().partition(b"\n")[0])
    return document.derive(_claims).get((key, not is_negative), [])


def _claims(document: Document) -> dict[tuple[bytes, bool], list[int]]:
    found: dict[tuple[bytes, bool], list[int]] = {}
    for line in _LINE.finditer(document.data, document.body_start):
        found.setdefault(_claim(line[0]), []).append(line.start())
    return found
