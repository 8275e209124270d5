"""`skillzip-lint library index|hydrate|feedback|pack|expand`."""

import os
from typing import BinaryIO

from skillzip_lint.basics.errors import UsageError
from skillzip_lint.basics.terminal import counted
from skillzip_lint.cli import options, output
from skillzip_lint.cli.parsing import Group, at_least, input_file, option, takes
from skillzip_lint.engine.opening import workspaces
from skillzip_lint.engine.pool import Pace
from skillzip_lint.files.config.config_file import Options
from skillzip_lint.modes.library import hydration, indexing, macro_feedback, pack, rendering, unpack
from skillzip_lint.modes.library.store import open_index
from skillzip_lint.reports.json_report import as_json


def _warn(notices: list[str]) -> None:
    for notice in notices:
        output.complain(f"warning: {notice}")


@takes(
    "PATH",
    option("path", metavar="PATH"),
    option("--out", metavar="FILE", required=True, help="The index to make or bring up to date."),
    options.config_option,
    options.jobs_option,
    options.scheduler_option,
)
def index_command(
    path: str, out: str, config: str | None, jobs: int | None, scheduler: str | None
) -> None:
    """Index the skills under PATH. A second run reads only those that changed."""
    with (
        workspaces([path], Options(config)) as (workspace,),
        options.executor(jobs, scheduler, [path]) as workers,
    ):
        pace = Pace(workers, output.progress)
        with open_index(out, "create") as index:
            done = indexing.update(index, workspace, pace)
            skills, sections = index.count("skills"), index.count("shapes")
            macros = index.count("(SELECT DISTINCT macro FROM occurrences)")
    _warn([f"{workspace.shown(p)} was not searched: {c}" for p, c in workspace.skipped.items()])
    _warn(done.notices)
    output.show(
        [
            f"Read {counted(done.read, 'bundle')}; {done.unchanged:,} unchanged, "
            f"{done.removed:,} removed.",
            f"The index holds {counted(skills, 'skill')}, {counted(sections, 'section')} and "
            f"{counted(macros, 'macro')} ({done.promoted:,} new).",
        ]
    )


@takes(
    "INDEX TASK",
    option("file", metavar="INDEX"),
    option("task", metavar="TASK"),
    option(
        "--budget",
        type=at_least(1),
        default=hydration.DEFAULT_BUDGET,
        metavar="N",
        help="The most tokens to print.  [default: %(default)s]",
    ),
    options.format_option("markdown", "json"),
)
def hydrate_command(file: str, task: str, budget: int, form: str) -> None:
    """Print the sections that TASK needs, with all that they depend on."""
    with open_index(file) as index:
        context = hydration.hydrate(index, task, budget)
    if form == "json":
        data = {
            "tokenizer": context.tokenizer,
            "budget": budget,
            "tokens": context.tokens,
            "complete": not context.missing,
            "note": context.note,
            "sections": list(map(rendering.piece_data, context.pieces)),
            "missing": list(map(rendering.place_data, context.missing)),
        }
        output.show([as_json(data)])
    else:
        output.show_bytes(context.markdown.encode())
    _warn([context.note] if context.note else [])


@takes(
    "INDEX EVENTS",
    option("file", metavar="INDEX"),
    option("events", type=input_file, metavar="EVENTS"),
)
def feedback_command(file: str, events: BinaryIO) -> None:
    """Give risky macros more detail, split or retire them.

    EVENTS is a JSON Lines file, or - for standard input. Each line is {"macro": ID, "event":
    "use", "expansion" or "verifier-failure"}.
    """
    reports = macro_feedback.parse_events(events.read(), getattr(events, "name", "<stdin>"))
    with open_index(file, "write") as index:
        done, unknown = macro_feedback.apply(index, reports)
    _warn([f"the index has no macro `{macro}` in use" for macro in unknown])
    count = sum(each.total() for macro, each in reports.items() if macro not in unknown)
    output.show(f"{macro}: {what}" for macro, what in done.items())
    output.show([f"Recorded {counted(count, 'event')}; changed {counted(len(done), 'macro')}."])


@takes(
    "PATH",
    option("path", metavar="PATH"),
    option("--out", metavar="DIR", required=True, help="A new or empty folder for the pack."),
    options.config_option,
    options.jobs_option,
)
def pack_command(path: str, out: str, config: str | None, jobs: int | None) -> None:
    """Store the folder PATH with recurring sections as macros."""
    if os.path.isfile(path):
        raise UsageError(f"{path} is a file: name the folder to pack")
    with workspaces([path], Options(config)) as (workspace,):
        done = pack.pack(workspace, path, out, Pace(jobs, output.progress))
    _warn(done.notices)
    ratio, exact = (done.plain / max(size, 1) for size in (done.packed, done.deduplicated))
    output.show(
        [
            f"Packed {counted(done.entries, 'entry', 'entries')} with "
            f"{counted(done.macros, 'macro')}.",
            f"The skills' Markdown went from {done.plain:,} bytes to {done.packed:,}: "
            f"{ratio:.3f}x, where exact deduplication of sections gives {exact:.3f}x.",
        ]
    )


@takes(
    "DIR",
    option("pack", metavar="DIR"),
    option("--out", metavar="DIR", required=True, help="A new or empty folder for the files."),
)
def expand_command(pack: str, out: str) -> None:
    """Give back every byte and mode of the folder that was packed."""
    output.show([f"Expanded {counted(unpack.expand(pack, out), 'entry', 'entries')}."])


command = Group(
    "Search a whole library of skills, or pack it.",
    index=index_command,
    hydrate=hydrate_command,
    feedback=feedback_command,
    pack=pack_command,
    expand=expand_command,
)
