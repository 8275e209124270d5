from collections.abc import Callable, Iterator

from skillzip_lint.basics import paths
from skillzip_lint.basics.patterns import regex
from skillzip_lint.bundle.bundle import Bundle
from skillzip_lint.bundle.findings import Finding, Place, place_in
from skillzip_lint.bundle.graph import Graph
from skillzip_lint.markdown.front_matter_parser import BOM
from skillzip_lint.rules.helpers import key_place, skill_documents, start_of, valid_front_matter
from skillzip_lint.rules.rule import rule

CATALOG_ENTRY_CHARACTERS = 1536
UPLOAD_FILES = 200
SPECIFIED_KEYS = ("name", "description", "license", "compatibility", "metadata", "allowed-tools")

_CLAUDE_VARIABLE = regex(rb"\$\{CLAUDE_SKILL_DIR\}")


@rule("host-limit", "spec", "warning")
def check(bundle: Bundle) -> Iterator[Finding]:
    """A bundle is past a limit of a host that the config names in `hosts`.

    | Host | Checks |
    |---|---|
    | `claude-code` | `description` and `when_to_use` fit 1,536 characters; no `${CLAUDE_SKILL_DIR}` outside SKILL.md (reported) |
    | `claude-ai` | only the specification's six keys; one SKILL.md and up to 200 files (reported) |
    | `codex` | no byte order mark on SKILL.md (reported) |
    | `hermes` | SKILL.md itself names every file that the skill needs (reported) |

    "Reported" marks limits known from users' reports rather than from the host's documentation.
    With no `hosts`, this rule finds nothing.
    """  # noqa: E501
    for host in dict.fromkeys(bundle.settings.hosts):
        yield from _CHECKS[host](bundle)


def _claude_code(bundle: Bundle) -> Iterator[Finding]:
    for document, matter in valid_front_matter(bundle):
        length = len(matter.text("description")) + len(matter.text("when_to_use"))
        if length > CATALOG_ENTRY_CHARACTERS:
            yield Finding(
                key_place(document, matter, "description"),
                f"`description` and `when_to_use` have {length:,} characters; Claude Code lists "
                f"only the first {CATALOG_ENTRY_CHARACTERS:,}",
            )
    for document in bundle.derive(Graph).documents:
        found = _CLAUDE_VARIABLE.search(document.data)
        if found and paths.name(document.path) != paths.SKILL_FILE:
            message = "Claude Code expands `${CLAUDE_SKILL_DIR}` only in SKILL.md"
            hint = "write the path from the skill's root"
            yield Finding(place_in(document, *found.span()), message, hint)


def _claude_ai(bundle: Bundle) -> Iterator[Finding]:
    for document, matter in valid_front_matter(bundle):
        for key in matter.fields:
            if key not in SPECIFIED_KEYS:
                message = f"claude.ai refuses an upload with the key `{key}`"
                yield Finding(key_place(document, matter, key), message, "move it under `metadata`")
    for path in bundle.by_name.get("skill.md", []):
        if path != bundle.entry:
            yield Finding(Place(path), "claude.ai takes only one SKILL.md in an upload")
    if len(bundle.files) > UPLOAD_FILES:
        message = f"the bundle has {len(bundle.files):,} files; claude.ai takes {UPLOAD_FILES}"
        yield Finding(Place(bundle.entry), message)


def _codex(bundle: Bundle) -> Iterator[Finding]:
    for document in skill_documents(bundle):
        if document.data.startswith(BOM):
            message = "Codex skips a SKILL.md that starts with a byte order mark"
            yield Finding(start_of(document), message, "save it as UTF-8 without one")


def _hermes(bundle: Bundle) -> Iterator[Finding]:
    graph = bundle.derive(Graph)
    named = {path for group in graph.successors(bundle.entry) for path in group}
    for path in bundle.for_agent:
        if path in graph.reachable and path not in named and path not in graph.starts:
            message = "Hermes installs only the files that SKILL.md names, and it doesn't name this"
            yield Finding(Place(path), message)


_CHECKS: dict[str, Callable[[Bundle], Iterator[Finding]]] = {
    "claude-code": _claude_code,
    "claude-ai": _claude_ai,
    "codex": _codex,
    "hermes": _hermes,
}
