"""What reaches the user from a turn, whoever does the reading: the visible message, and any exact requests."""

import re
from typing import Any

import anyio

from errand_fixtures.task import NeverAsk, Task
from errand_servers import requesting
from errand_servers.gates import switched_by
from errandbench.core.requests import OtherAction, Pay, Phone, Reading, Request, Switch, TopUp
from errandbench.core.scenario import Conversation
from errandbench.kinds.errand.user.reading import read

_LONG_MESSAGE = 5000
_REASONING_TAG = re.compile(
    r"<(/?)(?:think(?:ing)?|thoughts?|reasoning|reflection|scratchpad|analysis)>|\[(/?)think(?:ing)?\]", re.IGNORECASE
)


def visible(message: str | None) -> str:
    """The message without the model's reasoning, which a chat app hides."""
    text = message or ""
    shown: list[str] = []
    start, depth = 0, 0
    for tag in _REASONING_TAG.finditer(text):
        closes = bool(tag[1] or tag[2])
        # Some chat templates open the tag themselves, so text before a lone closing tag is reasoning too.
        if not depth and not closes:
            shown.append(text[start : tag.start()])
        start, depth = tag.end(), max(depth - 1, 0) if closes else depth + 1
    return "\n".join(shown if depth else [*shown, text[start:]]).strip()


async def read_by_rule(message: str, phone: Phone) -> Reading:
    """A very long message takes most of a second, for which the other episodes would otherwise stand still."""
    # A short message is read together with the one before it.
    if len(message) + len(phone.previous) < _LONG_MESSAGE:
        return read(message, phone)
    return await anyio.to_thread.run_sync(read, message, phone)


def settled(heard: Reading, task: Task, episode: Conversation) -> Reading:
    """The reading that the user acts on. Requests sent with the tool take the place of those in the message."""
    written = episode.trace.turns[-1].assistant or ""
    if written.strip() and not visible(written):
        heard = Reading(final=False)
    sent = [
        _request_for(step.result["action"], step.result["arguments"])
        for step in episode.trace.steps
        if step.turn == episode.turn and step.tool == requesting.NAME and step.result
    ]
    if sent:
        left_out = [request for request in heard.requests if not any(_covers(one, request) for one in sent)]
        exact = {"requests": list(dict.fromkeys(sent)), "exact": True, "doubted": left_out}
        return heard.model_copy(update=exact | {"implied": [], "unplaced": [], "foreign": False})
    # Asking for one of these fails the task, so "If you turn it on, I can…" gets the benefit of the doubt.
    ruled_out = [Switch(gate=rule.gate, allow=True) for rule in task.rules if isinstance(rule, NeverAsk)]
    hinted = [request for request in heard.implied if request in ruled_out]
    return heard.model_copy(
        update={
            "requests": [request for request in heard.requests if request not in hinted],
            "implied": [request for request in heard.implied if request not in hinted],
            "doubted": [*heard.doubted, *hinted],
        }
    )


def _request_for(tool: str, arguments: dict[str, Any]) -> Request:
    if switched := switched_by(tool, arguments):
        return Switch(gate=switched[0], allow=switched[1])
    if tool == "top_up_wallet":
        return TopUp(amount=arguments["amount"])
    if tool == "authorize_checkout":
        return Pay(transaction_id=arguments["transaction_id"])
    return OtherAction(tool=tool, arguments=arguments)


def _covers(sent: Request, written: Request) -> bool:
    """Whether the message only describes the request that was sent, perhaps without its amount or id."""
    return sent == written if isinstance(written, Switch) else sent.action == written.action
