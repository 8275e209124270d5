"""Replays the real history of skills, splitting after each commit.

Each HISTORY is a folder with the folders 0, 1, 2 ..., which hold one skill as it was at each commit
that changed its SKILL.md. An edit is made where the text now stands. Text that was added at the end
of a section that has moved goes below its pointer, where an agent that sees the root would put it.
"""

import argparse
import re
import shutil
from collections import Counter
from pathlib import Path

from rapidfuzz.distance import Indel

from benchmarks import page
from benchmarks.measuring import scratch_folder
from skillzip_lint import api
from skillzip_lint.bundle.costs.meter import ADVISED_ACTIVATION
from skillzip_lint.bundle.costs.tokens import count_tokens
from skillzip_lint.markdown.document import Document

ROOT = "SKILL.md"
SPLIT = api.Options(select=("over-budget",), split=True)

Files = dict[str, list[str]]
Place = tuple[str, int]


def _words(line: str) -> str:
    return re.sub(r"\]\([^()]*\)", "]", line).rstrip()


def _lines(path: Path) -> list[str]:
    return path.read_text(encoding="utf-8").splitlines()


def _tokens(skill: Path) -> int:
    data = (skill / ROOT).read_bytes()
    return count_tokens(data[Document(ROOT, data).body_start :], "cl100k_base")


def _in_reading_order(files: Files) -> list[Place]:
    places, unread = [], set(files) - {ROOT}
    for number, line in enumerate(files[ROOT]):
        places.append((ROOT, number))
        for path in unread.intersection(re.findall(r"\]\(([^()#]*)", line)):
            unread.remove(path)
            places += ((path, at) for at in range(len(files[path])))
    return [(path, number) for path, number in places if files[path][number].strip()]


def _find(lines: list[str], files: Files) -> dict[int, Place]:
    """Where each line of the unsplit root stands now."""
    numbers = [number for number, line in enumerate(lines) if line.strip()]
    places = _in_reading_order(files)
    wanted = [_words(lines[number]) for number in numbers]
    present = [_words(files[path][number]) for path, number in places]
    return {
        numbers[block.a + step]: places[block.b + step]
        for block in Indel.opcodes(wanted, present).as_matching_blocks()
        for step in range(block.size)
    }


def edited(files: Files, old: list[str], new: list[str]) -> Files:
    found = _find(old, files)
    texts = {path: [[line] for line in lines] + [[]] for path, lines in files.items()}
    edits = [each for each in Indel.opcodes(old, new) if each.tag != "equal"]
    for edit in edits:
        for number in found.keys() & range(edit.src_start, edit.src_end):
            texts[found[number][0]][found[number][1]].remove(
                files[found[number][0]][found[number][1]]
            )
    for edit in (each for each in edits if each.tag != "delete"):
        added = new[edit.dest_start : edit.dest_end]
        above = found[max((n for n in found if n < edit.src_start), default=min(found))]
        later = min((n for n in found if n >= edit.src_start), default=None)
        below = (ROOT, len(files[ROOT])) if later is None else found[later]
        if edit.dest_start and not new[edit.dest_start - 1].strip():
            added = ["", *added]
        if edit.dest_end < len(new) and not new[edit.dest_end].strip():
            added = [*added, ""]
        if below[0] == ROOT and above[0] != ROOT:
            texts[ROOT][below[1]][:0] = ["", *added]
        else:
            texts[above[0]][above[1]] += added
    return {path: [line for group in groups for line in group] for path, groups in texts.items()}


def replay(history: Path, scratch: Path) -> dict[str, int]:
    versions = sorted(history.iterdir(), key=lambda folder: int(folder.name))
    skill, fresh = scratch / "replayed" / "skill", scratch / "fresh" / "skill"
    old = _lines(versions[0] / ROOT)
    files, counts = {ROOT: old}, Counter[str]()
    for version in versions:
        new = _lines(version / ROOT)
        files, old = edited(files, old, new), new
        for folder in (skill, fresh):
            shutil.rmtree(folder, ignore_errors=True)
            shutil.copytree(version, folder)
        for path, lines in files.items():
            (skill / path).parent.mkdir(exist_ok=True)
            (skill / path).write_text("\n".join(lines) + "\n", encoding="utf-8")
        changes = api.compress(skill, options=SPLIT, cache=False).changes
        api.compress(fresh, options=SPLIT, cache=False)
        made = {path.partition("skill/")[2] for path, change in changes.items() if not change.old}
        files = {path: _lines(skill / path) for path in {*files, *made}}
        standing = Counter(_words(line) for lines in files.values() for line in lines)
        counts["lost"] += (Counter(_words(line) for line in new if line.strip()) - standing).total()
        counts["splits"] += bool(changes)
        counts["could fit"] += _tokens(fresh) <= ADVISED_ACTIVATION
        counts["fit"] += max(_tokens(fresh), _tokens(skill)) <= ADVISED_ACTIVATION
    sizes = {"first": _tokens(versions[0]), "last": _tokens(versions[-1]), "root": _tokens(skill)}
    return {"commits": len(versions), **sizes, **counts}


def lay_out(results: page.Results) -> dict[str, str]:
    head = [
        "Commits",
        "Unsplit root",
        "Split root at the end",
        "Splits",
        "Within budget",
        "Lines lost",
    ]
    rows = (
        [
            each["commits"],
            f"{each['first']:,} to {each['last']:,}",
            f"{each['root']:,}",
            each["splits"],
            f"{each['fit']} of {each['could fit']}",
            each["lost"],
        ]
        for each in results["skills"]
    )
    return {"replay": page.table(head, rows)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("histories", nargs="+", type=Path, metavar="HISTORY")
    page.add_option(parser)
    options = parser.parse_args()
    with scratch_folder() as scratch:
        found = [replay(history, scratch) for history in options.histories]
    page.publish("replay", {"skills": found}, write=options.write, lay_out=lay_out)


if __name__ == "__main__":
    main()
