"""Storing a folder with each recurring section once, and macros where literals differ."""

import hashlib
import json
import os
import shutil
import stat
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby
from operator import attrgetter
from pathlib import Path
from typing import Any, NamedTuple

from skillzip_lint.basics import paths
from skillzip_lint.basics.patterns import regex
from skillzip_lint.engine.pool import Pace, map_items
from skillzip_lint.engine.workspace import Workspace
from skillzip_lint.modes.library.motifs import (
    Run,
    Shape,
    find_motifs,
    form_of,
    occurrences,
    shapes_of,
)
from skillzip_lint.modes.library.pack_format import (
    BLOBS,
    FILES,
    TEXTS,
    Part,
    digest_of,
    fresh_folder,
)
from skillzip_lint.modes.library.packed_files import listed
from skillzip_lint.modes.library.skill_graph import skills_of

MIN_SKILLS = 2
REFERENCE_BYTES = 5
"""What the number of a shared text takes in a list."""
_PARAGRAPH_END = regex(r"(?<=\n\n)(?=.)")


class _Text(NamedTuple):
    """A Markdown file: its front matter, and then its sections."""

    skill: str
    head: str
    sections: list[str]
    shapes: list[Shape]
    crlf: bool
    digest: str


@dataclass
class Packed:
    entries: int
    macros: int
    notices: list[str]
    plain: int
    deduplicated: int
    packed: int
    """Bytes of the skills' Markdown: as it is, with each distinct section once, and as stored."""


def pack(workspace: Workspace, source: str, out: str, pace: Pace) -> Packed:
    start = os.path.relpath(os.path.realpath(source), workspace.top).replace(os.sep, "/")
    start = paths.join("", start)
    with fresh_folder(out, source) as folder:
        notices: list[str] = []
        statuses = dict(listed(Path(source), workspace.tree, start, notices))
        results = map_items(_texts, workspace, workspace.roots, pace.jobs)
        texts = {
            paths.relative(path, start): text
            for found in pace.progress(results, len(workspace.roots), "Packing")
            for path, text in found.items()
        }
        texts = {path: text for path, text in texts.items() if path in statuses}
        shared, parts = _encode(list(texts.values()))
        encoded = {path: (texts[path], each) for path, each in zip(texts, parts, strict=True)}
        (folder / BLOBS).mkdir()
        entries = list(_entries(Path(source), statuses, folder, encoded, notices))
        if all(entry.get("mode", stat.S_IROTH) & stat.S_IROTH for entry in entries):
            folder.chmod(0o755)
        (folder / TEXTS.name).write_bytes(TEXTS.format.dump(shared))
        (folder / FILES.name).write_bytes(FILES.format.dump(entries))
    pieces = [piece for text in texts.values() for piece in (text.head, *text.sections)]
    return Packed(
        len(entries) - 1,
        sum("macro" in each for each in shared),
        notices,
        sum(len(piece.encode()) for piece in pieces),
        *_sizes(pieces, shared, parts),
    )


def _texts(workspace: Workspace, root: str) -> dict[str, _Text]:
    """The Markdown that its sections give back exactly. All other files are stored whole."""
    bundle = workspace.bundle(root)
    names = [p for p, real in bundle.files.items() if p == real and paths.is_markdown(p)]
    documents = {each.path: each for each in map(bundle.document, names) if each}
    found = {}
    for skill in skills_of(bundle, documents.values()):
        shapes = shapes_of(skill.sections, [form_of(each.text) for each in skill.sections])
        unread = iter(shapes[1:])
        for name, group in groupby(skill.sections[1:], attrgetter("path")):
            sections = [section.text for section in group]
            own = [next(unread) for _ in sections]
            if document := documents.get(paths.child(skill.folder, name)):
                data = document.data
                head = data[: document.body_start].decode().replace("\r\n", "\n")
                text = (head + "".join(sections)).encode()
                if data in (text, text.replace(b"\n", b"\r\n")):
                    crlf, digest = data != text, digest_of(data)
                    found[document.path] = _Text(skill.folder, head, sections, own, crlf, digest)
    return found


def _encode(texts: list[_Text]) -> tuple[list[dict[str, Any]], list[list[Part]]]:
    """What is shared, and the parts of each file."""
    shared: list[dict[str, Any]] = []
    pieces: list[list[Any]] = [list(text.sections) for text in texts]
    runs: list[Run] = [(text.skill, text.shapes) for text in texts]
    copies = Counter(section for text in texts for section in text.sections)
    for motif, places in occurrences(runs, find_motifs(runs, MIN_SKILLS)).items():
        uses = [texts[number].sections[at : at + len(motif)] for number, at in places]
        if macro := _macro(uses, copies):
            wording, arguments = macro
            for (number, at), own in zip(places, arguments, strict=True):
                pieces[number][at : at + len(motif)] = [(len(shared), *own), *[""] * len(motif[1:])]
            shared.append({"macro": wording})
    files = [list(filter(None, [t.head, *own])) for t, own in zip(texts, pieces, strict=True)]
    files = _share([_paragraphs(own) for own in _share(files, shared)], shared)
    return shared, list(map(_rejoined, files))


