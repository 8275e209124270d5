"""What the candidate finder and the gates make of the pairs in `paraphrase_pairs.txt`.

Run it with `python -m benchmarks.paraphrases`.
"""

from collections import Counter
from pathlib import Path
from typing import NamedTuple

from skillzip_lint.edits.reword.candidates import similar
from skillzip_lint.edits.reword.exact_checks import mismatch, protection
from skillzip_lint.markdown.units import modality_of


class Pair(NamedTuple):
    label: str
    first: str
    second: str

    @property
    def language(self) -> str:
        return "English" if self.first.isascii() else "Chinese"

    @property
    def passes_the_gates(self) -> bool:
        """Whether either text could go on the word of a judge that accepts everything."""
        orders = ((self.first, self.second), (self.second, self.first))
        return any(not mismatch(kept, gone) and not protection(gone) for kept, gone in orders)


def load() -> list[Pair]:
    text = Path(__file__).with_name("paraphrase_pairs.txt").read_text(encoding="utf-8")
    return [Pair(*line.split(" | ")) for line in text.splitlines() if not line.startswith("#")]


def found(pairs: list[Pair]) -> list[Pair]:
    """Those that the index brings together when all of them stand in one bundle."""
    met = set(similar([text for pair in pairs for text in pair[1:]]))
    return [
        pair
        for number, pair in enumerate(pairs)
        if (2 * number, 2 * number + 1) in met
        and modality_of(pair.first) == modality_of(pair.second)
    ]


def main() -> None:
    pairs = load()
    candidates = found([pair for pair in pairs if pair.label == "same"])
    totals = Counter((pair.label, pair.language) for pair in pairs)
    for (label, language), total in totals.items():
        own = [pair for pair in pairs if (pair.label, pair.language) == (label, language)]
        passing = [pair for pair in own if pair.passes_the_gates]
        line = f"{label:10} {language:8} {total:3} pairs, {len(passing):3} pass the gates"
        if label == "same":
            met, both = (sum(pair in candidates for pair in group) for group in (own, passing))
            line += f", {met} are found, {both} both"
        print(line)


if __name__ == "__main__":
    main()
