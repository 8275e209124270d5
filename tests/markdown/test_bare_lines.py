import random
import re

from skillzip_lint.markdown import plain_text

PARTS = [*"ab   .,:!\"#&'()*+-<=>[\\]_`|~1\t\n", "n't", "www.a.b", "é"]


def test_a_line_without_markup_reads_as_the_parser_reads_it(monkeypatch):
    rng = random.Random(1)
    lines = [
        rng.choice(["Do", "- Do", "- "]) + "".join(rng.choices(PARTS, k=4)) for _ in range(3000)
    ]

    def read():
        reads = (plain_text.plain_text.__wrapped__, plain_text.wording.__wrapped__)
        return [each(line) for line in lines for each in reads]

    quick = read()
    monkeypatch.setattr(plain_text, "_BARE_LINE", re.compile("(?!)"))
    assert quick == read()
