"""From a config file and command-line options to `Settings`."""

import hashlib
import json
import os
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from typing import Any, Protocol, get_args

from skillzip_lint import paths
from skillzip_lint.config.settings import Declarations, Environment, FailOn, Guarantee, Settings
from skillzip_lint.errors import UsageError

_Read = Callable[[str, bool], str | None]


class Expand(Protocol):
    def __call__(self, names: Iterable[str] | None, *, with_off: bool = False) -> frozenset[str]:
        """The rules that these rule and family names stand for; for None, the default ones."""


@dataclass(frozen=True)
class Options:
    """What the command line can override."""

    config: str | None = None
    environment: str | None = None
    select: tuple[str, ...] | None = None
    extend_select: tuple[str, ...] = ()
    ignore: tuple[str, ...] = ()
    fail_on: FailOn | None = None
    reword: bool = False
    split: bool = False

    def __post_init__(self) -> None:
        if self.fail_on not in (None, *get_args(FailOn)):
            raise UsageError(f"fail_on must be one of {', '.join(get_args(FailOn))}")
        for name in ("select", "extend_select", "ignore"):
            if isinstance(getattr(self, name), str):
                raise UsageError(f"{name} takes a tuple of rules or families, not one string")


def load_settings(
    top: str,
    start: str,
    options: Options,
    expand: Expand,
    instead: Callable[[str], str | None] = lambda path: None,
) -> Settings:
    """The settings for the tree at `top`, from the nearest config at or above its `start`.

    `instead` may give the text of a file of the tree in place of that on disk, or "" for no file.
    """

    def read(file: str, required: bool) -> str | None:
        text = instead(_tree_path(file, top))
        if text is not None:
            return text or None
        return _read_text(file) if required or os.path.isfile(file) else None

    source, text, table = _find_config(top, start, options.config, read)
    settings = Settings(rules=expand(None))
    environment = options.environment
    if table is not None:
        try:
            settings, named = _from_table(table, expand)
        except (ValueError, UsageError) as error:
            raise UsageError(f"{_shown(source)}: {error}") from error
        path = _tree_path(source, top)
        base = "" if options.config else paths.parent(path)
        settings = replace(settings, source=path, source_text=text, base=base)
        environment = environment or (named and os.path.join(os.path.dirname(source), named))
    rules = settings.rules if options.select is None else expand(options.select)
    rules |= {"restated"} if options.reword else set()
    return replace(
        settings,
        reword=options.reword,
        split=options.split or settings.split,
        rules=(rules | expand(options.extend_select)) - expand(options.ignore, with_off=True),
        fail_on=options.fail_on or settings.fail_on,
        environment=_load_environment(environment, top, read) if environment else None,
    )


def _find_config(top: str, start: str, given: str | None, read: _Read) -> tuple[str, str, Any]:
    candidates = [
        os.path.join(top, folder, name)
        for folder in (start, *paths.ancestors(start))
        for name in ("skillzip.toml", "pyproject.toml")
    ]
    for file in [given] if given else candidates:
        text = read(file, bool(given))
        if text is None:
            continue
        shared = os.path.basename(file) == "pyproject.toml"
        if shared and not given and "skillzip-lint" not in text:
            continue
        import tomllib

        try:
            table = tomllib.loads(text)
        except tomllib.TOMLDecodeError as error:
            raise UsageError(f"{_shown(file)}: not valid TOML: {error}") from error
        if not shared:
            return file, text, table
        if "skillzip-lint" in table.get("tool", {}):
            return file, text, table["tool"]["skillzip-lint"]
        if given:
            raise UsageError(f"{given}: there is no [tool.skillzip-lint] table")
    return "", "", None


def _from_table(table: object, expand: Expand) -> tuple[Settings, str | None]:
    from skillzip_lint.config.schema import ConfigFile, validate

    config = validate(ConfigFile, table)
    settings = Settings(
        rules=(expand(config.select) | expand(config.extend_select))
        - expand(config.ignore, with_off=True),
        fail_on=config.fail_on,
        split=config.split,
        exclude=tuple(config.exclude),
        locked=tuple(config.locked),
        tokenizer=config.tokenizer,
        hosts=tuple(config.hosts),
        branch_probability=config.branch_probability,
        budget=config.budget.model_dump(exclude_none=True, exclude={"growth"}),
        growth=float(config.budget.growth[:-1]) if config.budget.growth else None,
        per_file_ignores={
            glob: expand(names, with_off=True) for glob, names in config.per_file_ignores.items()
        },
        bundles={
            glob: Declarations(
                tuple(bundle.public),
                tuple(bundle.private),
                {entry: tuple(context) for entry, context in bundle.conditional.items()},
                tuple(bundle.required),
            )
            for glob, bundle in config.bundle.items()
        },
    )
    return settings, config.environment


def _load_environment(file: str, top: str, read: _Read) -> Environment | None:
    text = read(file, True)
    try:
        return None if text is None else parse_environment(text, _tree_path(file, top))
    except ValueError as error:
        raise UsageError(f"{_shown(file)}: {error}") from error


def parse_environment(text: str, path: str) -> Environment:
    """Raises ValueError, naming the field at fault."""
    from skillzip_lint.config.schema import EnvironmentFile, validate

    guarantees: dict[str, Guarantee] = {}
    for index, entry in enumerate(validate(EnvironmentFile, _json(text)).guarantees):
        if entry.id in guarantees:
            raise ValueError(f"`guarantees[{index}].id`: `{entry.id}` is used twice")
        guarantees[entry.id] = Guarantee(
            entry.id,
            entry.content,
            entry.type,
            entry.modality,
            entry.guard or "",
            ("**",) if entry.resources is None else tuple(entry.resources),
            entry.allow_workflow,
        )
    return Environment(path, hashlib.sha256(text.encode()).hexdigest(), tuple(guarantees.values()))


def parse_entry_points(data: bytes) -> Declarations:
    """Raises ValueError, naming the field at fault."""
    from skillzip_lint.config.schema import EntryPoints, validate

    contracts = validate(EntryPoints, _json(data)).contracts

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
        raise UsageError(f"{_shown(file)}: it is not UTF-8") from error


def _tree_path(file: str, top: str) -> str:
    folder, name = os.path.split(os.path.abspath(file))
    return os.path.relpath(os.path.join(os.path.realpath(folder), name), top).replace(os.sep, "/")


def _shown(file: str) -> str:
    return os.path.relpath(file)
