"""`skillzip-lint review`."""

import sys
from collections.abc import Sequence
from typing import BinaryIO

from skillzip_lint.basics.errors import UsageError
from skillzip_lint.basics.terminal import counted, printable
from skillzip_lint.cli import options, output
from skillzip_lint.cli.parsing import input_file, option, takes
from skillzip_lint.edits.reword.question import Ask
from skillzip_lint.engine.opening import settled, workspaces
from skillzip_lint.files.config.config_file import Options
from skillzip_lint.files.formats.lock_file import VERDICTS_FILE
from skillzip_lint.files.formats.verdicts_file import ANSWERS, NO_GUARD, PERSON, Question
from skillzip_lint.modes.judges.open_questions import OpenQuestions, fault_of
from skillzip_lint.reports.json_report import as_json

SHOWN_LINES = 30
QUIT = "quit"
_QUESTIONS = {
    "pair": "Answer equivalent, entails (the first says it all), conflicts or unrelated",
    "type": "What is this? Answer rule, workflow, tool, interface, output or evidence",
    "guard": f'Which tasks alone need this? Write "When ...", or {NO_GUARD} to keep it here',
}


@takes(
    "[PATH]...",
    options.paths_argument,
    options.format_option("text", "json"),
    option(
        "--answers", type=input_file, help="Record the filled-in JSON; - is stdin.", metavar="FILE"
    ),
    option("--by", metavar="NAME", help="Who filled it in."),
    options.config_option,
)
def command(
    given: list[str], form: str, answers: BinaryIO | None, by: str | None, config: str | None
) -> None:
    """Give the verdicts that --reword waits for.

    It asks at the terminal. With --format json it prints the questions for a coding agent to
    fill in, and --answers records the result.
    """
    if bool(answers) != bool(by) or by == PERSON:
        raise UsageError(f"--answers and --by go together, with a name other than `{PERSON}`")
    data = answers.read() if answers else None  # first, since a pipe's writer may need the lock
    with workspaces(given, Options(config, reword=True), writing=data is not None) as opened:
        queues = [OpenQuestions(workspace) for workspace in opened]
        checked = f"Checked {counted(sum(len(each.roots) for each in opened), 'bundle')}"
        if answers and by and data is not None:
            from skillzip_lint.modes.judges.answer_forms import take_form

            recorded, stale = take_form(queues, getattr(answers, "name", "-"), data, by)
            if stale:
                output.complain(f"warning: {counted(stale, 'answer')} fit no open question")
        elif form == "json":
            from skillzip_lint.modes.judges.answer_forms import blank_form

            output.show([as_json(blank_form(queues))])
            return
    if data is None:
        recorded = _interview(queues)
    left = counted(sum(len(queue.pending(None)) for queue in queues), "question")
    added = f"{counted(recorded, 'verdict')} added to {VERDICTS_FILE}"
    advice = " `skillzip-lint --fix --reword` applies them." if recorded else ""
    output.show([f"{checked}: {added}, {left} left.{advice}"])


def _interview(queues: Sequence[OpenQuestions]) -> int:
    """Each answer is saved at once, and no other run waits while the person thinks."""
    recorded, seen = 0, set[Question]()
    for queue in queues:
        while asks := [ask for ask in queue.pending(None) if ask.question not in seen]:
            for number, ask in enumerate(asks, 1):
                seen.add(ask.question)
                output.show(["", f"[{number}/{len(asks)}]", *map(printable, _shown(queue, ask))])
                if (answer := _answer(ask)) == QUIT:
                    return recorded
                recorded += queue.record(PERSON, [ask], {ask.question.id: answer})
                with settled(queue.workspace.top, writing=True):
                    queue.save()
    return recorded


def _shown(queue: OpenQuestions, ask: Ask) -> list[str]:
    lines = []
    for place, passage in zip(ask.places, ask.question.about, strict=True):
        scope = f" under {' > '.join(passage.scope)}" if passage.scope else ""
        lines.append(f"{queue.workspace.shown(place.path)}:{place.line}{scope}")
        body = passage.text.split("\n")
        if "section" in ask.shown:
            body = [place.excerpt, *ask.shown["section"].split("\n")]
        lines += [f"  | {line}" for line in body[:SHOWN_LINES]]
        if len(body) > SHOWN_LINES:
            lines.append(f"  ... and {len(body) - SHOWN_LINES} more lines")
    return lines


def _answer(ask: Ask) -> str:
    """A valid answer, which its first letters are enough for; "" to skip; or QUIT."""
    kind = ask.question.kind
    while True:
        output.show([f"{_QUESTIONS[kind]}. Enter skips, q quits."])
        line = sys.stdin.readline()
        typed = line.strip()
        if not line or typed.lower() in ("q", QUIT):
            return QUIT
        fitting = [c for c in ANSWERS[kind] or (NO_GUARD,) if c.startswith(typed.lower())]
        answer = fitting[0] if typed and len(fitting) == 1 else typed
        if not answer or not (fault := fault_of(ask, answer)):
            return answer
        output.show([f"Sorry, {fault}."])
