"""A short cut for markdown-it through lists of one-line rules, which take most of its time."""

import re

from markdown_it.rules_block import StateBlock, list_block

PLAIN_BULLETS = "plain_bullets"
"""A token whose content has the text of one item on each line."""

# What starts with a letter opens no other block, and the next bullet ends it.
_RUN = re.compile(r"(?:- [^\W\d_][^\n]*\n(?=- [^\W\d_]))+")


def plain_bullets(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """The last item of a run may go on in any way, so markdown-it reads on from there."""
    run = None if state.level else _RUN.match(state.src, state.bMarks[start])
    if not run:
        return False
    items = run[0].split("\n")[:-1]
    token = state.push(PLAIN_BULLETS, "", 0)
    token.content = "\n".join([item[2:].strip() for item in items])
    token.map = [start, start + len(items)]
    return list_block(state, start + len(items), end, silent)
