"""What a file is for, as far as its path tells. Paths here are relative to the bundle."""

from enum import Enum, auto
from functools import lru_cache

from skillzip_lint.basics import paths
from skillzip_lint.basics.patterns import regex

SIGNATURE_FILE = "skill.oms.sig"
ENTRY_POINTS_FILE = "entrypoints.json"

GUIDE_FOLDERS = (
    "references reference refs resources rules guides patterns workflows workflow phases steps"
).split()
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
    # Folders of notes, records and samples.
    r"(?i:^(?:docs?|research|notes|plans?|specs?|design|samples|demos?|drafts?|reports?|logs?|"
    r"outputs?|results?|runs?|sessions?|state|case-studies)/)|"
    r"(?i:(?:^|/)(?:_?archived?|deprecated|backups?|gallery|screenshots|[\w-]+[-_]tests)/)|"
    # Beside SKILL.md: a name in capitals, a translation, evals, an installer or a plan.
    r"^(?:\d+[-_])?[A-Z][A-Z\d_-]+(?:\.[\w-]+)?\.md$|^SKILL[-_][\w-]{2,5}\.md$|^evals?\.\w+$|"
    r"(?i:^(?:un)?install[\w-]*\.\w+$|^(?:[^/]*[-_])?(?:findings|proposal|roadmap)\.md$)|"
    # In any folder: a fragment, a list of sources, a log of changes or a README.
    r"(?:^|/)(?:_[^/]+|sources?|source-index|provenance)\.md$|"
    r"(?i:(?:evolution|change|revision|work)[-_]?log\.md$|(?:^|/)readme[-_.][^/]*$)|"
    # Samples, test data and dated files, unless they are references.
    r"\.(?:config\.\w+|example(?:\.\w+)?)$|(?i:^(?:scripts/)?(?:example|sample)s?[-_][^/]+$)|"
    r"(?i:^(?!references?/[^/]+\.md$)(?:.*[/_.-])?"
    r"(?:demo|expected|golden|regression|smoke|selftest|fixtures?|invalid|20\d\d-[01]\d)[/_.-])"
)
_NOTE = regex(
    r"(?i)^(?:[^/]*[-_ ])?(?:plan|design|results|summary|lessons|learnings|transcript|log|ideas|"
    r"draft|post|feedback|report|status|progress|memory|conclusions|notes|"
    r"(?:thread|todo|upstream)[^/]*)\.md$|"
    r"(?:^|/)(?:sources?|source[-_]map|upstream|index|evals|maintenance)\.md$|"
    r"[/._-](?:attributions?|provenance|credits|readme|backup)\.md$|"
    r"(?<!\d)20\d\d-?[01]\d-?[0-3]\d(?!\d)[^/]*\.md$"
)
_MAINTAINS_THE_SKILL = regex(
    r"(?i)(?:un)?install|setup|.*oauth.*|(?:.*[-_])?(?:hook|test)|"
    r"(?:build|gen|generate|refresh|sync|update|fetch|package|validate|check|verify)[-_](?:.*[-_])?"
    r"(?:docs|references?|skills?|gallery|metadata|index|catalog|links|versions)"
)
_LOADED_BY_A_HOST = regex(
    r"(?:^|/)(?:CLAUDE|AGENTS|GEMINI|skill)\.md$|^(?i:instructions|prompt)\.md$|"
    r"^(?:commands?|agents|hooks)/"
)
_SETTINGS = frozenset(".json .jsonl .yaml .yml .toml .ini .cfg .conf .xml .db .sqlite".split())
_PICTURES = frozenset(".png .jpg .jpeg .gif .webp .svg .ico".split())
_TEMPLATE = regex(
    r"(?i)(?:^|[/_.-])(?:templates?|assets|scaffolds?|skeletons?|samples?|example|模板)(?:[/_.-]|$)"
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


class Role(Enum):
    HOUSEKEEPING = auto()
    """Licences, READMEs, tests and the metadata of hosts and package managers."""
    PICTURE = auto()
    SETTINGS = auto()
    """Configuration, schemas and state, which a program finds by itself."""
    FOR_AUTHORS = auto()
    """Notes, records, demos, and the scripts that maintain the skill."""
    FOR_A_HOST = auto()
    """A host loads it by its name, as it does `CLAUDE.md` or a plugin's commands."""
    NOTE = auto()
    """Markdown whose name suggests a record, though it may be a guide, such as `design.md`."""
    GUIDE = auto()
    """Markdown for the agent."""
    SCRIPT = auto()
    OTHER = auto()


def file_role(path: str) -> Role:
    """The first role that fits. A file of any role may also be a template: see `is_handed_on`."""
    if is_housekeeping(path):
        return Role.HOUSEKEEPING
    if paths.suffix(path) in _PICTURES:
        return Role.PICTURE
    if paths.suffix(path) in _SETTINGS and "template" not in paths.name(path).lower():
        return Role.SETTINGS
    if is_for_authors(path):
        return Role.FOR_AUTHORS
    if _LOADED_BY_A_HOST.search(path):
        return Role.FOR_A_HOST
    if paths.is_markdown(path):
        return Role.NOTE if _NOTE.search(path) else Role.GUIDE
    return Role.SCRIPT if is_script(path) else Role.OTHER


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


def is_dated(path: str) -> bool:
    """Whether its name says that it records some past day."""
    return bool(_DATED_DOCUMENT.search(path))


def may_be_a_manifest(path: str) -> bool:
    """Whether, if it names a skill's files, something likely ships or publishes just those."""
    return bool(_MANIFEST.fullmatch(paths.name(path))) and not _HOUSEKEEPING_FOLDER.search(path)


def may_choose_what_ships(path: str) -> bool:
    """Whether it may list the folders that are published, though it names no file."""
    is_of_a_package = paths.name(path) in ("package.json", "pyproject.toml", "MANIFEST.in")
    return is_of_a_package or may_be_a_manifest(path)


def is_for_authors(path: str) -> bool:
    """Whether, if nothing leads to it, it is more likely a note or test than a lost reference."""
    is_upkeep = is_script(path) and _MAINTAINS_THE_SKILL.fullmatch(paths.stem(path))
    return bool(is_upkeep or _FOR_AUTHORS.search(path))


def is_guide_in_capitals(path: str) -> bool:
    """Whether nothing but its capitals suggests that a file beside SKILL.md is for authors."""
    in_capitals = "/" not in path and paths.stem(path).isupper() and not path.startswith("SKILL")
    return (
        in_capitals
        and file_role(path) is Role.FOR_AUTHORS
        and file_role(path.lower()) is Role.GUIDE
    )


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


def is_template(path: str) -> bool:
    """Whether it is copied to another place, so that its links are meant for that place."""
    return bool(_TEMPLATE.search(path))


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
