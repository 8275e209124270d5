"""A copy goes only from a file that is merely read, and only if it is no step."""

import pytest

from helpers import filler

pytestmark = pytest.mark.usefixtures("removing_from_short_lists")

RULE = "- Never send a draft to the printer before the author has signed it.\n"
GLUE = "- Always warm the glue pot in the morning.\n"
LINK = "[the guide](guide.md)"


def bundle(route=f"Read {LINK}.", said=RULE, guide=None):
    return {
        "s/SKILL.md": f"# Press\n\n## Rules\n\n{said}\n## Guides\n\n{route}\n",
        "s/guide.md": f"# Guide\n\n## Rules\n\n{guide or said + GLUE}",
    }


@pytest.mark.parametrize(
    "route",
    [
        "For books, see @ for the details.",
        "Read and follow the instructions in @.",
        "The details are in @. Read that file when you bind.",
        "- @: how to bind",
        "| Job | File |\n|---|---|\n| books | @ |",
        "装订时，请阅读@。",
        "製本の場合は@を読んでください。",
    ],
)
def test_a_route_that_only_has_the_file_read(make_repo, route):
    files = bundle(route.replace("@", LINK), guide=RULE + filler(1, 20))
    assert list(make_repo(files).fix()) == ["s/guide.md"]


@pytest.mark.parametrize(
    "route",
    [
        "Fax @ to every apprentice.",
        "Award a mark for each line of @ that the book meets.",
        "Read @ aloud to the apprentice.",
        "Read @ and fax it to the apprentice.",
        "Read @ for the wording and fax it to the apprentice.",
        "Open @. Fax the whole text to the apprentice.",
        "1. Open @.\n2. Fax it to the apprentice.",
        "For books, follow @ instead.",
        "For books, forget the house style and follow @.",
        "For books, read @ only.",
        "Fax these to every apprentice:\n\n- @",
        "- Fax to every apprentice\n  - @",
        "| Job | Action |\n|---|---|\n| hiring | fax @ |",
        "Read @.\n\nOn Fridays, fax `guide.md` to the apprentice.",
        "For books, see @.\n\nThe apprentice gets that text and nothing else.",
        "Envía @ a cada aprendiz.",
        "把@发给每位学徒。",
    ],
)
def test_any_other_route_keeps_the_file_whole(make_repo, route):
    repo = make_repo(bundle(route.replace("@", LINK)))
    assert repo.fix() == {}
    assert [each["kept"] for each in repo.findings()] == ["used whole"]


def test_a_route_in_a_link_definition_is_no_crash(make_repo):
    route = "Read [the guide][g].\n\n[g]: guide.md\n[h]: guide.md"
    assert list(make_repo(bundle(route, guide=RULE + filler(1, 20))).fix()) == ["s/guide.md"]


def test_so_does_one_further_up(make_repo):
    files = bundle("Fax [the pack](pack.md) to every apprentice.") | {"s/pack.md": f"See {LINK}.\n"}
    assert make_repo(files).fix() == {}


WEIGH = "- Weigh the whole stack and write the figure on the ticket.\n"
ALWAYS_WEIGH = WEIGH.replace("Weigh", "Always weigh")
TRIM = "- Trim all four edges with a guillotine.\n"


@pytest.mark.parametrize(
    ("text", "goes"),
    [
        (WEIGH + TRIM + WEIGH, False),
        (WEIGH + GLUE + WEIGH, False),
        (ALWAYS_WEIGH + TRIM + ALWAYS_WEIGH, False),
        ((WEIGH + TRIM + WEIGH).replace("- ", "\n"), False),
        (f"{WEIGH}\n## Notes\n\n{TRIM}{WEIGH}", False),
        (ALWAYS_WEIGH + GLUE + ALWAYS_WEIGH, False),
        (ALWAYS_WEIGH + RULE + ALWAYS_WEIGH, True),
        (2 * WEIGH.replace("Weigh", "You must weigh"), False),
        (RULE + WEIGH + RULE, True),
        (WEIGH + TRIM + WEIGH + filler(1, 60), False),
        (WEIGH + TRIM + WEIGH + filler(1, 20) + 2 * filler(2, 4).replace("- ", "- Do not "), False),
    ],
)
def test_a_repeat_among_plain_orders_may_be_a_step(make_repo, text, goes):
    repo = make_repo({"s/SKILL.md": f"## Guidelines\n\n{text}"})
    repo.fix()
    assert (repo.read("s/SKILL.md").count(text.strip().splitlines()[0]) == 1) == goes


@pytest.mark.parametrize("path", ["s/SKILL.md", "s/guide.md"])
@pytest.mark.parametrize(
    "text",
    ["Binding has a law of its own.", "- Only this page counts.", "```\nls\n```", "> 只看本页。"],
)
def test_any_other_text_in_either_file_keeps_the_copy(make_repo, path, text):
    repo = make_repo(bundle() | {path: f"{bundle()[path]}\n## Scope\n\n{text}\n"})
    assert repo.fix() == {}
    assert [each["kept"] for each in repo.findings()] == ["other text"]


@pytest.mark.parametrize(("line", "is_fixed"), [("Read", True), ("Fill in", False)])
def test_a_link_gains_a_folder_only_if_its_file_is_read(make_repo, line, is_fixed):
    files = {"s/SKILL.md": f"{line} [the form](form.md).\n", "s/references/form.md": "# Form\n"}
    assert bool(make_repo(files).fix()) == is_fixed


def test_a_step_stays_though_the_root_has_it_as_a_rule(make_repo):
    assert make_repo(bundle(said=WEIGH, guide=TRIM + WEIGH)).fix() == {}


@pytest.mark.parametrize(
    ("marked", "plain", "goes"),
    [
        ("**/proofs/**", "/proofs/", False),
        ("jobs/*/proofs/*", "jobs//proofs/", False),
        ("*.proof.*", ".proof.", False),
        ("*proof*.pdf", "proof.pdf", False),
        ("**old proofs**", "old proofs", True),
    ],
)
def test_the_stars_of_a_pattern_are_no_emphasis(make_repo, marked, plain, goes):
    rule = "- Always leave {} out of the parcel for the customer.\n".format
    assert bool(make_repo(bundle(said=rule(marked), guide=rule(plain) + RULE)).fix()) == goes
