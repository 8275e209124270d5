"""Making a fix the same in every checkout of a commit, or else holding it back."""

from copy import copy

from skillzip_lint.basics import paths
from skillzip_lint.bundle.bundle import Bundle
from skillzip_lint.bundle.findings import Finding, Stage
from skillzip_lint.bundle.inbound_routes import may_lead_into
from skillzip_lint.engine.fix.planner import from_rules
from skillzip_lint.files.formats.lock_file import LOCK_FILE
from skillzip_lint.files.private_ignores import with_private_ignores


def committable(bundle: Bundle) -> Bundle:
    """Without the files that git ignores for this user: none gets text or stands in for any."""
    other = copy(bundle)
    other.tree = with_private_ignores(bundle.tree, bundle.root)
    return other.changed({})


def why_not_writable(bundle: Bundle) -> str:
    """`git add` passes over files outside a sparse checkout, so a commit would get half a fix."""
    left_out = bundle.tree.checkout.left_out
    path = next((each for each in (*bundle.files, LOCK_FILE) if each in left_out), None)
    return f"the sparse checkout leaves out {path}" if path else ""


def why_only_repairs(bundle: Bundle) -> str:
    """A link from elsewhere can be the reason why a copy must stay."""
    homes = {paths.parent(paths.parent(bundle.root))}
    unread = (path for path in bundle.tree.checkout.unfetched if may_lead_into(path, homes))
    path = min(unread, default=None)
    return f"this partial clone has not fetched {path}, which may link to it" if path else ""


def repairs(bundle: Bundle, stage: Stage) -> list[Finding]:
    return from_rules(bundle, stage) if stage is Stage.REPAIR else []
