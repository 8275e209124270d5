"""ReZip: what happened when agents were given macros, and what is done about it."""

import json
from collections import Counter

from skillzip_lint.basics.errors import UsageError
from skillzip_lint.modes.library import macros
from skillzip_lint.modes.library.macros import DETAILS
from skillzip_lint.modes.library.store import Index

EVENTS = ("use", "expansion", "verifier-failure")
MIN_REPORTS = 2
RISKY_SHARE = 0.25
"""Of all reports on a macro, since it was last changed."""

Events = dict[str, Counter[str]]


def parse_events(data: bytes, file: str) -> Events:
    found: Events = {}
    try:
        lines = data.decode("utf-8-sig").split("\n")
    except UnicodeDecodeError as error:
        raise UsageError(f"{file} is not UTF-8") from error
    for number, line in enumerate(lines, 1):
        try:
            record = json.loads(line) if line.strip() else None
        except (ValueError, RecursionError) as error:
            raise UsageError(f"{file}:{number}: not valid JSON: {error}") from error
        match record:
            case {"macro": str(macro), "event": str(event)} if event in EVENTS and macro.isascii():
                found.setdefault(macro, Counter())[event] += 1
            case _ if line.strip():
                raise UsageError(
                    f'{file}:{number}: expected {{"macro": ID, "event": EVENT}}, '
                    f"where EVENT is one of {', '.join(EVENTS)}"
                )
    return found


def apply(index: Index, events: Events) -> tuple[dict[str, str], list[str]]:
    """What was done to each risky macro, and the names that are of no macro in use."""
    done, unknown = {}, []
    for macro, counts in sorted(events.items()):
        row = index.db.execute(
            "SELECT shapes, detail, uses, expansions, failures FROM macros "
            "WHERE id = ? AND state = 'active'",
            (macro,),
        ).fetchone()
        if not row:
            unknown.append(macro)
            continue
        shapes, detail, *earlier = row
        totals = [count + counts[event] for count, event in zip(earlier, EVENTS, strict=True)]
        _, is_expanded, fails = (n >= max(MIN_REPORTS, RISKY_SHARE * sum(totals)) for n in totals)
        motif, state = tuple(json.loads(shapes)), "active"
        if detail != "source" and (fails or is_expanded):
            detail = "source" if fails else DETAILS[DETAILS.index(detail) + 1]
            done[macro] = f"now shown as {detail}"
        elif fails and len(motif) > 1:
            halves = motif[: len(motif) // 2], motif[len(motif) // 2 :]
            for half in halves:
                macros.add(index, half, "source")
            state, done[macro] = "split", "split into " + " and ".join(map(macros.name_of, halves))
        elif fails:
            state = done[macro] = "retired"
        index.db.execute(
            "UPDATE macros SET state = ?, detail = ?, uses = ?, expansions = ?, failures = ? "
            "WHERE id = ?",
            (state, detail, *([0, 0, 0] if macro in done else totals), macro),
        )
    if done:
        macros.settle(index)
    return done, unknown
