"""From a config file and command-line options to `Settings`."""

import json
import os
from collections.abc import Callable, Iterable
from typing import NamedTuple, Protocol, get_args

from skillzip_lint.basics import paths
from skillzip_lint.basics.digests import sha256
from skillzip_lint.basics.errors import UsageError
from skillzip_lint.files.config.settings import (
    Declarations,
    Environment,
    FailOn,
    Guarantee,
    Settings,
)
from skillzip_lint.files.config.value_checks import validate

CONFIG_FILES = ("skillzip.toml", "pyproject.toml")


class Expand(Protocol):
    def __call__(self, names: Iterable[str] | None, *, with_off: bool = False) -> frozenset[str]:
        """The rules that these rule and family names stand for; for None, the default ones."""


class Options:
    """What the command line can override."""

    def __init__(
        self,
        config: str | None = None,
        environment: str | None = None,
        select: tuple[str, ...] | None = None,
        extend_select: tuple[str, ...] = (),
        ignore: tuple[str, ...] = (),
        fail_on: FailOn | None = None,
        reword: bool = False,
        split: bool = False,
    ) -> None:
        self.config, self.environment, self.fail_on = config, environment, fail_on
        self.select, self.extend_select, self.ignore = select, extend_select, ignore
        self.reword, self.split = reword, split
        if self.fail_on not in (None, *get_args(FailOn)):
            raise UsageError(f"fail_on must be one of {', '.join(get_args(FailOn))}")
        for name in ("select", "extend_select", "ignore"):
            if isinstance(getattr(self, name), str):
                raise UsageError(f"{name} takes a tuple of rules or families, not one string")


class Config(NamedTuple):
    """One file, with its globs as they are written."""

    path: str
    folder: str
    """Where its globs start."""
    text: str
    settings: Settings
    environment: str | None
    """The contract's path on disk."""


class ConfigReader:
    def __init__(self, top: str, expand: Expand, instead: Callable[[str], str | None]) -> None:
        self._top, self._expand, self._instead = top, expand, instead

    def find(self, folder: str) -> Config | None:
        for name in CONFIG_FILES:
            file = os.path.join(self._top, folder, name)
            earlier = self._instead(paths.child(folder, name))
            if earlier == "" or (earlier is None and not os.path.isfile(file)):
                continue
            text = earlier or _read_text(file)
            if name == "pyproject.toml" and "skillzip-lint" not in text:
                continue
            if config := self._parse(file, folder, text):
                return config
        return None

    def named(self, file: str) -> Config:
        config = self._parse(file, "", self._text(file))
        if not config:
            raise UsageError(f"{file}: there is no [tool.skillzip-lint] table")
        return config

    def environment(self, file: str) -> Environment | None:
        text = self._text(file)
        try:
            return parse_environment(text, _tree_path(file, self._top))
        except ValueError as error:
            if self._instead(_tree_path(file, self._top)) == "":
                return None
            raise UsageError(f"{_shown(file)}: {error}") from error

    def _text(self, file: str) -> str:
        text = self._instead(_tree_path(file, self._top))
        return _read_text(file) if text is None else text

    def _parse(self, file: str, folder: str, text: str) -> Config | None:
        import tomllib

        path = _tree_path(file, self._top)
        try:
            table = tomllib.loads(text)
            if os.path.basename(file) == "pyproject.toml":
                if "skillzip-lint" not in table.get("tool", {}):
                    return None
                table = table["tool"]["skillzip-lint"]
            settings, environment = _from_table(table, path, self._expand)
        except tomllib.TOMLDecodeError as error:
            raise UsageError(f"{_shown(file)}: not valid TOML: {error}") from error
        except (ValueError, UsageError) as error:
            raise UsageError(f"{_shown(file)}: {error}") from error
        environment = environment and os.path.join(os.path.dirname(file), environment)
        return Config(path, folder, text, settings._replace(base=folder), environment)


