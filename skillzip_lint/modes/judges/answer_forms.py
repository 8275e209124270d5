"""The open questions as JSON for a coding agent, and its answers read back."""

from collections.abc import Sequence
from typing import Any, Literal

from pydantic import BaseModel, ValidationError

from skillzip_lint.basics.errors import UsageError
from skillzip_lint.edits.reword.question import Ask
from skillzip_lint.files.formats.verdicts_file import ANSWERS
from skillzip_lint.modes.judges.exam import EXAM, require_pass
from skillzip_lint.modes.judges.open_questions import OpenQuestions, fault_of
from skillzip_lint.modes.judges.prompts import instructions

HOW = (
    "Set each question's `answer` as `instructions` says for its `kind`, or leave it null. "
    "Those with no `places` have known answers, and all of them must be answered. "
    "Then run: skillzip-lint review --answers FILE --by YOUR-NAME"
)


class _Answer(BaseModel):
    id: str
    answer: str | None


class _Form(BaseModel):
    version: Literal[1]
    questions: list[_Answer]


def blank_form(queues: Sequence[OpenQuestions]) -> dict[str, Any]:
    def entry(ask: Ask, queue: OpenQuestions) -> dict[str, Any]:
        places = [{"path": queue.workspace.shown(p.path), "line": p.line} for p in ask.places]
        question = ask.question
        return {
            "id": question.id,
            "kind": question.kind,
            "places": places,
            **ask.shown,
            "answer": None,
        }

    entries = [entry(ask, queue) for queue in queues for ask in queue.pending(None)]
    return {
        "version": 1,
        "how": HOW,
        "instructions": {kind: instructions(kind) for kind in ANSWERS},
        "questions": [*(entry(ask, queues[0]) for ask in EXAM), *entries] if entries else [],
    }


def take_form(
    queues: Sequence[OpenQuestions], name: str, data: bytes, judge: str
) -> tuple[int, int]:
    """Records all of the answers or none. Counts them, and those to no open question."""
    try:
        form = _Form.model_validate_json(data.removeprefix(b"\xef\xbb\xbf"))
    except ValidationError as error:
        fault = error.errors()[0]
        where = ".".join(map(str, fault["loc"]))
        cause = f"`{where}`: {fault['msg']}" if where else fault["msg"]
        raise UsageError(f"{name}: {cause}") from error
    answers = {each.id: each.answer.strip() for each in form.questions if each.answer}
    if not form.questions:
        return 0, 0
    require_pass(judge, answers)
    recorded, known = 0, {ask.question.id for ask in EXAM}
    for queue in queues:
        asks = [ask for ask in queue.pending(judge) if ask.question.id in answers]
        for ask in asks:
            if problem := fault_of(ask, answers[ask.question.id]):
                raise UsageError(f"{name}: question {ask.question.id}: {problem}")
        recorded += queue.record(judge, asks, answers)
        known.update(ask.question.id for ask in asks)
    for queue in queues:
        queue.save()
    return recorded, len(answers.keys() - known)
