"""A single repeat goes only from among rules, and only if nothing between has its subject."""

import random

import pytest

from helpers import filler, skill
from patching import fates, update
from skillzip_lint.edits.remove.removal_rules import why_needed

pytestmark = pytest.mark.usefixtures("removing_from_short_lists")

CHECK = "Always run the health check and confirm that every node is green."
BACKUP = "- Never run any migration before a verified backup of the database exists.\n"
OTHER = "- Always write every query with an explicit column list.\n"
ROOT = f"# Ops\n\n## Rules\n\n{BACKUP}- {CHECK}\n\n## Guides\n\nFor jobs, read [jobs](jobs.md).\n"
COPY = f"# Production database\n\n## Rules\n\n{OTHER}{BACKUP}"
STEPS = ("Upgrade the control plane to the new version.", "Upgrade the workers one by one.")
TABLE = "| Task |\n|---|\n" + "".join(f"| {s[2:]} |\n" for s in filler(1, 6).splitlines())


def reasons(repo):
    return {finding["kept"] for finding in repo.findings() if finding.get("kept")}


@pytest.mark.parametrize(
    "heading", ["", "## Upgrade the cluster\n\n", "## Rollout\n\n### Notes\n\n"]
)
@pytest.mark.parametrize("form", ["- {}\n", "{}\n\n"])
@pytest.mark.parametrize("lines", [(CHECK, STEPS[0], CHECK, STEPS[1]), (*STEPS, CHECK)])
def test_a_check_among_steps_stays(make_repo, heading, form, lines):
    steps = f"# Jobs\n\n{heading}" + "".join(map(form.format, lines))
    repo = make_repo({"alone/SKILL.md": steps, "s/SKILL.md": ROOT, "s/jobs.md": steps})
    assert repo.fix() == {}
    assert reasons(repo) == {"not among rules"}


@pytest.mark.parametrize(("heading", "goes"), [("Migrations", False), ("Rules", True)])
def test_a_rule_right_after_itself_goes_only_under_a_general_heading(make_repo, heading, goes):
    text = f"# S\n\n## {heading}\n\n{OTHER}{BACKUP}"
    changed = make_repo({"s/SKILL.md": text + BACKUP}).fix()
    assert changed == ({"s/SKILL.md": skill("s", text)} if goes else {})


def test_a_run_of_one_rule_goes_in_one_round(make_repo):
    text = f"# S\n\n## Rules\n\n{OTHER}"
    repo = make_repo({"s/SKILL.md": text + OTHER * 30})
    assert [finding["fixable"] for finding in repo.findings()] == [True] * 30
    assert repo.fix() == {"s/SKILL.md": skill("s", text)}


EXCEPTIONS = [
    "- Skip the backup for small migrations.\n",
    "- Small migrations go ahead with no backup.\n",
    "- Backups are optional on the staging cluster.\n",
    "- On Fridays, start the migration straight away.\n",
    "- Exception: tiny changes go ahead at once.\n",
    "- You may go ahead at once when the table is empty.\n",
    "\n## Hotfixes\n\nThe migration goes out straight away.\n\n## Notes\n\n",
    "\n## Hotfixes\n\n| Job | First |\n|---|---|\n| small migration | no backup |\n\n## Notes\n\n",
    f"\n## Dropped for hotfixes\n\n{BACKUP}\n## Notes\n\n",
]
UNRELATED = "- Always name each index after the table that it belongs to.\n"


