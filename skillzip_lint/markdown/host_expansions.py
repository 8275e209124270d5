"""Text that a host replaces when it loads a SKILL.md. In any other file it would stay as it is."""

from collections.abc import Callable

from skillzip_lint.basics import paths
from skillzip_lint.basics.patterns import regex
from skillzip_lint.markdown.document import Document
from skillzip_lint.words import host_syntax

_ALWAYS = regex(host_syntax.ALWAYS_EXPANDED.encode())
_ARGUMENT = regex(host_syntax.ARGUMENT.encode())
_TAKES_ARGUMENTS = regex(host_syntax.TAKES_ARGUMENTS.encode())
_IMPORT = regex(host_syntax.IMPORT.encode())


def expansions(document: Document, is_file: Callable[[str], bool]) -> dict[int, str]:
    """Each by its offset. A price is no argument, and `curl -d @body.json` no import."""
    if paths.name(document.path) != paths.SKILL_FILE:
        return {}
    data, start = document.data, document.body_start
    found = list(_ALWAYS.finditer(data, start))
    if _TAKES_ARGUMENTS.search(data):
        found += _ARGUMENT.finditer(data, start)
    found += (match for match in _IMPORT.finditer(data, start) if is_file(match[1].decode()))
    return {match.start(): match[0].decode().strip("`") for match in found}
