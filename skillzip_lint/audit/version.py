"""One version of a bundle, and the routes between its files as the audit sees them."""

import posixpath
import re
from collections.abc import Iterable, Mapping
from functools import cached_property, lru_cache
from urllib.parse import unquote, unquote_to_bytes

from skillzip_lint.audit.page import Page, Piece, read_page
from skillzip_lint.audit.terms import Terms

PATH_WORD = re.compile(r"(?<![\w./%-])[\w./%-]*[./][\w/%-]+", re.A)
_FOLDER_OR_PATTERN = re.compile(r"(?<![\w./-])[\w./-]+/(?=[\w-]*[*<{]|[^\w./-]|\.?$|\.\s)", re.A)
# A path that goes on in another script names a file, and not the folder at which PATH_WORD stops.
_GOES_ON = re.compile(r"/(?=[^\x00-\x7f][^\n`()<>，。、；：]{0,80}?(?:/|\.[A-Za-z]))")
_READ_FIRST = re.compile(r"\bfirst\b|\bbefore\b|先|まず|最初")
_CONDITIONAL = re.compile(r"\b(?:if|when|unless|for|only)\b|如果|场合|場合")


def is_markdown(path: str) -> bool:
    return path.lower().endswith((".md", ".markdown"))


def _plain(data: bytes) -> str:
    return _GOES_ON.sub("/-", data.decode(errors="replace").replace("\\_", "_"))


@lru_cache(maxsize=4096)
def _path_words(data: bytes) -> frozenset[str]:
    # A path has a slash, or a dot before its end. This spares the pattern most of the text.
    lines = _plain(data).replace(". ", " ").split("\n")
    likely = " ".join([line for line in lines if "/" in line or "." in line[:-1]])
    return frozenset(map(unquote, PATH_WORD.findall(likely)))


