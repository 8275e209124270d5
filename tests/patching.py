"""Skills to update, and diffs against them."""

from helpers import filler, skill
from skillzip_lint.files.tree import Change
from skillzip_lint.reports.patch import as_patch

LIMIT = "- Always retry a failed upload 3 times before you report it.\n"
SIGNED = "- Never send a draft to the printer before it is signed.\n"
INK = "- Always let the ink dry overnight before folding a sheet.\n"
GLUE = "- Always warm the glue pot before binding a heavy book.\n"
ROUTES = "## Guides\n\n- For posters, read [posters](a.md).\n- For books, read [books](b.md).\n"
ROOT = skill("s", f"# Print\n\n## Rules\n\n{SIGNED}{LIMIT}\n{ROUTES}")
A = "# Posters\n\n## Rules\n\n" + filler("a", 12).replace("- ", "- Always ")
B = "# Books\n\n## Rules\n\n" + filler("b", 12).replace("- ", "- Always ")
SKILL = {"s/SKILL.md": ROOT, "s/a.md": A, "s/b.md": B}


def diff(path, old, new):
    sides = (text if text is None else text.encode() for text in (old, new))
    return as_patch({path: Change(*sides)}).decode()


def settled(make_repo, files=SKILL):
    """A repository in which the next update is not the first, and so needs no repack."""
    repo = make_repo(files)
    assert update(repo, "# Note\n", "--append", "README.md")["repacked"]
    return repo


def update(repo, patch, *args):
    return repo.report("update", "s", "-", *args, stdin=patch)


def fates(report):
    return [unit["fate"] for unit in report["units"]]


def rules_found(report):
    return [f["rule"] for f in report["findings"] if f["severity"] != "info"]


def refusal(repo, patch, *args):
    before = repo.files()
    run = repo.run("update", "s", "-", *args, stdin=patch)
    assert (run.code, repo.files()) == (2, before)
    return run.err
