"""Faults to plant in a real skill. Nothing here uses skillzip_lint, so it can't favour it."""

import os
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import pairwise
from pathlib import Path
from urllib.parse import unquote

from markdown_it import MarkdownIt

MARKDOWN = MarkdownIt("commonmark").enable("table")
ANY_PROJECTS = ("SKILL.md", "README.md", "AGENTS.md", "CLAUDE.md", "package.json")
"""A skill that has one of these names it too, but mostly means the user's."""
NAME_ENDS = r"(?![A-Za-z0-9_/-]|\.[A-Za-z0-9])"


@dataclass(frozen=True)
class Fault:
    changes: dict[Path, bytes | None]
    """New contents. None deletes the file."""
    subject: str
    """What a finding that is about this fault would name."""
    places: frozenset[tuple[Path, int]] = frozenset()
    """The lines that such a finding would point at."""


class Skill:
    def __init__(self, folder: Path) -> None:
        self.folder, self.entry = folder, folder / "SKILL.md"

    @cached_property
    def files(self) -> dict[Path, bytes]:
        """Its own regular files, without those of nested skills."""
        found = {}
        for folder, folders, names in os.walk(self.folder):
            folders[:] = [
                name
                for name in sorted(folders)
                if name != ".git" and not Path(folder, name, "SKILL.md").exists()
            ]
            files = (Path(folder, name) for name in sorted(names))
            found |= {path: path.read_bytes() for path in files if not path.is_symlink()}
        return found

    def text(self, path: Path) -> str:
        return self.files[path].decode(errors="replace")

    def local(self, path: Path) -> str:
        return path.relative_to(self.folder).as_posix()

    def lines_that_name(self, name: str) -> frozenset[tuple[Path, int]]:
        """Where SKILL.md has this path whole: alone, or after `./`, a variable or the skill."""
        before = rf"(?:(?<![A-Za-z0-9_./-])(?:\./)?|(?:[}}>]|\$\w+|{re.escape(self.folder.name)})/)"
        pattern = re.compile(before + re.escape(name) + NAME_ENDS)
        lines = enumerate(self.text(self.entry).split("\n"), 1)
        return frozenset(
            (self.entry, n) for n, line in lines if name in line and pattern.search(line)
        )

    def named_files(self) -> Iterator[tuple[Path, frozenset[tuple[Path, int]]]]:
        for path in self.files:
            if path.suffix and self.local(path) not in ANY_PROJECTS:
                places = self.lines_that_name(self.local(path))
                if places:
                    yield path, places


def deleted_file(skill: Skill) -> Iterator[Fault]:
    """Delete a file whose path from the skill's root stands in SKILL.md."""
    for path, places in skill.named_files():
        yield Fault({path: None}, path.name, places)


def deleted_file_named_loosely(skill: Skill) -> Iterator[Fault]:
    """Delete a file in a subfolder that SKILL.md names only without its folder."""
    names = [path.name for path in skill.files]
    by_path = dict(skill.named_files())
    for path in skill.files:
        if path.suffix and path.parent != skill.folder and path not in by_path:
            places = skill.lines_that_name(path.name)
            if places and names.count(path.name) == 1:
                yield Fault({path: None}, path.name, places)


def changed_case(skill: Skill) -> Iterator[Fault]:
    """Change the case of the first letter of a file whose path stands in SKILL.md."""
    for path, places in skill.named_files():
        renamed = path.with_name(path.name[0].swapcase() + path.name[1:])
        if renamed not in skill.files:
            yield Fault({path: None, renamed: skill.files[path]}, path.name, places)


def renamed_heading(skill: Skill) -> Iterator[Fault]:
    """Put a word in front of a heading that a link of SKILL.md, or of a file it names, leads to."""
    for source in (skill.entry, *(p for p, _ in skill.named_files() if p.suffix == ".md")):
        for line, href in _links(skill.text(source)):
            name, _, fragment = unquote(href).partition("#")
            target = Path(os.path.normpath(source.parent / name)) if name else source
            if not fragment or target.suffix != ".md" or target not in skill.files:
                continue
            text = skill.text(target)
            lines = skill.files[target].split(b"\n")
            found = [
                number
                for number, title in _headings(text)
                if re.sub(r"[^\w\- ]", "", title.lower()).replace(" ", "-") == fragment
            ]
            if len(found) == 1 and not re.search(rf"(?:=.|\{{#){re.escape(fragment)}\W", text):
                lines[found[0]] = lines[found[0]].replace(b"# ", b"# Former ", 1)
                yield Fault({target: b"\n".join(lines)}, fragment, frozenset({(source, line)}))


def stranded_file(skill: Skill) -> Iterator[Fault]:
    """Delete every line of the skill that names a reference or script which SKILL.md named.

    Files that a mention of their folder alone would still lead to are not stranded.
    """
    for path, _ in skill.named_files():
        if not skill.local(path).startswith(("references/", "reference/", "scripts/")):
            continue
        stem = re.compile(rb"(?<![\w-])%s(?![\w-])" % re.escape(path.stem.encode()))
        naming = [p for p, data in skill.files.items() if p != path and stem.search(data)]
        kept = {
            p: b"".join(line for line in skill.files[p].splitlines(True) if not stem.search(line))
            for p in naming
        }
        folders = "|".join(map(re.escape, path.parent.relative_to(skill.folder).parts))
        as_such = re.compile(rf"(?:{folders})/(?:[\w.-]*[<{{*$\[]|(?![\w.-]*\w))".encode())
        rest = (data for p, data in (skill.files | kept).items() if p.suffix == ".md" and p != path)
        front_matter = skill.files[skill.entry].partition(b"\n---")[0]
        if not stem.search(front_matter) and not any(map(as_such.search, rest)):
            yield Fault(dict(kept), path.name, frozenset({(path, 1)}))


def _links(text: str) -> Iterator[tuple[int, str]]:
    if "#" in text and "](" in text:
        for block in MARKDOWN.parse(text):
            for token in block.children or ():
                if token.type == "link_open" and block.map:
                    yield block.map[0] + 1, str(token.attrs["href"])


@cache
def _headings(text: str) -> list[tuple[int, str]]:
    return [
        (opening.map[0], "".join(token.content for token in inline.children or ()))
        for opening, inline in pairwise(MARKDOWN.parse(text))
        if opening.type == "heading_open" and opening.map and opening.markup.startswith("#")
    ]


FAULTS: dict[str, Callable[[Skill], Iterator[Fault]]] = {
    "deleted-file": deleted_file,
    "deleted-file-named-loosely": deleted_file_named_loosely,
    "renamed-heading": renamed_heading,
    "changed-case": changed_case,
    "stranded-file": stranded_file,
}
