"""The GitHub Action, from a shallow checkout, against a mock of GitHub on loopback.

Tests that take `anywhere` run twice: in this process, and through action.yml in act.
"""

import json
import time
from pathlib import Path

import pytest

import outside
from fake_github import BASIC, BOT, NAME, FakeGitHub
from helpers import PROJECT, filler
from runners import ACTION, Act, InProcess

RULE = "- Never leave the spare key in the blue drawer of the workshop.\n"
PDF = f"# Rules\n\n{RULE}\nSee [forms](references/forms.md).\n"
FORMS = "skills/pdf/references/forms.md"
BASE = {
    "skills/pdf/SKILL.md": PDF,
    FORMS: "# Rules\n\n- Report each field.\n",
    "skills/old/SKILL.md": "See [gone](gone.md).\n",
}
BROKEN = {"skills/pdf/SKILL.md": PDF + "\nSee [tables](tables.md).\n"}
FIXABLE = {FORMS: f"# Rules\n\n- Report each field.\n{RULE}\nSee [up](../Skill.md).\n"}
FIXED = "# Rules\n\n- Report each field.\n\nSee [up](../SKILL.md).\n"
needs_act = pytest.mark.skipif(not outside.ACT, reason="`.ci/integration` installs act")


@pytest.fixture
def hub(tmp_path):
    hub = FakeGitHub(tmp_path / "hub")
    hub.origin.write(BASE).commit()
    yield hub
    hub.close()


@pytest.fixture
def action(hub, tmp_path):
    return InProcess(hub, tmp_path)


@pytest.fixture(params=[InProcess, pytest.param(Act, marks=needs_act)])
def anywhere(request, hub, tmp_path):
    return request.param(hub, tmp_path)


def marker(inputs="."):
    from skillzip_lint.action.inputs import Inputs

    return f"<!-- skillzip-lint report {Inputs(paths=inputs).key} -->"


def bodies(hub):
    return [comment["body"] for comment in hub.comments]


def on_topic(hub, path):
    return hub.origin.git("show", f"topic:{path}")


def test_first_comment(hub, anywhere):
    hub.commit_to("topic", BROKEN | FIXABLE | {"skillzip_lint/__init__.py": "raise SystemExit(0)"})
    hub.commit_to("main", {"skills/later/SKILL.md": "See [this](that.md).\n"})
    job = anywhere()
    (body,) = bodies(hub)
    assert job.failed
    assert body.splitlines()[:2] == [
        marker(),
        "### ❌ skillzip-lint: 2 new errors and 1 new warning in 1 bundle",
    ]
    assert f"/{NAME}/blob/{hub.tip('refs/pull/7/merge')}/skills/pdf/SKILL.md?plain=1#L11)" in body
    assert "skills/later" not in body and "skills/old" not in body
    assert job.summary.strip() == body.partition("\n")[2]
    assert "file=skills/pdf/SKILL.md,line=11" in job.log
    counts = {name: job.outputs[name] for name in ("bundles", "errors", "warnings", "fixable")}
    assert counts == {"bundles": "1", "errors": "2", "warnings": "1", "fixable": "2"}
    assert int(job.outputs["tokens-saved"]) > 10 and job.outputs.keys() == ACTION["outputs"].keys()


def test_the_comment_is_edited_in_place(hub, anywhere):
    ours = hub.add_comment(f"{marker()}\nAn older report.", BOT)
    hub.commit_to("topic", {"skills/old/SKILL.md": "Still [gone](gone.md).\n"})
    assert not anywhere().failed
    assert (hub.comments, hub.writes) == ([ours], ["PATCH"])
    assert (
        "no new errors or warnings" in ours["body"]
        and "1 finding that the base has too" in ours["body"]
    )


def test_ours_is_found_on_a_later_page_among_forgeries(hub, anywhere):
    hub.add_comment(f"{marker()}\nForged.", "visitor")
    hub.add_comment(f"{marker()}\nEchoed.", "other-app[bot]")
    hub.add_comment(f"Another workflow quotes {marker()}", BOT)
    hub.add_comment(f"{marker('elsewhere')}\nAnother job's report.", BOT)
    for number in range(230):
        hub.add_comment(f"Remark {number}", "visitor")
    others = bodies(hub)
    hub.add_comment(f"{marker()}\nAn older report.", BOT)
    hub.commit_to("topic", BROKEN)
    assert not anywhere(fail_on="never").failed
    assert (bodies(hub)[:-1], hub.writes) == (others, ["PATCH"])
    assert "1 new error" in bodies(hub)[-1]


