import pytest

ROUTE = "## Guides\n\nFor CSV input, read [the guide](csv.md). For JSON, read [this](json.md).\n"
RETRY = "Retry a failed upload at most {} times before you tell the user."
COMMIT = "{} commit the generated lock file together with the manifest."


@pytest.fixture
def rules_of(make_repo):
    def found(root, csv, json="Text.\n", more=None):
        files = {"s/SKILL.md": f"{root}\n\n{ROUTE}", "s/csv.md": csv, "s/json.md": json}
        repo = make_repo(files | (more or {}))
        return [
            each.split()[0] for each in repo.found("--select", "drifted-copy,conflicting-rules")
        ]

    return found


def as_rule(text, heading="Rules"):
    return f"## {heading}\n\n- {text}\n"


@pytest.mark.parametrize(
    ("first", "second", "rule"),
    [
        (RETRY.format(3), RETRY.format(5), "drifted-copy"),
        (RETRY.format(3), RETRY.format(5).replace("the user", "user"), "drifted-copy"),
        (RETRY.format("1,000"), RETRY.format("1,500"), "drifted-copy"),
        (RETRY.format("≤ 3"), RETRY.format("< 3"), "drifted-copy"),
        (RETRY.format("≤ 3"), RETRY.format("<= 5"), "drifted-copy"),
        (RETRY.format(3), RETRY.format("**5**").replace("at most", "at\n  most"), "drifted-copy"),
        (
            "Write every rejected row with its reason to `rejects.csv`.",
            "Write every rejected row with its reason to `rejected.csv`.",
            "drifted-copy",
        ),
        (
            "You must check the header row against the schema first.",
            "You should check the header row against the schema first.",
            "drifted-copy",
        ),
        (
            "上传失败后最多重试 3 次，然后告知用户。",
            "上传失败后最多重试 5 次，然后告知用户。",
            "drifted-copy",
        ),
        (
            "アップロード失敗時は最大3回まで再試行する。",
            "アップロード失敗時は最大5回まで再試行する。",
            "drifted-copy",
        ),
        (COMMIT.format("Always"), COMMIT.format("Never"), "conflicting-rules"),
        (COMMIT.format("You must"), COMMIT.format("Don't"), "conflicting-rules"),
        ("必须把锁文件和清单一起提交。", "禁止把锁文件和清单一起提交。", "conflicting-rules"),
        (
            "必ずロックファイルをコミットすること。",
            "ロックファイルをコミットしないこと。",
            "conflicting-rules",
        ),
    ],
)
def test_two_rules_that_disagree(rules_of, first, second, rule):
    assert rules_of(as_rule(first), as_rule(second)) == [rule]


@pytest.mark.parametrize(
    ("first", "second"),
    [
        (RETRY.format(3), RETRY.format(3)),
        (RETRY.format("1,000"), RETRY.format(1000)),
        (RETRY.format("≤3"), RETRY.format("<=3")),
        (RETRY.format("> 3"), RETRY.format("< 3")),
        (f"**2. {RETRY.format(3)}**", f"**4. {RETRY.format(3)}**"),
        (RETRY.format(3), RETRY.format(5).replace("upload", "download")),
        (f"For large files, {RETRY.format(3)}", f"For small files, {RETRY.format(5)}"),
        (
            "Keep 3 copies of each file for 7 whole days.",
            "Keep 5 copies of each file for 9 whole days.",
        ),
        (
            "Go back to step 2 whenever the row count differs.",
            "Go back to step 4 whenever the row count differs.",
        ),
        (
            "Check every row against `rules.json` before loading.",
            "Check every row against `data/rules.json` before loading.",
        ),
        (
            "Convert the whole input file with `xsv` before loading.",
            "Convert the whole input file with `miller` before loading.",
        ),
        (COMMIT.format("Never"), COMMIT.format("Do not")),
        (COMMIT.format("Always"), COMMIT.format("You must")),
        (COMMIT.format("Never"), COMMIT.format("❌")),
        (COMMIT.format("In a library, never"), COMMIT.format("In an application, always")),
        ("List five queries that should match.", "List five queries that should not match."),
        ("Write unit tests by hand for:", "Do not write unit tests by hand for:"),
        ("上传失败后最多重试 3 次，然后告知用户。", "下载失败后最多重试 5 次，然后告知用户。"),
        ("行数不一致时回到步骤 2 重新检查表头。", "行数不一致时回到步骤 4 重新检查表头。"),
        ("不要把锁文件和清单一起提交。", "禁止把锁文件和清单一起提交。"),
        ("ロックファイルをコミットしてはいけない。", "ロックファイルをコミットしないこと。"),
    ],
)
def test_two_rules_that_can_both_hold(rules_of, first, second):
    assert rules_of(as_rule(first), as_rule(second)) == []


@pytest.mark.parametrize(
    ("first", "second"),
    [(RETRY.format(3), RETRY.format(5)), (COMMIT.format("Always"), COMMIT.format("Never"))],
)
class TestWhereTheyStand:
    def test_in_one_file(self, rules_of, first, second):
        assert len(rules_of(f"{as_rule(first)}\n{as_rule(second, 'Lessons learned')}", "")) == 1

    def test_in_a_file_that_others_link_too(self, rules_of, first, second):
        readme = {"README.md": "See [the guide](s/csv.md).\n"}
        assert len(rules_of(as_rule(first), as_rule(second), more=readme)) == 1

    def test_not_in_parallel_branches(self, rules_of, first, second):
        assert rules_of("", as_rule(first) + "\nSee also json.md.\n", as_rule(second)) == []

    def test_not_under_different_subjects(self, rules_of, first, second):
        assert rules_of(as_rule(first, "Staging"), as_rule(second, "Production")) == []

    def test_not_among_bad_examples(self, rules_of, first, second):
        assert rules_of(as_rule(first), as_rule(second, "Anti-patterns")) == []


@pytest.mark.parametrize(("box", "expected"), [("[ ] ", []), ("", ["conflicting-rules"])])
def test_boxes_to_tick_are_choices(rules_of, box, expected):
    items = f"{box}{COMMIT.format('Always')}\n- {box}{COMMIT.format('Never')}"
    assert rules_of(as_rule(items), "") == expected


@pytest.mark.parametrize(
    ("first", "second", "count"), [("step-1-cut", "step-2-fold", 0), ("cut", "fold", 1)]
)
def test_the_files_of_a_numbered_series_differ_on_purpose(make_repo, first, second, count):
    rule = "## Rules\n\n- Write `done: {}` on the job ticket before you leave the bench.\n"
    files = {
        "s/SKILL.md": f"Read [it]({first}.md).\n",
        f"s/{first}.md": f"{rule.format(1)}\n## Next\n\nRead [on]({second}.md).\n",
        f"s/{second}.md": rule.format(2),
    }
    assert len(make_repo(files).findings(rule="drifted-copy")) == count


@pytest.mark.parametrize(("second", "count"), [("sheet-trim.md", 0), ("later.md", 1)])
def test_each_file_may_name_its_own_command(make_repo, second, count):
    line = "The whole job is done by `press-tool sheet {}` on the workshop machine.\n"
    files = {
        "s/SKILL.md": "See [folding](sheet-fold.md).\n",
        "s/sheet-fold.md": f"{line.format('fold')}\nThen see [this]({second}).\n",
        f"s/{second}": line.format("trim"),
    }
    assert len(make_repo(files).findings(rule="drifted-copy")) == count
