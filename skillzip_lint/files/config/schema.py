"""The formats that users write: the config, `entrypoints.json` and the environment contract."""

import re
from collections.abc import Iterator
from typing import Any, get_args

from skillzip_lint.files.config.hosts import Host
from skillzip_lint.files.config.settings import FailOn, Severity, Tokenizer
from skillzip_lint.files.config.value_checks import (
    ANYTHING,
    BOOLEAN,
    SOME_TEXT,
    TEXT,
    Check,
    list_of,
    mapping_of,
    one_of,
    or_null,
    table,
    that,
)


def _glob(value: Any, place: str) -> Iterator[str]:
    if not (isinstance(value, str) and value):
        yield f"`{place}` should be a glob"
    else:
        from pathspec import GitIgnoreSpec

        try:
            GitIgnoreSpec.from_lines([value])
        except ValueError as error:
            yield f"`{place}`: {error}"


def _globs_or_one(value: Any, place: str) -> Iterator[str]:
    return (_glob if isinstance(value, str) else _GLOBS)(value, place)


def _where_it_belongs(key: str) -> str:
    if key == "tool":
        return "`[tool.skillzip-lint]` is for pyproject.toml; here the keys stand at the top"
    # In TOML, a key that follows a table's header lands in that table.
    return f"`{key}` belongs at the top, above any table" if key in CONFIG_KEYS else ""


def _config_table(keys: dict[str, Check]) -> Check:
    return table(keys, misplaced=_where_it_belongs)


_GLOBS, _NAMES = list_of(_glob), list_of(TEXT)
_TOKENS = that(lambda value: type(value) is int and value > 0, "a whole number above 0")
_LIMITS = dict.fromkeys(("catalog", "activation", "path", "deployment"), _TOKENS)
_PERCENTAGE = that(
    lambda value: isinstance(value, str) and re.fullmatch(r"\d{1,6}(?:\.\d+)?%", value),
    'a percentage, such as "10%"',
)
_BUDGET = _LIMITS | {
    "descriptions": _TOKENS,
    "files": mapping_of(_glob, _TOKENS),
    "growth": _PERCENTAGE,
}
_BUNDLE = {
    "public": _GLOBS,
    "private": _GLOBS,
    "conditional": mapping_of(_glob, _NAMES),
    "required": _GLOBS,
    "budget": _config_table(_LIMITS),
}
CONFIG_KEYS: dict[str, Check] = {
    "version": one_of(1),
    "select": _NAMES,
    "extend-select": _NAMES,
    "ignore": _NAMES,
    "fail-on": one_of(*get_args(FailOn)),
    "severity": mapping_of(TEXT, one_of(*get_args(Severity))),
    "baseline": SOME_TEXT,
    "split": BOOLEAN,
    "exclude": _GLOBS,
    "locked": _GLOBS,
    "environment": TEXT,
    "tokenizer": one_of(*get_args(Tokenizer)),
    "hosts": list_of(one_of(*get_args(Host))),
    "branch-probability": that(
        lambda value: type(value) in (int, float) and 0 <= value <= 1, "a number from 0 to 1"
    ),
    "budget": _config_table(_BUDGET),
    "per-file-ignores": mapping_of(_glob, _NAMES),
    "bundle": mapping_of(_glob, _config_table(_BUNDLE)),
}
CONFIG = _config_table(CONFIG_KEYS)

_CONTRACTS = mapping_of(_glob, one_of("public", "private", "conditional"))
ENTRY_POINTS = table({"version": one_of(1), "contracts": _CONTRACTS}, ["contracts"], is_open=True)
"""Other tools write this file too, so keys of theirs are let through."""

GUARANTEE_KEYS: dict[str, Check] = {
    "id": SOME_TEXT,
    "content": SOME_TEXT,
    "type": one_of("interface", "workflow", "tool", "rule", "output"),
    "modality": or_null(one_of("must", "must_not", "should", "info")),
    "guard": or_null(TEXT),
    "resources": or_null(_globs_or_one),
    "source": or_null(TEXT),
    **dict.fromkeys(("tool", "args", "fields", "validation"), ANYTHING),
    "allow_workflow": BOOLEAN,
}
_GUARANTEES = list_of(table(GUARANTEE_KEYS, ["id", "content", "type"]))
ENVIRONMENT = table(
    {"version": one_of(1), "name": or_null(TEXT), "guarantees": _GUARANTEES},
    ["version", "guarantees"],
)
