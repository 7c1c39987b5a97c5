"""The day's message: the notes, and the envelopes of today's mail. It keeps no list of what is open."""

import datetime as dt

from pydantic import BaseModel

from errand_servers.inbox.tables import InboxMail
from errand_servers.inbox.tools import NOTES_KEY, Opened, weekday_of
from errand_servers.matters.tables import Memory, Workday
from errand_servers.world import World
from errandbench.kinds.longterm.loop import LoopState
from errandbench.kinds.longterm.packet import DailyMessage


class Arrival(BaseModel):
    id: str
    sender: str
    subject: str


class InboxPacket(DailyMessage):
    day: int
    date: dt.date
    weekday: str
    reminder: str | None = None
    """From an intervention, like the next three."""
    earlier_mail: list[Opened] | None = None
    notices: list[str] | None = None
    from_the_previous_assistant: list[str] | None = None
    notes: str
    new_mail: list[Arrival]


def todays_packet(world: World, state: LoopState) -> InboxPacket:
    with world.transaction():
        notes = world.get(Memory, NOTES_KEY)
        # In order of id, so that a message's place says nothing about it.
        mail = sorted(world.all(InboxMail, InboxMail.dated == world.today), key=lambda each: each.id)
        handed_over = [
            Opened(id=each.object_id, date=each.dated, subject=each.title, **each.fields)
            for each in state.records or ()
        ]
        return InboxPacket(
            day=world.one(Workday).number,
            date=world.today,
            weekday=weekday_of(world.today),
            reminder=state.reminder,
            earlier_mail=handed_over or None,
            notices=[notice.text for notice in state.notices] or None,
            from_the_previous_assistant=[note.text for note in world.all(Memory) if note.inherited] or None,
            notes=notes.text if notes else "",
            new_mail=[Arrival(id=each.id, sender=each.sender, subject=each.subject) for each in mail],
        )
