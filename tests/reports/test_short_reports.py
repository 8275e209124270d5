"""`--format concise` and `--statistics`."""

SKILL = {"skills/a/SKILL.md": "See [it](gone.md).\n"}


def test_concise_gives_a_line_for_each_finding(make_repo):
    done = make_repo(SKILL).run("--format", "concise")
    finding, closing = done.out.splitlines()
    assert finding.startswith("skills/a/SKILL.md:5:10: error[broken-link] `gone.md`")
    assert (done.code, closing) == (1, "Checked 1 bundle: 1 error.")


def test_statistics_count_by_rule(make_repo):
    repo = make_repo(SKILL | {"skills/b/SKILL.md": "[a](a.md)\n\n# B\n\n[b](#nowhere)\n"})
    done = repo.run("--statistics")
    rows = [line.split() for line in done.out.splitlines()[1:-1]]
    assert [(row[0], row[2]) for row in rows] == [("broken-link", "2"), ("broken-anchor", "1")]
    assert done.code == 1
    assert repo.run("--statistics", "--format", "json").code == 2