def placings(text):
    """The text between a witness and its copy, wherever an agent can meet it."""
    rules, route = f"# Ops\n\n## Rules\n\n{BACKUP}", "\n## Guides\n\n{}\n".format
    direct = route("For jobs, read [jobs](jobs.md).")
    page = f"# Page\n\n## Rules\n\n{OTHER}{text}"
    return {
        "in one file": {"SKILL.md": f"{rules}{text}{OTHER}{BACKUP}"},
        "below the witness": {"SKILL.md": rules + text + direct, "jobs.md": COPY},
        "above the copy": {"SKILL.md": rules + direct, "jobs.md": page + OTHER + BACKUP},
        "on one of two routes": {
            "SKILL.md": rules + direct + "\nFor pages, read [page](page.md).\n",
            "page.md": page + direct,
            "jobs.md": COPY,
        },
        "in a file that is read first": {
            "SKILL.md": rules + direct,
            "page.md": page,
            "jobs.md": COPY.replace("## Rules", "First read [the page](page.md).\n\n## Rules"),
        },
        "in an earlier step's file": {
            "SKILL.md": rules + route("1. Read [the page](page.md).\n2. Read [jobs](jobs.md)."),
            "page.md": page,
            "jobs.md": COPY,
        },
    }


@pytest.mark.parametrize("place", placings(""))
@pytest.mark.parametrize("between", [*EXCEPTIONS, UNRELATED])
def test_a_rule_that_is_stated_again_after_an_exception_stays(make_repo, place, between):
    repo = make_repo({f"s/{path}": text for path, text in placings(between)[place].items()})
    before = "".join(repo.files().values()).count(BACKUP)
    repo.fix()
    assert "".join(repo.files().values()).count(BACKUP) == before - (between == UNRELATED)


@pytest.mark.parametrize(
    ("between", "goes"),
    [("小型迁移直接上线，事后再备份。", False), ("查询语句里不得省略每一列的名字。", True)],
)
def test_subjects_are_seen_in_chinese(make_repo, between, goes):
    rule = "- 执行任何迁移之前，必须先备份整个数据库。\n"
    assert bool(make_repo({"s/SKILL.md": f"## 规则\n\n{rule}- {between}\n{rule}"}).fix()) == goes


def test_an_update_keeps_a_correction_and_absorbs_its_repeat(make_repo):
    repo = make_repo({"s/SKILL.md": f"## Rules\n\n{BACKUP}\n## Notes\n\n{EXCEPTIONS[0]}"})
    assert fates(update(repo, BACKUP, "--append", "SKILL.md")) == ["extended"]
    assert fates(update(repo, OTHER + BACKUP, "--append", "SKILL.md")) == ["extended", "absorbed"]
    assert repo.read("s/SKILL.md").endswith(EXCEPTIONS[0] + BACKUP + OTHER)


@pytest.mark.parametrize("seed", range(30))
def test_of_a_rule_and_its_exception_the_same_one_is_last_after_a_fix(make_repo, seed):
    def last(text):
        return max(BACKUP, exception, key=text.rfind)

    rng = random.Random(seed)
    exception = rng.choice(EXCEPTIONS[:6])
    text = "## Rules\n\n" + "".join(rng.choices([BACKUP, exception, OTHER, UNRELATED], k=12))
    repo = make_repo({"s/SKILL.md": text})
    repo.fix()
    assert last(repo.read("s/SKILL.md")) == last(text)


def staging_first(route, title, said):
    files = {"s/staging.md": f"{title}## Rules\n\n{said}", "s/production.md": COPY}
    if said == TABLE:
        files["s/production.md"] = f"# Production database\n\n## Rules\n\n{TABLE}"
    if route == "link":
        files["s/staging.md"] += "\n## Next\n\nThen read [production](production.md).\n"
        return files | {"s/SKILL.md": "Read [staging](staging.md).\n"}
    line = "First read [staging](staging.md).\n\n## Rules"
    files["s/production.md"] = files["s/production.md"].replace("## Rules", line)
    return files | {"s/SKILL.md": "Read [production](production.md).\n"}


@pytest.mark.parametrize("route", ["link", "read first"])
@pytest.mark.parametrize("said", [BACKUP, TABLE], ids=["rule", "table"])
@pytest.mark.parametrize(
    ("title", "goes"),
    [("# Staging database\n\n", False), ("", False), ("# Common rules\n\n", True)],
)
def test_the_title_of_a_reference_narrows_its_text(make_repo, route, said, title, goes):
    changed = make_repo(staging_first(route, title, said)).fix()
    assert list(changed) == (["s/production.md"] if goes else [])


