from helpers import PROJECT
from skillzip_lint.reports.rule_pages import pages


def test_the_rule_pages_are_current():
    folder = PROJECT / "docs" / "rules"
    on_disk = {page.name: page.read_text(encoding="utf-8") for page in folder.iterdir()}
    assert on_disk == pages(), "run: python -m skillzip_lint.reports.rule_pages docs/rules"
