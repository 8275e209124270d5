"""What a file is for, as far as its path tells. Paths here are relative to the bundle."""

from functools import lru_cache

from skillzip_lint import paths
from skillzip_lint.patterns import regex

SIGNATURE_FILE = "skill.oms.sig"
ENTRY_POINTS_FILE = "entrypoints.json"

SCRIPT_SUFFIXES = frozenset(
    ".py .sh .bash .zsh .js .mjs .cjs .ts .mts .tsx .jsx .rb .pl .php .ps1 .cmd .bat .go .rs "
    ".java .kt .swift .c .h .cc .cpp .cs .r .jl .lua .ipynb .mk".split()
)
DATA_SUFFIXES = frozenset(
    ".json .yaml .yml .toml .ini .cfg .txt .html .htm .css .xml .xsd .tex .sql .tf .j2 .mdx "
    ".prompt .mdc .rst .tmpl .template .jinja .hbs".split()
)

_HOUSEKEEPING_FOLDER = regex(
    r"(?i)(?:^|/)(?:\.[^/]+|_*tests?_*|evals?|evaluations?|benchmarks?|(?:__)?fixtures(?:__)?|"
    r"testdata|test[-_][^/]+|licen[cs]es|vendor)/"
)
_HOUSEKEEPING_NAME = regex(
    r"(?i)(?:\..*|(?:readme|licen[cs]e|copying|notices?|changelog|changes|history|authors|"
    r"contributing|contributors|codeowners|owners|maintainers|code_of_conduct|release[-_]notes|"
    r"third[-_]party[-_]\w+|skill-?card|creation-log|attribution|credits|version|todo)"
    r"(?:[.-][\w-]{2,10})?(?:\.(?:md|txt|rst|ya?ml))?|"
    r"[\w.-]*[-_](?:license|ofl)\.(?:txt|md)|test[-_].*|.*[._-](?:test|spec)\.(?:py|sh|go|m?[jt]sx?)|"
    r".*\.(?:lock|lockb|sig|pem|pyc|bats)|.*-lock\.(?:json|yaml)|conftest\.py|__init__\.py|py\.typed|"
    r"package\.json|pyproject\.toml|setup\.cfg|(?:ts|js)config.*\.json|go\.(?:mod|sum)|cargo\.toml|"
    r"requirements.*\.txt|makefile|pytest\.ini|thumbs\.db|evals?\.(?:json|ya?ml)|entrypoints\.json|"
    r"skillzip\.toml|_meta\.json|(?:plugin|tile|marketplace)\.json)"
)
_HOUSEKEEPING_AT_TOP = regex(
    r"agents/[^/]+\.ya?ml|(?:BENCHMARK|SECURITY|CLAUDE|GEMINI|SPEC|SOURCES|EVAL)\.md|"
    r"AGENTS(?:\.\w+)?\.md|(?:skill[-_.])?(?:card|manifest|metadata|meta|skill)\.(?:json|ya?ml|toml)"
)
_TASK_FILES = frozenset(
    "makefile justfile taskfile.yml mise.toml package.json hooks.json settings.json".split()
)
_FOR_AUTHORS = regex(
    r"^(?:docs?|research|notes|plans?|specs?|design|archive|samples)/|"
    r"^(?:\d+[-_])?[A-Z][A-Z\d_-]+(?:\.[\w-]+)?\.md$|^(?:un)?install[\w-]*\.\w+$|"
    r"(?:^|/)[\w-]+[-_]tests/|\.(?:broken|invalid|validation)\.\w+$|/(?:fixtures?[._-]|metadata\.json)|"
    r"(?:^|/)(?:_[^/]+\.md|manifest\.json|(?:sources?|source-index|provenance)\.md)$|"
    r"^evals?\.\w+$|^(?:re)?(?:build|generate|sync|update)\w*[Dd]ocs\.\w+$|^scripts/[\w-]+-test$|"
    r"/(?:gallery|screenshots)/|(?:/icon|/logo|-small|-large)\.(?:png|svg)$|"
    r"/(?:TRADEMARK|DISCLAIMER|LEGAL)[\w-]*\.md$|"
    r"^SKILL[-_][\w-]{2,5}\.md$|(?:evolution|change|revision)[-_]?log\.md$|"
    r"\.(?:config\.\w+|example(?:\.\w+)?)$|"
    r"/(?:validate|check|verify|sync|update|build)[-_](?:references|skill|links|versions)\.|"
    r"(?i:^(?!references?/[^/]+\.md$)(?:.*[/_.-])?(?:expected|golden|regression|smoke|selftest)[/_.-])"
)
_README_OR_CHANGELOG = regex(
    r"(?i)(?:readme|changelog|changes|history|release[-_]notes|versions)(?:[._-][\w-]{2,5})?\.md"
)
_MANIFEST = regex(
    r"(?:[\w.-]*[-_.])?(?:manifest|index|registry|catalog|files|documentation|docs|pages|toc)"
    r"\.(?:json|ya?ml)"
)
_DATED_DOCUMENT = regex(r"(?<!\d)20\d\d-[01]\d-[0-3]\d(?!\d).*\.md$")
_HANDED_ON_FOLDER = regex(
    r"(?i)(?:^|/)(?:[^/]*[-_])?(?:assets?|templates?|examples?|samples?|prompts?|(?:sub)?agents|"
    r"commands|personas|snippets|scaffolds?|boilerplate|starters?|outputs?|模板|示例)/"
)
_HANDED_ON_NAME = regex(
    r"(?i)(?:^|[-_. ])(?:templates?|tmpl|examples?|samples?|prompts?|(?:sub)?agent|persona|"
    r"boilerplate)(?:$|[-_. ])|模板|示例|提示词|テンプレート|プロンプト"
)


