"""Building HTML so that a plain string is always text."""

from collections.abc import Iterable
from html import escape

from skillzip_lint.basics.terminal import printable


class Html(str):
    """Markup. Only `tag` makes it."""


Content = str | Iterable["Content"]


def tag(selector: str, /, *content: Content, **attributes: object) -> Html:
    """`tag("p.note", "text", title="more")`. An `_` in an attribute's name stands for `-`."""
    name, *classes = selector.split(".")
    named = {"class": " ".join(filter(None, classes)), **attributes}
    written = "".join(
        f' {key.replace("_", "-")}="{_text(str(value))}"'
        for key, value in named.items()
        if value != ""
    )
    return Html(f"<{name}{written}>{_joined(content)}</{name}>")


def _joined(content: Content) -> str:
    if isinstance(content, str):
        return content if isinstance(content, Html) else _text(content)
    return "".join(map(_joined, content))


def _text(text: str) -> str:
    return escape(printable("." + text)[1:])


def table(header: Iterable[str], rows: Iterable[Iterable[Content]], kind: str = "") -> Html:
    head = tag("thead", tag("tr", (tag("th", cell) for cell in header)))
    body = tag("tbody", (tag("tr", (tag("td", cell) for cell in row)) for row in rows))
    return tag("div.scroll", tag(f"table.{kind}", head, body))