def _from_table(table: object, path: str, expand: Expand) -> tuple[Settings, str | None]:
    from skillzip_lint.files.config.schema import CONFIG

    config, default = validate(CONFIG, table), Settings()
    budget, bundles = config.get("budget", {}), config.get("bundle", {})
    severities, baseline = config.get("severity", {}), config.get("baseline")
    settings = Settings(
        rules=(expand(config.get("select")) | expand(config.get("extend-select", ())))
        - expand(config.get("ignore", ()), with_off=True),
        fail_on=config.get("fail-on", default.fail_on),
        split=config.get("split", default.split),
        exclude=tuple(config.get("exclude", ())),
        locked=tuple(config.get("locked", ())),
        tokenizer=config.get("tokenizer", default.tokenizer),
        hosts=tuple(config.get("hosts", ())),
        branch_probability=float(config.get("branch-probability", default.branch_probability)),
        budget={key: limit for key, limit in budget.items() if key not in ("growth", "files")},
        bundle_budgets={
            glob: each["budget"] for glob, each in bundles.items() if each.get("budget")
        },
        file_budgets=tuple(budget.get("files", {}).items()),
        growth=float(budget["growth"][:-1]) if "growth" in budget else None,
        per_file_ignores={
            glob: expand(names, with_off=True)
            for glob, names in config.get("per-file-ignores", {}).items()
        },
        severities={
            rule: severities[name]
            # A rule's own line outranks that of its family.
            for name in sorted(severities, key=lambda name: expand([name]) == {name})
            for rule in sorted(expand([name], with_off=True))
        },
        baseline=paths.join(paths.parent(path), baseline) if baseline else "",
        config=path,
        bundles=tuple(
            Declarations(
                tuple(bundle.get("public", ())),
                tuple(bundle.get("private", ())),
                {entry: tuple(files) for entry, files in bundle.get("conditional", {}).items()},
                tuple(bundle.get("required", ())),
                glob,
                path,
            )
            for glob, bundle in bundles.items()
            if bundle.keys() != {"budget"}
        ),
    )
    return settings, config.get("environment")


def parse_environment(text: str, path: str) -> Environment:
    """Raises ValueError, naming the field at fault."""
    from skillzip_lint.files.config.schema import ENVIRONMENT

    guarantees: dict[str, Guarantee] = {}
    for index, entry in enumerate(validate(ENVIRONMENT, _json(text))["guarantees"]):
        if entry["id"] in guarantees:
            raise ValueError(f"`guarantees[{index}].id`: `{entry['id']}` is used twice")
        resources = "**" if entry.get("resources") is None else entry["resources"]
        guarantees[entry["id"]] = Guarantee(
            entry["id"],
            entry["content"],
            entry["type"],
            entry.get("modality"),
            entry.get("guard") or "",
            (resources,) if isinstance(resources, str) else tuple(resources),
            entry.get("allow_workflow", False),
        )
    return Environment(path, sha256(text.encode()), tuple(guarantees.values()))


def parse_entry_points(data: bytes) -> Declarations:
    """Raises ValueError, naming the field at fault."""
    from skillzip_lint.files.config.schema import ENTRY_POINTS

    contracts = validate(ENTRY_POINTS, _json(data))["contracts"]

    def having(contract: str) -> tuple[str, ...]:
        return tuple(path for path in contracts if contracts[path] == contract)

    return Declarations(
        having("public"), having("private"), dict.fromkeys(having("conditional"), ())
    )


def _json(text: str | bytes) -> object:
    try:
        return json.loads(text)
    except (ValueError, RecursionError) as error:
        raise ValueError(f"not valid JSON: {error}") from error


def _read_text(file: str) -> str:
    try:
        with open(file, encoding="utf-8-sig") as opened:
            return opened.read()
    except OSError as error:
        raise UsageError(f"{_shown(file)}: {error.strerror}") from error
    except UnicodeDecodeError as error:
        if os.path.basename(file) == "pyproject.toml" and b"skillzip-lint" not in error.object:
            return ""
        raise UsageError(f"{_shown(file)}: it is not UTF-8") from error


def _tree_path(file: str, top: str) -> str:
    folder, name = os.path.split(os.path.abspath(file))
    return paths.from_disk(os.path.join(os.path.realpath(folder), name), top)


def _shown(file: str) -> str:
    return os.path.relpath(file)
