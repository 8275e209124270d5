from collections.abc import Callable, Iterator
from functools import cache, partial

from skillzip_lint.basics import paths
from skillzip_lint.basics.patterns import regex
from skillzip_lint.bundle.bundle import Bundle
from skillzip_lint.bundle.findings import Finding, place_in
from skillzip_lint.bundle.graph import Edge, Graph
from skillzip_lint.markdown.document import Document
from skillzip_lint.rules.grading import graded
from skillzip_lint.rules.helpers import did_you_mean
from skillzip_lint.rules.rule import rule

MAX_COMMAND_BYTES = 4000

_WORD = regex(
    rb"""(?:[ \t]|\\\r?\n)++((?:"[^"\n]*+"|'[^'\n]*+'|<[\w-][^<>\n]*+>|\$\([^()\n]*+\)|"""
    rb"""\\[^\r\n]|[^\s"'\\|;&<>()`#])++)"""
)
"""The next word of a shell command. A pipe, a comment, a redirection or the line's end stops it."""
_FLAG = regex(rb"\[?(--[A-Za-z][\w-]*+)(?:[=\]]|\Z)")
_RUNS_IT = regex(
    rb"""(?:\A[\s$>]*+|(?:python[\d.]*+(?:\.exe)?|\bpy|\brun|\$\{?\w++\}?)"?(?: -u)? ++)["']?\Z"""
)


@rule("unknown-flag", "routing", "warning")
def check(bundle: Bundle) -> Iterator[Finding]:
    """A command passes a script of the skill an option that the script doesn't have.

    The agent runs the command as it is written, and the script stops with a usage error. The rule
    reads long options, such as `--out`, in code blocks and code spans.

    Scripts are parsed, never run. The rule judges only Python scripts that use `argparse` and spell
    out all their options. It says nothing if a script takes options from another module, builds
    their names, reads `sys.argv` itself or passes unknown options on. An option of any subcommand
    counts, and so does an abbreviation.
    """
    if not any(path.endswith(".py") for path in bundle.files):
        return
    source = cache(lambda path: bundle.read(path) or b"")
    options, may_lack = cache(partial(_options, source)), cache(partial(_may_lack, source))
    for document, edge in bundle.derive(Graph).all_edges():
        if not edge.reference.text.endswith(".py") or not _names_a_script(bundle, edge):
            continue
        script = edge.targets[0]
        for start, flag in _flags(document, edge):
            if not may_lack(script, flag):
                continue
            known = options(script)
            if known is not None and not any(each.startswith(flag) for each in known):
                hint = (
                    did_you_mean(bundle, flag, known, 75)
                    or f"see what `{bundle.in_skill(script)} --help` lists"
                )
                message = f"`{paths.name(script)}` has no option `{flag}`"
                place = place_in(document, start, start + len(flag))
                yield graded(bundle, document, Finding(place, message, hint))


def _may_lack(source: Callable[[str], bytes], script: str, flag: str) -> bool:
    """Nearly every option stands in its script word for word, which spares parsing it."""
    data = source(script)
    is_there = flag == "--help" or any(quote + flag.encode() in data for quote in (b'"', b"'"))
    return not is_there and b"argparse" in data


def _options(source: Callable[[str], bytes], script: str) -> set[str] | None:
    from skillzip_lint.rules.routing.script_options import long_options

    return long_options(source(script))


def _names_a_script(bundle: Bundle, edge: Edge) -> bool:
    if edge.reference.form not in ("fence", "code") or len(edge.targets) != 1:
        return False
    # In a reference, a bare `train.py` is as likely to be one of the user's project.
    is_plain = "/" in edge.reference.text or paths.name(edge.source) == paths.SKILL_FILE
    return is_plain and edge.targets[0] in bundle.files


def _flags(document: Document, edge: Edge) -> Iterator[tuple[int, str]]:
    data, reference = document.data, edge.reference
    span = document.code_span_at(reference.start)
    start = span[0] + 1 if span else document.line_start(reference.start)
    if not _RUNS_IT.search(data[max(start, reference.start - 100) : reference.start]):
        return
    at = reference.end + data.startswith((b'"', b"'"), reference.end)
    end = span[1] if span else at + MAX_COMMAND_BYTES
    while (word := _WORD.match(data, at, end)) and word[1] != b"--":
        if flag := _FLAG.match(word[1]):
            yield word.start(1) + flag.start(1), flag[1].decode()
        at = word.end()