class Version:
    def __init__(self, files: Mapping[str, bytes], terms: Terms) -> None:
        self.files, self.terms = files, terms
        self._routes: dict[str, set[str]] = {}
        self._targets: dict[tuple[str, str], tuple[str, str]] = {}
        self._reached: dict[tuple[str, bool], set[str]] = {}

    def page(self, path: str) -> Page:
        if path not in self._pages:  # `read_page` remembers fewer than a large bundle has
            self._pages[path] = read_page(self.files[path])
        return self._pages[path]

    @cached_property
    def _pages(self) -> dict[str, Page]:
        return {}

    @cached_property
    def signed_folders(self) -> list[str]:
        split = map(posixpath.split, self.files)
        return [folder for folder, name in split if name == "skill.oms.sig"]

    def lasting(self, path: str) -> list[Piece]:
        """A file's pieces, less the lines that are about to give way to what they stood for."""
        return [piece for piece in self.page(path).pieces if piece.words not in self._withdrawn]

    @cached_property
    def _withdrawn(self) -> set[str]:
        return {p.words for line in self.terms.withdrawn for p in read_page(line.encode()).pieces}

    def skill_of(self, path: str) -> str:
        folder = posixpath.dirname(path)
        while folder and f"{folder}/SKILL.md" not in self.files:
            folder = posixpath.dirname(folder)
        return folder

    def exists(self, path: str) -> bool:
        if path.startswith(".."):
            return self.terms.outside(path)
        return path in self.files or path in self._folders or path == "."

    def target(self, source: str, link: str) -> tuple[str, str]:
        """The file that a link leads to, or would, and its fragment."""
        if (source, link) not in self._targets:
            self._targets[source, link] = self._follow(source, link)
        return self._targets[source, link]

    def _follow(self, source: str, link: str) -> tuple[str, str]:
        path, _, fragment = link.partition("#")
        path = re.sub(r"^(?:\$?\{\w+\}|\$\w+|<[\w -]+>)/", "", path.partition("?")[0])
        if not path:
            return source, fragment.lower()
        folders = (posixpath.dirname(source), self.skill_of(source))
        tried = [posixpath.normpath(posixpath.join(folder, path)) for folder in folders]
        return next(filter(self.exists, tried), tried[0]), fragment.lower()

    def targets(self, source: str, piece: Piece) -> set[str]:
        return {self.target(source, link)[0] for link in piece.links}

    def named(self, source: str, text: str) -> set[str]:
        words = PATH_WORD.findall(text) if "." in text or "/" in text else ()
        return {path for word in words for path in self._meant_by(source, word)}

    def _meant_by(self, source: str, word: str) -> Iterable[str]:
        name = word.rpartition("/")[2]
        if name.strip(".") and name not in self._by_name and "#" not in word and "?" not in word:
            return ()
        path = self.target(source, word.lstrip("/"))[0]
        if path in self.files:
            return (path,)
        if word.endswith("/"):
            return self._folders.get(path, ())
        skill, tail = self.skill_of(source), "/" + word.lstrip("./")
        namesakes = self._by_name.get(name, ())
        return (p for p in namesakes if self.skill_of(p) == skill and f"/{p}".endswith(tail))

    def routes(self, source: str) -> set[str]:
        """The files that a file links or names."""
        if source not in self._routes:
            data = self.files[source] if is_markdown(source) else b""
            found = {p for word in _path_words(data) for p in self._meant_by(source, word)}
            if self._unusual_names:
                spellings = data + unquote_to_bytes(data)
                found.update(p for p, name in self._unusual_names if name in spellings)
            self._routes[source] = found
        return self._routes[source]

    def _folder_routes(self, source: str) -> set[str]:
        """The files in the folders that a file names, as in `guides/` or `guides/*.md`."""
        text = _plain(self.files[source]) if is_markdown(source) else ""
        folders = {self.target(source, w.lstrip("/"))[0] for w in _FOLDER_OR_PATTERN.findall(text)}
        return {path for folder in folders for path in self._folders.get(folder, ())}

    def reached(self, without: str = "", *, by_folder: bool = False) -> set[str]:
        """The files that some route from some entry leads to, avoiding one file."""
        if (without, by_folder) not in self._reached:
            entries = self.terms.entries
            todo = [path for path, context in entries.items() if without not in context]
            seen = self._reached[without, by_folder] = set()
            while todo:
                path = todo.pop()
                if path not in seen and path != without and path in self.files:
                    seen.add(path)
                    todo += self.routes(path)
                    todo += self._folder_routes(path) if by_folder else ()
        return self._reached[without, by_folder]

    def is_upstream(self, other: str, path: str) -> bool:
        by_folder = path not in self.reached()
        found = path in self.reached(by_folder=by_folder)
        return found and path not in self.reached(other, by_folder=by_folder)

    def read_first(self, path: str) -> list[str]:
        found = [path]
        for source in found:
            for piece in self.page(source).pieces:
                words = piece.words.casefold()
                if piece.links and not piece.context and _READ_FIRST.search(words):
                    guarded = _CONDITIONAL.match(words) or re.search(
                        r"\b(?:if|when|unless)\b", words
                    )
                    targets = () if guarded else sorted(self.targets(source, piece))
                    found += [
                        t for t in targets if t in self.files and t not in found and is_markdown(t)
                    ]
        return found[1:]

    def route_context(self, source: str, path: str) -> frozenset[str]:
        """The context that every route from `source` to `path` starts in."""
        leads_on, todo = {path}, [path]
        while todo:
            found = self._sources.get(todo.pop(), set()) - leads_on - {source}
            leads_on |= found
            todo += found
        contexts = [
            piece.context
            for piece in self.page(source).pieces
            if leads_on & (self.targets(source, piece) | self.named(source, piece.words))
        ]
        return frozenset.intersection(*contexts) if contexts else frozenset()

    @cached_property
    def _sources(self) -> dict[str, set[str]]:
        found: dict[str, set[str]] = {}
        for source in self.files:
            for target in self.routes(source):
                found.setdefault(target, set()).add(source)
        return found

    @cached_property
    def _folders(self) -> dict[str, list[str]]:
        found: dict[str, list[str]] = {}
        for path in self.files:
            folder = posixpath.dirname(path)
            while folder:
                found.setdefault(folder, []).append(path)
                folder = posixpath.dirname(folder)
        return found

    @cached_property
    def _by_name(self) -> dict[str, list[str]]:
        found: dict[str, list[str]] = {}
        for path in self.files:
            found.setdefault(posixpath.basename(path), []).append(path)
        return found

    @cached_property
    def _unusual_names(self) -> list[tuple[str, bytes]]:
        names = ((path, posixpath.basename(path)) for path in self.files)
        return [
            (path, name.encode(errors="replace"))
            for path, name in names
            if is_markdown(name) and not PATH_WORD.fullmatch(name)
        ]
