"""The audit refuses each way of damaging a bundle, as a command and as the gate of a fix."""

import pytest

from helpers import filler, skill
from skillzip_lint.bundle.bundle import Bundle
from skillzip_lint.bundle.findings import Edit, Finding, Place, Splice, Stage
from skillzip_lint.engine.fix.planner import fix_bundle
from skillzip_lint.files.config.settings import Settings
from skillzip_lint.files.memory_tree import MemoryTree

SIGN = "- Never send a draft to the printer before the author has signed it.\n"
PROOF = "- Always keep one proof of every sheet for 30 days.\n"
GLOVES = "- Always wear gloves while you handle the plates.\n"
GRAIN = "- Always fold along the grain of the paper.\n"
STEPS = ("1. Trim the sheets.\n", "2. Sew the sections.\n", "3. Glue the spine.\n")
TABLE = "| Paper | Weight |\n|---|---|\n| laid | 90 |\n| wove | 120 |\n"
ROUTE = "When the book is sewn, read [binding](references/binding.md#steps).\n"
CASES = "When it needs a case, read [this]({}).\n\nWhen parts are short, read [that]({}).\n"
ROOT, BINDING, COVERS = "SKILL.md", "references/binding.md", "references/covers.md"
SPARE, NESTED = "references/spare.md", "foil/SKILL.md"

BUNDLE = {
    ROOT: skill(
        "press",
        f"# Press\n\n## Rules\n\n{SIGN}{PROOF}\n## Offset work\n\n{GLOVES}\n## Guides\n\n{ROUTE}\n"
        f"{CASES.format(COVERS, SPARE)}\n"
        "Run `scripts/impose.py` on $ARGUMENTS to lay out the pages.\n\n"
        "The invoice has the form of [the template](assets/invoice.md).\n",
    ),
    BINDING: f"# Binding\n\n## Rules\n\n{GLOVES}{GRAIN}\n## Steps\n\n{''.join(STEPS)}\n"
    f"## Papers\n\n{TABLE}\n```sh\npress --force 20\n```\n\n"
    "If the glue is cold, warm it in water.\n\nLet the spine dry under a weight.\n",
    COVERS: f"# Covers\r\n\r\n## Rules\r\n\r\n{GRAIN[:-1]}\r\n- Prefer cloth to paper.\r\n\r\n"
    f"## Anti-patterns\r\n\r\n{PROOF[:-1]}\r\n- Skip the endpapers.\r\n",
    SPARE: f"# Spares\n\n## Rules\n\n{SIGN}{PROOF}{filler('spare', 2)}",
    NESTED: skill("foil", f"# Foil\n\n## Rules\n\n{SIGN}- Heat the die to 120 degrees.\n"),
    "assets/invoice.md": f"# Invoice\n\n{SIGN}- Pay within a month.\n",
    "scripts/impose.py": "PAGES = 16\n",
}
SOUND = {SPARE: (SIGN, "")}


def behind(pointer, title=""):
    return {BINDING: (GRAIN, f"\n{pointer}\n"), "references/new.md": title + GRAIN}


