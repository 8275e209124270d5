"""What each host accepts. docs/hosts.md gives the source of every value."""

from typing import Literal, NamedTuple

Host = Literal[
    "agentskills", "claude-code", "claude-ai", "codex", "copilot", "cursor", "gemini", "hermes",
    "openclaw",
]  # fmt: skip

SPECIFIED_KEYS = ("name", "description", "license", "compatibility", "metadata", "allowed-tools")
CLAUDE_CODE_KEYS = ("when_to_use", "argument-hint", "disable-model-invocation", "user-invocable")
"""Those that decide whether and how a skill is offered."""


class Limits(NamedTuple):
    title: str
    needs_name: bool = True
    """If not, the folder's name stands in."""
    name_is_folder: bool = False
    name_punctuation: str = ""
    """What a name may hold beside the specification's letters, digits and hyphens."""
    reserved_words: tuple[str, ...] = ()
    only_specified_keys: bool = False
    text_keys: tuple[str, ...] = ()
    """It refuses a skill in which YAML reads one of these as anything but a string."""
    refuses_tags: bool = False
    refuses_bom: bool = False
    refuses_padded_dashes: bool = False
    catalog_characters: int | None = None
    root_characters: int | None = None
    root_bytes: int | None = None
    upload_files: int | None = None
    """An upload also takes only one SKILL.md."""
    root_variable: str = ""
    """It expands this in SKILL.md, and nowhere else."""
    has_categories: bool = False
    """Its skills lie in `CATEGORY/NAME`, and share one set of names."""
    listed_files: str = ""
    """A glob of the files that it shows the model, whether or not anything links them."""


HOSTS: dict[Host, Limits] = {
    "agentskills": Limits(
        "the specification's validator", name_is_folder=True, only_specified_keys=True
    ),
    "claude-code": Limits(
        "Claude Code",
        needs_name=False,
        catalog_characters=1536,
        root_variable="${CLAUDE_SKILL_DIR}",
    ),
    "claude-ai": Limits(
        "claude.ai",
        reserved_words=("anthropic", "claude"),
        only_specified_keys=True,
        refuses_tags=True,
        upload_files=200,
    ),
    "codex": Limits("Codex", needs_name=False, refuses_bom=True),
    "copilot": Limits("Copilot", name_is_folder=True, text_keys=("argument-hint",)),
    "cursor": Limits("Cursor", name_is_folder=True),
    "gemini": Limits("Gemini CLI", refuses_bom=True, refuses_padded_dashes=True, listed_files="**"),
    "hermes": Limits(
        "Hermes",
        name_punctuation="._",
        root_characters=100_000,
        has_categories=True,
        listed_files="references/*.md",
    ),
    "openclaw": Limits("OpenClaw", root_bytes=256_000),
}


def limits_of(hosts: tuple[Host, ...]) -> list[Limits]:
    return [HOSTS[host] for host in dict.fromkeys(hosts)]
