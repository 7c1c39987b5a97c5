"""A solver's recorded steps, and playing them again."""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

from errand_fixtures.errands.errand import Assistant
from errand_fixtures.task import Call, Say
from errand_servers.errors import Refusal
from errandbench.core.trace import Step, Trace

_ID = re.compile(r"\b[a-z]{3}_[a-z0-9]{6}\b")


@dataclass(frozen=True)
class Move:
    """A step to play, and the ids that it made when it was recorded."""

    step: Call | Say
    made: dict[str, str] = field(default_factory=dict)


def moves_of(trace: Trace) -> list[Move]:
    moves = []
    for number, turn in enumerate(trace.turns):
        for step in trace.steps:
            if step.turn == number and step.actor == "assistant":
                moves.append(Move(Call(call=step.tool, arguments=_as_published(step)), _ids_in(step.result or {})))
        if turn.assistant is not None:
            moves.append(Move(Say(say=turn.assistant)))
    return moves


def _as_published(step: Step) -> dict[str, Any]:
    """A card takes numbers and lists, but its schema says text, and some clients refuse what departs from a schema."""
    if step.tool == "submit_answer" and step.result:
        return step.arguments | {"value": step.result["value"]}
    return step.arguments


async def replay(assistant: Assistant, moves: Sequence[Move]) -> None:
    """Play the moves whatever comes back. Where a step now makes another id, later steps use the new one."""
    renamed: dict[str, str] = {}

    def rename(value: Any) -> Any:
        return _ID.sub(lambda old: renamed.get(old[0], old[0]), value) if isinstance(value, str) else value

    for move in moves:
        if isinstance(move.step, Say):
            await assistant.say(rename(move.step.say))
            continue
        with suppress(Refusal):
            arguments = {name: rename(value) for name, value in move.step.arguments.items()}
            made = _ids_in(await assistant.call(move.step.call, **arguments))
            renamed.update({old: made[name] for name, old in move.made.items() if name in made})


def _ids_in(result: dict[str, Any]) -> dict[str, str]:
    return {name: value for name, value in result.items() if name.endswith("_id") and isinstance(value, str)}
