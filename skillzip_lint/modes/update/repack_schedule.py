"""When a patch is followed by a fix of the whole bundle.

What is remembered between updates lies in the cache. Without it, the next update repacks.
"""

import hashlib
import json
from typing import NamedTuple

from skillzip_lint.bundle.bundle import Bundle
from skillzip_lint.bundle.graph import Graph
from skillzip_lint.edits.remove.unit_index import UnitIndex
from skillzip_lint.engine.cache import digest_of
from skillzip_lint.engine.cache_file import CacheFile

VERSION = 1
MAX_PATCHES = 50
MAX_GROWTH = 0.5
MAX_RECOVERABLE = 0.05


class LastUpdate(NamedTuple):
    digest: str
    """Of the bundle as the last update left it."""
    patches: int
    size: int
    repeated: int
    """The patches since the last repack, and the bytes of Markdown and of repeats that it left."""


class History:
    def __init__(self, top: str, bundle: Bundle) -> None:
        premises = digest_of([VERSION, bundle.settings, bundle.inbound])
        self._file = CacheFile(digest_of(["update", top, bundle.root]), premises)
        stored = self._file.read()
        self._last = LastUpdate(*json.loads(stored[0])) if stored else None

    def reason_to_repack(self, before: Bundle, patched: Bundle) -> str:
        last = self._last
        if not last:
            return "no earlier update is known"
        if last.digest != _digest(before):
            return "the bundle was changed since the last update"
        if last.patches + 1 >= MAX_PATCHES:
            return f"{MAX_PATCHES} patches have landed since the last repack"
        if _size(patched) > (1 + MAX_GROWTH) * last.size:
            return f"the bundle has grown by more than {MAX_GROWTH:.0%} since the last repack"
        if _repeated(before) - last.repeated > MAX_RECOVERABLE * _size(before):
            return f"repeats of more than {MAX_RECOVERABLE:.0%} of the bundle may be recoverable"
        return ""

    def note(self, bundle: Bundle, *, repacked: bool) -> None:
        if repacked or not self._last:
            last = LastUpdate(_digest(bundle), 0, _size(bundle), _repeated(bundle))
        else:
            last = self._last._replace(digest=_digest(bundle), patches=self._last.patches + 1)
        self._file.write([json.dumps(last).encode()])


def _digest(bundle: Bundle) -> str:
    documents = bundle.derive(Graph).documents
    contents = [hashlib.sha256(document.data).hexdigest() for document in documents]
    return digest_of([list(bundle.files), contents, len(bundle.removals)])


def _size(bundle: Bundle) -> int:
    return sum(len(document.data) for document in bundle.derive(Graph).documents)


def _repeated(bundle: Bundle) -> int:
    groups = bundle.derive(UnitIndex).candidates
    return sum(unit.block.end - unit.block.start for group in groups for unit in group[1:])