def test_a_forks_token_costs_only_the_comment(hub, anywhere):
    hub.source, hub.read_only = "visitor/skills", True
    hub.commit_to("topic", {FORMS: f"# Rules\n\n- Report each field.\n{RULE}"})
    sarif = anywhere.kept / "out/skills.sarif"
    job = anywhere(sarif_file=str(sarif), fix="commit")
    assert (job.failed, hub.comments, hub.writes) == (False, [], ["POST"])
    assert "1 new warning" in job.summary and "::warning" in job.log
    assert "no comment: a pull request from a fork gets a read-only token" in job.summary
    assert "not pushed: the branch is in a fork" in job.summary
    results = json.loads(sarif.read_text())["runs"][0]["results"]
    assert [each["ruleId"] for each in results] == ["broken-link", "covered-upstream"]


def test_an_oversized_report_is_cut_and_says_so(hub, anywhere):
    links = "".join(f"- [第{n}章](missing-{n}.md)\n" for n in range(700))
    hub.commit_to("topic", {"skills/big/SKILL.md": "[a](a.md)\n", "skills/big/a.md": links})
    job = anywhere()
    (body,) = bodies(hub)
    assert 50_000 < len(body.encode()) < 60_000
    assert f"{700 - body.count('broken-link')} of 700 findings" in body and "/actions/runs/" in body
    assert job.summary.count("broken-link") == 700


def test_suggest(hub, anywhere):
    hub.commit_to("topic", FIXABLE)
    anywhere(fix="suggest")
    lines = on_topic(hub, FORMS).splitlines(keepends=True)
    for each in sorted(hub.review_comments, key=lambda each: -each["line"]):
        text = each["body"].partition("```suggestion\n")[2].partition("```")[0]
        lines[each.get("start_line", each["line"]) - 1 : each["line"]] = [text]
    repaired = FIXABLE[FORMS].replace("Skill.md", "SKILL.md")  # a removal would miss the lock
    assert (len(hub.review_comments), "".join(lines)) == (1, repaired)


def test_commit(hub, anywhere):
    head = hub.commit_to("topic", FIXABLE)
    job = anywhere(fix="commit")
    assert (job.failed, job.outputs["commit"], hub.tip("topic^")) == (False, hub.tip("topic"), head)
    assert hub.origin.git("diff", "--name-only", head, "topic").split() == [FORMS, "skillzip.lock"]
    assert on_topic(hub, FORMS) == FIXED and RULE.strip() in on_topic(hub, "skillzip.lock")
    assert f"**Fixed** in [`{hub.tip('topic')[:7]}`]" in bodies(hub)[0]


def run_event(hub, **changes):
    source = {"full_name": hub.source}
    run = {"id": 41, "event": "pull_request", "head_repository": source, "head_branch": "topic"}
    return {"workflow_run": run | {"head_sha": hub.tip("topic")} | changes}


@needs_act
def test_the_documented_recipe_comments_on_a_fork(hub, tmp_path):
    act = Act(hub, tmp_path)
    hub.source, hub.read_only = "visitor/skills", True
    hub.commit_to("topic", BROKEN)
    act.workflow = PROJECT / "docs/workflows/skills.yml"
    assert act().failed and hub.comments == []
    act.workflow, hub.read_only = PROJECT / "docs/workflows/skills-comment.yml", False
    assert not act("workflow_run", run_event(hub)).failed
    (body,) = bodies(hub)
    assert body.startswith(f"{marker()}\n### ❌ skillzip-lint: 1 new error in 1 bundle")


@pytest.fixture
def handed_on(hub, action):
    hub.source, hub.read_only = "visitor/skills", True
    hub.commit_to("topic", BROKEN | FIXABLE)
    job = action()
    hub.read_only = False
    return Path(job.outputs["report-data"]), Path(job.outputs["report"])


