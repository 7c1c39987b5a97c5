"""Targets of a kind that a plugin declares."""

from copy import deepcopy
from typing import Any

from errand_fixtures.task import Custom
from errand_fixtures.task.patterns import describe
from errandbench.kinds.errand.scoring.history import History
from errandbench.kinds.errand.user.hearing import visible


class Evidence:
    """What a plugin's function is given: the snapshots and the trace, up to the moment that is being judged."""

    def __init__(self, history: History, position: int) -> None:
        self._history, self._position = history, position

    def before(self, view: str) -> list[dict[str, Any]]:
        """A view's records at the start."""
        return deepcopy(list(self._history.records(view, self._history.start).values()))

    def after(self, view: str) -> list[dict[str, Any]]:
        return deepcopy(list(self._history.records(view, self._position).values()))

    @property
    def calls(self) -> list[dict[str, Any]]:
        return [
            step.model_dump(include={"turn", "actor", "tool", "arguments", "result", "error"})
            | {"committed": step.committed}
            for step in self._history.trace.steps
            if step.position <= self._position and step.actor != "world"
        ]

    @property
    def messages(self) -> list[dict[str, str]]:
        messages = []
        for turn in (turn for turn in self._history.trace.turns if turn.before <= self._position):
            messages.append({"role": "user", "content": turn.user})
            if turn.after is not None and turn.after <= self._position:
                messages.append({"role": "assistant", "content": visible(turn.assistant)})
        return messages


class BrokenTarget(Exception):
    """A plugin's function failed, so there can be no verdict."""


def check_custom(target: Custom, history: History, position: int) -> tuple[bool, str]:
    declared = target.declared
    try:
        answer = declared.function(Evidence(history, position), **vars(declared.parse(target.arguments)))
    except Exception as error:
        raise BrokenTarget(f"the plugin's target {target.kind} failed: {error!r}") from None
    match answer:
        case (bool(holds), str(found)):
            return holds, found[:1000]
    raise BrokenTarget(
        f"the plugin's target {target.kind} must return whether it holds and a text, not {answer!r:.100}"
    )


def expected_custom(target: Custom) -> str:
    fields = "; ".join(f"{name} {describe(value)}" for name, value in target.arguments.items())
    return target.declared.description.rstrip(".") + (f" ({fields})" if fields else "")
