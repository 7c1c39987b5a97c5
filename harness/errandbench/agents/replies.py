"""An outside agent's reply: `{"message", "usage", "trace_url"}`. Only the message is needed."""

import re
from typing import Annotated, Any, Self

from pydantic import AliasChoices, AliasPath, BaseModel, Field, ValidationError, model_validator

from errandbench.agents.agent import AgentContext
from errandbench.core.trace import Usage

_MOST_USAGES = 1000
_WEB_ADDRESS = re.compile(r"https?://[^\s\x00-\x1f\ud800-\udfff]{1,2000}", re.I)

_Count = Annotated[int, Field(ge=0, le=10**12)]
_CACHED = [AliasPath(f"{side}_tokens_details", "cached_tokens") for side in ("input", "prompt")]


class _Reported(BaseModel):
    """Our names, or a usage object passed on as OpenAI or Anthropic sent it."""

    input_tokens: _Count = Field(validation_alias=AliasChoices("input_tokens", "prompt_tokens"))
    output_tokens: _Count = Field(validation_alias=AliasChoices("output_tokens", "completion_tokens"))
    cached_tokens: _Count | None = Field(default=None, validation_alias=AliasChoices("cached_tokens", *_CACHED))
    cache_write_tokens: _Count | None = None
    cache_read_input_tokens: _Count | None = None
    cache_creation_input_tokens: _Count | None = None
    requests: _Count | None = None
    model: str | None = Field(default=None, max_length=200)

    @model_validator(mode="after")
    def _count_the_cache_as_input(self) -> Self:
        # Anthropic leaves these two out of its input_tokens. Gateways that give both spellings have added them already.
        if self.cached_tokens is None:
            self.input_tokens += (self.cache_read_input_tokens or 0) + (self.cache_creation_input_tokens or 0)
        self.cached_tokens = self.cached_tokens or self.cache_read_input_tokens or 0
        self.cache_write_tokens = self.cache_write_tokens or self.cache_creation_input_tokens or 0
        if self.cached_tokens + self.cache_write_tokens > self.input_tokens:
            raise ValueError("input_tokens must include cached_tokens and cache_write_tokens")
        return self


def take_reply(context: AgentContext, reply: Any) -> str | None:
    """Book the reply's usage and note its trace. Returns its message, or None if it has none."""
    if not isinstance(reply, dict):
        return None
    reported = reply.get("usage") or []
    if not isinstance(reported, list):
        # A sum over the turn, of a number of requests that we don't know unless it says.
        context.spend(_usage(reported, requests=0))
    elif len(reported) > _MOST_USAGES:
        context.spend(_unreadable(f"it lists more than {_MOST_USAGES:,} requests"))
    else:
        for one in reported:
            context.spend(_usage(one, requests=1))
    address = reply.get("trace_url")
    if isinstance(address, str) and _WEB_ADDRESS.fullmatch(address):
        context.episode.trace.turns[-1].trace_url = address
    message = reply.get("message")
    return message if isinstance(message, str) else None


def _usage(reported: Any, requests: int) -> Usage:
    """A mistake here makes the cost unknown. It is no reason to lose the verdict."""
    try:
        counts = _Reported.model_validate(reported, from_attributes=True)
    except ValidationError as error:
        fault = error.errors()[0]
        return _unreadable(": ".join([*map(str, fault["loc"][:1]), fault["msg"].removeprefix("Value error, ")]))
    return Usage(
        requests=counts.requests or requests,
        models=[counts.model] if counts.model else [],
        **counts.model_dump(include={"input_tokens", "output_tokens", "cached_tokens", "cache_write_tokens"}),
    )


def _unreadable(why: str) -> Usage:
    return Usage(unpriced=f"the usage in the agent's reply can't be read ({why})")
