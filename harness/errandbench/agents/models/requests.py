"""One request to a model: what is worth trying again, how long to wait, and whose fault a failure is."""

import random
import re
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass

import anyio
from pydantic_ai import exceptions
from pydantic_ai.direct import model_request
from pydantic_ai.messages import ModelMessage, ModelResponse
from pydantic_ai.models import ModelRequestParameters

from errandbench.agents.models import ModelError, ModelFailed, Overflow
from errandbench.agents.models.providers import Model
from errandbench.core.trace import Usage

ATTEMPTS = 7
FIRST_WAIT = 1.0
LONGEST_WAIT = 300
_WORTH_RETRYING = (408, 409, 429)
_OVERFLOW = re.compile(
    r"(exceeds?|longer than|greater than) (the )?(available |model's |maximum )*context"
    r"|context (length|window|size) .{0,20}exceeded",
    re.I,
)
"""How llama.cpp, SGLang and LM Studio say it, which pydantic-ai doesn't recognize."""
_UNPARSED_CALL = re.compile(r"error parsing tool call|failed to parse tool call", re.I)
"""Ollama and llama.cpp answer 500 when their own model writes a call that they can't parse."""
_LOST_REASONING = re.compile(r"thought.?signature|reasoning.?details", re.I)
_BOTCHED = ("MALFORMED_FUNCTION_CALL", "UNEXPECTED_TOOL_CALL", "TOO_MANY_TOOL_CALLS")
_BLOCKED = ("content_filter", "content_policy_violation")
_ACCOUNT_DISABLED = "PUP_LIMITED_DISABLED"
"""Gemini's finish reason. pydantic-ai takes it for a content filter."""


@dataclass
class Meter:
    """Where a caller's tokens and waits are booked."""

    spend: Callable[[Usage], None]
    waiting: Callable[[float], AbstractContextManager[None]] = lambda lost: nullcontext()
    """Surrounds a back-off. It is told the seconds that the failed attempt took."""


async def request(
    model: Model, messages: Sequence[ModelMessage], parameters: ModelRequestParameters, meter: Meter
) -> ModelResponse:
    attempt = 0
    while True:
        attempt += 1
        started = anyio.current_time()
        try:
            return await _attempt(model, messages, parameters, meter)
        except (ModelFailed, ModelError):
            raise
        # Each SDK has exceptions of its own for a broken reply, and any of them may quote the key.
        except Exception as error:
            if isinstance(error, exceptions.ModelHTTPError) and _UNPARSED_CALL.search(str(error.body)):
                meter.spend(Usage(requests=1))
                return ModelResponse([], finish_reason="error", provider_details={"finish_reason": _BOTCHED[0]})
            wait = _wait_after(model, error, attempt)
        with meter.waiting(anyio.current_time() - started):
            await anyio.sleep(wait)


async def _attempt(
    model: Model, messages: Sequence[ModelMessage], parameters: ModelRequestParameters, meter: Meter
) -> ModelResponse:
    response = await model_request(
        model.client, messages, model_settings=model.settings, model_request_parameters=parameters, instrument=False
    )
    meter.spend(
        Usage(
            requests=1,
            input_tokens=response.usage.input_tokens,
            cached_tokens=response.usage.cache_read_tokens,
            cache_write_tokens=response.usage.cache_write_tokens,
            output_tokens=response.usage.output_tokens,
            models=[model.without_keys(response.model_name or model.label)],
        )
    )
    details = response.provider_details or {}
    if details.get("finish_reason") == _ACCOUNT_DISABLED:
        raise ModelError(f"{model.label} answered {_ACCOUNT_DISABLED}: the account is limited or disabled")
    if response.finish_reason == "content_filter":
        said = details.get("refusal") or response.text or details.get("finish_reason") or "no reason was given"
        raise ModelFailed(f"the model refused: {_excerpt(model, said)}")
    if response.finish_reason == "error" and not botched_a_call(response):
        raise exceptions.ModelAPIError(model.label, f"the reply ended in an error: {details.get('finish_reason')}")
    # Google's SDK reads an empty body as an empty reply, which must not pass for the model's silence.
    if not response.parts and response.finish_reason is None and not details.get("finish_reason"):
        raise exceptions.ModelAPIError(model.label, "the reply was empty")
    return response


def botched_a_call(response: ModelResponse) -> bool:
    """Gemini holds back a call that it can't parse, and gives that as the reason for stopping."""
    return str((response.provider_details or {}).get("finish_reason")) in _BOTCHED


def _wait_after(model: Model, error: Exception, attempt: int) -> float:
    """The seconds until the next attempt. If there should be none, it raises the failure as ours."""
    status = error.status_code if isinstance(error, exceptions.ModelHTTPError) else None
    if isinstance(error, exceptions.ModelHTTPError):
        problem = f"{model.label} answered {status}: {_excerpt(model, error.body)}"
    else:
        cause = f" ({error.__cause__})" if error.__cause__ else ""
        problem = f"no usable reply from {model.label}: {_excerpt(model, f'{error}{cause}')}"

    if isinstance(error, exceptions.ModelContextWindowExceededError) or (status == 400 and _OVERFLOW.search(problem)):
        raise Overflow("the conversation overflowed the model's context") from None
    # OpenAI's screening of prompts comes and goes, and turns the request away before the model has seen it.
    if getattr(error, "provider_error_code", None) == "invalid_prompt":
        raise ModelError(problem) from None
    if status == 400 and model.compatible and _LOST_REASONING.search(problem):
        raise ModelError(f"{problem}. If OpenRouter is behind this address, use model:openrouter:NAME") from None
    if isinstance(error, exceptions.ContentFilterError) or getattr(error, "provider_error_code", None) in _BLOCKED:
        raise ModelFailed(f"the model refused: {_excerpt(model, error)}") from None
    if status == 401:
        # The body is left out: it often quotes a part of the key, which we could not recognize.
        variables = " or ".join(model.key_variables) or "the credentials"
        raise ModelError(f"{model.label} answered 401: the key was refused. Check {variables}") from None
    hopeless = isinstance(error, exceptions.ModelQuotaExceededError | exceptions.UserError)
    if hopeless or (status is not None and status < 500 and status not in _WORTH_RETRYING):
        raise ModelError(problem) from None
    if attempt >= ATTEMPTS:
        raise ModelError(f"after {attempt} attempts, {problem}") from None

    asked: float = getattr(error, "retry_after", None) or 0
    if asked > LONGEST_WAIT:
        raise ModelError(f"asked to wait {asked:g} s; {problem}") from None
    # The jitter keeps concurrent episodes from all coming back at once.
    return max(asked, FIRST_WAIT * 2.0 ** (attempt - 1) * random.uniform(0.75, 1.25))


def _excerpt(model: Model, said: object) -> str:
    return " ".join(model.without_keys(str(said)).split())[:400]
