"""Where a text names another skill. The search is on bytes, so that no file need be parsed."""

from collections.abc import Iterator

from skillzip_lint.basics.patterns import regex

NEAR_BYTES = 100

_NAME = rb"((?:[a-z0-9-]++:)?+[a-z0-9]++(?:-[a-z0-9]++)*+)"
_MARKED = rb"(?:`|\*\*`?)[/$]?%b(?:`|\*\*)" % _NAME
# Each search starts with plain bytes, which makes it many times faster.
_SKILL_AFTER = regex(rb"kill(?<=[`*] [sS]kill)\b")
_NAME_BEFORE = regex(rb"%b\** \Z" % _MARKED)
_NAME_AFTER = regex(
    rb"kill(?<=\b[sS]kill)(?::?\*{0,2}+:? (?=[`*])[`*]++|(?:_view)?\((?:name ?= ?)?[\"'])%b[`*\"']"
    % _NAME
)
_RELATED_KEY = regex(rb"related[_-]skills:[ \t]*+(\[[^\]]*+|(?:\r?\n[ \t]*+- [^\r\n]*+)++)")
_LISTED = regex(rb"(?:[\[,]|- )\s*+[\"']?%b[\"']?(?=\s*+(?:,|\Z)|[ \t]*+\r?\n)" % _NAME)
_RELATED_SECTION = regex(rb"# [Rr]elated [Ss]kills[^\n]*+((?:\n(?!#)[^\n]*+)*+)")
_LEADS_A_LINE = regex(rb"\n(?:[-*]|\|) %b" % _MARKED)
_ANY_MARKED = regex(_MARKED)
_COMMAND = regex(rb"`[/$]%b[` ]" % _NAME)


def named_skills(data: bytes) -> Iterator[tuple[int, str]]:
    """Each name that the text says is a skill's, with its offset."""
    found = [*_NAME_AFTER.finditer(data)]
    for word in _SKILL_AFTER.finditer(data):
        end = word.start() - len("s")
        if name := _NAME_BEFORE.search(data, max(end - NEAR_BYTES, 0), end):
            found.append(name)
    for key in _RELATED_KEY.finditer(data):
        found += _LISTED.finditer(data, *key.span(1))
    for section in _RELATED_SECTION.finditer(data):
        found += _LEADS_A_LINE.finditer(data, *section.span(1))
    return ((name.start(1), name[1].decode()) for name in found)


def possible_skills(data: bytes) -> list[tuple[int, str]]:
    """Those, and each name of several words in code or bold type."""
    found = (*_ANY_MARKED.finditer(data), *_COMMAND.finditer(data))
    marked = ((name.start(1), name[1].decode()) for name in found if b"-" in name[1])
    return sorted({*named_skills(data), *marked})
