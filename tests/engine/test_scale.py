"""Work grows in step with the input, and input past a limit is refused under tight caps.

Work is counted in function calls, which a busy machine doesn't change.
"""

import cProfile
import pstats
import subprocess
import sys

import pytest

from helpers import COMMAND, filler

RULE = "- Always keep the original scan next to the converted file.\n"
ROOT = f"# S\n\n## Rules\n\n{RULE}\n## Tasks\n\n"


def reference(seed, rest=""):
    return f"# Notes\n\n## Rules\n\n{RULE}{filler(seed, 2)}\n{rest}"


def links(numbers, name="r{}.md"):
    return "".join(f"- See [it]({name.format(n)}).\n" for n in numbers)


def many_files(n):
    return {"SKILL.md": ROOT + links(range(n))} | {f"r{i}.md": reference(i) for i in range(n)}


def one_file(text):
    return {"SKILL.md": ROOT + links([0]), "r0.md": reference(0, text)}


def cross_linked(n):
    files = range(round((3 * n) ** 0.5))
    return {"SKILL.md": ROOT + links([0])} | {f"r{i}.md": reference(i, links(files)) for i in files}


SHAPES = {
    "many files": many_files,
    "many sections": lambda n: one_file("".join(f"## T{i}\n\n{filler(i, 3)}\n" for i in range(n))),
    "one line repeated": lambda n: one_file("## Lessons\n\n" + filler("line", 1) * n * 2),
    "one long line": lambda n: one_file(filler(1, n * 2).replace("\n-", " See `r0.md`.")),
    "cross-linked files": cross_linked,
    "dead links": lambda n: many_files(n) | {"SKILL.md": ROOT + links(range(n), "r{}s.md")},
    "names with spaces": lambda n: (
        {"SKILL.md": ROOT + "See `refs/`.\n"}
        | {f"refs/r {i}.md": f"See refs/x{i}-*.md\n" for i in range(n)}
    ),
}


@pytest.mark.parametrize("shape", SHAPES.values(), ids=SHAPES)
def test_work_grows_linearly(make_repo, shape):
    def calls(size):
        repo = make_repo({f"s/{path}": text for path, text in shape(size).items()}, git=False)
        profile = cProfile.Profile()
        assert profile.runcall(repo.run, "--diff", "--no-cache").code in (0, 1)
        return pstats.Stats(profile).total_calls

    calls(3)  # imports and compiles
    small = calls(30)  # first, or much of its text would be remembered from the larger run
    assert calls(120) < 4.5 * small


@pytest.mark.usefixtures("removing_anywhere")
def test_a_file_at_the_end_of_a_very_long_chain_keeps_its_copy(make_repo):
    chain = {f"s/r{i}.md": links([i + 1]) for i in range(102)}
    ends = {"s/r5.md": reference(5, links([6])), "s/r102.md": reference(102)}
    repo = make_repo({"s/SKILL.md": ROOT + links([0]), **chain, **ends})
    assert [*repo.fix()] == ["s/r5.md"]


def many_large_files(repo):
    for number in range(7):
        with (repo.top / f"s/r{number}.md").open("wb") as file:
            file.truncate(10 * 2**20)


def enormous_file(repo):
    with (repo.top / "s/r0.md").open("wb") as file:
        file.truncate(8 * 2**30)


PAST_A_LIMIT = {
    "64 MiB of Markdown": many_large_files,
    "10 MiB": enormous_file,
    "1,000,000 pieces": lambda repo: repo.write({"s/r0.md": "*a* " * 300_000}),
    "100 levels": lambda repo: repo.write({"s/r0.md": "> " * 50_000}),
}


@pytest.mark.skipif(sys.platform != "linux", reason="needs caps on time and memory")
@pytest.mark.parametrize(("limit", "spoil"), PAST_A_LIMIT.items(), ids=PAST_A_LIMIT)
def test_input_past_a_limit_is_refused_under_caps(make_repo, limit, spoil):
    repo = make_repo({"s/SKILL.md": ROOT + links([0]), "t/SKILL.md": links([0])})
    spoil(repo)
    capped = ["sh", "-c", 'ulimit -t 10 && ulimit -d 400000 && exec "$@"', "sh", *COMMAND, "--fix"]
    done = subprocess.run(capped, cwd=repo.top, capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (1, "")
    assert limit in done.stdout and "broken-link" in done.stdout