def _share(files: list[list[Any]], shared: list[dict[str, Any]]) -> list[list[Any]]:
    """Adds to `shared` the parts that recur enough to pay for their numbers."""
    numbers: dict[Any, int] = {}
    for part, count in Counter(part for own in files for part in own).items():
        if (count - 1) * _size(part) > 2 * (count + 1) * REFERENCE_BYTES:
            numbers[part] = len(shared)
            shared.append({"part": part})
    return [[numbers.get(part, part) for part in own] for own in files]


def _paragraphs(parts: list[Any]) -> list[Any]:
    """A section that was copied and then edited still has most of its paragraphs in common."""
    cuts = (_PARAGRAPH_END.split(part) if isinstance(part, str) else [part] for part in parts)
    return [part for each in cuts for part in each]


def _rejoined(parts: list[Any]) -> list[Part]:
    found: list[Part] = []
    for is_text, adjacent in groupby(parts, lambda part: isinstance(part, str)):
        run = list(adjacent)
        found += ["".join(run)] if is_text else run
    return found


def _macro(
    uses: list[list[str]], copies: Counter[str]
) -> tuple[list[str | int], list[tuple[str, ...]]] | None:
    """Its wording with numbered parameters, and each use's arguments, if that is the shorter way.

    Literals that differ alike in every use are one parameter.
    """
    wording: list[str | int] = [""]
    parameters: dict[tuple[str, ...], int] = {}
    for sections in zip(*uses, strict=True):
        forms = list(map(form_of, sections))
        if any(form.wording != forms[0].wording for form in forms):  # two hashes collided
            return None
        literals = [*zip(*(form.literals for form in forms), strict=True), ("",)]
        for words, values in zip(forms[0].wording, literals, strict=True):
            if len(set(values)) == 1:
                wording[-1] = f"{wording[-1]}{words}{values[0]}"
            else:
                wording[-1] = f"{wording[-1]}{words}"
                wording += [parameters.setdefault(values, len(parameters)), ""]
    arguments = list(zip(*parameters, strict=True)) or [()] * len(uses)
    # A section that also stands outside the macro has to be stored anyway.
    within = Counter(section for use in uses for section in use)
    without = sum(_size(text) for text, count in within.items() if count == copies[text])
    without += REFERENCE_BYTES * sum(count for text, count in within.items() if copies[text] > 1)
    calls = sum(map(_size, set(arguments))) + REFERENCE_BYTES * len(uses)
    return (wording, arguments) if _size({"macro": wording}) + calls < without else None


def _size(value: Any) -> int:
    """As it is stored, but with a character that JSON escapes counted as itself."""
    if isinstance(value, str):
        return len(value.encode()) + 2
    if isinstance(value, dict):
        return _size(list(*value.values())) if "macro" in value else _size(*value.values())
    if isinstance(value, list | tuple):
        return 1 + sum(_size(each) + 1 for each in value)
    return len(json.dumps(value))


def _sizes(pieces: list[str], shared: list[Any], parts: list[list[Part]]) -> tuple[int, int]:
    """Exact deduplication is charged for nothing but its text."""
    return sum(len(piece.encode()) for piece in set(pieces)), _size(shared) + _size(parts)


def _entries(
    source: Path,
    statuses: dict[str, os.stat_result],
    folder: Path,
    encoded: dict[str, tuple[_Text, list[Part]]],
    notices: list[str],
) -> Iterator[dict[str, Any]]:
    for path, status in statuses.items():
        entry: dict[str, Any] = {"path": path, "mode": stat.S_IMODE(status.st_mode)}
        if stat.S_ISDIR(status.st_mode):
            yield entry
        elif stat.S_ISLNK(status.st_mode):
            yield {"path": path, "link": os.readlink(source / path)}
        elif not stat.S_ISREG(status.st_mode):
            notices.append(f"{source / path} was left out: it is not a regular file")
        elif path in encoded:
            text, parts = encoded[path]
            yield (
                entry
                | {"sha256": text.digest, "parts": parts}
                | ({"crlf": True} if text.crlf else {})
            )
        else:
            yield entry | {"sha256": _store_blob(source / path, folder / BLOBS)}


def _store_blob(file: Path, blobs: Path) -> str:
    copy = Path(shutil.copyfile(file, blobs / "new"))
    with copy.open("rb") as opened:
        digest = hashlib.file_digest(opened, "sha256").hexdigest()
    copy.replace(blobs / digest)
    return digest
