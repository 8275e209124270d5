"""The audit refuses a rewording that doesn't expand to what was there."""

import pytest

from helpers import skill
from judged_skills import FILES
from judges import review
from reworded_skills import (
    CALL,
    EDITS,
    FOLDED,
    LIFTED,
    MERGED,
    RULE,
    SHARED,
    UNFOLDED,
    UNLIFTED,
    UNMERGED,
    formats,
    numbered,
)
from skillzip_lint.audit.rewordings import Claim, find_rewording_faults
from skillzip_lint.audit.terms import Terms
from skillzip_lint.edits.reword import paraphrases

KEPT, GONE = "Always retry an upload 3 times.", "You must repeat an upload 3 times."


def faults(before, after, claims=()):
    old, new = ({"SKILL.md": skill("a", text).encode()} for text in (before, after))
    return find_rewording_faults(old, new, Terms({"SKILL.md": ()}), list(claims))


@pytest.mark.parametrize(("before", "after"), EDITS.values(), ids=EDITS)
def test_passes_the_real_edits(before, after):
    assert faults(before, after) == []


JSON = "\n### JSON\n\nParse the whole text at once.\n"
BROKEN = {
    "a step is lost": (UNFOLDED, FOLDED.replace(numbered(*SHARED), numbered(*SHARED[:-1]))),
    "steps are swapped": (UNFOLDED, FOLDED.replace(numbered(*SHARED), numbered(*SHARED[::-1]))),
    "a call is misplaced": (
        UNFOLDED,
        FOLDED.replace(f"{CALL}\n3. Close the month.", f"Close the month.\n3. {CALL}"),
    ),
    "a call leads elsewhere": (UNFOLDED, FOLDED.replace("#procedure-a", "#yearly", 1)),
    "a call forbids": (UNFOLDED, FOLDED.replace("Follow [", "Skip [", 1)),
    "the procedure says more": (
        UNFOLDED,
        FOLDED.replace("Follow this only where a step calls it", "Always do this first"),
    ),
    "the list is misnumbered": (UNFOLDED, FOLDED.replace("3. Close", "6. Close")),
    "a step is referred to": tuple(text + "\nRedo step 3.\n" for text in (UNFOLDED, FOLDED)),
    "a sibling gains the rule": (UNLIFTED + JSON, LIFTED + JSON),
    "the lifted rule changes": (UNLIFTED, LIFTED.replace("Never", "Always")),
    "it is lifted too far": (
        UNLIFTED,
        formats(csv="", xml="").replace("## Sources", f"{RULE}\n\n## Sources"),
    ),
    "a guard is dropped": (UNMERGED, MERGED.replace(", or when the archive is encrypted", "")),
    "a guard is invented": (
        UNMERGED,
        MERGED.replace("encrypted,", "encrypted, or if it is large,"),
    ),
    "both guards must hold": (UNMERGED, MERGED.replace(", or when", ", and when")),
    "the actions differed": (UNMERGED.removesuffix("mail.\n") + "phone.\n", MERGED),
}


@pytest.mark.parametrize(("before", "after"), BROKEN.values(), ids=BROKEN)
def test_refuses_a_broken_edit(before, after):
    assert before != after and faults(before, after)


def removal_faults(kept=KEPT, gone=GONE, judged=None, heading="Rules"):
    after = f"# A\n\n## {heading}\n\n- {kept}\n\n## Uploads\n\n- Name each file.\n"
    return faults(f"{after}- {gone}\n", after, [Claim(kept, gone, *(judged or (kept, gone)))])


def test_passes_a_paraphrase_with_its_verdict():
    assert removal_faults() == []


@pytest.mark.parametrize(
    "case",
    [
        {"judged": (KEPT, "Always sign an upload.")},
        {"heading": "Downloads"},
        {"gone": GONE.replace("3", "4")},
        {"gone": GONE.replace("must", "should")},
        {"gone": GONE.replace("an upload", "`put`")},
        {"kept": "Always retry an upload 3 times if it is small."},
        {"kept": "Never retry an upload.", "gone": "Never repeat an upload."},
    ],
    ids=["another verdict", "narrower", "number", "modal", "literal", "guard", "prohibition"],
)
def test_refuses_a_paraphrase(case):
    assert removal_faults(**case)


def test_stops_a_rewriter_whose_gates_are_open(make_repo, monkeypatch):
    monkeypatch.setattr(paraphrases, "mismatch", lambda kept, dropped: "")
    repo = make_repo(FILES).replace("a/guide.md", "the tests", "the `unit` tests")
    (finding,) = review(repo).report("--reword", "--fix")["findings"]
    assert (finding["kept"], "skillzip.lock" in repo.files()) == ("refused by the audit", False)
