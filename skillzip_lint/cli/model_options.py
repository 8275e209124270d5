"""The options of `check` that put questions to a model."""

from skillzip_lint.basics.errors import UsageError
from skillzip_lint.basics.terminal import printable
from skillzip_lint.cli import output
from skillzip_lint.engine.run import Request, open_request
from skillzip_lint.files.formats.verdicts_file import PERSON
from skillzip_lint.modes.judges.ask_model import Consultation, preview
from skillzip_lint.modes.judges.open_questions import OpenQuestions


def consult(
    request: Request, model: str, max_requests: int, seconds: float, *, fixing: bool, shows: bool
) -> None:
    """Record the model's verdicts, which the check then reads; or only show what it would get."""
    if request.is_change:
        raise UsageError("--model doesn't go with --staged, --base or --pre-commit")
    if model.strip() in ("", PERSON):
        raise UsageError("--model takes the name of a model")
    with open_request(request._replace(write=not shows)) as opened:
        queues = [OpenQuestions(workspace) for workspace in opened]
        if shows:
            output.show(map(printable, preview(queues, model, max_requests)))
        else:
            Consultation(model, max_requests, seconds, output.complain).run(
                queues, after_fix=fixing
            )