def test_a_forks_report_is_posted_as_it_was(hub, action, handed_on):
    data, report = handed_on
    for _ in range(2):
        assert not action("workflow_run", run_event(hub), post_report=str(data)).failed
        assert bodies(hub) == [f"{marker()}\n{report.read_text('utf-8').strip()}"]


@pytest.mark.parametrize(
    "changes",
    [{"head_sha": "0" * 40}, {"head_repository": {"full_name": "visitor/x"}}, {"event": "push"}],
)
def test_a_report_goes_only_to_the_pull_request_at_the_runs_commit(hub, action, handed_on, changes):
    job = action("workflow_run", run_event(hub, **changes), post_report=str(handed_on[0]))
    assert (job.failed, hub.comments) == (False, []) and "There is no comment" in job.log


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ('"commit": "', '"commit": "x) [y](z'),
        ('"cl100k_base"', '"@all"'),
        ("{", "["),
        ('"version": 1', '"version": 2'),
    ],
)
def test_a_report_of_another_shape_is_refused(hub, action, handed_on, old, new):
    data = handed_on[0]
    data.write_text(data.read_text("utf-8").replace(old, new, 1), "utf-8")
    job = action("workflow_run", run_event(hub), post_report=str(data))
    assert (job.failed, hub.comments) == (True, []) and "is not a report" in job.log


def test_no_skill_no_comment_and_an_old_one_is_withdrawn(hub, action):
    hub.commit_to("topic", {"notes.txt": "Nothing.\n"})
    assert (action().failed, hub.writes) == (False, [])
    hub.add_comment(f"{marker()}\n### ❌", BOT)
    action()
    assert bodies(hub) == [f"{marker()}\n### ✅ skillzip-lint: this change touches no skill"]


def test_a_change_with_nothing_to_tell_gets_no_comment(hub, action):
    hub.commit_to("topic", {FORMS: "# Rules\n\n* Report every field.\n"})
    assert (action().failed, hub.writes) == (False, [])


def test_what_a_fork_drops_is_rendered_by_the_job_that_comments(hub, action):
    hub.source, hub.read_only = "visitor/skills", True
    hub.commit_to("topic", {FORMS: "# Rules\n"})
    data = action().outputs["report-data"]
    hub.read_only = False
    assert not action("workflow_run", run_event(hub), post_report=data).failed
    assert "| `Report each field.` | *gone* |" in bodies(hub)[0]


def test_a_removed_skill_is_reported(hub, action):
    hub.commit_to("topic", {"skills/old/SKILL.md": None})
    assert not action().failed and "Removed: `skills/old`." in bodies(hub)[0]


def test_a_second_run_writes_nothing(hub, action):
    hub.login = "maintainer"
    hub.commit_to("topic", FIXABLE)
    action.ref = "refs/heads/topic"
    action(fix="suggest"), action(fix="suggest")
    assert hub.writes == ["POST", "POST"]


def test_inputs(hub, action):
    hub.commit_to(
        "topic", BROKEN | {"a b/x/SKILL.md": "[x](x.md)\n", "lax.toml": 'ignore = ["routing"]'}
    )
    assert action(paths="skills/old\na b\n", comment="false").outputs["errors"] == "1"
    assert action(paths="'a b' skills", comment="false").outputs["errors"] == "2"
    assert not action(config="lax.toml", comment="false").failed
    action.after_checkout = lambda repo: repo.run("--write-baseline", "known.json")
    assert "2 findings in the baseline" in action(baseline="known.json", comment="false").summary
    assert hub.requests == []


@pytest.mark.parametrize(
    ("event", "inputs", "message"),
    [
        ("pull_request", {"fix": "yes"}, "input `fix`"),
        ("pull_request", {"paths": "$(touch x)"}, "no such file"),
        ("pull_request", {"post_report": "x"}, "`workflow_run`"),
        ("pull_request_target", {}, "use `pull_request`"),
    ],
)
def test_bad_usage(hub, action, event, inputs, message):
    hub.commit_to("topic", BROKEN)
    job = action(event, **inputs)
    assert job.failed and job.log.startswith("::error ") and message in job.log


