"""Builds a view of every entry under some folders, and checks its routes as a skill of its own."""

import argparse
import shutil
import tempfile
from collections import Counter
from contextlib import chdir
from pathlib import Path

from benchmarks.page import table
from skillzip_lint import api
from skillzip_lint.bundle.entries import Contracts
from skillzip_lint.engine.opening import workspaces

ROUTING = api.Options(select=("routing",), ignore=("outside-bundle",))


def routing_findings(bundle: Path) -> Counter[tuple[str, str]]:
    """Told by their message, since a view may move a line or a file."""
    found = api.check(bundle, options=ROUTING, cache=False).findings
    return Counter((each.rule, each.message) for each in found)


def survey(repository: Path, scratch: Path) -> Counter[str]:
    counts: Counter[str] = Counter()
    with workspaces([str(repository)], api.Options()) as (workspace,):
        bundles = {Path(workspace.top, root): workspace.bundle(root) for root in workspace.roots}
    while bundles:
        folder, bundle = bundles.popitem()
        had = routing_findings(folder)
        for entry in bundle.derive(Contracts).entries:
            out = scratch / bundle.folder_name(bundle.owner(entry))
            view = api.view(folder, out, entry=bundle.local(entry), cache=False)
            with chdir(scratch):
                new = routing_findings(out).keys() - had.keys()
            unexplained = [each for each in new if not is_explained(each[1], view.lacking)]
            for rule, message in unexplained:
                print(f"{view.entry}: {rule}: {message}")
            if view.verbatim:
                print(f"{view.entry}: {view.verbatim}")
            counts.update(
                views=1,
                lacking=bool(view.lacking),
                unexplained=bool(unexplained),
                verbatim=bool(view.verbatim),
                before=round(view.cost_before.path_mean),
                after=round(view.cost.path_mean),
            )
            shutil.rmtree(out)
    return counts


def is_explained(message: str, lacking: list[str]) -> bool:
    """Whether the path that a finding quotes is one that the view said it lacks."""
    written = message.partition("`")[2].partition("`")[0].rstrip("/")
    name = written.rpartition("/")[2]
    return any(name in ("..", *path.split("/")) for path in lacking)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("repositories", nargs="+", type=Path)
    rows = []
    for repository in parser.parse_args().repositories:
        with tempfile.TemporaryDirectory() as scratch, chdir(repository):
            counts = survey(Path(), Path(scratch))
        figures = (counts[key] for key in ("views", "lacking", "unexplained", "verbatim"))
        saved = 1 - counts["after"] / counts["before"]
        rows.append([f"`{repository.name}`", *figures, f"{saved:.1%}"])
    head = ["Repository", "Views", "Lack outside files", "Other new findings", "Verbatim"]
    print(table([*head, "Saved a run"], rows))


if __name__ == "__main__":
    main()
