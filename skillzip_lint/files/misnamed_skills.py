"""Telling a skill whose file is called `skill.md` from a page that happens to have that name."""

from itertools import product

from skillzip_lint.basics import paths
from skillzip_lint.basics.errors import UnreadableError
from skillzip_lint.basics.patterns import regex
from skillzip_lint.files.tree import Kind, Tree

SPELLINGS = set(map("".join, product(*zip("skill.md", "SKILL.MD", strict=True))))
"""Looking these up is quicker than folding each name in a folder of thousands."""

_FRONT_MATTER = regex(rb"(?s)(?:\xef\xbb\xbf)?\s*---(.*?)\n---")
_KEY = regex(rb"(?m)^(name|description) *:")
_PAGE_FOLDERS = frozenset("doc docs wiki site website public static content pages".split())
_ONE_FILE_EACH = frozenset("agents commands prompts rules references reference".split())


def skill_file(tree: Tree, folder: str) -> str:
    """The path of a folder's SKILL.md, in the letter case that it has."""
    listing = tree.listing(folder)
    if paths.SKILL_FILE in listing:
        return paths.child(folder, paths.SKILL_FILE)
    names = (name for name in listing.keys() & SPELLINGS if listing[name] is not Kind.FOLDER)
    return paths.child(folder, min(names, default=paths.SKILL_FILE))


def is_meant_as_a_skill(tree: Tree, path: str) -> bool:
    """It lies where hosts look for skills, or has a skill's front matter and is not a page."""
    *above, folder, _ = ["", *path.lower().split("/")]
    if above[-1:] == ["skills"] and _PAGE_FOLDERS.isdisjoint(above):
        return True
    if folder in _PAGE_FOLDERS or folder in _ONE_FILE_EACH:
        return False
    try:
        matter = _FRONT_MATTER.match(tree.read(path))
    except UnreadableError:
        return False
    return matter is not None and len(set(_KEY.findall(matter[1]))) == 2
