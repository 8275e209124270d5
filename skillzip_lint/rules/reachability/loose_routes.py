"""Signs of a route that are too vague to be edges. They only keep a file from being stranded."""

from collections.abc import Iterator

from skillzip_lint.basics import paths
from skillzip_lint.basics.errors import UnreadableError
from skillzip_lint.basics.patterns import regex
from skillzip_lint.bundle import file_roles
from skillzip_lint.bundle.bundle import Bundle
from skillzip_lint.bundle.graph import Graph
from skillzip_lint.bundle.script_imports import Scripts

MAX_ROUNDS = 8
_WORD_MASK = bytes(b if (chr(b).isalnum() and b < 128) or b in b"-_" else 32 for b in range(256))
FEW_STEMS = 20
"""So many are searched for faster than a text is split into words."""
_FOLDER_WORD = regex("folder|director|目录|文件夹|フォルダ|ディレクトリ".encode())
_QUOTED_WORD = regex(rb"`([\w-]+)`")
_LINK_LABEL = regex(rb"[/\[`]([\w-]+)\.\w+`?\]\(")
_ITEM = regex(rb"\n {0,8}- (\w+)(?=\r?\n)")
_IMPORTED = regex(rb"\nfrom (?:\w+\.)*(\w+) import |\nimport (\w+)")
_RUN_AS_MODULE = regex(rb" -m +([\w.]*\w)")
_STEP_NUMBER = regex(rb"^\d+[-_]")
_IN_BRACES = regex(rb"[{,]([\w-]+)\.\w+(?=[,}])")


def reached_loosely(bundle: Bundle, stranded: list[str], reachable: set[str]) -> set[str]:
    """A file that is found this way may name the next one just as loosely."""
    graph = bundle.derive(Graph)
    found = graph.reach(_named_by_outside_scripts(bundle, reachable))
    reading = reachable | found
    for _ in range(MAX_ROUNDS):
        stranded = [path for path in stranded if path not in found]
        reading = graph.reach(_named_loosely(bundle, stranded, reading)) - found - reachable
        if not reading:
            break
        found |= reading
    return found


def _named_by_outside_scripts(bundle: Bundle, reachable: set[str]) -> Iterator[str]:
    """A plugin's script that the skill runs may read the skill's files."""
    outside = {
        target
        for _, edge in bundle.derive(Graph).all_edges()
        if edge.source in reachable
        for target in edge.targets[:1]
        if not bundle.holds(target) and file_roles.is_script(target)
    }
    for script in sorted(outside):
        try:
            data = bundle.tree.read(script)
        except UnreadableError:
            continue
        for group in bundle.derive(Scripts).named_in(data, is_script=False):
            yield from group


def _named_loosely(bundle: Bundle, stranded: list[str], reachable: set[str]) -> Iterator[str]:
    """Nested skills often have files of the same names, so a sibling's text doesn't count."""
    texts: dict[str, list[bytes]] = {}
    for document in bundle.derive(Graph).documents:
        if document.path in reachable:
            texts.setdefault(bundle.owner(document.path), []).append(document.data)
    by_skill: dict[str, list[str]] = {}
    for path in stranded:
        by_skill.setdefault(bundle.owner(path), []).append(path)
    for skill, files in by_skill.items():
        related = (each for each in texts if paths.within(skill, each) or paths.within(each, skill))
        text = b"\n".join(data for each in related for data in texts[each])
        yield from _named_in(bundle, files, text)


def _named_in(bundle: Bundle, stranded: list[str], text: bytes) -> Iterator[str]:
    """Files named without their extension or as modules, or that lie in "the rules folder"."""
    stems = {path: paths.stem(path).encode(errors="replace") for path in stranded}
    quoted = set(_QUOTED_WORD.findall(text))
    may_be_named = len(stems) > FEW_STEMS or any(stem in text for stem in stems.values())
    names = quoted | _names_in(text) if may_be_named else quoted
    folders = quoted | _words_before_folder(text)
    modules = {"/" + name.decode().replace(".", "/") for name in _RUN_AS_MODULE.findall(text)}
    run = tuple(module + ending for module in modules for ending in (".py", "/__main__.py"))
    for path, stem in stems.items():
        parents = bundle.in_skill(path).encode(errors="replace").split(b"/")[:-1]
        is_named = stem in names or _STEP_NUMBER.sub(b"", stem) in quoted
        if is_named or folders.intersection(parents) or f"/{path}".endswith(run):
            yield path


def _names_in(text: bytes) -> set[bytes]:
    """A plain word may be there by chance, so it counts only where a name would stand."""
    names = {word for word in set(text.translate(_WORD_MASK).split()) if not word.isalnum()}
    names.update(_ITEM.findall(text), _LINK_LABEL.findall(text), *_IMPORTED.findall(text))
    names.update(_IN_BRACES.findall(text))
    return names


def _words_before_folder(text: bytes) -> set[bytes]:
    words: set[bytes] = set()
    for found in _FOLDER_WORD.finditer(text):
        before = text[max(found.start() - 60, 0) : found.start()]
        words.update(before.translate(_WORD_MASK).split()[-1:])
    return words
