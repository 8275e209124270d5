"""Every spelling of a Markdown file's name in a bundle, in housekeeping and scripts too.

The graph knows the routes that an agent takes. A file or anchor may only go away if nothing else
names it either.
"""

from typing import NamedTuple

from skillzip_lint.basics import paths
from skillzip_lint.basics.errors import UnreadableError
from skillzip_lint.basics.patterns import regex
from skillzip_lint.basics.percent_escapes import unquote
from skillzip_lint.bundle import file_roles
from skillzip_lint.bundle.bundle import Bundle
from skillzip_lint.bundle.graph import Graph

_FROM_EXTENSION = regex(rb"(?i)\.(?:md|markdown)\b(?:#([\w%\x80-\xff-]+))?")
_NAME_BACKWARDS = regex(rb"[\w.%+~-]*")
_MAX_NAME_BYTES = 255


class Mention(NamedTuple):
    source: str
    end: int
    anchor: str
    in_any_folder: bool
    """A placeholder stands for its folder, as in `<env>/notes.md`."""


def ascii_tail(name: bytes) -> bytes:
    """The end of a name that can be told from the text before it in any language."""
    tail = _NAME_BACKWARDS.match(name[::-1])
    return tail[0][::-1].lower() if tail else b""


def _by_name(bundle: Bundle) -> dict[bytes, list[Mention]]:
    found: dict[bytes, list[Mention]] = {}
    for source in bundle.files:
        try:
            is_text = paths.is_markdown(source) or file_roles.may_name_files(source)
            data = bundle.tree.read(source) if is_text else b""
        except UnreadableError:
            continue
        for match in _FROM_EXTENSION.finditer(data):
            stem = ascii_tail(data[max(match.start() - _MAX_NAME_BYTES, 0) : match.start()])
            anchor = unquote((match[1] or b"").decode(errors="ignore")).lower()
            in_any_folder = data.endswith((b">/", b"}/", b"*/"), 0, match.start() - len(stem))
            found.setdefault(stem, []).append(Mention(source, match.end(), anchor, in_any_folder))
    return found


def mentions_of(bundle: Bundle, path: str) -> list[Mention]:
    """All that may mean this file, and some that mean a namesake."""
    return bundle.derive(_by_name).get(ascii_tail(paths.stem(path).encode(errors="replace")), [])


def linked_anchors(bundle: Bundle, path: str) -> set[str]:
    """The anchors that some file may spell out behind this document's name."""
    outside = {key.partition("#")[2] for key in bundle.inbound if key.startswith(f"{path}#")}
    return outside | {mention.anchor for mention in mentions_of(bundle, path) if mention.anchor}


def anchor_uses(bundle: Bundle, path: str, anchor: str) -> list[tuple[str, int]]:
    """Each file that spells out `name#anchor` for this document, and where that ends."""
    outside = bundle.inbound.get(f"{path}#{anchor}")
    return ([(outside, 0)] if outside else []) + [
        (mention.source, mention.end)
        for mention in mentions_of(bundle, path)
        if mention.anchor == anchor and not _leads_elsewhere(bundle, mention, path)
    ]


def _leads_elsewhere(bundle: Bundle, mention: Mention, path: str) -> bool:
    edges = bundle.derive(Graph).edges(mention.source) if paths.is_markdown(mention.source) else []
    return any(
        e.is_link and e.reference.end == mention.end and path not in e.targets for e in edges
    )