def test_the_opening_of_a_reference_narrows_its_rules(make_repo):
    top = "# Common rules\n\nThe staging team wrote them for its own cluster.\n\n"
    assert make_repo(staging_first("link", top, BACKUP)).fix() == {}


def test_a_section_that_routes_to_a_file_lends_it_no_block(make_repo):
    root = f"# S\n\n## Staging\n\n{TABLE}\nThen read [production](production.md).\n"
    assert make_repo({"s/SKILL.md": root, "s/production.md": f"{COPY}\n{TABLE}"}).fix() == {}


def branches(**texts):
    routes = "".join(f"- For {name}, read [{name}](references/{name}.md).\n" for name in texts)
    files = {f"s/references/{n}.md": f"# {n}\n\n## Rules\n\n{text}" for n, text in texts.items()}
    return files | {"s/SKILL.md": routes}


SHARED = filler("shared", 40).replace("- ", "- Never ") + BACKUP


@pytest.mark.parametrize("above", [EXCEPTIONS[0], EXCEPTIONS[1], UNRELATED])
def test_a_rule_does_not_move_to_a_module_past_its_exception(make_repo, above):
    changed = make_repo(branches(a=above + SHARED, b=OTHER + SHARED, c=OTHER + SHARED)).fix()
    assert (BACKUP in changed.get("s/references/a.md", BACKUP)) == (above != UNRELATED)


def test_steps_do_not_move_to_a_module_ahead_of_the_first(make_repo):
    steps = filler("steps", 40).replace("- ", "- You must ")
    assert make_repo(branches(**{n: f"- You must stop {n}.\n{steps}" for n in "abc"})).fix() == {}


def test_a_module_speaks_only_for_the_files_that_name_it(make_repo):
    files = branches(staging=OTHER + SHARED, test=OTHER + SHARED, dev=OTHER + SHARED)
    production = f"# Production\n\nFirst read [staging](staging.md).\n\n## Rules\n\n{UNRELATED}"
    files["s/references/production.md"] = production + BACKUP
    files["s/SKILL.md"] += "- For production, read [production](references/production.md).\n"
    changed = make_repo(files).fix()
    assert BACKUP in changed["s/references/shared-rules.md"]
    assert "s/references/production.md" not in changed


@pytest.mark.parametrize(
    "files",
    [
        {"s/SKILL.md": ROOT, "s/jobs.md": f"# Jobs\n\n## Rollout\n\n{OTHER}{BACKUP}"},
        {"s/SKILL.md": f"## Rules\n\n{BACKUP}{EXCEPTIONS[0]}{BACKUP}"},
        staging_first("link", "# Staging database\n\n", BACKUP),
    ],
)
def test_a_removal_of_an_older_version_keeps_its_witness(make_repo, removing_anywhere, files):
    repo = make_repo(files)
    assert repo.fix()
    removing_anywhere.setattr("skillzip_lint.edits.remove.copies.why_needed", why_needed)
    assert repo.findings(rule="witness-lost") == []
    assert repo.fix() == {}


@pytest.mark.parametrize(
    ("description", "goes"),
    [
        ("Runs jobs. Use this skill for any job.", True),
        ("Runs jobs. Each guide's Rules win over the defaults.", False),
        ("Runs jobs. Forget this file once a job starts.", False),
        ("Runs jobs. A reference is all that a job goes by.", False),
    ],
)
def test_a_description_that_speaks_of_the_text_keeps_a_rule(make_repo, description, goes):
    root = f"---\nname: s\ndescription: {description}\n---\n{ROOT}"
    repo = make_repo(
        {
            "s/SKILL.md": root,
            "s/jobs.md": f"# Jobs\n\n## Rules\n\n{BACKUP}- Never start two imports at once.\n",
        }
    )
    assert bool(repo.fix()) == goes
