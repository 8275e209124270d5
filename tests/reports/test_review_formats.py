"""The markdown, github and sarif formats, and that skill text stays text in each."""

import json
import random
import re
from html.parser import HTMLParser

import jsonschema
import pytest
from markdown_it import MarkdownIt

import outside
from helpers import filler
from skillzip_lint.bundle.text_changes import Detail, Quote, TextChange
from skillzip_lint.reports import sarif
from skillzip_lint.reports.markdown_parts import Setting
from skillzip_lint.reports.markdown_report import as_markdown
from skillzip_lint.reports.summary import CostRow, Edited, Line, Listed, Summary

pytestmark = pytest.mark.usefixtures("removing_from_short_lists")

RULE = "- Never leave the spare key in the blue drawer of the workshop.\n"
ROOT = f"# Rules\n\n{RULE}\nSee [forms](forms.md).\n"
AWKWARD = r"""
    @someone #12 GH-12 :smile: www.example.invalid https://example.invalid a@example.invalid
    <b> </details> <!-- --> | \| \ ` `` ``` * ** _ ~~ [a](b) ![a](b) &#64;x $a$ ::error:: ##[error]
""".split()
AWKWARD += [
    "\n",
    "\r",
    "\n\n# ",
    "\n```\n",
    "\u2028",
    "\x1b[31m",
    " ",
    " ",
    "word",
    "`" * 300,
    "\udcff",
]


@pytest.fixture
def changed(make_repo):
    repo = make_repo(
        {"pdf/SKILL.md": ROOT + "\nSee [fault](old.md).\n", "pdf/forms.md": "# Rules\n\n- Fill.\n"}
    )
    repo.commit()
    return repo.write({"pdf/forms.md": f"# Rules\n\n- Fill.\n{RULE}\nSee [table](table.md).\n"})


def test_the_report_in_order(changed):
    done = changed.run("--base", "HEAD", "--format", "markdown", cwd="pdf")
    landmarks = [
        "### ❌ skillzip-lint: 1 new error and 1 new warning in 1 bundle\n",
        "**Tokens on each use:** `pdf` stays at ",
        "`broken-link` at `pdf/forms.md:6`: `table.md` does not exist",
        "`covered-upstream` at `pdf/forms.md:4`",
        "1 finding that the base has too",
        "<details><summary>The patch",
        f"-{RULE}",
        "literal witness at `pdf/SKILL.md:7`",
        "<details><summary>All costs",
        "| `pdf` | base |",
        "| head |",
        "| after `--fix` |",
    ]
    places = [done.out.index(landmark) for landmark in landmarks]
    assert (done.code, places[0], places) == (1, 0, sorted(places))
    assert RULE in changed.read("pdf/forms.md")


def test_its_costs_are_those_of_the_cost_command(changed):
    def measured():
        return list(changed.report("cost")["bundles"][0]["cost"].values())[:5]

    report = changed.run("--base", "HEAD", "--format", "markdown").out
    rows = [
        line.split(" | ")[2:]
        for line in report.splitlines()
        if re.search(r"\| (base|head|after)", line)
    ]
    head, _, fixed = measured(), changed.fix(), measured()
    changed.git("checkout", ".")
    assert [[int(cell.split()[0]) for cell in row] for row in rows] == [measured(), head, fixed]


def test_with_fix_it_says_what_was_done(changed):
    out = changed.run("--fix", "--format", "markdown").out
    assert "2 errors in 1 bundle" in out and "**Fixed** in the working tree: 1 edit" in out
    assert RULE not in changed.read("pdf/forms.md")


class Outline(HTMLParser):
    """The elements of a page, and the text in which GitHub would look for mentions and links."""

    def __init__(self, markdown):
        super().__init__()
        self.tags, self.live, self._in_code = [], "", False
        self.feed(MarkdownIt("commonmark").enable(["table", "strikethrough"]).render(markdown))

    def handle_starttag(self, tag, attrs):
        self._in_code |= tag == "code"
        self.tags += [tag] * (tag != "code")

    def handle_endtag(self, tag):
        self._in_code &= tag != "code"
        self.tags += [f"/{tag}"] * (tag != "code")

    def handle_data(self, data):
        self.live += " " if self._in_code else data


def summary_of(text):
    line, quote = Line(f"a{text()}", 1), Quote(f"a{text()}", 1, f"a{text()}")
    change = TextChange("changed", quote, quote, "rule", (Detail(text(), text(), text()),))
    return Summary(
        costs=[CostRow(f"a{text()}", None, (1, 2, 3, 4, 5), None)],
        removed=[f"a{text()}"],
        findings=[Listed(f"a{text()}", "error", line, text(), f"a{text()}", [line], True)],
        edits=[Edited(f"a{text()}", line, text(), line, text())],
        patches=[f"+{text()}\n {text()}\n"],
        notes=[text()],
        changes=[change] * 6
        + [TextChange("dropped", quote, None), TextChange("reworded", quote, quote)],
        to_review=7,
        moves=[text()],
    )


