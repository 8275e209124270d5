"""Options and arguments that several commands share."""

from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext

from skillzip_lint.basics.errors import UsageError
from skillzip_lint.bundle.bundle import Bundle
from skillzip_lint.cli.parsing import Option, at_least, flag, option
from skillzip_lint.engine.inbound_links import find_inbound
from skillzip_lint.engine.opening import named_skill, workspaces
from skillzip_lint.engine.pool import Jobs
from skillzip_lint.engine.workspace import Workspace
from skillzip_lint.files.config.config_file import Options

paths_argument = option("given", nargs="*")
config_option = option("--config", metavar="FILE", help="Use this config file.")
environment_option = option(
    "--environment", metavar="FILE", help="The contract of what the host already tells the agent."
)
jobs_option = option(
    "--jobs", type=at_least(1), metavar="N", help="Use N processes.  [default: automatic]"
)
scheduler_option = option(
    "--scheduler", metavar="ADDRESS", help="Do the work for each bundle on this Dask cluster."
)
split_option = flag("--split", "Move sections out of each SKILL.md that is over its budget.")
no_cache_option = flag("--no-cache", "Keep nothing between runs.")


def format_option(*formats: str) -> Option:
    default = formats[0]
    return option(
        "--format", dest="form", choices=formats, default=default, help=f"[default: {default}]"
    )


def rules_option(name: str, text: str) -> Option:
    def names(value: str) -> list[str]:
        return value.replace(",", " ").split()

    return option(name, type=names, action="extend", default=[], metavar="RULE,..", help=text)


def executor(
    jobs: int | None, scheduler: str | None, given: list[str]
) -> AbstractContextManager[Jobs]:
    if scheduler is None:
        return nullcontext(jobs)
    if jobs:
        raise UsageError("--jobs uses this machine and --scheduler a cluster: choose one")
    from skillzip_lint.engine.cluster import connected

    return connected(scheduler, given or ["."])


@contextmanager
def one_bundle(path: str, options: Options) -> Iterator[tuple[Workspace, Bundle]]:
    with workspaces([path], options) as (workspace,):
        root, _ = named_skill(workspace, path)
        bundle = workspace.bundle(root, find_inbound(workspace, [root]).get(root))
        if not bundle.document(bundle.entry):
            cause = bundle.unreadable[bundle.entry]
            raise UsageError(f"{workspace.shown(bundle.entry)} can't be read: {cause}")
        yield workspace, bundle
