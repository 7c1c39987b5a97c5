"""A solver's recorded steps, and playing them again."""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any, cast

from errand_fixtures.errands.errand import Assistant
from errand_fixtures.task import Call, Say
from errand_fixtures.task.steps import EARLIER_RESULT, uses_names
from errand_servers.errors import Refusal
from errandbench.agents.agent import AgentFailed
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


async def play_written(assistant: Assistant, field: str, steps: Sequence[Call | Say]) -> None:
    """Play a task file's steps whatever comes back, filling in what they take from earlier results."""
    results: dict[str, Any] = {}
    named = uses_names(steps)
    for index, step in enumerate(steps):
        given = step.say if isinstance(step, Say) else step.arguments
        try:
            given = _filled(given, results) if named else given
        except LookupError as error:
            raise AgentFailed(f"{field}[{index}]: {error}") from None
        if isinstance(step, Say):
            await assistant.say(str(given))
            continue
        try:
            results[step.name] = await assistant.call(step.call, **cast(dict[str, Any], given))
        except Refusal as refusal:
            results[step.name] = refusal


def _filled(value: Any, results: dict[str, Any]) -> Any:
    if isinstance(value, dict):
        return {name: _filled(part, results) for name, part in value.items()}
    if isinstance(value, list):
        return [_filled(part, results) for part in value]
    if not isinstance(value, str):
        return value
    if whole := EARLIER_RESULT.fullmatch(value):
        return _looked_up(whole, results)
    return EARLIER_RESULT.sub(lambda use: str(_looked_up(use, results)), value)


def _looked_up(use: re.Match[str], results: dict[str, Any]) -> Any:
    value = results[use[1].lower()]
    if isinstance(value, Refusal):
        raise LookupError(f"{use[0]} has no value, because that call got {value}")
    for key in use[2].lower().split(".")[1:]:
        try:
            value = value[int(key) if isinstance(value, list) else key]
        except (LookupError, ValueError, TypeError):
            has = (
                ", ".join(value)
                if isinstance(value, dict)
                else f"{len(value)} items"
                if isinstance(value, list)
                else ""
            )
            raise LookupError(f"{use[0]}: there is no {key!r} there" + (f"; it has {has}" if has else "")) from None
    return value


def _ids_in(result: dict[str, Any]) -> dict[str, str]:
    return {name: value for name, value in result.items() if name.endswith("_id") and isinstance(value, str)}
