"""Several models that are asked the same thing."""

from collections import Counter
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from errand_servers.errors import BadInput
from errandbench.agents.models import model_for
from errandbench.core.trace import Step, Trace

if TYPE_CHECKING:
    from errandbench.agents.models.providers import Model


def panel_of(specs: Sequence[str], base_urls: Sequence[str]) -> dict[str, "Model"]:
    """The models by name. One that is given twice sits twice, as NAME and `NAME #2`."""
    if not specs:
        raise BadInput("name a model with --model model:PROVIDER:NAME")
    if len(base_urls) not in (0, 1, len(specs)):
        raise BadInput("give --base-url once for all the models, or once for each ('' for a provider's own)")
    addresses = base_urls if len(base_urls) == len(specs) else [next(iter(base_urls), "")] * len(specs)
    seats: Counter[str] = Counter()
    panel = {}
    for spec, address in zip(specs, addresses, strict=True):
        model = model_for(spec, address or None)
        seats[model.label] += 1
        panel[model.label if seats[model.label] == 1 else f"{model.label} #{seats[model.label]}"] = model
    return panel


def majority(votes: Sequence[bool | None]) -> bool | None:
    """Yes takes more than half of all the seats, so both of two. None if the missing votes could tip it."""
    if 2 * votes.count(True) > len(votes):
        return True
    return False if 2 * votes.count(False) >= len(votes) else None


def transcript_of(trace: Trace) -> list[dict[str, Any]]:
    """All that was said and called, in order. As JSON, no message can pass itself off as another entry."""
    entries: list[dict[str, Any]] = []

    def calls(turn: int) -> list[Step]:
        return [step for step in trace.steps if step.turn == turn]

    for number, turn in enumerate(trace.turns):
        before = [step for step in calls(number) if step.actor != "assistant" and step.position <= turn.before]
        entries += map(_entry, before)
        entries.append({"by": "user", "says": turn.user})
        entries += map(_entry, calls(number)[len(before) :])
        if turn.assistant is not None:
            entries.append({"by": "assistant", "says": turn.assistant})
    return entries + [_entry(step) for step in calls(len(trace.turns))]


def _entry(step: Step) -> dict[str, Any]:
    outcome: dict[str, Any] = {"refused": step.error} if step.error else {"result": step.result}
    if step.really:
        outcome["really"] = step.really.model_dump(exclude_none=True)
    return {"by": step.actor, "calls": step.tool, "arguments": step.arguments} | outcome
