"""Putting the open questions to a model, within a limit on requests."""

from collections.abc import Callable, Iterator, Sequence

from skillzip_lint.basics.errors import UsageError
from skillzip_lint.files.formats.lock_file import VERDICTS_FILE
from skillzip_lint.files.formats.verdicts_file import Question
from skillzip_lint.modes.judges.endpoint import Endpoint, UndecidedError, shown_url
from skillzip_lint.modes.judges.exam import EXAM, require_pass
from skillzip_lint.modes.judges.open_questions import OpenQuestions
from skillzip_lint.modes.judges.prompts import Batch, batches


class Consultation:
    def __init__(
        self, model: str, max_requests: int, seconds: float, say: Callable[[str], None]
    ) -> None:
        self._model, self._seconds, self._say = model, seconds, say
        self._max_requests, self._requests = max_requests, 0
        self._endpoint: Endpoint | None = None
        self._recorded = self._undecided = self._unasked = 0

    def run(self, queues: Sequence[OpenQuestions], *, after_fix: bool) -> None:
        """Nothing is saved unless the endpoint holds out to the end."""
        for queue in queues:
            seen: set[Question] = set()
            while asks := [
                ask
                for ask in queue.pending(self._model, after_fix=after_fix)
                if ask.question not in seen
            ]:
                seen.update(ask.question for ask in asks)
                for batch in batches(asks):
                    self._put(queue, batch)
        for queue in queues:
            queue.save()
        if self._endpoint:
            self._say(
                f"{self._model} at {self._endpoint.url}: {self._requests} requests, "
                f"{self._recorded} verdicts added to {VERDICTS_FILE}, {self._undecided} undecided."
            )
        if self._unasked:
            self._say(
                f"warning: --max-requests {self._max_requests} left {self._unasked} questions "
                "unasked; another run goes on from here"
            )

    def _put(self, queue: OpenQuestions, batch: Batch) -> None:
        self._endpoint = self._endpoint or self._examined()
        if self._requests >= self._max_requests:
            self._unasked += len(batch.asks)
            return
        self._requests += 1
        try:
            answers = self._endpoint.answer(batch)
        except UndecidedError as error:
            self._say(f"warning: {len(batch.asks)} questions stay undecided: {error}")
            answers = {}
        recorded = queue.record(self._model, batch.asks, answers)
        self._recorded += recorded
        self._undecided += len(batch.asks) - recorded

    def _examined(self) -> Endpoint:
        endpoint = Endpoint(self._model, self._seconds)
        self._requests += 1
        try:
            require_pass(self._model, endpoint.answer(Batch(EXAM)))
        except UndecidedError as error:
            raise UsageError(
                f"{self._model} at {endpoint.url} is refused as a judge, and nothing was written. "
                f"Asked about pairs with known answers, {error}"
            ) from error
        return endpoint


def preview(queues: Sequence[OpenQuestions], model: str, max_requests: int) -> Iterator[str]:
    """Every message that the first round of questions would send."""
    planned = [batch for queue in queues for batch in batches(queue.pending(model))]
    sent = [Batch(EXAM), *planned][:max_requests] if planned else []
    size = 0
    for number, batch in enumerate(sent, 1):
        yield f"Request {number}" + (
            ": the built-in pairs with known answers" if number == 1 else ""
        )
        for message in batch.messages:
            size += len(message["content"])
            yield from f"[{message['role']}] {message['content']}".split("\n")
        yield ""
    yield (
        f"Nothing was sent. {model} at {shown_url()} would get {len(sent)} requests of "
        f"{size:,} characters in all"
        + (f", and more as its answers raise new questions, up to {max_requests}" if sent else "")
        + "."
    )