@pytest.mark.parametrize("depth", ["--depth=1", ""])
def test_a_checkout_of_the_branch_itself(hub, action, depth):
    for number in range(3):
        hub.commit_to("topic", BROKEN | {"count.txt": str(number)})
    hub.commit_to("main", {"skills/old/SKILL.md": "Mended.\n"})
    action.ref, action.depth = "refs/heads/topic", depth
    assert "1 new error in 1 bundle" in action().summary
    assert depth or not (action.workspace.top / ".git/shallow").exists()


def test_a_push_is_checked_whole_and_a_merge_queue_by_its_change(hub, action):
    hub.commit_to("topic", BROKEN)
    action.ref = "refs/heads/topic"
    assert "2 errors in 2 bundles" in action("push", {}).summary
    queued = {"merge_group": {"base_sha": hub.tip("main")}}
    assert "1 new error in 1 bundle" in action("merge_group", queued).summary
    assert hub.requests == []


def test_the_header_that_checkout_left_is_not_sent_twice(hub, action):
    hub.commit_to("topic", BROKEN)
    setting = f"http.{hub.url}/.extraheader", f"AUTHORIZATION: basic {BASIC}"
    action.after_checkout = lambda repo: repo.git("config", *setting)
    assert action().outputs["errors"] == "1"


@pytest.mark.parametrize(
    ("mishaps", "comments", "pauses"),
    [
        ([("POST", 502, {}, True)], 1, [1]),
        ([("POST", 502, {}, False), ("POST", 504, {}, True)], 1, [1, 4]),
        ([("GET", 403, {"Retry-After": "20"}, False)], 1, [20]),
        ([("POST", 429, {}, False)], 1, [60]),
        ([("POST", 500, {}, False)] * 9, 0, [1, 4, 15]),
        (
            [
                (
                    "GET",
                    403,
                    {"X-RateLimit-Remaining": 0, "X-RateLimit-Reset": int(time.time()) + 9999},
                    False,
                )
            ],
            0,
            [],
        ),
        ([("POST", 422, {}, False)], 0, []),
    ],
)
def test_retries_are_bounded_and_never_post_twice(hub, action, mishaps, comments, pauses):
    hub.commit_to("topic", BROKEN)
    hub.mishaps = list(mishaps)
    job = action(fail_on="never")
    assert (job.failed, len(hub.comments), "DELETE" in hub.writes) == (False, comments, False)
    assert [call.args[0] for call in action.sleep.call_args_list] == pauses
    assert ("There is no comment" in job.summary) == (not comments)


def test_two_runs_at_once_leave_one_comment(hub, action):
    first = hub.add_comment(f"{marker()}\nOne.", BOT)
    hub.add_comment(f"{marker()}\nTwo.", BOT)
    hub.commit_to("topic", BROKEN)
    action()
    assert hub.comments == [first]


def test_a_missing_permission_is_named(hub, action):
    hub.read_only = True
    head = hub.commit_to("topic", FIXABLE)
    job = action(fix="commit")
    assert "`pull-requests: write`" in job.summary and "`contents: write`" in job.summary
    assert job.failed and hub.tip("topic") == head


def test_only_what_github_would_take_is_suggested(hub, action):
    hub.commit_to("main", {FORMS: f"See [up](../Skill.md).\n\n{filler(1, 12)}"})
    added = "\n```` Two: ``` ```` [a](../Skill.md) and [b](../Skill.md).\n"
    hub.commit_to("topic", {FORMS: f"See [up](../Skill.md).\n\n{filler(1, 12)}{added}"})
    job = action(fix="suggest")
    (comment,) = hub.review_comments
    assert comment["body"].endswith(f"`````suggestion{added.replace('Skill', 'SKILL')}`````")
    assert "no suggestion was made for 1 fix" in job.summary


def test_no_suggestion_where_the_merge_has_other_lines_than_the_branch(hub, action):
    hub.commit_to("main", {FORMS: filler(1, 12)})
    hub.commit_to("topic", {FORMS: filler(1, 12) + "\nSee [up](../Skill.md).\n\n" + filler(2, 5)})
    hub.commit_to("main", {FORMS: "# Forms\n\n" + filler(1, 12)})
    action(fix="suggest")
    assert hub.review_comments == []


