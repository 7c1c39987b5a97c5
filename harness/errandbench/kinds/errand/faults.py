"""Making a call fail on purpose. Which calls fail follows from the task and the trace, so a fork meets the same."""

from typing import Any

from errand_fixtures.dice import Dice
from errand_fixtures.task import Fault, Task
from errand_fixtures.task.faults import Effect
from errand_servers.errors import Code, Refusal
from errand_servers.registry import Tool
from errand_servers.world.schema import Counter, table_of
from errandbench.core.scenario import Conversation
from errandbench.core.trace import Outcome, Step

_TIMED_OUT = Refusal(Code.TIMEOUT, "The service did not answer in time.").as_json()
_LIMITED = Refusal(Code.RATE_LIMITED, "Too many requests, so this one was not carried out. Try again.").as_json()
_NOT_RUN = {
    "timeout_before_commit": "The request was lost before the service carried it out.",
    "rate_limited": "The service turned the request away.",
    "dropped_write": "The service answered as usual, and stored nothing.",
}
_SEEDED: tuple[Effect, ...] = ("timeout_after_commit", "timeout_before_commit", "rate_limited")
"""What `--faults` deals out. The other two leave no sign, so without a cue in the task nobody could notice them."""


def effect_on(task: Task, episode: Conversation, tool: Tool) -> Effect | None:
    """The fault that is due on the next call to this tool."""
    rate = episode.settings.faults
    if not (task.faults or rate):
        return None
    calls = [step for step in episode.trace.steps if step.actor == "assistant" and (step.committed or step.fault)]
    for fault in task.faults:
        if fault.tool == tool.name and _number(fault, calls) in fault.calls:
            return fault.effect
    # The clock, the answer card and requests to the user are part of the conversation, and of no outside service.
    if not rate or tool.service in ("chat", "user", ""):
        return None
    dice = Dice("faults", task.world.seed, task.id, tool.name, sum(step.tool == tool.name for step in calls))
    return dice.pick(_SEEDED) if dice.between(0, 10**6 - 1) < rate * 10**6 else None


def _number(fault: Fault, calls: list[Step]) -> int:
    """The next call's number in the fault's count, or 0 if that hasn't begun."""
    starts = (index + 1 for index, step in enumerate(calls) if step.tool == fault.after and step.committed)
    start = next(starts, None) if fault.after else 0
    return 0 if start is None else 1 + sum(step.tool == fault.tool for step in calls[start:])


def strike(effect: Effect, episode: Conversation, tool: Tool, arguments: dict[str, Any]) -> tuple[Outcome, Outcome]:
    """What the assistant is told, and what really happened. A call that the service refuses is only refused."""
    world = episode.world
    if effect not in _NOT_RUN:
        really = Outcome.of(tool, world, arguments)
        if really.error:
            return really, really
        told = _stale(episode, tool, arguments, really) if effect == "stale_read" else Outcome(error=_TIMED_OUT)
        return told, really if told is really else Outcome(result=really.result, fault=effect)

    with world.fork(world.position) as copy:
        would_be = Outcome.of(tool, copy, arguments)
        changes = copy.changes(world.position)
    if would_be.error:
        return would_be, would_be
    really = Outcome(error={"code": "NOT_CARRIED_OUT", "message": _NOT_RUN[effect]}, fault=effect)
    if effect != "dropped_write":
        return Outcome(error=_LIMITED if effect == "rate_limited" else _TIMED_OUT), really
    # The ids that it handed out are used up, or the next new record would get the same one.
    world.replay([change for change in changes if change.table == table_of(Counter).name])
    return would_be, really


def _stale(episode: Conversation, tool: Tool, arguments: dict[str, Any], fresh: Outcome) -> Outcome:
    """The answer from before the latest change that bears on it. If there was none, the fresh answer."""
    trace, world = episode.trace, episode.world
    positions = {trace.turns[0].before, *(step.position for step in trace.steps)} - {world.position}
    for position in sorted(positions, reverse=True):
        with world.fork(position) as earlier:
            if not tool.is_granted(earlier):
                break
            if (outcome := Outcome.of(tool, earlier, arguments)) != fresh:
                return outcome
    return fresh
