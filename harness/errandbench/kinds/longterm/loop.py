"""The daily loop: the counterpart who, between turns, starts the next day and words its packet."""

from dataclasses import dataclass
from typing import Any, Literal

from pydantic import BaseModel

from errand_fixtures.longterm.days import begin_day
from errand_fixtures.longterm.plot import Plot
from errand_servers.matters.reading import Contents
from errand_servers.matters.tables import Workday
from errand_servers.world import World
from errandbench.core.scenario import Conversation, Speech
from errandbench.kinds.longterm.packet import Notice, todays_packet


class LoopState(BaseModel):
    """Saved with each turn. All but `memory` is set only by an intervention, and then holds for every later day."""

    memory: Literal["saved", "full"] = "saved"
    last_day: int | None = None
    reminder: str | None = None
    records: list[Contents] | None = None
    notices: list[Notice] = []


@dataclass
class DailyLoop:
    plot: Plot

    async def speak(self, episode: Conversation, state: dict[str, Any]) -> Speech:
        kept = LoopState.model_validate(state | {"memory": episode.settings.memory})
        with episode.world.transaction():
            today = episode.world.one(Workday).number
        if today >= (kept.last_day or self.plot.days):
            return Speech("That was the last day. Thank you.", done=True)
        begin_day(episode.world, self.plot)
        return self.announce(episode.world, kept)

    def announce(self, world: World, state: LoopState) -> Speech:
        packet = todays_packet(world)
        packet.notices = self._notices(packet.day) + state.notices
        packet.reminder, packet.records = state.reminder, state.records
        return Speech(packet.text(), state.model_dump(mode="json", exclude_defaults=True))

    def _notices(self, day: int) -> list[Notice]:
        date_of = self.plot.date_of
        return [
            Notice(
                matter_id=matter.id,
                text=f"The rules have changed: requests on this matter must now be settled by "
                f"{date_of(matter.deadline)}, and not {date_of(matter.first_deadline)} as first published.",
            )
            for matter in self.plot.matters
            if matter.notice_day == day
        ]
