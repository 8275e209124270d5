from collections.abc import Iterator

from skillzip_lint import paths
from skillzip_lint.bundles.bundle import Bundle
from skillzip_lint.bundles.contracts import Contracts
from skillzip_lint.findings import Finding
from skillzip_lint.rules.rule import rule
from skillzip_lint.rules.shared import declared_place, similar_file


@rule("entry-missing", "entry", "error")
def check(bundle: Bundle) -> Iterator[Finding]:
    """A declared entry, or a file of its context, doesn't exist.

    Entries are declared in the config, as `public` or `conditional`, or in the bundle's
    `entrypoints.json`. Whoever loads the entry by that path gets nothing.
    """
    for declared, role in bundle.derive(Contracts).missing:
        hint = similar_file(bundle, paths.join(declared.folder, declared.text), declared.folder)
        message = f"`{declared.text}`, declared as a {role}, is not a file of {bundle.name}"
        yield Finding(declared_place(bundle, declared), message, hint)
