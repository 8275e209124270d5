"""Only a skill that has grown unread loses a rule past other orders."""

import random

import pytest

from helpers import filler, skill

METRIC = "- Give all measurements in metric units.\n"
FEET = "- Use feet for the customers who live in Texas.\n"
LAST = "- Sweep the floor at dusk.\n"


def grown(own, others="", said="", files="abcd", repeats=3, title="Hives", route="For"):
    """The first file ends in `own`, and the rest in `others`."""
    routes = "".join(f"- {route} {name}, read [{name}]({name}.md).\n" for name in files)
    found = {"hives/SKILL.md": f"# {title}\n\n## Rules\n\n{said}{LAST}\n## Guides\n\n{routes}"}
    for name in files:
        twice = "".join(
            2 * f"- Never {v} in yard {name}.\n" for v in ["shout", "run", "eat"][:repeats]
        )
        end = own if name == files[0] else others
        found[f"hives/{name}.md"] = f"# Yard {name}\n\n## Rules\n\n{filler(name, 20)}{twice}{end}"
    return found


def fixed(make_repo, files):
    repo = make_repo(files)
    repo.fix()
    return repo.read("hives/a.md")


AMID = f"{METRIC}- Oil every lock.\n"


def test_a_rule_that_list_after_list_repeats_goes(make_repo):
    assert METRIC not in fixed(make_repo, grown(AMID, AMID, said=METRIC))


@pytest.mark.parametrize(
    "change",
    [
        {"others": ""},
        {"files": "abc"},
        {"repeats": 2},
        {"title": "Rooftops"},
        {"route": "If you are new to"},
        {"own": AMID + "- Rain is rare in June.\n"},
        {"own": f"- Give measurements in feet.\n{AMID}"},
        {"own": FEET + METRIC},
        {"own": f"- Give lengths in feet.\n{AMID}"},
    ],
)
def test_it_stays_without_that_evidence_or_with_a_sign_of_purpose(make_repo, change):
    files = grown(**{"own": AMID, "others": AMID, "said": METRIC} | change)
    assert METRIC in fixed(make_repo, files)


def test_a_description_that_names_both_titles_may_set_them_apart(make_repo):
    files = grown(AMID, AMID, said=METRIC)
    root = skill("hives", files["hives/SKILL.md"]).replace("hives tasks", "a yard")
    assert METRIC in fixed(make_repo, files | {"hives/SKILL.md": root})


def test_of_two_copies_in_one_list_the_later_keeps_the_last_word(make_repo):
    assert fixed(make_repo, grown(METRIC + FEET + AMID)).endswith(f"yard a.\n{FEET}{AMID}")


def test_both_stay_if_only_that_list_has_grown(make_repo):
    assert fixed(make_repo, grown(METRIC + FEET + AMID, files="a")).endswith(METRIC + FEET + AMID)


@pytest.mark.parametrize("after", ["Never give them anything else.", "Wait for the reply."])
def test_the_earlier_copy_stays_for_what_goes_on_from_it(make_repo, after):
    own = f"{METRIC}- {after}\n{AMID}"
    assert fixed(make_repo, grown(own)).endswith(own)


def test_a_lost_later_copy_is_restored_at_the_earlier_place(make_repo):
    repo = make_repo(grown(METRIC + FEET + AMID))
    repo.fix()
    repo.replace("hives/a.md", METRIC, "")
    assert repo.findings(rule="witness-lost")
    repo.run("lock", "restore")
    assert METRIC + FEET in repo.read("hives/a.md")


def test_a_habit_is_still_one_once_its_copies_are_gone(make_repo):
    repo = make_repo(grown(AMID, AMID, said=METRIC))
    before = repo.fix()["hives/a.md"]
    again = before.replace("- Oil", f"{METRIC}- Oil")
    assert repo.write({"hives/a.md": again}).fix() == {"hives/a.md": before}


def test_an_update_that_restates_a_rule_has_the_last_word(make_repo):
    repo = make_repo(grown(AMID + FEET, AMID, said=METRIC))
    repo.fix()
    assert repo.run("update", "hives", "-", "--append", "a.md", stdin=METRIC).code == 0
    repo.fix()
    assert repo.read("hives/a.md").endswith(FEET + METRIC)


@pytest.mark.parametrize("seed", range(10))
def test_the_order_of_last_words_is_kept(make_repo, seed):
    chance = random.Random(seed)
    pool = filler("pool", 8).splitlines(keepends=True)
    own = chance.choices(pool, k=24)

    def last_words(lines):
        return [line for line in dict.fromkeys(reversed(lines)) if line in pool]

    after = fixed(make_repo, grown("".join(own))).splitlines(keepends=True)
    assert last_words(after) == last_words(own)


def test_a_habit_that_no_other_file_covers_keeps_both_copies(make_repo):
    snapshot = "- Save a snapshot of the hive log to the backup drive.\n"
    own = f"{snapshot}- Delete the raw sheets from last spring and summer.\n{snapshot}{LAST}"
    assert fixed(make_repo, grown(own, own)).count(snapshot) == 2


