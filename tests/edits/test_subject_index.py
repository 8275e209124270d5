import random

from skillzip_lint.edits.remove import subjects
from skillzip_lint.markdown.document import Document
from skillzip_lint.markdown.units import units

WORDS = "invoice ledger tenant draft backup quota export token exempt".split()


def test_a_scan_finds_the_passages_that_the_index_finds(monkeypatch):
    rng = random.Random(1)
    text = "".join(f"- Keep the {' '.join(rng.sample(WORDS, 3))}.\n" for _ in range(40))
    document = Document("a.md", text.encode())

    def found():
        about = subjects.Subjects(document, frozenset()).about
        return [list(about(rule, rule.block.end)) for rule in units(document)]

    scanned = found()
    monkeypatch.setattr(subjects, "MAX_UNINDEXED", 0)
    assert any(scanned) and scanned == found()
