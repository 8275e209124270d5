"""Token counts and the four costs."""

import hashlib
import inspect
from base64 import b64encode

import pytest
from tiktoken_ext import openai_public

from helpers import filler, skill
from skillzip_lint.bundle.bundle import Bundle
from skillzip_lint.bundle.costs.meter import Costs, compare
from skillzip_lint.bundle.costs.tokens import count_tokens, encoding, ranked_tokens
from skillzip_lint.files.config.settings import Settings
from skillzip_lint.files.memory_tree import MemoryTree

SUMS = {
    "cl100k_base": "223921b76ee99bde995b7ff738513eef100fb51d18c93597a113bcffe865b2a7",
    "o200k_base": "446a9538cb6c348e3516120d7c08b09f57c36495e2acfffe59a5bf8b0cfb1a2d",
}
READ = 50


def tokens(text, name="cl100k_base"):
    return count_tokens(text.encode(), name)


@pytest.mark.parametrize("name", SUMS)
def test_the_rank_files_are_those_that_tiktoken_pins(name):
    lines = (
        b"%b %d\n" % (b64encode(token), rank) for rank, token in enumerate(ranked_tokens(name))
    )
    assert hashlib.sha256(b"".join(lines)).hexdigest() == SUMS[name]
    assert SUMS[name] in inspect.getsource(getattr(openai_public, name))


@pytest.mark.parametrize("name", SUMS)
def test_counts_are_those_of_tiktoken_s_own_definition(monkeypatch, name):
    import tiktoken

    ranks = {token: rank for rank, token in enumerate(ranked_tokens(name))}
    monkeypatch.setattr(openai_public, "load_tiktoken_bpe", lambda *args, **named: ranks)
    theirs = tiktoken.Encoding(**getattr(openai_public, name)())
    text = "It's 12345 ÅÅs!\n\n  - `a/b.md`\t// 不要删除。ルール 🙂 <|endoftext|> camelCASE'LL  \n"
    assert tokens(text, name) == len(theirs.encode_ordinary(text))
    assert encoding(name).encode_ordinary(text) == theirs.encode_ordinary(text)


def test_how_a_file_was_saved_costs_nothing():
    assert tokens("\ufeffhello world\r\n\r\n- again\r\n") == tokens("hello world\n\n- again\n") == 6


def cost_of(make_repo, files):
    return make_repo({f"s/{path}": text for path, text in files.items()}).report("cost")["bundles"][
        0
    ]


A, B, C = (filler(seed, lines) for seed, lines in (("a", 2), ("b", 5), ("c", 9)))


def test_a_lone_skill(make_repo):
    body = f"# S\n\n<!-- a comment counts -->\n\n{A}"
    assert cost_of(make_repo, {"SKILL.md": body})["cost"] == {
        "catalog": tokens("s\nDoes s work. Use for s tasks."),
        "activation": tokens(body),
        "path_mean": tokens(body),
        "path_max": tokens(body),
        "deployment": tokens(skill("s", body)),
        "binary_bytes": 0,
    }


def test_the_catalog_holds_what_hosts_list(make_repo):
    matter = "---\nname: s\ndescription: D.\nwhen_to_use: W.\nlicense: Unlisted words.\n---\n"
    files = {"SKILL.md": matter, "n/SKILL.md": "", "hidden/SKILL.md": ""}
    files["entrypoints.json"] = '{"contracts": {"hidden/SKILL.md": "private"}}'
    listed = ("s\nD.\nW.", "n\nDoes n work. Use for n tasks.")
    assert cost_of(make_repo, files)["cost"]["catalog"] == sum(map(tokens, listed))


def test_a_path_is_the_cheapest_route_with_a_charge_for_each_read(make_repo):
    root, short, long = "[a](a.md) or [b](b.md)\n", f"{A}\n[c](c.md)\n", f"{B}\n[c](c.md)\n"
    bundle = cost_of(make_repo, {"SKILL.md": root, "a.md": short, "b.md": long, "c.md": C})
    to_a, to_b = (tokens(root) + READ + tokens(text) for text in (short, long))
    to_c = to_a + READ + tokens(C)
    assert [file["path_cost"] for file in bundle["files"]] == [tokens(root), to_a, to_b, to_c]
    assert bundle["cost"]["path_mean"] == round((to_a + to_b + to_c) / 3, 1)
    assert bundle["cost"]["path_max"] == to_c


def test_a_file_to_read_first_is_paid_on_the_way_and_is_no_destination(make_repo):
    root, branch = "[a](a.md)\n", f"Read [the basics](b.md) first.\n\n{A}"
    cost = cost_of(make_repo, {"SKILL.md": root, "a.md": branch, "b.md": B})["cost"]
    whole = tokens(root) + tokens(branch) + tokens(B) + 2 * READ
    assert (cost["path_mean"], cost["path_max"]) == (whole, whole)


def test_what_is_never_read_only_ships(make_repo):
    root = "Run `x.py`.\n"
    files = {"SKILL.md": root, "stray.md": C, "x.py": "print(1)\n", "logo.png": b"\x89PNG\0\0"}
    cost = cost_of(make_repo, files)["cost"]
    assert (cost["path_max"], cost["binary_bytes"]) == (tokens(root), 6)
    assert cost["deployment"] == sum(map(tokens, (skill("s", root), C, "print(1)\n")))


def test_sections_make_up_the_body(make_repo):
    parts = [
        "# T\n\nHello.\n\n",
        f"## One\n\n{A}\n### Inner\n\n{B}\n",
        "## Two\n\n```\n# no\n```\n",
    ]
    (file,) = cost_of(make_repo, {"SKILL.md": "".join(parts)})["files"]
    assert [(s["title"], s["line"], s["tokens"]) for s in file["sections"]] == [
        ("(opening)", 5, tokens(parts[0])),
        ("One", 9, tokens(parts[1])),
        ("Two", 22, tokens(parts[2])),
    ]


def test_the_config_chooses_the_tokenizer(make_repo):
    body = "作者签字之前，不要把草稿交给印刷厂。\n"
    report = make_repo({"s/SKILL.md": body, "skillzip.toml": 'tokenizer = "o200k_base"'}).report(
        "cost"
    )
    assert report["tokenizer"] == "o200k_base"
    assert report["bundles"][0]["cost"]["activation"] == tokens(body, "o200k_base") != tokens(body)


def test_the_objective():
    assert Costs(10, 100, 1000, 9999, 10_000).objective == 10 + 100 + 1000 + 500


def compared(files, changes, **settings):
    tree = MemoryTree({path: text.encode() for path, text in files.items()})
    before = Bundle(tree, "", Settings(**settings))
    return compare(before, before.changed({path: text.encode() for path, text in changes.items()}))


def test_a_lost_route_is_no_saving_on_the_path():
    before, after = compared({"SKILL.md": "[a](a.md)\n", "a.md": C}, {"SKILL.md": "None.\n"})
    assert after.path_mean == before.path_mean


@pytest.mark.parametrize("probability", [0.5, 0.2])
def test_deferred_text_is_charged_at_its_branch_probability(probability):
    line = "If it jams, read [this](jam.md).\n"
    changes = {"SKILL.md": line, "jam.md": C}
    _, after = compared({"SKILL.md": C}, changes, branch_probability=probability)
    assert after.activation == tokens(line)
    assert after.path_mean == pytest.approx(tokens(line) + probability * (tokens(C) + READ))
