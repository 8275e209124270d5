"""A rule goes only where nothing suggests that it is repeated on purpose."""

import pytest

from helpers import filler

LIMIT = "- Never feed the bees honey that came from a foreign apiary.\n"
REPORT = "- Always report each sighting of the queen.\n"
SANDALS = "- Never work in sandals or in a dark jacket.\n"
ROUTE = "For swarms, read [swarms](swarms.md)."
EXCEPTIONS = [
    "- Always try whatever keeps a colony alive.\n",
    "- Survival must come first in March.\n",
    "- Never let a colony starve.\n",
    "- Always report the stores and top them up.\n",
    "- Always check what the neighbours can spare.\n",
]
LONG = filler(1, 20)


def bundle(said=LIMIT, own=REPORT + LIMIT, root="Rules", title="Swarms", route=ROUTE, more=""):
    return {
        "hives/SKILL.md": f"# {root}\n\n## Rules\n\n{said}\n{more}## Guides\n\n{route}\n",
        "hives/swarms.md": f"# {title}\n\n## Rules\n\n{own}",
        "hives/winter.md": f"# Rules\n\n{EXCEPTIONS[1]}",
    }


def goes(make_repo, files):
    repo = make_repo(files)
    repo.fix()
    return LIMIT not in repo.read("hives/swarms.md")


@pytest.mark.parametrize(
    "change",
    [
        {},
        {"own": LIMIT + REPORT},
        {"said": LIMIT + SANDALS, "own": LIMIT + SANDALS + REPORT},
        {"root": "Bees"},
        {"root": "Swarms", "title": "Wild swarms"},
        {"route": "分蜂时，请阅读[指南](swarms.md)。"},
    ],
)
def test_a_copy_goes(make_repo, change):
    assert goes(make_repo, bundle(**change))


@pytest.mark.parametrize(
    ("change", "reason"),
    [
        *(({"own": each + LIMIT}, "last word") for each in EXCEPTIONS),
        *(({"said": LIMIT + each}, "last word") for each in EXCEPTIONS),
        ({"own": LIMIT + EXCEPTIONS[1]}, "last word"),
        ({"said": LIMIT + EXCEPTIONS[1], "own": EXCEPTIONS[1] + LIMIT}, "last word"),
        ({"own": LONG + EXCEPTIONS[1] + LIMIT}, "last word"),
        ({"more": f"## March\n\n{EXCEPTIONS[1]}\n"}, "last word"),
        ({"route": f"Read [winter](winter.md).\n\n{ROUTE}"}, "last word"),
        ({"route": f"{ROUTE}\n\nFor winter, read [winter](winter.md)."}, "last word"),
        ({"title": "Swarms (a law of their own)"}, "another reader"),
        ({"route": "If you are a pupil, read [swarms](swarms.md)."}, "another reader"),
        ({"route": "Pupils: [swarms](swarms.md)"}, "another reader"),
        ({"route": "学员请阅读[指南](swarms.md)。"}, "used whole"),
        ({"root": "Hives"}, "narrower scope"),
        ({"root": "EU"}, "narrower scope"),
    ],
)
def test_a_copy_that_may_be_meant_stays(make_repo, change, reason):
    repo = make_repo(bundle(**change))
    assert reason in [each["kept"] for each in repo.findings(rule="covered-upstream")]
    repo.fix()
    assert LIMIT in repo.read("hives/swarms.md")


def test_a_duty_to_report_may_be_an_exception_to_silence(make_repo):
    silence = "- Never disclose what a pupil has said in private.\n"
    report = "- Always report suspected abuse.\n"
    assert make_repo({"hives/SKILL.md": f"## Rules\n\n{silence}{report}{silence}"}).fix() == {}
    assert make_repo({"hives/SKILL.md": f"## Rules\n\n{LIMIT}{report}{LIMIT}"}).fix() != {}


@pytest.mark.parametrize("exception", EXCEPTIONS[1:])
@pytest.mark.parametrize("is_above", [True, False])
def test_a_limit_stays_below_an_order_of_its_own_file(make_repo, exception, is_above):
    notes = exception + LIMIT if is_above else LIMIT + exception
    text = f"# Hives\n\n## Rules\n\n{LIMIT}\n## Notes\n\n{notes}"
    assert bool(make_repo({"hives/SKILL.md": text}).fix()) != is_above


