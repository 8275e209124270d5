"""`--fix --reword` on generated bundles, checked by expanding the result as plain text."""

import os
import re

import pytest

from generated import Generator
from helpers import filler, skill
from judges import review

SEEDS = range(int(os.environ.get("PROPERTY_SEEDS", "2")))
STEP = re.compile(r"(?m)^\d+\. (.*)")
CALL = re.compile(r"Follow \[(Procedure \w)\]")
CASES = ["the ink is wet", "a plate is bent", "the press is cold", "the paper is damp"]


class Restating(Generator):
    """Its documents also share steps, siblings' rules, guarded actions and paraphrases."""

    def order(self):
        return filler(self.rng.random(), 1)[2:].strip().replace(",", "")

    def document(self, title, links, in_family):
        rng, shared = self.rng, [self.order() for _ in range(self.rng.randint(2, 9))]
        parts = [super().document(title, links, in_family).rstrip()]
        for name in ("Morning", "Evening", "Night")[: rng.randint(2, 3)]:
            before, after = ([self.order() for _ in range(rng.randint(0, 3))] for _ in "ab")
            steps = (f"{n}. {step}" for n, step in enumerate([*before, *shared, *after], 1))
            parts.append(f"## {name}\n\n" + rng.choice(["\n", "\n\n"]).join(steps))
        rule, action, thing = self.sentences(1)[0], self.order().lower(), self.order().lower()
        parts.append("## Presses")
        parts += [f"### {name}\n\n- {self.order()}\n- {rule}" for name in ("Flat", "Rotary")]
        variants = [f"- If {case}, {action}" for case in rng.sample(CASES, rng.randint(2, 4))]
        parts.append("## Mishaps\n\n" + "\n".join(variants))
        parts.append(f"## Care\n\n- Always {thing}\n- You must {thing}\n- {self.order()}")
        return "\n\n".join(parts) + "\n"


def steps_by_section(text):
    sections = dict(re.findall(r"(?ms)^## ([^\n]*)\n(.*?)(?=^## |\Z)", text.replace("\r", "")))

    def expanded(name):
        for step in STEP.findall(sections.get(name, "")):
            yield from expanded(call[1]) if (call := CALL.match(step)) else [step]

    return {name: list(expanded(name)) for name in ("Morning", "Evening", "Night")}


@pytest.mark.parametrize("seed", [*SEEDS, 13])
def test_a_rewording_keeps_its_promises(make_repo, seed):
    made = Restating(seed)
    files = {
        "s/SKILL.md": made.saved(skill("s", made.document("S", ["a.md"], False))),
        "s/a.md": made.saved(made.document("A", [], False)),
    }
    repo = review(make_repo(files))
    before = repo.files()
    report = repo.report("--fix", "--reword", "--ignore", "repeated-in-file")
    kinds = {edit["witness"]["kind"] for edit in report["edits"] if edit["rule"] == "restated"}

    assert kinds >= {"merged", "model"}
    assert [f for f in report["findings"] if "audit" in f["hint"] and f["rule"] == "restated"] == []
    assert repo.fix("--reword", "--ignore", "repeated-in-file") == {}, "it is idempotent"
    assert repo.findings(rule="witness-lost") == []
    for path in files:
        old, new = before[path], repo.read(path)
        assert steps_by_section(new) == steps_by_section(old)
        assert [case in new for case in CASES] == [case in old for case in CASES]
        assert ("\r\n" in new, new[0], new[-1] == "\n") == ("\r\n" in old, old[0], old[-1] == "\n")
        repo.write({path: re.sub(r"(?s)## Procedure .*?(?=## )", "", new).encode()})
    repo.run("lock", "restore")
    for path in files:
        assert steps_by_section(repo.read(path)) == steps_by_section(before[path])
        assert "Procedure" not in repo.read(path)
