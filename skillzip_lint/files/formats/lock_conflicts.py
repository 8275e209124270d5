"""Reading a lock that a merge has left as invalid JSON."""

import json

from skillzip_lint.basics.patterns import regex

_START, _END = b'{"version": 1, "removals": [', b"]}"
_MARKER = regex(rb"(?m)^(?:<{7}|\|{7}|={7}|>{7})")


def has_conflict(data: bytes) -> bool:
    return bool(_MARKER.search(data))


def union(data: bytes) -> bytes | None:
    """A valid lock with the records of both sides, or None if a line is anything but a record."""
    lines, in_base = [], False
    for line in data.removeprefix(b"\xef\xbb\xbf").splitlines():
        if _MARKER.match(line):
            in_base = line.startswith(b"|")  # the common ancestor, as git's diff3 style shows it
        elif not in_base and (line := line.strip(b" \t,")):
            lines.append(line)
    # A lock that was cut short must not pass for a whole one.
    if not lines or (lines[0], lines[-1]) != (_START, _END):
        return None
    records = [line for line in dict.fromkeys(lines) if line not in (_START, _END)]
    merged = _START + b",".join(records) + _END
    return merged if is_json(merged) else None


def is_json(data: bytes) -> bool:
    try:
        json.loads(data)
    except (ValueError, RecursionError):
        return False
    return True
