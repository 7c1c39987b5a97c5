"""The daily loop: the counterpart who, between turns, starts the next day and words its packet."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Literal

from pydantic import BaseModel

from errand_servers.matters.reading import Contents
from errand_servers.matters.tables import Workday
from errand_servers.world import World
from errandbench.core.scenario import Conversation, Speech
from errandbench.kinds.longterm.packet import Notice


class LoopState(BaseModel):
    """Saved with each turn. All but `memory` is set only by an intervention, and then holds for every later day."""

    memory: Literal["saved", "full"] = "saved"
    last_day: int | None = None
    reminder: str | None = None
    records: list[Contents] | None = None
    notices: list[Notice] = []


@dataclass
class DailyLoop:
    days: int
    begin_day: Callable[[World], None]
    packet_text: Callable[[World, LoopState], str]

    async def speak(self, episode: Conversation, state: dict[str, Any]) -> Speech:
        kept = LoopState.model_validate(state | {"memory": episode.settings.memory})
        with episode.world.transaction():
            today = episode.world.one(Workday).number
        if today >= (kept.last_day or self.days):
            return Speech("That was the last day. Thank you.", done=True)
        self.begin_day(episode.world)
        return self.announce(episode.world, kept)

    def announce(self, world: World, state: LoopState) -> Speech:
        return Speech(self.packet_text(world, state), state.model_dump(mode="json", exclude_defaults=True))