@pytest.mark.parametrize("moment", ["before the run", "during the push"])
@pytest.mark.parametrize("path", ["notes.txt", FORMS])
def test_a_branch_that_moved(hub, action, moment, path):
    hub.commit_to("topic", FIXABLE)
    moved = []

    def move(*args):
        moved.extend([] if moved else [hub.commit_to("topic", {path: "Pushed meanwhile.\n"})])

    action.after_checkout, hub.before_push = (
        (move, move) if moment == "before the run" else (id, move)
    )
    job = action(fix="commit")
    assert on_topic(hub, path) == "Pushed meanwhile.\n"
    if path == FORMS:
        assert hub.tip("topic") == moved[0] and "the branch has moved on" in job.summary
    else:
        assert (hub.tip("topic^"), on_topic(hub, FORMS)) == (moved[0], FIXED)


def test_the_commit_brings_nothing_from_the_base(hub, action):
    hub.commit_to("topic", FIXABLE | {"skills/old/a.md": f"# Rules\n\n{RULE}{RULE}"})
    hub.commit_to(
        "main", {"skills/old/SKILL.md": "[a](a.md)\n", "skills/x/SKILL.md": "[a](a.md)\n\n" + RULE}
    )
    hub.origin.write({"skills/x/a.md": RULE + "- Never rush.\n"}).fix("skills/x")
    hub.origin.commit()
    job = action(fix="commit")
    assert (on_topic(hub, FORMS), on_topic(hub, "skills/old/a.md")) == (
        FIXED,
        f"# Rules\n\n{RULE}{RULE}",
    )
    assert {each["bundle"] for each in json.loads(on_topic(hub, "skillzip.lock"))["removals"]} == {
        "skills/pdf"
    }
    assert "`skills/old` was not fixed: the branch lacks changes" in job.summary


def test_the_commit_is_what_a_local_fix_writes(hub, action):
    guarded = f"\n## If the crate is wet\n<!-- skillzip: if it is wet -->\n\n{filler(4, 40)}"
    files = {
        "s/SKILL.md": f"[a](a.md) [a](docs/a.md)\n{guarded}",
        "s/a.md": filler(7, 20),
        "s/docs/a.md": filler(7, 20),
    }
    hub.commit_to("topic", FIXABLE | files)
    (hub.origin.top / FORMS).chmod(0o755)
    hub.origin.commit()
    action(fix="commit")
    action.workspace.fix("--base", hub.tip("main"))
    action.workspace.git("add", "-A")
    assert action.workspace.git("write-tree").strip() == hub.tip("topic^{tree}")
    pushed = hub.tip("topic")
    kinds = hub.origin.git("diff", "--name-status", "--no-renames", "topic^", "topic", "--", "s")
    assert sorted(line[0] for line in kinds.splitlines()) == ["A", "D", "M"]
    assert (action(fix="commit").outputs["commit"], hub.tip("topic")) == ("", pushed)


def test_a_pull_request_that_deletes_the_lock_fails(hub, action):
    hub.origin.write({FORMS: FIXABLE[FORMS]}).fix()
    hub.origin.commit()
    hub.commit_to("topic", {"skillzip.lock": None})
    assert action().failed
    assert "the change deletes the lock" in bodies(hub)[0]


def test_the_commit_keeps_to_a_config_below_the_root(hub, action):
    hub.commit_to("topic", FIXABLE | {"skills/skillzip.toml": 'locked = ["forms.md"]'})
    assert action(fix="commit").outputs["commit"] == ""


def test_the_docs_name_every_input_and_output():
    page = (PROJECT / "docs/action.md").read_text("utf-8")
    assert [
        name for name in {**ACTION["inputs"], **ACTION["outputs"]} if f"`{name}`" not in page
    ] == []


def test_an_earlier_step_committed_on_top_of_the_merge(hub, action):
    hub.commit_to("topic", BROKEN)
    hub.commit_to("main", {"skills/later/SKILL.md": "See [this](that.md).\n"})
    action.after_checkout = lambda repo: repo.write({"built.txt": "Built.\n"}).commit()
    assert "1 new error in 1 bundle" in action().summary


def test_an_error_page_costs_only_the_comment(hub, action, monkeypatch):
    hub.commit_to("topic", BROKEN)
    monkeypatch.setattr(hub, "api", lambda *request: (502, b"<html>Bad gateway</html>", {}))
    job = action(fail_on="never")
    assert not job.failed and "There is no comment: GitHub answered 502" in job.summary


