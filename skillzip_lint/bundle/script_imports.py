"""The files that scripts and data files import or name. They are read as text, never run."""

from collections.abc import Iterable
from functools import cached_property

from skillzip_lint.basics import paths
from skillzip_lint.basics.errors import UnreadableError
from skillzip_lint.basics.patterns import regex
from skillzip_lint.bundle import file_roles
from skillzip_lint.bundle.bundle import Bundle

_NAME_BYTES = b"abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_.-"
_MASK = bytes(byte if byte in _NAME_BYTES or byte > 127 else 32 for byte in range(256))
_LAST_DOTS = regex(rb"\.(?<!\.\.)\.*+ ")
# A folder's name that ends a string or a path, or that a placeholder follows.
_FOLDER_AS_SUCH = regex(
    rb"""(?:["'`/]|[ =](?=[\w.-]+/))([\w.-]+)(?:/?["'`]|/[\w.-]*[*{$%<]|/(?:\s|\Z))"""
)


class Scripts:
    def __init__(self, bundle: Bundle) -> None:
        self._bundle = bundle
        self._found: dict[str, list[tuple[str, ...]]] = {}

    def leads_to(self, path: str) -> list[tuple[str, ...]]:
        if path not in self._found:
            try:
                data = self._bundle.tree.read(path) if file_roles.may_name_files(path) else b""
            except UnreadableError:
                data = b""
            self._found[path] = self.named_in(data, is_script=file_roles.is_script(path))
        return self._found[path]

    def named_in(self, data: bytes, *, is_script: bool) -> list[tuple[str, ...]]:
        distinct = b" ".join([*set(data.translate(_MASK).split()), b""])
        distinct = _LAST_DOTS.sub(b" ", distinct)
        words = set(distinct.split())
        found = [self._files[word] for word in sorted(words & self._files.keys())]
        found += [self._files[name] for name in self._spaced_names if name in data]
        if is_script:
            # The empty part of `./` or `from . import` names an index file at the very top.
            parts = distinct.replace(b".", b" ").split(b" ")[:-1]
            found += [self._modules[part] for part in sorted(self._modules.keys() & parts)]
            if not words.isdisjoint(self._folders):
                as_such = set(_FOLDER_AS_SUCH.findall(data)) & self._folders.keys()
                found += [self._folders[name] for name in sorted(as_such)]
        return found

    @cached_property
    def named_documents(self) -> dict[str, str]:
        """Each Markdown file that a script names, with one script that does."""
        found: dict[str, str] = {}
        for script in filter(file_roles.is_script, self._bundle.files):
            for group in self.leads_to(script):
                for path in filter(paths.is_markdown, group):
                    found.setdefault(path, script)
        return found

    @cached_property
    def _files(self) -> dict[bytes, tuple[str, ...]]:
        return _index((paths.name(path), path) for path in self._bundle.files)

    @cached_property
    def _spaced_names(self) -> list[bytes]:
        return [name for name in self._files if b" " in name.translate(_MASK)]

    @cached_property
    def _modules(self) -> dict[bytes, tuple[str, ...]]:
        """Source files by the name that an import would give."""
        return _index(
            (paths.name(paths.parent(path)) if stem in ("index", "__init__", "mod") else stem, path)
            for path in self._bundle.files
            if file_roles.is_script(path) and (stem := paths.stem(path))
        )

    @cached_property
    def _folders(self) -> dict[bytes, tuple[str, ...]]:
        return _index(
            (paths.name(folder), path)
            for folder, files in self._bundle.folders.items()
            if paths.name(folder) != "scripts"
            for path in files
        )


def _index(pairs: Iterable[tuple[str, str]]) -> dict[bytes, tuple[str, ...]]:
    found: dict[bytes, list[str]] = {}
    for name, path in pairs:
        found.setdefault(name.encode(errors="replace"), []).append(path)
    return {name: tuple(files) for name, files in found.items()}
