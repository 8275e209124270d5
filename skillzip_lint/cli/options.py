"""Options and arguments that several commands share."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, TypeVar

import click

from skillzip_lint.basics.errors import UsageError
from skillzip_lint.bundle.bundle import Bundle
from skillzip_lint.engine.inbound_links import find_inbound
from skillzip_lint.engine.opening import named_skill, workspaces
from skillzip_lint.engine.pool import Jobs
from skillzip_lint.engine.workspace import Workspace
from skillzip_lint.files.config.config_file import Options

Command = TypeVar("Command", bound=Callable[..., Any])

paths_argument = click.argument("given", nargs=-1, metavar="[PATH]...")
config_option = click.option("--config", metavar="FILE", help="Use this config file.")
environment_option = click.option(
    "--environment", metavar="FILE", help="The contract of what the host already tells the agent."
)
jobs_option = click.option(
    "--jobs", type=click.IntRange(min=1), metavar="N", help="Use N processes.  [default: automatic]"
)
scheduler_option = click.option(
    "--scheduler", metavar="ADDRESS", help="Do the work for each bundle on this Dask cluster."
)
split_option = click.option(
    "--split", is_flag=True, help="Move sections out of each SKILL.md that is over its budget."
)
no_cache_option = click.option("--no-cache", is_flag=True, help="Keep nothing between runs.")


def format_option(*formats: str) -> Callable[[Command], Command]:
    return click.option(
        "--format", "form", type=click.Choice(formats), default=formats[0], show_default=True
    )


def rules_option(name: str, text: str) -> Callable[[Command], Command]:
    def split(context: click.Context, option: click.Parameter, values: tuple[str, ...]) -> Any:
        return tuple(name for value in values for name in value.replace(",", " ").split())

    return click.option(name, multiple=True, callback=split, metavar="RULE,..", help=text)


def executor(jobs: int | None, scheduler: str | None, given: tuple[str, ...]) -> Jobs:
    """A connection to a cluster lasts until the command ends."""
    if scheduler is None:
        return jobs
    if jobs:
        raise UsageError("--jobs uses this machine and --scheduler a cluster: choose one")
    from skillzip_lint.engine.cluster import connected

    return click.get_current_context().with_resource(connected(scheduler, given or (".",)))


@contextmanager
def one_bundle(path: str, options: Options) -> Iterator[tuple[Workspace, Bundle]]:
    with workspaces([path], options) as (workspace,):
        root, _ = named_skill(workspace, path)
        bundle = workspace.bundle(root, find_inbound(workspace, [root]).get(root))
        if not bundle.document(bundle.entry):
            cause = bundle.unreadable[bundle.entry]
            raise UsageError(f"{workspace.shown(bundle.entry)} can't be read: {cause}")
        yield workspace, bundle