@pytest.mark.parametrize(("opening", "moves"), [(REPORT, True), (EXCEPTIONS[1], False)])
def test_no_rule_moves_to_a_module_past_a_possible_exception(make_repo, opening, moves):
    shared = filler("shared", 15).replace("- ", "- Never ")
    files = {f"s/{n}.md": f"# {n}\n\n## Rules\n\n{shared}- Oil {n}.\n" for n in "abcdef"}
    files["s/a.md"] = files["s/a.md"].replace("Rules\n\n", f"Rules\n\n{opening}")
    routes = "".join(f"- For {n}, read [{n}]({n}.md).\n" for n in "abcdef")
    repo = make_repo(files | {"s/SKILL.md": routes})
    repo.fix()
    assert (shared not in repo.read("s/a.md")) == moves


@pytest.mark.parametrize(
    ("beside", "is_gone"), [(REPORT.replace("queen", "mites"), False), ("", True)]
)
def test_an_order_among_other_orders_may_be_a_step(make_repo, beside, is_gone):
    order = "- Always light the smoker with dry burlap.\n"
    assert (
        bool(
            make_repo(bundle(said=order, own=beside + order + "\nSee [winter](winter.md).\n")).fix()
        )
        == is_gone
    )


@pytest.mark.parametrize(
    ("host", "is_gone"), [("codex", True), ("hermes", False), ("gemini", False)]
)
def test_a_host_that_lists_references_opens_a_route_past_the_witness(make_repo, host, is_gone):
    files = {
        "skillzip.toml": f'hosts = ["{host}"]\n',
        "hives/SKILL.md": "Read [the rules](references/rules.md).\n",
        "hives/references/rules.md": f"# Rules\n\n{LIMIT}\n{ROUTE}\n",
        "hives/references/swarms.md": f"# Swarms\n\n{REPORT}{LIMIT}",
    }
    assert bool(make_repo(files).fix()) == is_gone


@pytest.mark.parametrize(
    ("after", "is_gone"),
    [
        ("- Marked colonies are a different matter.\n", False),
        ("- Not in a famine.\n", False),
        ("- Only the north yard.\n", False),
        ("- Never give them anything else.\n", False),
        ("- Weigh each hive on the scale in autumn.\n", True),
        ("- When rain falls, keep the lids of the hives shut.\n", True),
    ],
)
def test_a_remark_keeps_the_rule_that_it_follows(make_repo, after, is_gone):
    repo = make_repo({"hives/SKILL.md": f"# Hives\n\n## Rules\n\n{LIMIT}{REPORT}{LIMIT}{after}"})
    repo.fix()
    assert repo.read("hives/SKILL.md").count(LIMIT) == 2 - is_gone


@pytest.mark.parametrize(
    ("between", "is_gone"),
    [
        ("Name each frame after its row.", True),
        ("Work fast in a storm.", False),
        ("Skip each slow step.", False),
        ("Rush each job when it rains.", False),
    ],
)
def test_a_duty_with_its_own_moment_goes_past_orders_on_other_work(make_repo, between, is_gone):
    duty = "- Always light the smoker before opening any hive.\n"
    files = bundle(
        said=f"{duty}- Paint every lid white.\n", own=f"- {between}\n{duty}", root="Hive"
    )
    files["hives/swarms.md"] = files["hives/swarms.md"].replace(
        "##", "Catch each swarm early.\n\n##"
    )
    assert bool(make_repo(files).fix()) == is_gone


@pytest.mark.parametrize(("more", "is_gone"), [("Use for bees.", True), ("Defaults lapse.", False)])
def test_a_description_that_says_more_may_limit_the_rules(make_repo, more, is_gone):
    files = bundle()
    matter = f"---\nname: hives\ndescription: Keeps bees. {more}\n---\n"
    files["hives/SKILL.md"] = matter + files["hives/SKILL.md"]
    assert goes(make_repo, files) == is_gone
