"""The escapes of URLs, as in `my%20guide.md`. Few runs meet one, and so few import urllib."""


def unquote(text: str) -> str:
    if "%" not in text:
        return text
    from urllib import parse

    return parse.unquote(text)


def quote(text: str | bytes) -> str:
    from urllib import parse

    return parse.quote(text)
