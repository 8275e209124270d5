"""Which unreachable files were surely written for the agent: its guides and commands."""

from collections import Counter
from functools import cached_property

from skillzip_lint.basics import paths
from skillzip_lint.basics.errors import UnreadableError
from skillzip_lint.basics.patterns import matches_exactly, regex
from skillzip_lint.bundle import file_roles
from skillzip_lint.bundle.bundle import Bundle
from skillzip_lint.bundle.graph import Graph
from skillzip_lint.files.config.hosts import limits_of
from skillzip_lint.rules.copied_pages import CopiedPages
from skillzip_lint.rules.reachability.other_readers import REFERENCE_FOLDERS

OPENING_BYTES = 400
FEW_COMMANDS, MAX_COMMANDS = 6, 15
"""More scripts are a program, with tools of its own, unless all but one are used."""

LANGUAGE_SUFFIX = regex(
    r"(?i)[._-](?:en|zh|cn|ja|jp|ko|de|fr|es|pt|ru)(?:[-_][a-z]{2,4})?(?=\.md$)"
)

_RETIRED = regex(r"(?i)(?:^|[/_.-])(?:deprecated|legacy|disabled|retired)/")
_REFERENCE = regex(r"references?/[^/]+(?<!\.pdf)")
_GUIDE = regex(
    rf"(?i)(?:{'|'.join(file_roles.GUIDE_FOLDERS)})/.+|"
    r"(?:assets/)?templates/[^/]+|assets/[^/]*template[^/]*|[^/]+"
)
_NOT_FOR_THE_AGENT = regex(
    r"(?i)\bmaintainers?\b|\bfor (?:contributors|humans|skill authors)\b|"
    r"\bhumans?[- ](?:only|facing|notes?|reference)\b|\bmaintenance notes?\b|"
    r"\bnot (?:auto-?)?(?:loaded|read)\b|\b(?:archived|historical|superseded)\b|(?-i:\bMoved\b)|"
    r"归档|不.{0,30}加载|维护者"
)
_READ_THEM = regex(
    rb"(?i)\b(?:read|load|consult|see|open|check)\b[^\n.]{0,40}"
    rb"\b(?:reference (?:files|docs|documents)|"
    rb"(?:appropriate|relevant|matching) (?:\w+ )?reference)"
)
_TAKES_ARGUMENTS = regex(
    rb"argv|ARGV|argparse|stdin|getopts|parseArgs|Deno\.args|(?:import|from) (?:click|typer|fire)|"
    rb"\$\{?[1@#]|[Pp]aram ?\("
)
_RUN_BY_OTHERS = regex(
    r"(?i)(?<![a-z])(?:cron\w*|launchd|systemd|daemon|watchdog|watcher|(?:pre|post)tooluse|"
    r"pre-commit|demo\w*|one-(?:off|time)|deprecated|maintainers?|oauth)(?![a-z])|定时|演示"
)
_NAMED_FOR_PEOPLE = regex(
    r"(?i)(?:^|[-_])(?:dashboard|server|usage|setup|bootstrap|login|sync)(?:$|[-_])"
)


class Stranded:
    def __init__(self, bundle: Bundle) -> None:
        self._bundle = bundle
        self._sends_to_all: dict[str, bool] = {}

    def is_a_loss(self, path: str) -> bool:
        bundle = self._bundle
        local = bundle.in_skill(path)
        if _RETIRED.search(bundle.owner(path)):
            return False
        hosts = limits_of(bundle.settings.hosts)
        if hosts and all(h.listed_files and matches_exactly(local, h.listed_files) for h in hosts):
            return False
        if local.startswith(REFERENCE_FOLDERS) and self._is_told_to_look(path):
            return False
        if paths.is_markdown(path):
            is_a_guide = _GUIDE.fullmatch(local) or paths.parent(path) in self._read_folders
            return bool(is_a_guide) and not self._is_a_record(path)
        if paths.parent(local) == "scripts" and file_roles.is_script(path):
            return self._is_a_command(path)
        return bool(_REFERENCE.fullmatch(local)) and "sample" not in local.lower()

    @cached_property
    def _read_folders(self) -> set[str]:
        """Those with Markdown, other than a SKILL.md, that the agent is sent to."""
        graph = self._bundle.derive(Graph)
        read = filter(paths.is_markdown, graph.reachable.intersection(self._bundle.for_agent))
        return {paths.parent(path) for path in read if paths.name(path) != paths.SKILL_FILE}

    def _is_told_to_look(self, path: str) -> bool:
        """Its SKILL.md names no reference, and says to read "the reference files"."""
        skill = self._bundle.owner(path)
        if skill not in self._sends_to_all:
            text = self._bundle.read(self._bundle.skill_file(skill)) or b""
            names_one = b"references/" in text or b"reference/" in text
            self._sends_to_all[skill] = not names_one and bool(_READ_THEM.search(text))
        return self._sends_to_all[skill]

    def _is_a_record(self, path: str) -> bool:
        document = self._bundle.document(path)
        if not document:
            return True
        opening = document.text(document.body_start, document.body_start + OPENING_BYTES)
        return bool(
            file_roles.file_role(self._bundle.in_skill(path)) is file_roles.Role.NOTE
            or LANGUAGE_SUFFIX.search(path)
            or _NOT_FOR_THE_AGENT.search(opening)
            or self._bundle.derive(CopiedPages).is_copied(document)
        )

    @cached_property
    def _programs(self) -> set[str]:
        scripts = set(filter(file_roles.is_script, self._bundle.for_agent))
        unused = Counter(map(paths.parent, scripts - self._bundle.derive(Graph).reachable))
        programs = set()
        for folder, count in Counter(map(paths.parent, scripts)).items():
            limit = FEW_COMMANDS if unused[folder] > 1 else MAX_COMMANDS
            if count > limit:
                programs.add(folder)
        return programs

    def _is_a_command(self, path: str) -> bool:
        """Code that takes no arguments is a module, a sample, or a job that was done once."""
        try:
            code = self._bundle.tree.read(path)
        except UnreadableError:
            return False
        opening = f"{paths.name(path)} {code[:OPENING_BYTES].decode(errors='ignore')}"
        return (
            paths.parent(path) not in self._programs
            and not _NAMED_FOR_PEOPLE.search(paths.stem(path))
            and not _RUN_BY_OTHERS.search(opening)
            and bool(_TAKES_ARGUMENTS.search(code) or not code.strip())  # empty, it serves no one
        )