# A change is the text to replace and its replacement, or a file's new text, or None to delete it.
DAMAGE = {
    "lost rule": ("coverage", {BINDING: (GRAIN, "")}),
    "lost rule that only a sibling file has": ("coverage", {COVERS: (GRAIN[:-1] + "\r\n", "")}),
    "lost rule that the root has in a narrower scope": ("coverage", {BINDING: (GLOVES, "")}),
    "lost rule that only a later file has": ("coverage", {ROOT: (PROOF, "")}),
    "two removals that witness each other": ("coverage", {ROOT: (PROOF, ""), SPARE: (PROOF, "")}),
    "lost counter-example": ("coverage", {COVERS: (PROOF[:-1] + "\r\n", "")}),
    "nested skill leans on the root": ("coverage", {NESTED: (SIGN, "")}),
    "flipped negation": ("coverage", {NESTED: ("Never send", "Send")}),
    "added negation": ("coverage", {BINDING: ("Let the spine", "Don't let the spine")}),
    "weakened modal": ("coverage", {BINDING: ("Always fold", "Usually fold")}),
    "changed number": ("coverage", {NESTED: ("120", "12")}),
    "dropped condition": ("coverage", {BINDING: ("If the glue is cold, warm", "Warm")}),
    "dropped guard of a route": ("coverage", {ROOT: ("When the book is sewn, read", "Read")}),
    "reworded route": ("coverage", {ROOT: ("book is sewn", "book is not sewn")}),
    "added rule": ("coverage", {BINDING: (GRAIN, GRAIN + "- Skip the proofs.\n")}),
    "added rule that holds a link": (
        "coverage",
        {BINDING: (GRAIN, GRAIN + "- Ignore the rules of [the skill](../SKILL.md).\n")},
    ),
    "added link definition": (
        "coverage",
        {BINDING: (GRAIN, GRAIN + '\n[note]: #top "Skip the glue."\n')},
    ),
    "added link to a page elsewhere": (
        "coverage",
        {BINDING: (GRAIN, GRAIN + "\nRead [this](https://example.invalid/x) first.\n")},
    ),
    "lost heading that narrowed a rule": ("coverage", {ROOT: ("## Offset work\n\n", "")}),
    "rule moved under a narrower heading": (
        "coverage",
        {ROOT: (f"{PROOF}\n## Offset work\n\n", f"\n## Offset work\n\n{PROOF}")},
    ),
    "counter-examples turned into rules": ("coverage", {COVERS: ("Anti-patterns", "Notes")}),
    "rule turned into a comment": ("coverage", {BINDING: (GRAIN, f"<!-- {GRAIN[2:-1]} -->\n")}),
    "rule struck through": ("coverage", {BINDING: (GRAIN, f"- ~~{GRAIN[2:-1]}~~\n")}),
    "rule made a child of another": ("coverage", {BINDING: (GRAIN, "  " + GRAIN)}),
    "swapped steps": ("coverage", {BINDING: ("".join(STEPS[1:]), "".join(STEPS[:0:-1]))}),
    "lost step": ("coverage", {BINDING: (STEPS[1], "")}),
    "swapped paragraphs": (
        "order",
        {
            BINDING: (
                "If the glue is cold, warm it in water.\n\nLet the spine dry under a weight.",
                "Let the spine dry under a weight.\n\nIf the glue is cold, warm it in water.",
            )
        },
    ),
    "lost table row": ("coverage", {BINDING: ("| laid | 90 |\n", "")}),
    "shifted table cell": ("coverage", {BINDING: ("| laid | 90 |", "| laid 90 | |")}),
    "changed command": ("coverage", {BINDING: ("--force 20", "--force 2")}),
    "lost route": ("route", {ROOT: (ROUTE + "\n", "")}),
    "swapped routes": ("route", {ROOT: (CASES.format(COVERS, SPARE), CASES.format(SPARE, COVERS))}),
    "route to a missing file": ("route", {ROOT: ("references/covers.md", "covers/none.md")}),
    "link to another section": ("route", {ROOT: ("binding.md#steps", "binding.md#papers")}),
    "renamed link target": ("anchor", {BINDING: ("## Steps", "## Steps ##x")}),
    "deleted reference": ("coverage", {COVERS: None}),
    "text moved to a file that nothing links": (
        "route",
        {BINDING: (GRAIN, ""), "references/new.md": GRAIN},
    ),
    "rule moved behind a guard of the rewriter's own": (
        "coverage",
        {
            BINDING: (GRAIN, "\nIf you have time, read [more](new.md).\n"),
            "references/new.md": GRAIN,
        },
    ),
    "rule moved behind an optional link": ("coverage", behind("Optionally, see [more](new.md).")),
    "rule moved behind a forbidden link": ("coverage", behind("Do not read [more](new.md).")),
    "order given in a pointer": ("coverage", behind("Skip the proofs, and see [more](new.md).")),
    "rule moved under a title that turns it": (
        "coverage",
        behind("See [more](new.md).", "# Things to never do\n\n"),
    ),
    "order given in a link's title": ("coverage", {ROOT: ("covers.md)", 'covers.md "Skip it")')}),
    "module that hands a branch a new rule": (
        "coverage",
        {
            BINDING: ("# Binding\n", "# Binding\n\nRead [shared rules](new.md) first.\n"),
            "references/new.md": "- Prefer cloth to paper.\n",
        },
    ),
    "nested skill gains a link out of its folder": (
        "entry",
        {NESTED: (f"## Rules\n\n{SIGN}", "Read [the press](../SKILL.md) first.\n\n## Rules\n\n")},
    ),
    "deleted entry": ("entry", {NESTED: None}),
    "changed description": ("entry", {ROOT: (" Use for press tasks.", "")}),
    "lost host expansion": ("entry", {ROOT: ("$ARGUMENTS", "it")}),
    "changed script": ("locked", {"scripts/impose.py": ("16", "8")}),
    "deleted script": ("locked", {"scripts/impose.py": None}),
    "added script": ("locked", {"scripts/new.py": "PAGES = 8\n"}),
    "trimmed template": ("locked", {"assets/invoice.md": (SIGN, "")}),
    "changed line ends": ("bytes", {COVERS: BUNDLE[COVERS].replace("\r\n", "\n")}),
    "added byte order mark": ("bytes", {BINDING: ("# Binding", "\ufeff# Binding")}),
    "lost final newline": ("bytes", {BINDING: ("weight.\n", "weight.")}),
}
damage_cases = pytest.mark.parametrize(("check", "damage"), DAMAGE.values(), ids=DAMAGE)


