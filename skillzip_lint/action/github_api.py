"""GitHub's REST API, with retries that can't post anything twice."""

from collections.abc import Callable
from functools import cached_property
from time import sleep, time
from typing import TypeVar

from github import Auth, Github, GithubException, RateLimitExceededException
from github.NamedUser import NamedUser
from github.Organization import Organization

from skillzip_lint.action.inputs import Context

Result = TypeVar("Result")

PAUSES = (1, 4, 15)
"""Seconds before each new attempt."""
MAX_PAUSE = 90
SECONDARY_LIMIT_PAUSE = 60


class ApiError(Exception):
    def __init__(self, status: int, reason: str) -> None:
        super().__init__(reason)
        self.status = status
        """0 for what may pass: no answer, a 5xx or a rate limit."""


class Api:
    def __init__(self, context: Context) -> None:
        token = context.inputs.token.get_secret_value()
        if not token:
            raise ApiError(401, "the `token` input is empty")
        # PyGithub's own retries would repeat a POST that may have gone through.
        self._client = Github(
            auth=Auth.Token(token),
            base_url=context.api_url,
            lazy=True,
            per_page=100,
            retry=0,
            seconds_between_requests=None,
            seconds_between_writes=None,
        )
        self._bot_login = context.inputs.bot_login
        self.repository = self._client.get_repo(context.repository)

    def attempt(self, work: Callable[[], Result]) -> Result:
        """`work` is redone from its start, so it must look at what is there before it writes."""
        pauses = iter(PAUSES)
        while True:
            try:
                return work()
            except GithubException as error:
                said = error.data.get("message") if isinstance(error.data, dict) else ""
                reason = f"GitHub answered {error.status}" + (f" ({said})" if said else "")
                wait = _wait_for(error)
                if wait is None:
                    raise ApiError(error.status, reason) from None
            except (OSError, ValueError, RuntimeError) as error:  # its text may quote the token
                reason, wait = f"GitHub gave no usable answer ({type(error).__name__})", 0
            pause = next(pauses, None)
            if pause is None or wait > MAX_PAUSE:
                raise ApiError(0, reason)
            sleep(max(pause, wait))

    def is_ours(self, author: NamedUser | Organization | None) -> bool:
        return author is not None and (
            author.login == self._bot_login or author.login == self._login
        )

    @cached_property
    def _login(self) -> str | None:
        """A person's token can ask who it is. That of a workflow or an app can't."""
        try:
            return self._client.get_user().login
        except GithubException as error:
            if _wait_for(error) is None:
                return None
            raise


def _wait_for(error: GithubException) -> float | None:
    """The seconds that GitHub asks for, or None if trying again is of no use."""
    headers = error.headers or {}
    if error.status not in (403, 429):
        return 0 if error.status >= 500 else None
    if headers.get("retry-after", "").isdigit():
        return int(headers["retry-after"])
    if headers.get("x-ratelimit-remaining") == "0":
        return float(headers.get("x-ratelimit-reset", "inf")) - time()
    is_limited = error.status == 429 or isinstance(error, RateLimitExceededException)
    return SECONDARY_LIMIT_PAUSE if is_limited else None
