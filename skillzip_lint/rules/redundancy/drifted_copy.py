from collections.abc import Iterator

from skillzip_lint.basics import paths
from skillzip_lint.basics.patterns import regex
from skillzip_lint.bundle.bundle import Bundle
from skillzip_lint.bundle.findings import Finding
from skillzip_lint.edits.remove.similar_sentences import Statement, look_alikes, opposed
from skillzip_lint.rules.rule import rule

MIN_WORDS = 5
LIKE_LITERALS = 75

_POSITION = regex(
    r"(?i)(?:\b(?:step|phase|stage|section|part|item|rule|tier|level|option|round|gate|table|"
    r"chapter|checkpoint|recipe|figure)s? |^(?=\d+[.)] )|"
    r"[§#第]|步骤|阶段|ステップ|フェーズ) ?(\d+(?:\.\d+)*)"
)
_WORD = regex(r"[a-z\d]+")
_NUMBERED_FILE = regex(r"((?:.*/)?[A-Za-z]*+[-_]?)\d[^/]*$")


@rule("drifted-copy", "redundancy", "warning")
def check(bundle: Bundle) -> Iterator[Finding]:
    """Two copies of a sentence differ in a number, a literal or a modal word.

    One was probably edited and the other forgotten, and an agent that reads both has to guess:

    ```markdown
    SKILL.md           Retry a failed upload at most 3 times.
    references/csv.md  Retry a failed upload at most 5 times.
    ```

    The two must stand in the same scope, and in one file or in two that are always read
    together. Variants in parallel branches, under different headings or conditions, or side by
    side in one list are taken as meant. So are the number of a step or section, and what differs
    between the files of a numbered series, or as the names of the two files do.
    There is no fix: keep the right one.
    """
    reported = set()
    for first, second in bundle.derive(look_alikes):
        if first.scope.labels != second.scope.labels or opposed(first, second):
            continue
        difference = _difference(first, second)
        if difference and len(first.parts.words) >= MIN_WORDS and second not in reported:
            reported.add(second)
            where = "the other copy" if first.path == second.path else bundle.local(first.path)
            message = f"this says {difference[1]} where {where} says {difference[0]}"
            hint = "keep the right one, or say which case each is for"
            yield Finding(second.place(), message, hint, (first.place("the other copy"),))


def _difference(first: Statement, second: Statement) -> tuple[str, str] | None:
    """The one detail in which they differ. Several make a variant, not a slip."""
    a, b = first.parts, second.parts
    if (len(a.numbers), len(a.literals)) != (len(b.numbers), len(b.literals)):
        return None
    numbers = {pair for pair in zip(a.numbers, b.numbers, strict=True) if pair[0] != pair[1]}
    literals = {pair for pair in zip(a.literals, b.literals, strict=True) if pair[0] != pair[1]}
    if not numbers and not literals:
        differs = a.modals and b.modals and _strength(a.modals) != _strength(b.modals)
        return (f'"{" ".join(a.modals)}"', f'"{" ".join(b.modals)}"') if differs else None
    if len(numbers) + len(literals) > 1 or _is_series(first, second, literal=bool(literals)):
        return None
    if not numbers:
        pair = literals.pop()
        return None if _is_each_files_own(pair, first, second) else _if_alike(*pair)
    pair = numbers.pop()
    return None if pair[0] in _POSITION.findall(first.text) else pair


def _strength(modals: tuple[str, ...]) -> set[str]:
    weak = ("should", "应该", "应当", "建议", "べき", "推奨")
    return {"may" if m == "may" else "should" if m.startswith(weak) else "must" for m in modals}


def _is_series(first: Statement, second: Statement, *, literal: bool) -> bool:
    """Entries that stand side by side add to each other."""
    if first.path != second.path:
        return _is_numbered_alike(first.path, second.path)
    heading_above = first.document.heading_above
    same_section = heading_above(first.start) is heading_above(second.start)
    return same_section and (literal or not first.scope.rules)


def _is_numbered_alike(first: str, second: str) -> bool:
    """`step-2-draft.md` and `step-3-review.md` each have their own number, input and output."""
    a, b = (_NUMBERED_FILE.match(path) for path in (first, second))
    return bool(a and b and a[1] == b[1])


def _is_each_files_own(literals: tuple[str, str], first: Statement, second: Statement) -> bool:
    """`tool add` in `add.md` and `tool list` in `list.md`."""
    a, b = (set(_WORD.findall(each.lower())) for each in literals)
    names = (paths.stem(each.path).lower() for each in (first, second))
    own, others = (set(_WORD.findall(name)) for name in names)
    return first.path != second.path and a != b and a - b <= own and b - a <= others


def _if_alike(first: str, second: str) -> tuple[str, str] | None:
    from rapidfuzz.fuzz import ratio

    if first.strip("`") in second or second.strip("`") in first:
        return None  # one is short for the other
    return (first, second) if ratio(first, second) >= LIKE_LITERALS else None
