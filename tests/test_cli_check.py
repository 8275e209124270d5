"""`skillzip-lint check`: exit codes, text, JSON and patches."""

from helpers import skill

WRONG_DEPTH = {"pdf/SKILL.md": "See [forms](../references/forms.md).\n"} | {
    "pdf/references/forms.md": "# Forms\n"
}


def test_a_fix_gives_back_the_changed_file(make_repo):
    repo = make_repo(WRONG_DEPTH)
    assert repo.found() == ["broken-link pdf/SKILL.md:5"]
    assert repo.spawn().code == 1
    assert repo.fix() == {"pdf/SKILL.md": skill("pdf", "See [forms](references/forms.md).\n")}
    assert repo.spawn().code == 0
