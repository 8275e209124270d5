"""`cost --format html`."""

import re
from html.parser import HTMLParser
from xml.etree.ElementTree import TreeBuilder

import pytest

from helpers import Link, filler
from skillzip_lint.reports.page import route_drawing

pytestmark = pytest.mark.usefixtures("removing_from_short_lists")

RULE = "Never send a draft to the printer before the author has signed it."
BUNDLE = {
    "s/SKILL.md": f"## Rules\n\n- {RULE}\n\n## Guides\n\nWhen binding, read [it](bind.md).\n"
    "\nSee [gone](gone.md).\n",
    "s/bind.md": f"## Rules\n\n- {RULE}\n{filler('a', 2)}\n## Glue\n\n{filler('b', 9)}",
    "s/stray.md": filler("c", 4),
}


def page(repo, *args):
    run = repo.run("cost", "--format", "html", *args)
    assert run.code == 0, run.err
    builder, parser = TreeBuilder(), HTMLParser()

    def start(name, attributes):
        builder.start(name, dict(attributes))
        if name == "meta":
            builder.end(name)

    parser.handle_starttag, parser.handle_endtag = start, builder.end
    parser.handle_data = builder.data
    parser.feed(run.out + "</html>")
    return builder.close()


def having(tree, kind):
    return [each for each in tree.iter() if kind in each.get("class", "").split()]


def words(element):
    return " ".join(" ".join(element.itertext()).split())


def test_the_tiles_hold_the_costs_of_the_json_report(make_repo):
    repo = make_repo(BUNDLE)
    cost = repo.report("cost")["bundles"][0]["cost"]
    figures = [int(each.text) for each in having(page(repo), "tiles")[0].iter("b")]
    saved = sum(edit["tokens"] for edit in repo.report("--diff")["edits"])
    layers = ("catalog", "activation", "path_mean", "deployment")
    assert figures == [*(cost[layer] for layer in layers), saved]


def test_the_drawing_shows_guards_and_faults(make_repo):
    nodes = having(page(make_repo(BUNDLE)), "node")
    assert [re.sub(r" \d+", "", words(node)) for node in nodes] == [
        "SKILL.md",
        "bind.md When binding",
        "gone.md does not exist",
        "stray.md no entry leads here",
    ]


def test_each_file_has_its_share_of_the_map(make_repo):
    repo = make_repo(BUNDLE)
    bundle = repo.report("cost")["bundles"][0]
    shares = {}
    for box in having(page(repo), "map")[0]:
        _, _, width, height = map(float, re.findall(r"[\d.]+", box.get("style")))
        shares["s/" + box.get("title").partition(":")[0]] = width * height / 100**2
    expected = {
        file["path"]: file["tokens"] / bundle["cost"]["deployment"] for file in bundle["files"]
    }
    assert shares == pytest.approx(expected, abs=0.001)


def test_a_repeat_is_listed_and_marked_in_its_section(make_repo):
    tree = page(make_repo(BUNDLE))
    (row,) = having(tree, "repeats")[0].find("tbody")
    assert words(row) == f"{RULE} SKILL.md:7 bind.md:3 takes out 1 copy covered-upstream 15"
    marked = [box.get("title") for box in having(tree, "map")[0].iterfind(".//i/..")]
    assert [title.partition(":")[0] for title in marked] == ["Rules"]


def test_the_rows_add_up_to_what_is_removable(make_repo):
    twins = {
        f"s/{folder}/{name}.md": filler(name, 14) for folder in ("docs", "refs") for name in "ab"
    }
    links = "".join(f"\nSee [more]({path[2:]}).\n" for path in twins)
    tree = page(make_repo(BUNDLE | twins | {"s/SKILL.md": BUNDLE["s/SKILL.md"] + links}))
    saved = [int(row[-1].text) for row in having(tree, "repeats")[0].find("tbody")]
    assert (len(saved), str(sum(saved))) == (2, having(tree, "tiles")[0][-1].find("b").text)


def test_skill_text_stays_text(make_repo):
    markup = "\"'><img src=x onerror=alert(1)><script>&amp;"
    name = f"{markup}.md"
    rule = f"- Never write `{markup}` into a page that the printer will send out.\n"
    body = (
        f"## `{markup}`\n\nWhen `{markup}` shows, see [a](a.md), {name}\n\n## Rules\n\n{rule}{rule}"
    )
    files = {"SKILL.md": f"---\nname: x{markup}\n---\n{body}", name: "x", "a.md": "y"}
    repo = make_repo(
        {f"{folder}/{p}": text for folder in (markup, "b") for p, text in files.items()}
    )
    for tree in (page(repo), page(repo, markup)):
        assert not {each.tag for each in tree.iter()} & {"img", "script", "link", "iframe"}
        assert not {key for each in tree.iter() for key in each.attrib} & {"src", "onerror"}
        assert all(link.get("href").startswith("#") for link in tree.iter("a"))
        assert "url(" not in tree.find("style").text
        assert f"Never write {markup} into" in words(tree)
        assert name in words(having(tree, "files")[0])


def test_several_bundles_get_an_index_with_the_dearest_first(make_repo):
    tree = page(make_repo({"a/SKILL.md": filler("a", 1), "b/SKILL.md": filler("b", 5)}))
    links = list(tree.find("nav").iter("a"))
    titles = [words(tree.find(f"section[@id='{link.get('href')[1:]}']/h1")) for link in links]
    assert [link.text for link in links] == titles == ["b", "a"]


@pytest.mark.parametrize("shape", ["wide", "deep"])
def test_a_large_graph_is_folded_and_no_file_is_lost(make_repo, shape):
    links = [f"[{n}](f{n}.md)\n" for n in range(1200)]
    files = {f"s/f{n}.md": f"Part {n}\n" for n in range(1200)} | {"s/SKILL.md": "".join(links)}
    if shape == "deep":
        files |= {f"s/f{n}.md": links[n + 1] for n in range(1199)} | {"s/SKILL.md": links[0]}
    nodes = [node.get("title") for node in having(page(make_repo(files)), "node")]
    assert len(nodes) <= route_drawing.MAX_NODES + 1
    assert len(nodes) - 1 + int(nodes[-1].split()[0].replace(",", "")) == 1201


@pytest.mark.parametrize(
    "files",
    [
        {"s/SKILL.md": b""},
        {"s/SKILL.md": b"\xff\xfe"},
        {"s/SKILL.md": Link("SKILL.md")},
        {"s/SKILL.md": "[a](a.md) ![b](b.png)\n", "s/a.md": "", "s/b.png": b"\0\xff"},
    ],
    ids=["empty", "not UTF-8", "a symlink loop", "empty and binary files"],
)
def test_a_bundle_with_little_to_draw_still_gets_its_page(make_repo, files):
    assert words(page(make_repo(files)).find("main/h1")) == "s"
