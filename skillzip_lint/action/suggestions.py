"""`fix: suggest`: repairs as review suggestions, which an author takes one at a time.

So each is audited alone, and a fix that needs several files to change together is never one.
Nor is a removal, which the lock has to record.
"""

import hashlib
import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from github.PullRequest import ReviewComment

from skillzip_lint.action.github_api import Api
from skillzip_lint.action.inputs import Pull
from skillzip_lint.bundle.bundle import Bundle
from skillzip_lint.bundle.findings import Finding, Stage
from skillzip_lint.engine.fix.planner import fix_bundle
from skillzip_lint.engine.workspace import Workspace
from skillzip_lint.files.git.commands import git
from skillzip_lint.reports.markdown_escaping import (
    MAX_BACKTICKS,
    code,
    fenced,
    longest_backticks,
    prose,
)
from skillzip_lint.reports.patch import hunks
from skillzip_lint.rules.run_rules import run_rules

MAX_SUGGESTIONS = 25
MAX_CHARACTERS = 4_000
MARKER = "<!-- skillzip-lint suggestion "
_HUNK = re.compile(r"^@@ -\S+ \+(\d+)(?:,(\d+))? @@", re.MULTILINE)


class Suggestion(NamedTuple):
    path: str
    first: int
    last: int
    body: str
    findings: int

    @property
    def marker(self) -> str:
        return self.body.partition("\n")[0].strip()

    def as_comment(self) -> ReviewComment:
        comment = ReviewComment(path=self.path, body=self.body, line=self.last, side="RIGHT")
        if self.first < self.last:
            comment["start_line"], comment["start_side"] = self.first, "RIGHT"
        return comment


def suggest(api: Api, pull: Pull, workspace: Workspace, fixable: Iterable[Finding]) -> int:
    """Gives how many of the findings have a suggestion, new or from an earlier run."""
    request = api.repository.get_pull(pull.number)
    wanted = {(finding.place, finding.rule) for finding in fixable}
    files = {place.path for place, _ in wanted}
    # GitHub refuses the whole review if one suggestion lies outside a hunk of its own diff.
    ranges, converted = dict[str, list[range]](), set[str]()
    for file in api.attempt(lambda: list(request.get_files())):
        if file.filename not in files:
            continue
        # The checkout is a merge, and its lines are the branch's only where the file is the same.
        data = workspace.tree.read(file.filename)
        if file.sha != _blob_name(workspace.top, data):
            if file.sha != _blob_name(workspace.top, data.replace(b"\r\n", b"\n")):
                continue
            converted.add(file.filename)
        ranges[file.filename] = [
            range(int(start), int(start) + int(length or 1))
            for start, length in _HUNK.findall(file.patch or "")
        ]
    found: list[Suggestion] = []
    inbound = workspace.inbound_of(sorted(workspace.changed)) or {}
    for root in sorted(workspace.changed):
        bundle = workspace.bundle(root, inbound.get(root))
        offered = [each for each in run_rules(bundle) if (each.place, each.rule) in wanted]
        for (path, line), findings in _by_line(offered):
            hunk = next((each for each in ranges.get(path, ()) if line in each), None)
            if not hunk or len(found) == MAX_SUGGESTIONS:
                continue
            made = _suggestion(bundle, findings, is_converted=path in converted)
            fits = made and made.first in hunk and made.last in hunk
            if made and fits and not any(_overlap(made, other) for other in found):
                found.append(made)

    def post() -> None:
        marked = (each for each in request.get_review_comments() if each.body.startswith(MARKER))
        known = {each.body.partition("\n")[0].strip() for each in marked if api.is_ours(each.user)}
        if comments := [each.as_comment() for each in found if each.marker not in known]:
            head = api.repository.get_commit(pull.head_sha)
            body = "skillzip-lint can fix these. Each is safe to take without the others."
            request.create_review(head, body, "COMMENT", comments)

    if found:
        api.attempt(post)
    return sum(each.findings for each in found)


def _blob_name(top: str, data: bytes) -> str:
    return git(top, "hash-object", "--stdin", stdin=data).decode().strip()


def _by_line(findings: list[Finding]) -> Iterator[tuple[tuple[str, int], list[Finding]]]:
    groups: dict[tuple[str, int], list[Finding]] = {}
    for finding in findings:
        edit = finding.edit
        if edit and edit.stage is Stage.REPAIR and not (edit.files or edit.settles):
            groups.setdefault((finding.place.path, finding.place.line), []).append(finding)
    return iter(groups.items())


def _overlap(one: Suggestion, other: Suggestion) -> bool:
    return one.path == other.path and one.first <= other.last and other.first <= one.last


def _suggestion(
    bundle: Bundle, findings: list[Finding], *, is_converted: bool
) -> Suggestion | None:
    """`is_converted` says that git stores the file with LF, and has checked it out with CRLF."""

    def only_these(current: Bundle, stage: Stage) -> list[Finding]:
        return [f for f in findings if current is bundle and f.edit and f.edit.stage is stage]

    path, outcome = findings[0].place.path, fix_bundle(bundle, only_these)
    old, new = bundle.read(path), outcome.changes.get(path)
    if not old or not new or len(outcome.changes) > 1:
        return None
    if is_converted:
        old, new = old.replace(b"\r\n", b"\n"), new.replace(b"\r\n", b"\n")
    hunk, *others = hunks(old, new, context=0)
    gone, added = (
        [line[1:].decode() for line in hunk.lines if line[:1] == sign] for sign in (b"-", b"+")
    )
    if others or not gone or not _survives_a_comment("".join(added)):
        return None
    digest = hashlib.sha256("\0".join([path, *gone, *added]).encode(errors="replace")).hexdigest()
    lines = [f"{MARKER}{digest[:16]} -->"]
    lines += (f"{code(finding.rule)}: {prose(finding.message)}\n" for finding in findings)
    lines.append(fenced("suggestion", (line.removesuffix("\n") for line in added)))
    first, last = hunk.old_start + 1, hunk.old_start + len(gone)
    return Suggestion(path, first, last, "\n".join(lines), len(findings))


def _survives_a_comment(text: str) -> bool:
    """A suggestion is applied as it is written, so nothing in it can be defused."""
    return (
        len(text) <= MAX_CHARACTERS
        and longest_backticks(text) < MAX_BACKTICKS
        and "<!--" not in text
        and not re.search("[\r\ufeff]", text)
    )
