import random

from skillzip_lint.audit import page

LINES = [
    *["- Never push.", "- Keep a log.  ", "- See [it](a.md) or [x]", "- 不要删除", "- a | b"] * 4,
    *["", "", "  - Inner", "  more", "lazy", "- ", "- 1. Step", "- # Head", "* Star", "-\tTab"],
    *["--- | ---", "  - | -", "---", "  ===", "```", "<div>", "> - Quoted", "1. Step", "    code"],
    *["## Don't", "For drafts:", "[x]: b.md", "- Odd\x0cspace\u2028\u00a0", "- Lone\rreturn"],
]


def test_the_short_cut_reads_what_the_whole_parser_reads(monkeypatch):
    rng, read = random.Random(1), page.read_page.__wrapped__
    files = ["\n".join(rng.choices(LINES, k=12)).encode() for _ in range(500)]
    quick = list(map(read, files))
    monkeypatch.setattr(page, "_QUICK_BLOCKS", page._BLOCKS)
    assert quick == list(map(read, files))
