from collections.abc import Iterator

from skillzip_lint.basics import paths
from skillzip_lint.bundle.bundle import Bundle
from skillzip_lint.bundle.entries import Contracts
from skillzip_lint.bundle.findings import Finding, Place
from skillzip_lint.bundle.graph import Graph
from skillzip_lint.rules.helpers import declared_place, similar_file
from skillzip_lint.rules.rule import rule


@rule("unreachable-required", "reachability", "error")
def check(bundle: Bundle) -> Iterator[Finding]:
    """A file that the config names in `required` is missing, or no entry leads to it.

    ```toml
    [bundle."skills/pdf"]
    required = ["references/policy.md", "scripts/*.py"]
    ```

    Use it for files that the skill is unsafe or useless without. Only routes from the bundle's
    own entries count.
    """
    contracts, graph = bundle.derive(Contracts), bundle.derive(Graph)
    if not contracts.required:
        return
    reached, seen = graph.reach(contracts.entries), set()
    for declared, files in contracts.required.items():
        place = declared_place(bundle, declared)
        if not files:
            hint = similar_file(bundle, paths.join(declared.folder, declared.text), declared.folder)
            yield Finding(
                place, f"`{declared.text}` is required, but {bundle.name} has no such file", hint
            )
        for path in files:
            if path not in reached and path not in seen and graph.complete:
                seen.add(path)
                message = f"`{bundle.local(path)}` is required, but nothing leads an agent to it"
                related = (place._replace(note="required here"),)
                yield Finding(Place(path), message, "link it from where it is needed", related)
