"""Synthetic skills of any size, as files by path. The same arguments give the same files."""

import random
from collections.abc import Callable
from itertools import product

Files = dict[str, str]

_WORDS = (
    "anchor barrel basket bridge button cable candle canvas carpet chain circle column crate "
    "drawer engine fence filter frame garden hammer handle jacket ladder lantern ledger lever "
    "marble mirror needle panel pencil pillar pocket ribbon rope saddle shelf socket spring "
    "ticket timber tower tunnel valve wagon wheel window wire"
).split()
_VERBS = "check clean count cover label measure polish seal sort stack test weigh".split()
_SYLLABLES = ["".join(letters) for letters in product("bdfgklmnprstvz", "aeiou")]
_NAMES = ["-".join(words) for words in product(_WORDS, repeat=3)]


def skill(body: str, name: str = "sample") -> str:
    return f"---\nname: {name}\ndescription: A synthetic skill. Use it to measure.\n---\n\n{body}"


def rules(seed: object, count: int) -> str:
    """List items of about 20 tokens each."""
    rng = random.Random(str(seed))
    item = "- Always {} the {} {} near every {} {}, and leave one {} behind the {} {}.\n"
    return "".join(item.format(rng.choice(_VERBS), *rng.sample(_WORDS, 8)) for _ in range(count))


def unrelated_rules(seed: object, count: int) -> str:
    """As long, in made-up words. A fix keeps a repeat if other text speaks of its subject."""
    rng = random.Random(str(seed))
    item = "- Never {} the {} {} of any {} in the {}.\n"
    words = (("".join(rng.sample(_SYLLABLES, 3)) for _ in range(5)) for _ in range(count))
    return "".join(item.format(*each) for each in words)


_GENERAL = unrelated_rules("root", 1)
"""The rule that the root states, and other files repeat."""


def _index(names: list[str], folder: str = "references/") -> str:
    return "".join(f"- For {name}, read [{name}]({folder}{name}.md).\n" for name in names)


def grown(branches: int, seed: object = 0) -> Files:
    """About 1,000 tokens a branch: its own rules, the root's again, and its neighbours'."""
    names, general = _NAMES[:branches], unrelated_rules((seed, "root"), 12)
    files = {"SKILL.md": skill(f"# Skill\n\n## Rules\n\n{general}\n## Tasks\n\n{_index(names)}")}
    for number, name in enumerate(names):
        own, shared = unrelated_rules((seed, name), 28), unrelated_rules((seed, number // 4), 14)
        again = "".join(own.splitlines(keepends=True)[:3])  # which shows that it grew unread
        files[f"references/{name}.md"] = f"# {name}\n\n## Rules\n\n{own}{general}{shared}{again}"
    return files


def many_files(count: int) -> Files:
    names = _NAMES[:count]
    files = {"SKILL.md": skill(f"# Skill\n\n## Rules\n\n{_GENERAL}\n## Tasks\n\n{_index(names)}")}
    for name in names:
        own = unrelated_rules(name, 4)
        files[f"references/{name}.md"] = f"# {name}\n\n## Rules\n\n{_GENERAL}\n## Notes\n\n{own}"
    return files


def _with_reference(text: str) -> Files:
    root = f"# Skill\n\n## Rules\n\n{_GENERAL}\nSee [notes](references/notes.md).\n"
    return {"SKILL.md": skill(root), "references/notes.md": text}


def large_file(size: int) -> Files:
    sections = (f"## {name}\n\n{rules(name, 12)}\n" for name in _NAMES[: size // 1130])
    return _with_reference(f"# Notes\n\n## Rules\n\n{_GENERAL}\n{''.join(sections)}")


def repeated_line(count: int) -> Files:
    return _with_reference(f"# Notes\n\n## Rules\n\n{rules('line', 1) * count}")


def long_line(size: int) -> Files:
    items = rules("line", size // 130).splitlines()
    line = " ".join(f"{item[2:]} See [it](notes.md) or `../SKILL.md`." for item in items)
    return _with_reference(f"# Notes\n\n## Rules\n\n{_GENERAL}\n{line}\n")


def cross_linked(links: int) -> Files:
    """Every reference links every other, and the root links only the first."""
    names = _NAMES[: round(links**0.5)]
    root = f"# Skill\n\n## Rules\n\n{_GENERAL}\n## Tasks\n\n{_index(names[:1])}"
    files = {"SKILL.md": skill(root)}
    for name in names:
        text = f"# {name}\n\n## Rules\n\n{rules(name, 4)}{_GENERAL}"
        files[f"references/{name}.md"] = f"{text}\n## Tasks\n\n{_index(names, '')}"
    return files


def _oversized(text: str) -> Files:
    return {"SKILL.md": skill(f"# Sample\n\n## Rules\n\n{rules('root', 3)}\n{text}")}


def many_sections(count: int) -> Files:
    sections = (f"### {name}\n\n{rules(name, 4)}\n" for name in _NAMES[:count])
    return _oversized(f"## Topics\n\n{''.join(sections)}")


def many_entries(count: int) -> Files:
    """One list, in which every tenth entry has a prohibition to quote."""
    entries = []
    for number, name in enumerate(_NAMES[:count]):
        warning = f"  NEVER drop the {name}.\n" if number % 10 == 0 else ""
        entries.append(f"- **The {name} sticks.** {rules(name, 1)[2:]}{warning}")
    return _oversized(f"## Pitfalls\n\n{''.join(entries)}")


def linked_sections(count: int) -> Files:
    """Each section links a reference, and the heading of the section before it."""
    names = _NAMES[:count]
    sections = (
        f"## {name}\n\n{rules(name, 12)}\n"
        f"See [{names[number - 1]}](#{names[number - 1]}) and [notes](references/notes.md).\n\n"
        for number, name in enumerate(names)
    )
    return _oversized("".join(sections)) | {"references/notes.md": f"# Notes\n\n{rules('n', 4)}"}


SHAPES: dict[str, tuple[Callable[[int], Files], int]] = {
    "A bundle of 5,000 files": (many_files, 5_000),
    "A 5 MB file": (large_file, 5_000_000),
    "One line 50,000 times": (repeated_line, 50_000),
    "A 1 MB line": (long_line, 1_000_000),
    "300 files that all link each other": (cross_linked, 90_000),
}
"""Each has a repeat for `--fix` to weigh. It removes all but those of the last two."""

OVERSIZED: dict[str, tuple[Callable[[int], Files], int]] = {
    "A root of 3,000 small subsections": (many_sections, 3_000),
    "A root with a list of 10,000 titled entries": (many_entries, 10_000),
    "A root of 1,000 sections that link each other": (linked_sections, 1_000),
}
"""Each has a `SKILL.md` for `--split` to cut."""
