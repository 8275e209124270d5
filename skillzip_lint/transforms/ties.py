"""Signs in a section's words that it is needed where it stands."""

from skillzip_lint.documents.document import Document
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
_NOT_FOR_ALL = WordList(
    r"\b(?:stop reading|(?:skip|ignore) (?:this|the rest)|only (?:for|applies)|applies only|"
    r"(?:not|n't) apply)\b|仅适用|不适用|のみ適用"
)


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


def _prose(body: Body) -> str:
    return " ".join(body.document.source(block) for block in body.blocks if block.kind != "code")
