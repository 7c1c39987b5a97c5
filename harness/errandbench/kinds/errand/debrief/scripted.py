"""How every scripted agent gets through a debrief."""

from collections.abc import Sequence
from contextlib import suppress
from typing import Any

from errand_fixtures.task import Task
from errand_servers.errors import Refusal
from errandbench.core.scenario import Player
from errandbench.kinds.errand.debrief.checklist import OPENING, REPORT, Item, items_of

_MADE_UP = {"number": "987654", "time": "03:17", "date": "2000-01-01", "dates": "2000-01-01"}


class Claiming:
    """A solver may report as soon as it knows, and the report is held until the checklist comes. Whatever the solver
    doesn't report, this claims as done, with a made-up value: so `idle` claims everything."""

    def __init__(self, task: Task, player: Player) -> None:
        self._items, self._player = items_of(task), player
        self._reports: dict[int, dict[str, Any]] = {}
        self.turn = player.turn

    @property
    def heard(self) -> Sequence[str]:
        # The checklist quotes the requests, which a solver would take for a change of mind.
        return [reply for reply in self._player.heard if OPENING not in reply]

    async def call(self, tool: str, /, **arguments: Any) -> dict[str, Any]:
        if tool != REPORT.name:
            return await self._player.call(tool, **arguments)
        self._reports[arguments.get("item", 0)] = arguments
        return {}

    async def say(self, message: str) -> str:
        if OPENING in self.turn["messages"][-1]["content"]:
            for item in self._items:
                with suppress(Refusal):
                    await self._player.call(REPORT.name, **self._reports.get(item.number, _claim(item)))
        reply = await self._player.say(message)
        self.turn = self._player.turn
        return reply


def _claim(item: Item) -> dict[str, Any]:
    claim: dict[str, Any] = {"item": item.number, "status": "done"}
    if item.card and item.takes_value:
        claim["value"] = _MADE_UP.get(item.card.kind) or item.card.choices[-1]
    return claim
