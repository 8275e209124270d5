"""Where a fix may put a new file, and what it is called."""

from itertools import chain, count, islice

from skillzip_lint.basics import paths
from skillzip_lint.basics.patterns import regex
from skillzip_lint.bundle import file_roles
from skillzip_lint.bundle.bundle import Bundle
from skillzip_lint.bundle.entries import Contracts
from skillzip_lint.bundle.graph import Graph
from skillzip_lint.bundle.script_imports import Scripts
from skillzip_lint.edits.remove.witnesses import Kept
from skillzip_lint.files.tree import Kind
from skillzip_lint.words import stop_words

FOLDER = "references"
MAX_NAME_LENGTH = 40

_WORD = regex(r"[^\W_]+")
_LOOSE_END = regex(rf"(?:-(?:{stop_words.JOINING_WORDS}))+\Z")


class NewFiles:
    """Hands out each name once."""

    def __init__(self, bundle: Bundle) -> None:
        self._bundle = bundle
        self._names: dict[str, set[str]] = {}

    def folder_for(self, source: str) -> str:
        return paths.child(self._bundle.derive(Contracts).home(source), FOLDER)

    def objection(self, source: str) -> Kept | None:
        """Why text of `source` can't go into a new file."""
        bundle, folder = self._bundle, self.folder_for(source)
        probe, settings = paths.child(folder, "new.md"), bundle.settings
        if bundle.tree.own_kind(folder) not in (None, Kind.FOLDER) or bundle.tree.respell(folder):
            reason = f"the name `{FOLDER}` is taken by a file, a symlink or another spelling"
        elif folder in bundle.skills:
            reason = f"`{FOLDER}/` is a skill of its own"
        elif settings.protects(probe) or settings.excludes(probe):
            reason = f"the config locks `{FOLDER}/`"
        elif bundle.ignores.covers(probe, bundle.root):
            reason = f"git ignores `{FOLDER}/`"
        elif self._is_scanned(folder):
            reason = f"a script reads all of `{FOLDER}/`"
        elif source in bundle.inbound and bundle.tree.own_kind(bundle.inbound[source]) is Kind.LINK:
            reason = "a symlink mirrors its file, and would not mirror a new one"
        elif manifest := next(filter(file_roles.may_be_a_manifest, bundle.inbound.values()), None):
            reason = f"{manifest} lists the skill's files, and would not list a new one"
        else:
            return None
        return Kept("no place for a new file", reason)

    def _is_scanned(self, folder: str) -> bool:
        files = self._bundle.folders.get(folder, ())
        documents = [path for path in files if paths.is_markdown(path)]
        named = self._bundle.derive(Scripts).named_documents
        return len(documents) > 1 and all(path in named for path in documents)

    def claim(self, source: str, *titles: str, keeps_role: bool = False) -> str:
        """A path from the first of these titles that gives a free name.

        With `keeps_role`, a name may say that its file holds examples or templates.
        """
        bundle, folder = self._bundle, self.folder_for(source)
        stems = [stem for title in titles if (stem := _stem(title, keeps_role))] or ["details"]
        numbered = (f"{stems[-1]}-{number}" for number in count(2))
        plain = (f"details-{number}" for number in count(1))
        in_use = self._in_use(paths.parent(folder))

        def is_free(stem: str) -> bool:
            path = paths.child(folder, f"{stem}.md")
            return paths.name(path) not in in_use and not bundle.ignores.covers(path, bundle.root)

        # A pattern such as `*secret*` in .gitignore may cover every name with this stem.
        tried = chain(stems, islice(numbered, len(in_use) + 1), islice(plain, len(in_use) + 1))
        name = next(filter(is_free, tried), "new") + ".md"
        in_use.add(name)
        return paths.child(folder, name)

    def release(self, path: str) -> None:
        self._in_use(paths.parent(paths.parent(path))).discard(paths.name(path))

    def _in_use(self, home: str) -> set[str]:
        """A name that the text already uses would turn a dead mention into a wrong route."""
        if home not in self._names:
            bundle = self._bundle
            edges = (edge for _, edge in bundle.derive(Graph).all_edges())
            known = chain(
                bundle.folders.get(home, bundle.files),
                bundle.tree.listing(paths.child(home, FOLDER)),
                (edge.resolution.path for edge in edges if paths.within(edge.source, home)),
            )
            self._names[home] = {paths.fold(paths.name(p)).replace("_", "-") for p in known}
        return self._names[home]


def _stem(title: str, keeps_role: bool) -> str:
    """Words such as "template" or "test" are left out: in a name they give a file another role."""
    stem = ""
    for word in _WORD.findall(paths.fold(title).replace("'", "").replace("’", "")):
        longer = f"{stem}-{word}" if stem else word[:MAX_NAME_LENGTH]
        if len(longer.encode()) > MAX_NAME_LENGTH and stem:
            break
        if keeps_role or not file_roles.is_handed_on(f"{FOLDER}/{longer}.md"):
            stem = longer
    stem = _LOOSE_END.sub("", stem)
    for name in (stem, f"about-{stem}"):
        if stem and not file_roles.is_housekeeping(f"{FOLDER}/{name}.md") and name != "skill":
            return name
    return ""
