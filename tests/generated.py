"""Seeded synthetic bundles that repeat themselves in every way that `--fix` knows, with traps."""

import random

from helpers import filler, skill

GENERAL = ["Rules", "Notes", "Lessons learned"]
NARROW = ["Posters", "Layout", "Anti-patterns", "Workflow", "Example output"]
GUARDS = [
    f"{case}\n<!-- skillzip: {case} -->"
    for case in ("If the ink smears", "When a plate cracks", "If it jams", "For rush jobs")
]


class Generator:
    def __init__(self, seed):
        self.rng = random.Random(seed)
        self._made = 0
        self._only_rules = seed % 2 == 0
        self._root_only_routes = seed % 4 == 1  # other text in the root would forbid sharing
        self.common = self.sentences(8)
        if self._only_rules:
            self.common[:2] = ["Never leave the lights on overnight.", "Never lend out the keys."]
        self.family = self.sentences(30)
        self.blocks = [self.block() for _ in range(2)]
        self.section = (
            f"## Overview\n\n```text\n{''.join(f'{s}{chr(10)}' for s in self.sentences(25))}```"
        )

    def sentences(self, count):
        self._made += 1
        lines = filler(f"{self.rng.random()}{self._made}", count).splitlines()
        openings = ["Always", "Never", "You should", "Then"]
        weights = [10, 10, 3, 1] if count < 20 and not self._only_rules else [1, 1, 0, 0]
        return [f"{self.rng.choices(openings, weights)[0]} {line[2:].lower()}" for line in lines]

    def block(self):
        lines = self.sentences(4)
        return self.rng.choice(
            [
                "```text\n" + "\n".join(lines) + "\n```",
                "\n".join(f"{n}. {line}" for n, line in enumerate(lines, 1)),
                "| Task      |\n|-----------|\n" + "\n".join(f"| {line}     |" for line in lines),
            ]
        )

    def rules(self, extra=()):
        rng = self.rng
        said = self.sentences(rng.randint(1, 2)) + rng.choices(self.common, k=rng.randint(0, 4))
        rng.shuffle(said)
        if rng.random() < 0.2:
            return "\n\n".join([*said, *extra])
        marker, gap = rng.choice(["- ", "* ", "*   "]), rng.choice(["\n", "\n", "\n\n"])
        wrapped = ", and\n" + " " * len(marker)
        return gap.join(
            marker + (line.replace(", and ", wrapped) if rng.random() < 0.2 else line)
            for line in [*said, *extra]
        )

    def document(self, title, links, in_family):
        rng, parts = self.rng, []
        more = 0 if self._only_rules else 1
        if in_family:
            parts.append(f"## {rng.choice(GENERAL)}\n\n{self.rules(self.family)}")
        if in_family and rng.random() < 0.7 * more:
            parts.append(self.section)
        for heading in rng.sample(GENERAL, 2) + rng.sample(NARROW, rng.randint(0, 2)):
            lead_in = "If the job is small:\n\n" * (rng.random() < 0.15 * more)
            block = f"\n\n{rng.choice(self.blocks)}" * (rng.random() < 0.3 * more)
            parts.append(f"## {heading}\n\n{lead_in}{self.rules()}{block}")
        routes = [f"- For job {n}, read [the guide]({link})." for n, link in enumerate(links)]
        if rng.random() < 0.6:
            inner = routes.pop() + "\n\n" if routes and rng.random() < 0.5 else ""
            body = f"{inner}{self.rules(self.sentences(12))}\n\n### Details\n\n{self.rules()}"
            parts.append(f"## {rng.choice(GUARDS)}\n\n{body}")
            routes.append("- For the fine print, see [the details](#details).")
        if routes:
            parts.append("## Guides\n\n" + "\n".join(routes))
        if rng.random() < 0.5 * more:
            parts.append(
                f"## Sizes\n\n{self.blocks[0]}" + f"\n\n{self.rules()}" * rng.randint(0, 1)
            )
        rng.shuffle(parts)
        if rng.random() < 0.15:
            parts.append(parts[-1])
        return "\n\n".join([f"# {title}"] * (rng.random() < 0.9) + parts) + "\n"

    def saved(self, text):
        """As editors save it."""
        chance = self.rng.random
        text = text.replace("\n", "\r\n") if chance() < 0.25 else text
        text = text.rstrip() if chance() < 0.2 else text
        return ("\ufeff" * (chance() < 0.2) + text).encode()

    def files(self):
        rng = self.rng
        names = [f"{name}.md" for name in "abcdef"[: rng.randint(3, 6)]]
        links = {"SKILL.md": [], **{name: [] for name in names}}
        for number, name in enumerate(names):
            for source in {rng.choice(["SKILL.md"] * 5 + names[:number]) for _ in range(2)}:
                links[source].append(f"references/{name}" if source == "SKILL.md" else name)
        texts = {
            f"references/{name}": self.document(name[0].upper(), links[name], rng.random() < 0.7)
            for name in names
        }
        files = {f"s/{path}": self.saved(text) for path, text in texts.items()}
        if rng.random() < 0.4:
            twin = f"docs/{names[-1]}"
            files[f"s/{twin}"] = files[f"s/references/{names[-1]}"]
            links["SKILL.md"].append(twin)
        if rng.random() < 0.4:
            files["s/sub/SKILL.md"] = self.saved(skill("sub", self.document("Sub", [], True)))
            links["SKILL.md"].append("sub/SKILL.md")
        root = self.document("S", links["SKILL.md"], False)
        if self._root_only_routes:
            twins = ["references/inks.md", "docs/inks.md"]
            inks = self.saved(f"# Inks\n\n{self.rules(self.sentences(8))}\n")
            files |= {f"s/{path}": inks for path in twins}
            links["SKILL.md"] += twins
            root = "# S\n\n" + "".join(f"- Read [a guide]({to}).\n" for to in links["SKILL.md"])
        files["s/SKILL.md"] = self.saved(skill("s", root))
        return files
