"""What opens a list item. Other patterns are built from these parts."""

from skillzip_lint.basics.patterns import regex

BULLET = r"[-*+]"
NUMBER = r"\d{1,9}[.)]"
MARKER = rf"(?:{BULLET}|{NUMBER})"
CHECKBOX = r"\[[ xX]\]"

OPENS_AN_ITEM = regex(rf"\A\s*{MARKER}(?:\s+|\Z)")


def without_marker(source: str) -> str:
    marker = OPENS_AN_ITEM.match(source)  # a substitution would try every place in the text
    return source[marker.end() :] if marker else source