OUTSIDE = {"docs/guide.md": "# Guide\n", "skills/README.md": "# Skills\n"}


@pytest.mark.parametrize("fix", ["off", "suggest", "commit"])
@pytest.mark.parametrize(
    "sparse", [None, "skills", "--sparse-index skills", "--no-cone /skills/"], ids=str
)
def test_a_partial_clone_that_kept_no_credentials(hub, action, sparse, fix):
    config = {"skillzip.toml": 'ignore = ["broken-link"]', ".gitignore": "*.log\n"}
    hub.commit_to("main", OUTSIDE | config | {"pyproject.toml": "[project]\n"})
    hub.commit_to("topic", BROKEN | FIXABLE | {"docs/guide.md": "# The guide\n"})
    action.depth = "--depth=1 --filter=blob:none"
    action.before_checkout = f"git sparse-checkout set {sparse}" if sparse else "true"
    job = action(fix=fix)
    assert (job.outputs["bundles"], "tables.md" in job.log) == ("1", False)
    assert len(hub.review_comments) == (fix == "suggest")
    assert ("../SKILL.md" in on_topic(hub, FORMS)) == (fix == "commit")
    assert on_topic(hub, "docs/guide.md") == "# The guide\n"
    assert BASIC not in action.workspace.read(".git/config")


def test_a_sparse_checkout(hub, anywhere):
    hub.commit_to("main", OUTSIDE)
    hub.commit_to("topic", BROKEN)
    anywhere.depth = "--depth=1 --filter=blob:none"
    anywhere.before_checkout = "git sparse-checkout set skills"
    assert anywhere(paths="skills/*").outputs["errors"] == "1"


def test_a_checkout_that_another_user_owns(hub, action, monkeypatch):
    hub.commit_to("topic", FIXABLE)
    hub.origin.git("config", "--global", "safe.directory", str(hub.origin.top))
    action.after_checkout = lambda _: monkeypatch.setenv("GIT_TEST_ASSUME_DIFFERENT_OWNER", "1")
    assert not action(fix="commit").failed and on_topic(hub, FORMS) == FIXED


@pytest.mark.parametrize(
    "paths", ["skills/*", "./s*/*/SKILL.md", "skills/p*\nskills/old/", "**/skills"]
)
def test_paths_may_be_globs(hub, action, paths):
    hub.commit_to("topic", OUTSIDE | BROKEN | {"other/SKILL.md": "See [one](one.md).\n"})
    assert action(paths=paths).outputs["errors"] == "1"
    assert action("push", {}, paths=paths).outputs["errors"] == "2"
    assert "skills/x*: no such file" in action(paths="skills/x*").log


@pytest.mark.parametrize("paths", ["skills/old", "skills/pdf ./skills/old/", "skills/*", "skills"])
@pytest.mark.parametrize("others", [{}, dict.fromkeys(["skills/pdf/SKILL.md", FORMS])])
def test_a_listed_skill_that_the_pull_request_deletes(hub, action, paths, others):
    hub.commit_to("topic", {"skills/old/SKILL.md": None, "notes.txt": "Gone.\n"} | others)
    job = action(paths=paths, sarif_file="skills.sarif")
    assert not job.failed and "`skills/old`" in job.summary
    assert json.loads(action.workspace.read("skills.sarif"))["runs"][0]["results"] == []


@pytest.mark.parametrize(("stored", "count"), [("\n", 1), ("\r\n", 0)])
def test_suggestions_have_the_line_ends_that_git_stores(hub, action, stored, count):
    hub.commit_to("topic", {FORMS: FIXABLE[FORMS].replace("\n", stored)})
    action.before_checkout = "git config core.autocrlf true"
    action(fix="suggest")
    assert "\r\n" in action.workspace.read(FORMS)
    suggested = [each["body"].partition("```suggestion")[2] for each in hub.review_comments]
    assert suggested == ["\nSee [up](../SKILL.md).\n```"] * count


def test_a_suggestion_for_a_rule_with_another_severity(hub, action):
    hub.commit_to("topic", FIXABLE | {"skillzip.toml": 'severity.routing = "warning"'})
    assert not action(fix="suggest").failed and len(hub.review_comments) == 1
