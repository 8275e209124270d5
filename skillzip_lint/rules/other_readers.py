"""Signs that a file which nothing leads to is for people, a host or a tool, and not the agent."""

from skillzip_lint import paths
from skillzip_lint.bundles import roles
from skillzip_lint.bundles.bundle import Bundle
from skillzip_lint.bundles.graph import Graph
from skillzip_lint.errors import UnreadableError
from skillzip_lint.patterns import regex

_TOOL_DATA = frozenset(".json .jsonl .yaml .yml .toml .ini .cfg .conf .xml .db .sqlite".split())
_PICTURES = frozenset(".png .jpg .jpeg .gif .webp .svg .ico".split())
_LOADED_BY_NAME = regex(
    r"(?:^|/)(?:CLAUDE|AGENTS|GEMINI|skill)\.md$|^(?i:instructions|prompt)\.md$"
)
_SAMPLE = regex(
    r"(?i)(?:^|/)readme[-_.][^/]*$|^(?:example|sample|demo)[-_][^/]+$|^demos?/|"
    r"^(?!references?/)(?:.*/)?(?:[^/]*[-_])?(?:demo|(?:example|sample)[-_]output)[-_.][^/]+$|"
    r"^scripts/(?:[^/]*[-_])?(?:example|sample)s?[-_][^/]+$"
)
_RECORD = regex(
    r"(?i)^(?:reports?|logs?|outputs?|results?|runs?|sessions?|state|drafts?|case-studies)/|"
    r"(?:^|/)_?(?:archived?|deprecated|backups?)/|"
    r"(?:^|[/_-])(?:worklog|devlog|runtime[-_]learnings?|acceptance-criteria)\.\w+$|"
    r"^(?:[^/]*[-_])?(?:findings|proposal|roadmap)\.md$|^issue[-_][^/]+$|"
    r"^(?!references?/).*(?<!\d)20\d\d-[01]\d(?!\d)"
)
_UPKEEP_SCRIPT = regex(
    r"(?i)(?:(?:un)?install|setup|(?:.*[-_])?oauth(?:[-_]setup)?|package[-_]skill|(?:.*[-_])?hook|"
    r"(?:build|generate|gen|refresh|sync|update|fetch)[-_](?:.*[-_])?"
    r"(?:docs|references?|skills?|gallery|metadata|index|catalog))"
)
_LANGUAGE = regex(r"(?i)[._-](?:en|zh|cn|ja|jp|ko|de|fr|es|pt|ru)(?:[-_][a-z]{2,4})?(?=\.md$)")


def is_for_others(bundle: Bundle, path: str) -> bool:
    local = bundle.in_skill(path)
    return bool(
        is_tool_data(path)
        or _LOADED_BY_NAME.search(local)
        or _SAMPLE.search(local)
        or _RECORD.search(local)
        or (roles.is_script(path) and _UPKEEP_SCRIPT.fullmatch(paths.stem(path)))
        or paths.suffix(path) in _PICTURES
        or _is_translation(bundle, path)
    )


def is_tool_data(path: str) -> bool:
    """Settings, schemas and state, which a program finds by itself. A template is filled in."""
    return paths.suffix(path) in _TOOL_DATA and "template" not in paths.name(path).lower()


def _is_translation(bundle: Bundle, path: str) -> bool:
    original = _LANGUAGE.sub("", path)
    return original != path and original in bundle.derive(Graph).reachable


def named_by_the_plugins_readme(bundle: Bundle, files: set[str]) -> set[str]:
    """It names a skill's scripts and templates without the skill's folder."""
    readme = paths.child(bundle.plugin_root, "README.md")
    try:
        text = bundle.tree.read(readme) if bundle.tree.kind(readme) else b""
    except UnreadableError:
        return set()
    return {
        path
        for path in files
        if not paths.is_markdown(path) and paths.name(path).encode(errors="replace") in text
    }
