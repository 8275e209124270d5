"""Which sections are for one case only. A guard is read from the text, never guessed."""

from typing import Literal, NamedTuple

from skillzip_lint.documents.blocks import Block
from skillzip_lint.documents.directives import directives, is_comment
from skillzip_lint.documents.document import Document
from skillzip_lint.documents.wording import own_text
from skillzip_lint.patterns import regex

MAX_GUARD_LENGTH = 200

_MAY_BE_GUARD = regex(
    r"(?i)[#\s*_]*(?:if|when|unless|for|troubleshooting|faq|如果|若|当|故障|常见|トラブル|よくある)|"
    r".*(?:場合|とき|时)".encode()
)
_TROUBLESHOOTING = regex(r"troubleshooting|故障排[除查]|トラブルシューティング")
_QUESTION = regex(r"[?？]|\bQ\d*\b")
_FAQ = regex(r"faq|常见问题|よくある質問")
_CASE = regex(r"(?:if|when|whenever|unless|for) \S.*|(?:如果|若).+|当(?!前).+时|.+(?:場合|とき)は?")
# These head a list of criteria, a topic, or something that every task comes to.
_NO_CASE = regex(
    r"\w+ (?:not |never )?to\b|\w+ (?:and|or|vs)\b|.*\b(?:vs|versus)\b|.*[?？]|"
    r"(?:if|when|for|unless) (?:statements?|loops?|clauses?|expressions?|blocks?|else|then)\b|"
    r"for (?:security|safety|privacy|consistency|completeness|context|clarity|convenience|"
    r"simplicity|readability|reliability|reproducibility|accuracy|correctness|performance|speed|"
    r"efficiency|compatibility|background|\w+ (?:reasons|purposes))$|"
    r"if (?:possible|applicable|"
    r"in doubt|unsure|needed|necessary|nothing else|you (?:only|remember|read))\b|"
    r"for (?:each|every|all|any|both|examples?|instance|more|further|reference|details?|"
    r"best|better|effective|optimal|your|you|now|later|future|the (?:record|user|agent|model)|"
    r"(?:ai |coding )?(?:agents?|assistants?)|ai|llms?|claude(?! code| apps?)|users?)\b|"
    r"when\w* (?:\S+$|in doubt|one is|this|it|each|is|are|do|does|will|would|should|can|what|how|"
    r"(?:the |a )?skill|using this|(?:you(?:'re| are| have)? )?(?:done|finish\w*|start\w*|begin\w*|"
    r"complete\w*|respond\w*|invoked|activated|triggered|loaded|called|used))\b|"
    r"when\w* .*\b(?:appl(?:y|ies|icable)|activat\w+|fires?|triggers?|runs|matters?|fits?|helps?|"
    r"shines?|works|wins?|beats?|pays?|adds? value|makes? sense|worth\w*|enough|required|"
    r"(?:un)?necessary|needed|essential|justified|warranted|acceptable|allowed|ok|okay|fine|safe|"
    r"(?:in)?appropriate|useful|overkill|"
    r"(?:is|are) (?:correct|best|better|used|written|generated|produced|emitted|"
    r"recommended|preferred|advis\w+|suitable|ideal|good|valid|mandatory|optional|permitted)|"
    r"(?:right|wrong) "
    r"(?:tool|fit|choice|call)|should|must|may|can(?!'t| not)|you'd|needs? this|this skill)\b|"
    r"for .*\bfor\b|when\w* .*\b(?:anything|everything)$|"
    r".*(?:使う|使わない|べき|起動する|適用|适用|何时|只记住|只[读看]一)|"
    r".*(?:本|此|该|这个) ?(?:技能|skill)|"
    r"(?:当|如果|若)[你您]?(?:完成|结束|开始|被?调用|被?触发|被?激活|"
    r"回复|回答|不确定|有疑问|需要|必要|可能)(?:时|的话)?$"
)
_LISTS_CRITERIA = regex(
    r"(?:(?i:\b(?:when|whenever|if|cases?|situations?))|\swhen\s[^.,:]{1,30})\W{0,4}[:：]\W*\Z"
)
_BEFORE_WHEN = regex(r"\b(\w++)\W{1,3}(?:only )?(?:when|if)\b")
_MARKER = regex(r"(?i)(?:if|when|whenever|unless|for) \S.*|(?:如果|若|当).+|.+(?:場合|とき|时)は?")
_HEADING_MARKS = regex(r"\A\s*#+\s+|\s+#+\s*\Z|\n[=-]+\s*\Z|\*\*")
_UNFIT_FOR_A_LINE = regex(r"[\[\]]|<[A-Za-z/!]")


class Guard(NamedTuple):
    heading: Block
    kind: Literal["case", "troubleshooting", "faq"]
    text: str = ""
    """The case, as Markdown."""
    marker: Block | None = None


def guards(document: Document) -> list[Guard]:
    markers = {
        block.sibling(-1): (block, directive.text)
        for directive in document.derive(directives)
        if _MARKER.fullmatch(directive.text)
        and is_comment(document, block := document.block_at(directive.start))
        and document.data.count(b"<!--", block.start, block.end) == 1
    }
    found = []
    for heading in document.headings:
        if heading in markers:
            block, text = markers[heading]
            found.append(Guard(heading, "case", _as_clause(text), block))
        elif _MAY_BE_GUARD.match(document.data, heading.start, heading.end):
            found += filter(None, [_from_heading(document, heading)])
    return [
        guard
        for guard in found
        if len(guard.text) <= MAX_GUARD_LENGTH and not _UNFIT_FOR_A_LINE.search(guard.text)
    ]


def _from_heading(document: Document, heading: Block) -> Guard | None:
    title = " ".join(own_text(document, heading).lower().replace("’", "'").split()).rstrip(":：")
    if _TROUBLESHOOTING.fullmatch(title):
        return Guard(heading, "troubleshooting")
    first = heading.sibling(1)
    if _FAQ.fullmatch(title):
        # 常见问题 also heads a list of common mistakes.
        asks = title != "常见问题" or (first and _QUESTION.search(document.source(first)))
        return Guard(heading, "faq") if asks else None
    if (
        not _CASE.fullmatch(title)
        or _NO_CASE.match(title)
        or (first and first.kind == "paragraph" and _gives_criteria(title, document.source(first)))
    ):
        return None
    return Guard(heading, "case", _as_clause(heading_markdown(document, heading)))


def _gives_criteria(title: str, opening: str) -> bool:
    """Whether the section says when its case arises, so that the agent needs it to know."""
    before_when = _BEFORE_WHEN.findall(opening.lower())
    is_defined = title.startswith("when") and title.split()[-1] in before_when
    return is_defined or bool(_LISTS_CRITERIA.search(opening))


def heading_markdown(document: Document, heading: Block) -> str:
    return " ".join(_HEADING_MARKS.sub("", document.source(heading)).split())


def _as_clause(text: str) -> str:
    text = text.rstrip(":：.。,，、… ")
    return text[:1].upper() + text[1:]
