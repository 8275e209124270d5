"""Signs in a section's words that it is needed where it stands."""

from skillzip_lint.documents.document import Document
from skillzip_lint.documents.wording import own_text
from skillzip_lint.patterns import WordList, regex
from skillzip_lint.transforms.moving import Body

_LOOKS_UP = regex(r"(?i)\b(?:above|previous|preceding|earlier)\b|上述|上面|上記")
_LOOKS_DOWN = regex(r"(?i)\b(?:below|next section)\b|下面|下文|下記")
_THIS_FILE = WordList(
    r"\b(?:this (?:file|document|page|folder|directory))\b|本文件|本目录|このファイル"
)
_THIS_FOLDER = WordList(
    r"\b(?:(?:this|the same) (?:folder|directory)|(?:beside|next to|alongside) this)\b|"
    r"本目录|同目录|このディレクトリ|このフォルダ"
)
_THIS_SUBJECT = regex(r"(?i)\W*(?:this|these|it|they)\b|此|该|本|この")
_EVERY_CASE = WordList(
    r"\b(?:(?:every|all|any) (?:other )?(?:jobs?|tasks?|runs?|cases?|requests?|sessions?)|"
    r"in either case|either way|regardless of whether|whether or not)\b|"
    r"任何情况|所有任务|其他情况|それ以外の場合|いずれの場合"
)
_FOR_ALL = regex(r"(?i)(?:all|general|global|common|always|otherwise)\b|通用|共通")
_OTHERWISE = regex(r"(?i)\W*(?:otherwise|else|if not)\b|否则|それ以外")
_CONDITION = regex(r"(?i)\b(?:if|when|unless)\b|如果|場合")
_NEGATED_CASE = regex(r"(?i)\W*(?:unless|(?:if|when|for)\b[^,.]*(?:\bnot|n't|\bnon-))([^,.]*)")
_NOT_FOR_ALL = WordList(
    r"\b(?:stop reading|(?:skip|ignore) (?:this|the rest)|only (?:for|applies)|applies only|"
    r"(?:not|n't) apply)\b|仅适用|不适用|のみ適用"
)
_WORD = regex(r"[a-z]{5}")


def speaks_of_its_folder(document: Document) -> bool:
    return _THIS_FOLDER.found_in(document.text(document.body_start, len(document.data)))


def points_outside(body: Body) -> str:
    """Why a section would read differently in another file, or ""."""
    first, last = (body.document.source(body.blocks[end]) for end in (0, -1))
    steps = next((block for block in body.blocks if block.ordered), None)
    if steps and steps.detail > 1:
        return "it goes on with a list of steps that began above it"
    if _LOOKS_UP.search(first) or _LOOKS_DOWN.search(last) or _THIS_FILE.found_in(_prose(body)):
        return "it points at the text around it"
    return ""


def turns_readers_away(document: Document) -> bool:
    """Whether its opening says whom it is not for. A line put above that would bind them too."""
    end = next((h.start for h in document.headings if h.level > 1), len(document.data))
    return _NOT_FOR_ALL.found_in(document.text(document.body_start, end))


def leans_on_its_subject(body: Body) -> bool:
    """Whether it opens with "This ...", which means something else in each file."""
    return bool(_THIS_SUBJECT.match(body.document.source(body.blocks[0])))


def speaks_of_other_cases(body: Body, guard: str) -> bool:
    """Whether some of a guarded section is for tasks that its guard would turn away."""
    document, case, has_condition = body.document, set(_WORD.findall(guard.lower())), False
    for block in body.blocks:
        text = own_text(document, block) if block.kind in ("paragraph", "heading") else ""
        negated = _NEGATED_CASE.match(text)
        if (
            (block.kind == "heading" and _FOR_ALL.match(text))
            or (_OTHERWISE.match(text) and not has_condition)
            or (negated and case.intersection(_WORD.findall(negated[1].lower())))
        ):
            return True
        has_condition = has_condition or bool(_CONDITION.search(document.source(block)))
    return _EVERY_CASE.found_in(_prose(body))


def _prose(body: Body) -> str:
    return " ".join(body.document.source(block) for block in body.blocks if block.kind != "code")
