"""Where one sentence ends and the next begins."""

from skillzip_lint.basics.patterns import regex

LONGEST = 600
"""Characters. After so many, a bracket or quotation mark counts as never closed."""

SENTENCE_END = regex(
    r"[.!?。！？](?:(?<=[。！？])[。！？]*+[\"”’)）」*_]*+|"
    r"(?<!\be\.g.)(?<!\bi\.e.)(?<!\betc.)(?<!\bvs.)[\"”’)*_]*+\s)"
)
_GOES_ON = regex(r"(?<=\s)[\da-zа-я]")
_CODE_SPAN = regex(r"(`+).*?\1")


def sentences_of(text: str) -> list[str]:
    """Whole, with their stops. None ends inside code, quotation marks or brackets."""
    masked = _CODE_SPAN.sub(lambda span: "`" * len(span[0]), text)
    found, start = [], 0
    for stop in SENTENCE_END.finditer(masked):
        end = stop.end()
        if not _GOES_ON.match(masked, end) and not _is_open(masked[start:end]):
            found.append(text[start:end].strip())
            start = end
    return [each for each in (*found, text[start:].strip()) if each]


def _is_open(text: str) -> bool:
    is_in_brackets = any(text.count(a) > text.count(b) for a, b in ("()", "«»", "“”", "「」"))
    return len(text) <= LONGEST and (is_in_brackets or text.count('"') % 2 == 1)