@lru_cache(maxsize=1024)
def is_housekeeping(path: str) -> bool:
    """Whether the file serves people, tests or tools rather than the agent."""
    return bool(
        _HOUSEKEEPING_NAME.fullmatch(paths.name(path))
        or _HOUSEKEEPING_FOLDER.search(path)
        or _HOUSEKEEPING_AT_TOP.fullmatch(path)
    )


def is_readme_or_changelog(path: str) -> bool:
    """Whether it tells people what there is, rather than sending an agent there."""
    return bool(_README_OR_CHANGELOG.fullmatch(paths.name(path)))


def only_tells_of_files(path: str) -> bool:
    """Whether it is a README, a changelog, a manifest, or a plan or report of some past day."""
    return (
        is_readme_or_changelog(path)
        or may_be_a_manifest(path)
        or bool(_DATED_DOCUMENT.search(path))
    )


def may_be_a_manifest(path: str) -> bool:
    """Whether, if it names a skill's files, something likely ships or publishes just those."""
    return bool(_MANIFEST.fullmatch(paths.name(path))) and not _HOUSEKEEPING_FOLDER.search(path)


def is_for_authors(path: str) -> bool:
    """Whether, if nothing leads to it, it is more likely a note or test than a lost reference."""
    return bool(_FOR_AUTHORS.search(path))


def is_host_metadata(path: str) -> bool:
    """Whether a host or package manager reads it, and may follow it to icons or scripts."""
    return not paths.is_markdown(path) and bool(
        _HOUSEKEEPING_AT_TOP.fullmatch(path) or paths.name(path) in ("package.json", "hooks.json")
    )


def is_in_material_folder(path: str) -> bool:
    """Whether the file lies among templates, examples, prompts or tests."""
    return bool(_HANDED_ON_FOLDER.search(path) or _HOUSEKEEPING_FOLDER.search(path))


@lru_cache(maxsize=1024)
def is_handed_on(path: str) -> bool:
    """Whether it is a template, asset, example or prompt: used whole, and somewhere else."""
    return bool(_HANDED_ON_FOLDER.search(path) or _HANDED_ON_NAME.search(paths.stem(path)))


def is_script(path: str) -> bool:
    suffix = paths.suffix(path)
    if suffix:
        return suffix in SCRIPT_SUFFIXES
    folder = paths.name(paths.parent(path))
    return folder in ("scripts", "bin", "hooks") or paths.name(path) in ("Makefile", "Dockerfile")


def is_task_file(path: str) -> bool:
    """Whether a task runner or CI reads it, and may run a skill's scripts."""
    return paths.name(path).lower() in _TASK_FILES or path.startswith(".github/workflows/")


def may_name_files(path: str) -> bool:
    """Whether a file that isn't Markdown can lead to others."""
    return is_script(path) or paths.suffix(path) in DATA_SUFFIXES
