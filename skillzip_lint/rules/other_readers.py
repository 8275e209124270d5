"""Signs that a file which nothing leads to is for people, a host or a tool, and not the agent."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import islice

from skillzip_lint import paths
from skillzip_lint.bundles import roles
from skillzip_lint.bundles.bundle import Bundle
from skillzip_lint.bundles.graph import Graph
from skillzip_lint.errors import UnreadableError
from skillzip_lint.patterns import regex
from skillzip_lint.sources.tree import Kind

MAX_CALLERS = 200

_CALLERS = ("commands", "agents", "hooks", "scripts", "tests")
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
        or is_picture(path)
        or _is_translation(bundle, path)
    )


def is_picture(path: str) -> bool:
    return paths.suffix(path) in _PICTURES


def is_tool_data(path: str) -> bool:
    """Settings, schemas and state, which a program finds by itself. A template is filled in."""
    return paths.suffix(path) in _TOOL_DATA and "template" not in paths.name(path).lower()


def _is_translation(bundle: Bundle, path: str) -> bool:
    original = _LANGUAGE.sub("", path)
    return original != path and original in bundle.derive(Graph).reachable


def named_by_the_plugin(bundle: Bundle, files: set[str]) -> set[str]:
    """Its README, commands, hooks or tests name a script without the folder of its skill."""
    names = {path: paths.name(path) for path in files if not paths.is_markdown(path)}
    text = b"\n".join(_plugin_texts(bundle)) if names else b""
    return {path for path, name in names.items() if name.encode(errors="replace") in text}


def _plugin_texts(bundle: Bundle) -> Iterator[bytes]:
    tree, top = bundle.tree, bundle.plugin_root
    folders = (paths.child(top, name) for name in _CALLERS if name in tree.listing(top))
    listed = (
        paths.child(folder, name) for folder in folders for name in sorted(tree.listing(folder))
    )
    callers = (path for path in listed if not (bundle.holds(path) and roles.is_script(path)))
    for path in (paths.child(top, "README.md"), *islice(callers, MAX_CALLERS)):
        if tree.kind(path) is Kind.FILE:
            with suppress(UnreadableError):
                yield tree.read(path)
