"""The formats that users write. Imported only when there is such a file: pydantic starts slowly."""

import difflib
import re
from typing import Annotated, Any, Literal, TypeVar, get_args

from pathspec import GitIgnoreSpec
from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field, ValidationError

from skillzip_lint.files.config.hosts import Host
from skillzip_lint.files.config.settings import FailOn, Severity, Tokenizer

Model = TypeVar("Model", bound=BaseModel)


def _valid_glob(glob: str) -> str:
    GitIgnoreSpec.from_lines([glob])
    return glob


def _valid_percentage(text: str) -> str:
    if not re.fullmatch(r"\d{1,6}(?:\.\d+)?%", text):
        raise ValueError('write a percentage, such as "10%"')
    return text


def _as_list(value: object) -> object:
    return [value] if isinstance(value, str) else value


Glob = Annotated[str, Field(min_length=1), AfterValidator(_valid_glob)]
Tokens = Annotated[int, Field(gt=0)]


class _Table(BaseModel):
    model_config = ConfigDict(
        extra="forbid",
        strict=True,
        defer_build=True,
        alias_generator=lambda name: name.replace("_", "-"),
    )


class Layers(_Table):
    catalog: Tokens | None = None
    activation: Tokens | None = None
    path: Tokens | None = None
    deployment: Tokens | None = None


class Budget(Layers):
    descriptions: Tokens | None = None
    files: dict[Glob, Tokens] = {}
    growth: Annotated[str, AfterValidator(_valid_percentage)] | None = None


class BundleTable(_Table):
    public: list[Glob] = []
    private: list[Glob] = []
    conditional: dict[Glob, list[str]] = {}
    required: list[Glob] = []
    budget: Layers = Field(default_factory=Layers)


class ConfigFile(_Table):
    version: Literal[1] = 1
    select: list[str] | None = None
    extend_select: list[str] = []
    ignore: list[str] = []
    fail_on: FailOn = "error"
    severity: dict[str, Severity] = {}
    baseline: Annotated[str, Field(min_length=1)] | None = None
    split: bool = False
    exclude: list[Glob] = []
    locked: list[Glob] = []
    environment: str | None = None
    tokenizer: Tokenizer = "cl100k_base"
    hosts: list[Host] = []
    branch_probability: Annotated[float, Field(ge=0, le=1)] = 0.5
    budget: Budget = Field(default_factory=Budget)
    per_file_ignores: dict[Glob, list[str]] = {}
    bundle: dict[Glob, BundleTable] = {}


class EntryPoints(BaseModel):
    """Other tools write this file too, so keys of theirs are let through."""

    model_config = ConfigDict(defer_build=True)

    version: Literal[1] = 1
    contracts: dict[Glob, Literal["public", "private", "conditional"]]


class GuaranteeEntry(BaseModel):
    model_config = ConfigDict(extra="forbid", defer_build=True)

    id: Annotated[str, Field(min_length=1)]
    content: Annotated[str, Field(pattern=r"\S")]
    type: Literal["interface", "workflow", "tool", "rule", "output"]
    modality: Literal["must", "must_not", "should", "info"] | None = None
    guard: str | None = None
    resources: Annotated[list[Glob] | None, BeforeValidator(_as_list)] = None
    source: str | None = None
    tool: Any = None
    args: Any = None
    fields: Any = None
    validation: Any = None
    allow_workflow: bool = False


class EnvironmentFile(BaseModel):
    model_config = ConfigDict(extra="forbid", defer_build=True)

    version: Literal[1]
    name: str | None = None
    guarantees: list[GuaranteeEntry]


def validate(model: type[Model], data: object) -> Model:
    """Raises ValueError with one clause for each fault, naming its field."""
    try:
        return model.model_validate(data)
    except ValidationError as error:
        raise ValueError("; ".join(_describe(model, each) for each in error.errors())) from error


def _describe(model: type[BaseModel], error: Any) -> str:
    location = "".join(f"[{p}]" if isinstance(p, int) else f".{p}" for p in error["loc"])[1:]
    if error["type"] == "missing":
        return f"`{location}` is missing"
    if error["type"] in ("model_type", "dict_type"):
        return f"`{location or 'the top level'}` should hold keys and values"
    if error["type"] != "extra_forbidden":
        return f"`{location}`: {error['msg']}"
    if location == "tool":
        return "`[tool.skillzip-lint]` is for pyproject.toml; here the keys stand at the top"
    *way, typed = error["loc"]
    top, table = _keys(model), _keys(_table_at(model, way))
    if close := difflib.get_close_matches(str(typed), table, n=1):
        return f"unknown key `{location}` (did you mean `{close[0]}`?)"
    if typed in top:  # in TOML, a key that follows a table's header lands in that table
        return f"unknown key `{location}` (`{typed}` belongs at the top, above any table)"
    return f"unknown key `{location}` (the keys here are {', '.join(table)})"


def _keys(model: Any) -> dict[str, Any]:
    return {field.alias or name: field.annotation for name, field in model.model_fields.items()}


def _table_at(model: Any, way: list[Any]) -> Any:
    """Each step is a table's key, or else an index or a name in a list or dict of tables."""
    for step in way:
        model = get_args(model)[-1] if get_args(model) else _keys(model)[step]
    return model
