"""Any change to a witness's words is an error until the author settles it."""

import random

import pytest

from helpers import filler

pytestmark = pytest.mark.usefixtures("removing_from_short_lists")

RULE = "- Never send a draft to the printer before the author has signed it.\n"
PROOF = RULE.replace("a draft", "a proof")
OTHER = "- Never keep a proof of any sheet beyond 30 days.\n"
ROOT, GUIDE, LOCK = "s/SKILL.md", "s/references/guide.md", "skillzip.lock"
GUIDES = "## Guides\n\nWhen binding, read [the guide](references/guide.md).\n"
BUNDLE = {
    ROOT: f"# Press\n\n## Rules\n\n{OTHER}{RULE}\n{GUIDES}",
    GUIDE: f"# Guide\n\n## Rules\n\n{filler('first', 1)}{RULE}{filler('last', 1)}",
}
CHANGES = {
    "a word": ("a draft", "a proof"),
    "a word added": ("a draft", "a first draft"),
    "a case added": ("signed it.", "signed it on paper."),
    "the opposite": ("Never send", "Always send"),
    "a negation": ("has signed", "has not signed"),
    "an exception": ("signed it.", "signed it, unless it is urgent."),
    "a second sentence": ("signed it.", "signed it. Posters are exempt."),
    "a child": (RULE, f"{RULE}  - Except for posters.\n"),
    "another rule": (RULE, "- Always oil the rollers at the end of a shift.\n"),
    "a very short rule": (RULE, "- Ask first.\n"),
    "another language": (RULE, "- 作者签字之前，不要把草稿交给印刷厂。\n"),
    "edited and reordered": (OTHER + RULE, PROOF + OTHER),
    "edited and moved": (f"{RULE}\n{GUIDES}", f"\n{GUIDES}\n## Notes\n\n{PROOF}"),
}
each_change = pytest.mark.parametrize(("old", "new"), CHANGES.values(), ids=CHANGES)


def fixed(make_repo, files=BUNDLE):
    repo = make_repo(files)
    assert list(repo.fix()) == [GUIDE]
    return repo


def errors(repo):
    return [f["message"] for f in repo.findings(rule="witness-lost") if f["severity"] == "error"]


@each_change
def test_it_is_reported_until_it_is_accepted(make_repo, old, new):
    repo = fixed(make_repo).replace(ROOT, old, new)
    before = repo.files()
    assert (repo.fix(), repo.read(LOCK)) == ({}, before[LOCK])
    (message,) = errors(repo)
    assert message.endswith("and references/guide.md relied on the old words")
    run = repo.run("lock", "accept")
    assert run.code == 0 and " now reads " in run.out
    assert run.out.endswith("Checked 1 bundle: accepted 1 change.\n")
    assert (errors(repo), repo.files() | {LOCK: before[LOCK]}) == ([], before)


@each_change
def test_restoring_puts_the_old_words_back(make_repo, old, new):
    repo = fixed(make_repo).replace(ROOT, old, new)
    assert repo.run("lock", "restore").code == 0
    assert repo.read(GUIDE) == BUNDLE[GUIDE]


def test_no_change_of_one_word_passes(make_repo):
    repo, rng = fixed(make_repo), random.Random(1)
    for _ in range(30):
        words = RULE.split()
        at = rng.randrange(1, len(words))
        words[at : at + rng.randrange(2)] = [rng.choice(["not", "only", "no", "old", "in", "2"])]
        repo.write({ROOT: BUNDLE[ROOT].replace(RULE, " ".join(words) + "\n")})
        assert len(errors(repo)) == 1, words


def test_the_message_shows_a_change_at_the_end_of_a_long_rule(make_repo):
    repo = fixed(make_repo).replace(ROOT, "signed it.", "signed it on staging.")
    assert 'the author has signed it on staging."' in errors(repo)[0]


def test_neither_another_fix_nor_an_update_accepts_it(make_repo, removing_anywhere):
    repo = fixed(make_repo).replace(ROOT, RULE, PROOF)
    assert repo.write({GUIDE: repo.read(GUIDE) + OTHER}).fix()
    for more in ((), ("--repack",)):
        repo.run("update", "s", "-", "--append", "references/guide.md", *more, stdin=OTHER)
    assert OTHER not in repo.read(GUIDE)
    assert len(errors(repo)) == 1


@pytest.mark.parametrize("later", ["", RULE, PROOF.replace("author", "editor")])
def test_accepted_words_are_watched(make_repo, later):
    repo = fixed(make_repo).replace(ROOT, RULE, PROOF)
    repo.run("lock", "accept")
    assert len(errors(repo.replace(ROOT, PROOF, later))) == 1


def test_the_copy_comes_back_in_the_accepted_words(make_repo):
    repo = fixed(make_repo).replace(ROOT, RULE, PROOF)
    repo.run("lock", "accept")
    repo.write({"s/entrypoints.json": '{"contracts": {"references/guide.md": "public"}}'})
    assert repo.fix() == {GUIDE: BUNDLE[GUIDE].replace(RULE, PROOF)}


def test_a_deleted_witness_cannot_be_accepted(make_repo):
    sibling = RULE.replace("a draft", "an invoice")
    repo = fixed(make_repo, BUNDLE | {ROOT: BUNDLE[ROOT].replace(OTHER, sibling)})
    before = repo.replace(ROOT, RULE, "").files()
    run = repo.run("lock", "accept")
    assert (run.code, repo.files()) == (1, before)
    assert "is gone from SKILL.md" in run.out


def test_an_old_copy_under_a_subject_is_not_taken_for_the_moved_witness(make_repo):
    repo = fixed(make_repo).replace(ROOT, RULE, f"{PROOF}\n## Posters\n\n{RULE}")
    assert repo.fix() == {}
    assert "now reads" in errors(repo)[0]


def test_a_fix_does_not_change_a_witness_itself(make_repo):
    parent = f"- Check each order with the front desk first.\n  {OTHER}  {RULE}"
    files = {path: text.replace(RULE, parent) for path, text in BUNDLE.items()}
    repo = make_repo(files)
    repo.fix()
    assert errors(repo) == []


def test_a_split_leaves_no_copy_without_its_witness(make_repo):
    notes = f"\n## Lessons\n\n{OTHER}{filler('notes', 40)}"
    files = {
        ROOT: f"# Press\n\n{GUIDES}{notes}",
        GUIDE: f"# Guide\n\n## Rules\n\n{filler(1, 20)}{OTHER}",
    }
    repo = fixed(make_repo, files).write({"skillzip.toml": "[budget]\nactivation = 300\n"})
    repo.fix("--split")
    assert OTHER in repo.read(ROOT) + repo.read(GUIDE)
    assert errors(repo) == []