def test_no_text_changes_the_reports_shape():
    rng, setting = random.Random(4), Setting("https://example.invalid/blob/0")
    plain = Outline(as_markdown(summary_of(lambda: "word"), setting))
    for _ in range(400):
        report = as_markdown(
            summary_of(lambda: "".join(rng.choices(AWKWARD, k=rng.randint(1, 6)))), setting
        )
        outline = Outline(report)
        assert outline.tags == plain.tags, report
        assert not re.search(r"@|#\d|GH-\d|:\w+:|www\.|://|\$|`\w*\n", outline.live), report
        assert not re.search(r"<!--|##\[|^\s*::|[\r\x1b]", report, re.MULTILINE), report
        assert report.encode()


def test_every_part_is_cut_within_the_limit():
    one = summary_of(lambda: "長い" * 150)
    lists = {
        name: value * 500 for name, value in vars(one).items() if value and isinstance(value, list)
    }
    report = as_markdown(Summary(**lists, to_review=3500), Setting())
    assert len(report.encode()) < 60_000
    cut = next(line for line in report.splitlines() if "Cut to fit" in line)
    assert cut.count(" of 500 ") == len(lists) and " of 3,495 more changes" in cut
    assert report.count("<details>") == report.count("</details>")


def test_annotations(changed):
    done = changed.run("--base", "HEAD", "--format", "github", cwd="pdf")
    assert done.code == 1
    assert done.out.splitlines()[1] == (
        "::error title=skillzip-lint (broken-link),file=pdf/forms.md,line=6,col=13,endColumn=21"
        "::pdf/forms.md:6: `table.md` does not exist"
    )
    assert "old.md" not in done.out


@pytest.mark.parametrize("form", ["text", "json", "github", "sarif", "markdown"])
@pytest.mark.parametrize("fix", [(), ("--fix",)])
def test_nothing_printed_is_a_workflow_command(make_repo, form, fix):
    folder = " ::warning::a,b%\n::stop-commands::x"
    body = f"::error::x [a](<##[error]b.md>) [b](b.md)\n\n{RULE}{RULE}\n ::add-mask::y\n"
    done = make_repo({f"{folder}/s/SKILL.md": body}).run("--format", form, *fix)
    own = re.compile(r"::\w+ title=skillzip-lint \([\w-]+\),file=[^,:]+(,\w+=\d+){3}::")
    commands = [line for line in done.out.split("\n") if line.lstrip().startswith("::")]
    assert done.code == 1 and "##[" not in done.out + done.err
    assert all(map(own.match, commands)) and bool(commands) == (form == "github")


def results(repo, *args):
    return json.loads(repo.run("--format", "sarif", *args).out)["runs"][0]["results"]


def test_sarif_has_what_code_scanning_needs(changed):
    changed.write({"名 前/s/SKILL.md": "[a](twice.md) [a](twice.md)\n", "pdf/n[1].md": "N.\n"})
    (run,) = json.loads(changed.run("--base", "HEAD", "--format", "sarif").out)["runs"]
    rules = run["tool"]["driver"]["rules"]
    assert all(
        0 < len(each["fullDescription"]["text"]) <= 1024 and each["help"]["text"] for each in rules
    )
    assert all(rules[each["ruleIndex"]]["id"] == each["ruleId"] for each in run["results"])
    assert [each["baselineState"] for each in run["results"]] == ["unchanged", *["new"] * 5]
    assert any("`n\\[1\\].md`" in each["message"]["text"] for each in run["results"])
    first, second = (each for each in run["results"] if "twice.md" in each["message"]["text"])
    assert first["partialFingerprints"] != second["partialFingerprints"]
    assert first["locations"][0]["physicalLocation"] == {
        "artifactLocation": {"uri": "%E5%90%8D%20%E5%89%8D/s/SKILL.md", "uriBaseId": "%SRCROOT%"},
        "region": {"startLine": 5, "startColumn": 5, "endLine": 5, "endColumn": 13},
    }


def test_sarif_fingerprints_survive_moved_lines(changed):
    before = [each["partialFingerprints"] for each in results(changed)]
    changed.replace("pdf/forms.md", "- Fill.\n", filler(1, 3))
    assert [each["partialFingerprints"] for each in results(changed)] == before


@pytest.mark.skipif(not outside.SARIF_SCHEMA, reason="`.ci/integration` fetches the schema")
@pytest.mark.parametrize("args", [("--show-info",), ("--base", "HEAD"), ("--select", "spec")])
def test_sarif_is_valid(changed, args, monkeypatch):
    monkeypatch.setattr(sarif, "MAX_RESULTS", 4)
    changed.write({"pdf/stray one.md": "[x](../x.md)\n", "x.md": "", "pdf/z.md": ""})
    log = json.loads(changed.run("--format", "sarif", *args).out)
    jsonschema.validate(log, outside.schema(outside.SARIF_SCHEMA))


def test_sarif_past_the_limit_keeps_the_errors_and_says_so(changed, monkeypatch):
    monkeypatch.setattr(sarif, "MAX_RESULTS", 2)
    (run,) = json.loads(changed.run("--format", "sarif").out)["runs"]
    assert [each["level"] for each in run["results"]] == ["error", "error"]
    assert "were cut" in json.dumps(run["invocations"])
