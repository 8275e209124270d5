"""A short list may repeat a rule on purpose, and a long one has merely collected it."""

import pytest

from helpers import filler

LIMIT = "- Never feed the bees honey that came from a foreign apiary.\n"
CHECK = "- Always look for the queen on each frame that you lift.\n"
SMOKE = "- Always light the smoker with dry burlap.\n"
ROUTE = "For swarms, read [swarms](swarms.md)."


def bundle(said=LIMIT, own=SMOKE + LIMIT, root="Hives", title="Swarms", route=ROUTE):
    return {
        "hives/SKILL.md": f"# {root}\n\n## Rules\n\n{said}\n## Guides\n\n{route}\n",
        "hives/swarms.md": f"# {title}\n\n## Rules\n\n{own}",
    }


ON_PURPOSE = [
    {"own": "- Always try whatever keeps a colony alive.\n" + LIMIT},
    {"said": LIMIT + "- Never work in sandals.\n"},
    {"title": "Swarms (a law of their own)"},
    {"route": "When a pupil wants to know what she has to obey, read [swarms](swarms.md)."},
    {"root": "Rooftop hives"},
]


def test_a_list_that_is_repeated_whole_goes(make_repo):
    assert LIMIT not in make_repo(bundle()).fix()["hives/swarms.md"]


@pytest.mark.parametrize("change", ON_PURPOSE)
def test_a_short_list_keeps_what_it_may_repeat_on_purpose(make_repo, change):
    repo = make_repo(bundle(**change))
    assert repo.fix() == {}
    assert [each["kept"] for each in repo.findings()] == ["short list"]


def test_a_long_list_loses_the_repeat(make_repo):
    files = bundle(own=filler(1, 20) + LIMIT, root="Rooftop hives")
    assert LIMIT not in make_repo(files).fix()["hives/swarms.md"]


@pytest.mark.parametrize(("notes", "goes"), [(SMOKE + LIMIT, False), (LIMIT + SMOKE, True)])
def test_a_limit_stays_after_an_order_of_another_section(make_repo, notes, goes):
    text = f"# Hives\n\n## Rules\n\n{LIMIT}\n## Notes\n\n{notes}"
    assert bool(make_repo({"hives/SKILL.md": text}).fix()) == goes


@pytest.mark.parametrize(("beside", "goes"), [(SMOKE, False), (LIMIT, True)])
def test_an_order_among_other_orders_may_be_a_step(make_repo, beside, goes):
    assert bool(make_repo(bundle(said=CHECK, own=beside + CHECK)).fix()) == goes


@pytest.mark.parametrize(("host", "goes"), [("codex", True), ("hermes", False), ("gemini", False)])
def test_a_host_that_lists_references_opens_a_route_past_the_witness(make_repo, host, goes):
    files = {
        "skillzip.toml": f'hosts = ["{host}"]\n',
        "hives/SKILL.md": "Read [the rules](references/rules.md).\n",
        "hives/references/rules.md": f"# Rules\n\n{LIMIT}\n{ROUTE}\n",
        "hives/references/swarms.md": f"# Swarms\n\n{SMOKE}{LIMIT}",
    }
    assert bool(make_repo(files).fix()) == goes
