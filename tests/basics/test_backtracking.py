"""No regular expression of the package may backtrack without bound.

Each one is tried on long runs of its own pieces. Linear or quadratic work on such a run takes a
few milliseconds; anything worse takes many seconds, so the cap is not a matter of timing.
"""

import importlib
import itertools
import pkgutil
import re
import signal
from collections import defaultdict

import pytest

import skillzip_lint
from helpers import PROJECT
from skillzip_lint.basics.patterns import WordList, _LazyPattern

RUN_LENGTH = 1000
CAP_SECONDS = 0.5
EVERYWHERE = (" ", "\n", "a", "1")


def package_patterns():
    """The `match` of each pattern that is only ever anchored, and the `search` of the others."""
    found = {}
    code = "".join(path.read_text() for path in (PROJECT / "skillzip_lint").rglob("*.py"))
    uses = defaultdict(set)
    for name, method in re.findall(r"\b([A-Z_]+)\.(\w+)", code):
        uses[name].add(method)
    for info in pkgutil.walk_packages(skillzip_lint.__path__, "skillzip_lint."):
        if not info.name.endswith("__main__"):
            for name, value in vars(importlib.import_module(info.name)).items():
                if isinstance(value, WordList):
                    for part, pattern in vars(value).items():
                        found[id(pattern)] = f"{info.name}.{name}.{part}", pattern.search
                elif isinstance(value, re.Pattern | _LazyPattern):
                    method = value.match if {"match", "fullmatch"} >= uses[name] else value.search
                    method = value.fullmatch if uses[name] == {"fullmatch"} else method
                    found.setdefault(id(value), (f"{info.name}.{name}", method))
    return dict(found.values())


def runs(pattern, length):
    """Each sign of the pattern repeated, alone and with a letter, digit or space between."""
    source = pattern.pattern if isinstance(pattern.pattern, str) else pattern.pattern.decode()
    signs = sorted({*re.findall(r"[!-/:-@\[-`{-~]", source), *EVERYWHERE})
    pairs = ["".join(pair) for pair in itertools.product(signs, EVERYWHERE)]
    for piece in dict.fromkeys([*signs, *pairs]):
        text = piece * (length // len(piece)) + "\x01"
        yield piece, text if isinstance(pattern.pattern, str) else text.encode()


def first_slow_run(method):
    def give_up(*_):
        raise TimeoutError

    before = signal.signal(signal.SIGVTALRM, give_up)
    try:
        for piece, text in runs(method.__self__, RUN_LENGTH):
            signal.setitimer(signal.ITIMER_VIRTUAL, CAP_SECONDS)
            try:
                method(text)
            except TimeoutError:
                return piece
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)
        signal.signal(signal.SIGVTALRM, before)
    return None


@pytest.mark.skipif(not hasattr(signal, "setitimer"), reason="needs a CPU timer")
def test_no_pattern_backtracks_without_bound():
    assert first_slow_run(re.compile(r"(?:[.:]+)+\Z").search) == "."
    patterns = package_patterns()
    assert len(patterns) > 50
    assert {name: piece for name, p in patterns.items() if (piece := first_slow_run(p))} == {}


def test_ascii_art_in_a_script(make_repo):
    art = "# " + "." * 80 + "8D" + "." * 10 + "\n"
    repo = make_repo({"a/SKILL.md": "Run `run.sh`.\n", "a/run.sh": art, "b/SKILL.md": art})
    assert repo.spawn().code == 0
