from collections.abc import Iterator

from skillzip_lint.basics.patterns import regex
from skillzip_lint.bundle.bundle import Bundle
from skillzip_lint.bundle.findings import Finding, Place, place_in
from skillzip_lint.bundle.graph import Graph
from skillzip_lint.files.config.hosts import SPECIFIED_KEYS, Limits, limits_of
from skillzip_lint.markdown.document import Document
from skillzip_lint.markdown.front_matter_parser import BOM, FrontMatter
from skillzip_lint.rules.helpers import key_place, skill_documents, start_of
from skillzip_lint.rules.rule import rule

_TAG = regex(r"</?[A-Za-z][^<>]*>")


@rule("host-limit", "spec", "warning")
def check(bundle: Bundle) -> Iterator[Finding]:
    """A bundle is past a limit of a host that the config names in `hosts`.

    | Host | Checks |
    |---|---|
    | `agentskills` | only the specification's six keys |
    | `claude-code` | `description` and `when_to_use` fit 1,536 characters; no `${CLAUDE_SKILL_DIR}` outside SKILL.md |
    | `claude-ai` | only the specification's six keys; no XML tag in the description; one SKILL.md and up to 200 files |
    | `codex` | no byte order mark on SKILL.md |
    | `copilot` | `argument-hint` is a string, which `[file]` without quotes is not |
    | `gemini` | no byte order mark on SKILL.md, and no space after the opening `---` |
    | `hermes` | SKILL.md has up to 100,000 characters |
    | `openclaw` | SKILL.md has up to 256,000 bytes |

    docs/hosts.md gives the source of each limit. With no `hosts`, this rule finds nothing.
    """  # noqa: E501
    for host in limits_of(bundle.settings.hosts):
        for document in skill_documents(bundle):
            yield from _skill_file(host, document)
            if document.front_matter and not document.front_matter.error:
                yield from _front_matter(host, document, document.front_matter)
        if host.root_variable:
            yield from _unexpanded(host, bundle)
        if host.upload_files:
            yield from _upload(host.title, host.upload_files, bundle)


def _skill_file(host: Limits, document: Document) -> Iterator[Finding]:
    data, start = document.data, start_of(document)
    if host.refuses_bom and data.startswith(BOM):
        message = f"{host.title} skips a SKILL.md that starts with a byte order mark"
        yield Finding(start, message, "save it as UTF-8 without one")
    if host.refuses_padded_dashes and data.startswith((b"--- ", b"---\t")):
        message = f"{host.title} skips a SKILL.md with a space after the opening `---`"
        yield Finding(start, message, "delete the space")
    for limit, size, unit in (
        (host.root_bytes, len(data), "bytes"),
        (host.root_characters, len(data.decode()), "characters"),
    ):
        if limit and size > limit:
            message = f"SKILL.md has {size:,} {unit}; {host.title} takes {limit:,}"
            yield Finding(start, message, "`--fix --split` moves sections out of it")


def _front_matter(host: Limits, document: Document, matter: FrontMatter) -> Iterator[Finding]:
    for key, field in matter.fields.items():
        place = key_place(document, matter, key)
        if host.only_specified_keys and key not in SPECIFIED_KEYS:
            message = f"{host.title} refuses a skill with the key `{key}`"
            yield Finding(place, message, "move it under `metadata`")
        if key in host.text_keys and field.text is None:
            message = f"{host.title} refuses a skill whose `{key}` is not a string"
            yield Finding(place, message, "put the value in quotes")
    place = key_place(document, matter, "description")
    if host.refuses_tags and (tag := _TAG.search(matter.text("description"))):
        yield Finding(place, f"{host.title} refuses a description with a tag: `{tag[0][:40]}`")
    length = len(matter.text("description")) + len(matter.text("when_to_use"))
    if host.catalog_characters and length > host.catalog_characters:
        yield Finding(
            place,
            f"`description` and `when_to_use` have {length:,} characters; {host.title} lists "
            f"only the first {host.catalog_characters:,}",
        )


def _unexpanded(host: Limits, bundle: Bundle) -> Iterator[Finding]:
    for document in bundle.derive(Graph).documents:
        at = document.data.find(host.root_variable.encode())
        if at >= 0 and not bundle.is_skill_file(document.path):
            place = place_in(document, at, at + len(host.root_variable))
            message = f"{host.title} expands `{host.root_variable}` only in SKILL.md"
            yield Finding(place, message, "write the path from the skill's root")


def _upload(title: str, limit: int, bundle: Bundle) -> Iterator[Finding]:
    for path in bundle.by_name.get("skill.md", []):
        if path != bundle.entry:
            yield Finding(Place(path), f"{title} takes only one SKILL.md in an upload")
    if len(bundle.files) > limit:
        message = f"the bundle has {len(bundle.files):,} files; {title} takes {limit}"
        yield Finding(Place(bundle.entry), message)