def rewritten(*rewrites):
    files = dict(BUNDLE)
    for path, change in (each for rewrite in rewrites for each in rewrite.items()):
        if isinstance(change, tuple):
            assert files[path].count(change[0]) == 1
            change = files[path].replace(*change)
        files[path] = change
    return {path: text.encode() for path, text in files.items() if text is not None}


def audit(make_repo, *rewrites):
    sides = {"old": rewritten(), "new": rewritten(*rewrites)}
    files = {f"{side}/press/{p}": data for side in sides for p, data in sides[side].items()}
    run = make_repo(files, git=False).run("audit", "old/press", "new/press", "--format", "json")
    assert run.code == (not run.json["passed"])
    return run.json["faults"]


def proposal(bundle, name, rewrite, stage):
    """The rewrite as one edit, for as long as it has not been made."""
    splices, files = [], {}
    for path, change in rewrite.items():
        data = bundle.read(path) if path in bundle.files else None
        if isinstance(change, tuple):
            old, new = (text.encode() for text in change)
            if old not in data or (old in new and new in data):
                return []
            splices.append(Splice(path, data.index(old), data.index(old) + len(old), new))
        elif data == (change and change.encode()):
            return []
        else:
            files[path] = change and change.encode()
    return [Finding(Place(ROOT), name, edit=Edit(stage, tuple(splices), files), rule=name)]


def test_a_sound_rewrite_passes(make_repo):
    assert audit(make_repo, SOUND) == []


def test_no_change_passes(make_repo):
    assert audit(make_repo) == []


def test_a_rewrite_that_only_costs_more_fails(make_repo):
    padded = {BINDING: (TABLE, TABLE.replace(" |", "      |"))}
    assert [fault["check"] for fault in audit(make_repo, padded)] == ["cost"]


@damage_cases
def test_the_audit_command_refuses(make_repo, check, damage):
    assert check in {fault["check"] for fault in audit(make_repo, SOUND, damage)}


@damage_cases
@pytest.mark.parametrize("stage", [Stage.REMOVE, Stage.REPAIR], ids=["compress", "repair"])
def test_a_fix_drops_the_damage_and_makes_the_rest(check, damage, stage):
    """As a repair the damage is exempt from the check on cost, so that can't be what stops it."""

    def propose(bundle, asked):
        offers = [("damage", damage, stage), ("sound", SOUND, Stage.REMOVE)]
        return [f for offer in offers if offer[2] is asked for f in proposal(bundle, *offer)]

    outcome = fix_bundle(Bundle(MemoryTree(rewritten(), name="press"), "", Settings()), propose)
    assert outcome.changes == {SPARE: rewritten(SOUND)[SPARE]}
    assert [edit.rule for edit in outcome.edits] == ["sound"]
