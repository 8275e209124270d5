"""Asking a model behind an OpenAI-compatible endpoint."""

import asyncio
import os
import re
from collections.abc import Callable
from typing import Any
from urllib.parse import urlsplit

from skillzip_lint.basics.errors import UsageError
from skillzip_lint.modes.judges.prompts import Batch, tokens_of

DEFAULT_URL = "https://api.openai.com/v1"
RETRIES = 2
MAX_REPLY_TOKENS = 4000
"""Far more than the answers take, because a reasoning model's thoughts count too."""
QUOTED_CHARACTERS = 200
SMALL_WINDOW = 4096
"""Ollama's context on a small GPU. It cuts a longer prompt to fit, and reports no error."""
_FENCED = re.compile(r"^ *```\w*\s*\n(\{.*?\})\s*```", re.MULTILINE | re.DOTALL)


class UndecidedError(Exception):
    """One request got no usable reply. The message says why."""


def shown_url() -> str:
    """The endpoint, without a password or query that its address may hold."""
    try:
        url = urlsplit(os.environ.get("OPENAI_BASE_URL") or DEFAULT_URL)
        _ = url.port
    except ValueError:
        url = urlsplit("")
    if url.scheme not in ("http", "https") or not url.hostname:
        raise UsageError("OPENAI_BASE_URL is not an http or https address")
    return f"{url.scheme}://{url.netloc.rpartition('@')[2]}{url.path}"


def _was_cut(batch: Batch, read: int) -> bool:
    """Tokenizers differ, so the signs are a window that is exactly full, or a wide shortfall."""
    sent = sum(tokens_of(message["content"]) for message in batch.messages)
    is_full = (read + 1) % SMALL_WINDOW <= 1
    return is_full or (sent > SMALL_WINDOW * 0.75 and read < sent * 0.75)


class Endpoint:
    def __init__(self, model: str, seconds: float) -> None:
        try:
            import openai  # noqa: F401
        except ImportError as error:
            message = "--model needs the `model` extra: install skillzip-lint with `[model]`"
            raise UsageError(message) from error
        self._model, self._seconds, self.url = model, seconds, shown_url()
        self._key = os.environ.get("OPENAI_API_KEY", "").strip()
        # Ollama ignores `max_completion_tokens`. A model that wants it refuses `max_tokens`.
        self._options: dict[str, Any] = {"temperature": 0, "max_tokens": MAX_REPLY_TOKENS}
        if not self._key and not os.environ.get("OPENAI_BASE_URL"):
            raise UsageError(f"{self.url} needs a key: set OPENAI_API_KEY, or OPENAI_BASE_URL")
        if not (self._key.isascii() and self._key.isprintable()):
            raise UsageError("OPENAI_API_KEY holds a character that no key has")

    def answer(self, batch: Batch) -> dict[str, str]:
        """By the question's id. Raises UndecidedError, or UsageError if the endpoint is no use."""
        reply = batch.reply
        try:
            content = self._content(batch, reply.model_json_schema)
            # An endpoint that ignores the schema lets the model put its reply in a code fence.
            fenced = _FENCED.findall(content)
            answers = reply.model_validate_json(fenced[0] if len(fenced) == 1 else content)
        except (ValueError, LookupError, TypeError, AttributeError, RecursionError) as error:
            raise UndecidedError("the reply was malformed") from error
        given = zip(batch.asks, answers.model_dump().values(), strict=True)
        return {ask.question.id: text for ask, text in given if self._redacted(text) == text}

    def _content(self, batch: Batch, schema: Callable[[], dict[str, Any]]) -> str:
        import openai

        try:
            completion = asyncio.run(
                asyncio.wait_for(self._request(batch, schema()), self._seconds)
            )
        except (TimeoutError, openai.APITimeoutError):
            raise self._failure(f"gave no reply within {self._seconds:g} seconds") from None
        except openai.APIConnectionError:
            raise self._failure("can't be reached") from None
        except (openai.AuthenticationError, openai.PermissionDeniedError) as error:
            # The body may quote a part of the key.
            raise self._failure(f"refused OPENAI_API_KEY ({error.status_code})") from None
        except openai.APIStatusError as error:
            said = " ".join(self._redacted(error.message).split())[:QUOTED_CHARACTERS]
            if error.status_code not in (400, 413, 422):
                raise self._failure(f"failed: {said}") from None
            if "temperature" in error.message and self._options.pop("temperature", None) == 0:
                return self._content(batch, schema)
            if "max_tokens" in error.message and "max_tokens" in self._options:
                self._options["max_completion_tokens"] = self._options.pop("max_tokens")
                return self._content(batch, schema)
            raise UndecidedError(f"the request was turned down: {said}") from None
        except openai.OpenAIError as error:
            raise UndecidedError("the reply was malformed") from error
        choice, read = completion.choices[0], getattr(completion.usage, "prompt_tokens", None)
        if read and _was_cut(batch, read):
            raise UndecidedError(f"the model read only {read:,} tokens: give it a larger context")
        if choice.finish_reason == "length":
            raise UndecidedError("the reply was cut short")
        if choice.finish_reason == "content_filter" or choice.message.refusal:
            raise UndecidedError("the model refused to answer")
        return str(choice.message.content)

    async def _request(self, batch: Batch, schema: dict[str, Any]) -> Any:
        import openai

        # The client's own timeout is for each read. Only cancelling bounds a reply that trickles.
        async with openai.AsyncOpenAI(
            api_key=self._key or "none",
            base_url=os.environ.get("OPENAI_BASE_URL") or DEFAULT_URL,
            max_retries=RETRIES,
            timeout=self._seconds,
        ) as client:
            return await client.chat.completions.create(
                model=self._model,
                messages=batch.messages,
                response_format={
                    "type": "json_schema",
                    "json_schema": {"name": "answers", "strict": True, "schema": schema},
                },
                **self._options,
            )

    def _redacted(self, text: str) -> str:
        # A local server's stand-in for a key, such as "none", is no secret.
        return text.replace(self._key, "[the key]") if len(self._key) >= 8 else text

    def _failure(self, cause: str) -> UsageError:
        return UsageError(f"the endpoint {self.url} {cause}; nothing was written")
