"""Catching a server that cuts a long prompt short without a word, as Ollama does at its default context length."""

import json
from dataclasses import replace

from errandbench.agents.models import ModelError, Overflow
from errandbench.agents.models.chat import Chat
from errandbench.core.trace import Usage

_SMALLEST_CONTEXT = 1024
"""A server that reports fewer input tokens for our prompt isn't counting them."""
_USUAL_CHARACTERS_PER_TOKEN = 5
_PADDING_WORDS = 400


async def check_read_whole(chat: Chat, message: str, reported: int) -> None:
    """After the first request of a conversation, with the input tokens that the server reported for it.

    A low count proves nothing, as some chat templates write tools tersely. A count that a longer prompt doesn't raise
    does, so in doubt one padded request is sent. A server that passes is not asked again.
    """
    characters = len(chat.system) + len(json.dumps(chat.tools)) + len(message)
    if not (chat.model.may_truncate and _SMALLEST_CONTEXT <= reported < characters / _USUAL_CHARACTERS_PER_TOKEN):
        return
    counts = []

    def spend(usage: Usage) -> None:
        counts.append(usage.input_tokens)
        chat.meter.spend(usage)

    # At the front, so that a server which counts only what it hasn't cached counts everything.
    padded = Chat(chat.model, replace(chat.meter, spend=spend), "padding " * _PADDING_WORDS + chat.system, chat.tools)
    padded.tell(message)
    try:
        await padded.reply()
    except Overflow:
        # A server that refuses what doesn't fit isn't one that cuts it short.
        counts.clear()
    if counts and 0 < counts[-1] < reported + _PADDING_WORDS / 2:
        raise ModelError(
            f"the server cuts the prompt short: it read {reported:,} tokens of it, and no more of a longer one. "
            "Give it a context of 32,000 tokens or more (for Ollama, set OLLAMA_CONTEXT_LENGTH)"
        )
    chat.model.may_truncate = False
