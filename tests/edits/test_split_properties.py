"""What `--split` promises, on generated roots. The checks share no code with the product."""

import os
import random
import re

import pytest

from helpers import filler, skill

SEEDS = range(int(os.environ.get("PROPERTY_SEEDS", "16")))
HEADINGS = "Pitfalls Examples Changelog Posters Foil Workflow Rules Notes Step-2 Gilding".split()
POINTER = re.compile(r"(?:Read|See) \[.*\]\((references/[^#)]*)(?:#[^)]*)?\).*")
BUDGET = 1000


class Writer:
    """Every line of text has a number of its own, such as `L17`, and they rise."""

    def __init__(self, seed):
        self.rng, self.count = random.Random(seed), 0

    def line(self):
        self.count += 1
        return f"{filler(self.rng.random(), 1)[2:-2]} L{self.count}."

    def block(self):
        rng, line = self.rng, self.line
        kinds = [
            lambda: f"{line()}\n{line()}",
            lambda: f"**Case {self.count} of the press.** {line()}",
            lambda: "\n".join(f"- {line()}" for _ in range(rng.randint(1, 9))),
            lambda: "\n".join(f"{n}. {line()}" for n in range(1, rng.randint(2, 6))),
            lambda: f"Run:\n\n```sh\n# {line()}\n\n{line()}\n```",
            lambda: f"| A | B |\n|---|---|\n| x | {line()} |",
            lambda: f"> {line()}",
            lambda: f"See [inks](inks.md) or [the top](#press). {line()}",
            lambda: f"NEVER skip check {self.count}.\n\n{line()}",
            lambda: f"<details>\n\n{line()}\n\n</details>",
            lambda: f"Open $ARGUMENTS. {line()}",
        ]
        return rng.choices(kinds, [6, 4, 8, 3, 3, 2, 1, 1, 1, 0.5, 0.3])[0]()

    def blocks(self):
        return "".join(f"\n{self.block()}\n" for _ in range(self.rng.randint(1, 7)))

    def section(self, level=2):
        heading = f"\n{'#' * level} {self.rng.choice(HEADINGS)} {self.count}\n"
        inner = self.rng.choice([0, 0, 1, 3]) if level < 4 else 0
        return heading + self.blocks() + "".join(self.section(level + 1) for _ in range(inner))


def numbers(files):
    """Those that a reader meets who opens each file where its pointer stands."""
    found, unread, is_in_a_pointer = [], dict(files), False
    for line in unread.pop("s/SKILL.md").splitlines():
        if pointer := POINTER.fullmatch(line):
            found += re.findall(r"\bL(\d+)\.", unread.pop(f"s/{pointer[1]}", ""))
            is_in_a_pointer = True
        elif line.startswith("#"):
            is_in_a_pointer = False
        for number in re.findall(r"\bL(\d+)\.", line):
            if not (is_in_a_pointer and number in found):  # a title or a quote
                found.append(number)
    return list(map(int, found))


@pytest.mark.parametrize("seed", SEEDS)
def test_every_line_survives_once_and_in_order(make_repo, seed):
    writer = Writer(seed)
    text = skill(
        "s", "# Press\n\nSee [inks](inks.md).\n" + "".join(writer.section() for _ in range(8))
    )
    saved = "\ufeff" + text.replace("\n", "\r\n") if seed % 3 == 0 else text
    config = f"split = true\nselect = ['cost']\n[budget]\nactivation = {BUDGET}\n"
    repo = make_repo({"s/SKILL.md": saved, "s/inks.md": "Inks.\n", "skillzip.toml": config})
    for _ in range(4):
        before = repo.read("s/SKILL.md")
        repo.fix()  # which also checks that a second run changes nothing
        files, root = repo.files(), repo.read("s/SKILL.md")
        assert root != saved
        assert numbers(files) == list(range(1, writer.count + 1))
        assert [f for f in repo.findings("--diff") if "audit" in f["hint"]] == []
        assert repo.found("--select", "routing,reachability,spec") == []
        assert root.count("$ARGUMENTS") == before.count("$ARGUMENTS")
        assert set(re.findall(r"\r?\n", root)) == set(re.findall(r"\r?\n", saved))
        if "Changelog" not in before:
            assert set(re.findall(r"NEVER skip check \d+", before)) <= set(
                re.findall(r"NEVER skip check \d+", root)
            )
        added = writer.blocks() + writer.section(writer.rng.choice([2, 3]))
        repo.write({"s/SKILL.md": root + (added.replace("\n", "\r\n") if seed % 3 == 0 else added)})
