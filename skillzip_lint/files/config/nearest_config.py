"""The settings for each folder: the nearest config's, with what the others around it protect."""

import os
import re
from collections.abc import Callable, Iterable, Iterator

from skillzip_lint.basics import paths
from skillzip_lint.basics.patterns import matches_exactly
from skillzip_lint.files.config.config_file import Config, ConfigReader, Expand, Options
from skillzip_lint.files.config.settings import Settings, Unmatched
from skillzip_lint.files.gitignore import TOOL_FOLDERS, Ignores
from skillzip_lint.files.tree import Kind, Tree


class Configs:
    def __init__(
        self,
        top: str,
        tree: Tree,
        options: Options,
        expand: Expand,
        instead: Callable[[str], str | None],
    ) -> None:
        """`instead` may give a file's text in place of that on disk, or "" for no file."""
        self._top, self._tree, self._options, self._expand = top, tree, options, expand
        self._reader = ConfigReader(top, expand, instead)
        self._settings: dict[tuple[str, ...], Settings] = {}
        self._chains: dict[str, list[Config]] = {}
        if options.config:
            self._chains[""] = [self._reader.named(options.config)]
        else:
            self._chains[""] = self._in([*reversed(paths.folders_above(top)), ""])

    def _in(self, folders: Iterable[str]) -> list[Config]:
        return [] if self._options.config else list(filter(None, map(self._reader.find, folders)))

    def _chain(self, folder: str) -> list[Config]:
        """The configs at and above a folder, the nearest last."""
        if folder not in self._chains:
            self._chains[folder] = self._chain(paths.parent(folder)) + self._in([folder])
        return self._chains[folder]

    def at(self, folder: str, inner: Iterable[str] = ()) -> Settings:
        """`inner` are folders of the bundle at `folder`, whose configs can only protect."""
        chain, within = self._chain(folder), self._in(inner)
        key = (*(each.path for each in chain), "", *(each.path for each in within))
        if key not in self._settings:
            # Another repository's choice of rules would make this one's findings vary by machine.
            is_ours = chain and not (self._tree.bounded and paths.escapes(chain[-1].folder))
            nearest = chain[-1] if is_ours else None
            settings = self._combined(nearest, chain + within)
            self._settings[key] = self._with_options(settings, nearest and nearest.environment)
        return self._settings[key]

    def excludes(self, root: str, start: str) -> bool:
        """Whether a config on the way down from `start` does. None below that one is read."""
        if not self._chain(paths.parent(root)) and not self._chain(root):
            return False
        way = [folder for folder in (root, *paths.ancestors(root)) if paths.within(folder, start)]
        entry = paths.child(root, paths.SKILL_FILE)
        return any(self.at(folder).excludes(entry) for folder in reversed(way or [root]))

    def _with_options(self, settings: Settings, environment: str | None) -> Settings:
        options, expand = self._options, self._expand
        rules = settings.rules if options.select is None else expand(options.select)
        rules |= {"restated"} if options.reword else set()
        environment = options.environment or environment
        return settings._replace(
            reword=options.reword,
            split=options.split or settings.split,
            rules=(rules | expand(options.extend_select)) - expand(options.ignore, with_off=True),
            fail_on=options.fail_on or settings.fail_on,
            environment=self._reader.environment(environment) if environment else None,
        )

    def _combined(self, nearest: Config | None, configs: list[Config]) -> Settings:
        own = nearest.settings if nearest else Settings(rules=self._expand(None))
        if not configs:
            return own
        origin = os.path.normpath(os.path.join(self._top, _outermost(configs)))

        def from_origin(folder: str) -> str:
            return paths.from_disk(os.path.join(self._top, folder), origin)

        def anchored(config: Config, globs: Iterable[str]) -> tuple[str, ...]:
            return tuple(_anchored(glob, from_origin(config.folder)) for glob in globs)

        locked: list[str] = []
        for config in configs:
            if config is not nearest:
                locked += anchored(config, config.settings.exclude)
            locked += anchored(config, config.settings.locked)
        if nearest:
            ignores, folder = own.per_file_ignores, from_origin(nearest.folder)
            own = own._replace(
                exclude=anchored(nearest, own.exclude),
                file_budgets=tuple((_anchored(glob, folder), n) for glob, n in own.file_budgets),
                bundle_budgets={
                    paths.join(_literal(folder), glob): limits
                    for glob, limits in own.bundle_budgets.items()
                },
                per_file_ignores=dict(
                    zip(anchored(nearest, ignores), ignores.values(), strict=True)
                ),
            )
        return own._replace(
            top=from_origin(""),
            locked=tuple(locked),
            bundles=tuple(
                table._replace(skills=paths.join(_literal(from_origin(c.folder)), table.skills))
                for c in configs
                for table in c.settings.bundles
            ),
            texts={config.path: config.text for config in configs},
            unmatched=tuple(each for config in configs for each in self._unmatched(config)),
        )

    def _unmatched(self, config: Config) -> Iterator[Unmatched]:
        if self._tree.bounded and paths.escapes(config.folder):
            return
        for table in config.settings.bundles:
            protects = table.public or table.conditional or table.required
            if protects and not self._finds(config, paths.join(table.skills, paths.SKILL_FILE)):
                yield Unmatched(config.path, "bundle", table.skills)
        for glob in config.settings.locked:
            pattern = _anchored(glob, "").strip("/")
            # `*.gen.md` names a kind of file, of which there may well be none yet.
            is_a_kind = glob.startswith(("!", "**")) or (pattern[:3] == "**/" and "*" in glob)
            if not is_a_kind and not self._finds(config, pattern):
                yield Unmatched(config.path, "locked", glob)

    def _finds(self, config: Config, glob: str) -> bool:
        """What is ignored or in an absent submodule counts, since another checkout may have it."""
        return _exists(self._tree, config.folder, glob.split("/")) or (
            not paths.escapes(config.folder)
            and Ignores(self._tree).covers(paths.child(config.folder, f"{glob}/."), "")
        )


def _outermost(configs: list[Config]) -> str:
    return configs[0].folder if paths.escapes(configs[0].folder) else ""


def _literal(folder: str) -> str:
    return re.sub(r"[][*?\\]", r"\\\g<0>", folder)


def _anchored(glob: str, folder: str) -> str:
    """A glob that starts at `folder`, as one that starts at the folder that `folder` is from."""
    sign, glob = ("!", glob[1:]) if glob.startswith("!") else ("", glob)
    glob = glob.removeprefix("./")
    if "/" not in glob.rstrip("/"):
        glob = f"**/{glob}"
    return f"{sign}/{paths.child(_literal(folder), glob.lstrip('/'))}"


def _exists(tree: Tree, folder: str, parts: list[str]) -> bool:
    """A symlink to a folder is not followed: bundles go by their real paths."""
    if parts in ([], ["**"]):
        return True
    part, *rest = parts
    listing = tree.listing(folder)
    if part == "**":
        below = (name for name in tree.folders_in(folder) if name not in TOOL_FOLDERS)
        return _exists(tree, folder, rest) or any(
            _exists(tree, paths.child(folder, name), parts) for name in below
        )
    for name in [part] if part in listing else (n for n in listing if matches_exactly(n, part)):
        path = paths.child(folder, name)
        if listing[name] is Kind.FOLDER:
            if _exists(tree, path, rest):
                return True
        elif not rest and tree.kind(path) is not Kind.FOLDER:
            return True
    return False
