"""YAML front matter, read without ever expanding an alias."""

from typing import NamedTuple

import yaml

from skillzip_lint.basics.memo import shared_by_copies
from skillzip_lint.basics.patterns import regex

BOM = b"\xef\xbb\xbf"
MAX_BYTES = 64 * 1024
MAX_ALIASES = 24
MAX_NESTING = 32

_OPENING = regex(rb"---[ \t]*\r?\n")
_CLOSING = regex(rb"(?m)^---[ \t]*(?:\r?\n|\Z)")


class Field(NamedTuple):
    start: int
    """Where the key stands."""
    text: str | None
    """The value if it is a string, "" if it is empty, else None."""
    value_end: int
    plain: bool
    """Whether the value is a scalar without quotes."""


class FrontMatter:
    def __init__(self, start: int, end: int) -> None:
        self.start, self.end = start, end
        self.fields: dict[str, Field] = {}
        self.error, self.error_at = "", start

    def text(self, key: str) -> str:
        found = self.fields.get(key)
        return (found.text or "").strip() if found else ""


def locate(data: bytes) -> tuple[int, int, int] | None:
    """Where the YAML starts and ends, and where the body starts."""
    opening = _OPENING.match(data, len(BOM) if data.startswith(BOM) else 0)
    closing = opening and _CLOSING.search(data, opening.end())
    return (opening.end(), closing.start(), closing.end()) if opening and closing else None


@shared_by_copies
def parse_front_matter(data: bytes, start: int, end: int) -> FrontMatter:
    matter = FrontMatter(start, end)
    if end - start > MAX_BYTES:
        matter.error = f"it is over the size limit of {MAX_BYTES // 1024} KiB"
        return matter
    text = data[start:end].decode()

    def offset(index: int) -> int:
        return start + len(text[:index].encode())

    try:
        matter.error = _excess(text)
        root = None if matter.error else yaml.compose(text, Loader=yaml.CSafeLoader)
    except yaml.MarkedYAMLError as error:
        matter.error = error.problem or "it can't be parsed"
        if error.problem_mark:
            matter.error_at = min(offset(error.problem_mark.index), end - 1)
        return matter
    except yaml.YAMLError as error:
        matter.error = str(error).splitlines()[0]
        return matter
    if isinstance(root, yaml.MappingNode):
        for key, value in root.value:
            name = key.value if isinstance(key, yaml.ScalarNode) else ""
            at = offset(key.start_mark.index)
            if name and name in matter.fields:
                matter.error, matter.error_at = f"the key `{name}` stands twice", at
            plain = isinstance(value, yaml.ScalarNode) and not value.style
            matter.fields[name] = Field(at, _string(value), offset(value.end_mark.index), plain)
    elif root is not None:
        matter.error = "it is not a mapping of keys to values"
    return matter


def _string(node: yaml.Node) -> str | None:
    if node.tag.endswith(":null"):
        return ""
    return node.value if isinstance(node, yaml.ScalarNode) and node.tag.endswith(":str") else None


def _excess(text: str) -> str:
    """Why a host's YAML loader would choke on this text, or ""."""
    openers = sum(map(text.count, "[{:?")) + f"{' '.join(text.split())} ".count("- ")
    if text.count("*") <= MAX_ALIASES and openers <= MAX_NESTING:
        return ""
    aliases = depth = 0
    for event in yaml.parse(text, Loader=yaml.CSafeLoader):
        aliases += isinstance(event, yaml.AliasEvent)
        depth += isinstance(event, yaml.CollectionStartEvent)
        depth -= isinstance(event, yaml.CollectionEndEvent)
        if aliases > MAX_ALIASES:
            return f"it has more than {MAX_ALIASES} aliases, which can expand without bound"
        if depth > MAX_NESTING:
            return f"it is nested more than {MAX_NESTING} levels deep"
    return ""