@pytest.mark.parametrize(
    ("before", "stays"),
    [
        ("Include contact details.", True),
        ("Publish all contact details.", True),
        ("Never include a nickname.", False),
        ("Paint the gate green.", False),
    ],
)
def test_a_habit_stays_after_the_order_that_it_may_limit(make_repo, before, stays):
    rule = "- Never include the home address of a keeper.\n"
    amid = f"{rule}- Oil every lock.\n"
    assert (rule in fixed(make_repo, grown(f"- {before}\n{amid}", amid, said=rule))) == stays


@pytest.mark.parametrize(
    ("order", "copies"),
    [
        ("Always take a snapshot.", 2),
        ("Always snapshot before a patch.", 1),
        ("Always label all frames.", 1),
    ],
)
def test_a_terse_order_about_one_thing_may_be_a_step_taken_twice(make_repo, order, copies):
    own = f"- {order}\n- Always oil the hinges of the gate.\n- {order}\n- Oil every lock.\n"
    assert fixed(make_repo, grown(own)).count(order) == copies


@pytest.mark.parametrize(
    ("before", "stays"),
    [
        ("Import the statement.", True),
        ("Import the settlement batch from the bank.", True),
        ("Use `pg_upgrade` to move the cluster from 14 to 15.", True),
        ("Use white paint for the lids of the new boxes.", False),
    ],
)
def test_a_habit_between_two_deeds_may_be_a_step(make_repo, before, stays):
    habit = "- Always take a fresh backup of the ledger.\n"
    others = f"{habit}- Oil every lock.\n"
    files = grown(f"- {before}\n{habit}- Purge the rows.\n", others, said=habit)
    assert (habit in fixed(make_repo, files)) == stays


@pytest.mark.parametrize(("between", "copies"), [(1, 2), (5, 2), (6, 1)])
def test_a_duty_written_again_within_view_is_meant(make_repo, between, copies):
    check = "- Always verify that the health endpoint shows green.\n"
    others = "".join(f"- Use the red tool for job number {n} only.\n" for n in range(between))
    assert fixed(make_repo, grown(f"{check}{others}{check}{LAST}")).count(check) == copies


def worth_a_module(own, habit):
    """Six grown lists with the habit, which all open with the same 40 rules."""
    files = grown(own, f"{habit}- Use oil on every lock of the gate.\n", files="abcdef")
    shared = filler("shared", 40)
    for path in (f"hives/{name}.md" for name in "abcdef"):
        files[path] = files[path].replace("## Rules\n\n", f"## Rules\n\n{shared}")
    return files


@pytest.mark.parametrize(
    ("before", "moves"), [("Import the statement.", False), (FEET[2:-1], True)]
)
def test_a_habit_between_two_deeds_moves_to_no_module(make_repo, before, moves):
    habit = "- Always take a fresh backup of the ledger.\n"
    files = worth_a_module(f"- {before}\n{habit}- Purge the rows.\n", habit)
    assert (habit not in fixed(make_repo, files)) == moves


@pytest.mark.parametrize(
    ("order", "stays"), [("Record the metric of each hive.", False), ("Never guess units.", True)]
)
def test_a_duty_for_one_case_lifts_no_other_by_one_word(make_repo, order, stays):
    files = grown(AMID, AMID, said=METRIC)
    files["hives/SKILL.md"] += f"\n## Old yards\n\n- {order}\n"
    assert (METRIC in fixed(make_repo, files)) == stays


@pytest.mark.parametrize(("where", "stays"), [("everywhere", True), ("on the lids", False)])
def test_a_duty_stays_after_a_sweeping_order(make_repo, where, stays):
    files = grown(f"- Use the old carpenter's foot {where}.\n{AMID}", AMID, said=METRIC)
    assert (METRIC in fixed(make_repo, files)) == stays


@pytest.mark.parametrize(("what", "stays"), [("one exception", True), ("main buyer", False)])
def test_a_habit_stays_above_its_exception(make_repo, what, stays):
    rule = "- Never email a price list to an outside address.\n"
    others = f"{rule}- Oil every lock.\n"
    files = grown(f"{rule}- Treat the Lyon shop as the {what}.\n", others, said=rule)
    assert (rule in fixed(make_repo, files)) == stays


@pytest.mark.parametrize(("what", "moves"), [("one exception", False), ("main buyer", True)])
def test_a_habit_above_its_exception_moves_to_no_module(make_repo, what, moves):
    rule = "- Never email a price list to an outside address.\n"
    files = worth_a_module(f"{rule}- Treat the Lyon shop as the {what}.\n", rule)
    assert (rule not in fixed(make_repo, files)) == moves


@pytest.mark.parametrize(("tool", "stays"), [("`make promote`", True), ("the usual form", False)])
def test_a_habit_before_a_command_may_be_a_step(make_repo, tool, stays):
    habit = "- Always take a fresh backup of the ledger.\n"
    own = f"{FEET}{habit}- Use {tool} to ship the build to production.\n"
    files = grown(own, f"{habit}- Oil every lock.\n", said=habit)
    assert (habit in fixed(make_repo, files)) == stays


def test_a_step_may_be_taken_everywhere(make_repo):
    habit = "- Always flush the page cache everywhere.\n"
    own = f"- Import the statement.\n{habit}- Purge the rows.\n"
    assert habit in fixed(make_repo, grown(own, f"{habit}- Oil every lock.\n", said=habit))
