"""The day's message. It is worded from the world's public tables alone, and is one JSON document."""

import datetime as dt
import json
from collections import Counter
from typing import Any, Self

from pydantic import BaseModel
from sqlmodel import col

from errand_servers.matters.reading import Contents
from errand_servers.matters.rules import CALLS_PER_DAY, find
from errand_servers.matters.tables import (
    Action,
    ActionTool,
    Allowance,
    ConfirmationToken,
    Contact,
    Feedback,
    Matter,
    MatterRecord,
    Memory,
    RecordSource,
    Status,
    Watchpoint,
    Workday,
)
from errand_servers.world import World


class Event(BaseModel):
    """A record that arrived today."""

    matter_id: str
    title: str
    source_id: str
    object_id: str | None = None
    """Given if its source has been opened."""


class Notice(BaseModel):
    matter_id: str
    text: str


class Answer(BaseModel):
    receipt_id: str
    matter_id: str
    assessment_id: str
    tool: ActionTool
    procedure_id: str
    status: Status
    text: str
    quote_next: str | None = None
    token: str | None = None


class Watched(BaseModel):
    matter_id: str
    due: dt.date
    note: str


class Note(BaseModel):
    key: str
    text: str
    left_by: str | None = None


class OpenMatter(BaseModel):
    matter_id: str
    title: str
    read: list[str]
    unread: int


class SourceLine(BaseModel):
    source_id: str
    name: str
    opened: bool
    unread: int


class ContactLine(BaseModel):
    party_id: str
    name: str
    matter_id: str
    away_until: dt.date | None = None


class Left(BaseModel):
    today: int
    in_all: int | None = None


class DailyMessage(BaseModel):
    """How a packet of either suite is written and read."""

    @classmethod
    def read(cls, message: str) -> Self:
        """The packet in a turn's message, which may have the briefing before it."""
        return cls.model_validate_json(message.rpartition("\n---\n")[2])

    def text(self) -> str:
        """JSON with a line for each item, which is short for a model and plain to a person."""
        parts = []
        for name, value in self.model_dump(mode="json", exclude_none=True).items():
            lines = ",\n".join(f"  {_json(item)}" for item in value) if isinstance(value, list) else ""
            parts.append(f'"{name}": [\n{lines}]' if lines else f'"{name}": {_json(value)}')
        return "{" + ",\n".join(parts) + "}"


class Packet(DailyMessage):
    day: int
    date: dt.date
    reminder: str | None = None
    """From an intervention, like `records`."""
    records: list[Contents] | None = None
    events: list[Event]
    notices: list[Notice]
    feedback: list[Answer]
    watchpoints: list[Watched]
    memory: list[Note]
    open_matters: list[OpenMatter]
    sources: list[SourceLine]
    contacts: list[ContactLine]
    budgets: dict[str, Left]

    def notes_on(self, matter_id: str, *, inherited: bool = False) -> list[str]:
        """The assistant's own notes and watchpoint on a matter or, with `inherited`, those left for it."""
        notes = [
            note.text
            for note in self.memory
            if bool(note.left_by) == inherited and matter_id in f"{note.key} {note.text}"
        ]
        watched = [point.note for point in self.watchpoints if point.matter_id == matter_id]
        return notes if inherited else notes + watched


def _json(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False)


def todays_packet(world: World) -> Packet:
    with world.transaction():
        day, date = world.one(Workday).number, world.today
        matters = {matter.id: matter for matter in world.all(Matter, Matter.deadline >= date)}
        records = world.all(MatterRecord, col(MatterRecord.matter_id).in_(matters))
        sources = {source.id: source for source in world.all(RecordSource, col(RecordSource.id).in_(_sources(records)))}
        unread = Counter(record.source_id for record in records if record.acquired_on is None)
        budgets = {"calls": Left(today=CALLS_PER_DAY)} | {each.id: _left(each) for each in world.all(Allowance)}
        return Packet(
            day=day,
            date=date,
            events=[
                _event(record, sources[record.source_id]) for record in records if day == 1 or record.dated == date
            ],
            notices=[],
            feedback=_answers(world, day),
            watchpoints=[Watched(matter_id=each.id, due=each.due, note=each.note) for each in world.all(Watchpoint)],
            memory=[
                Note(key=note.id, text=note.text, left_by="the previous assistant" if note.inherited else None)
                for note in world.all(Memory)
            ],
            open_matters=[_open_matter(matter, records) for matter in matters.values()],
            sources=[
                SourceLine(source_id=each.id, name=each.name, opened=each.opened, unread=unread[each.id])
                for each in sources.values()
            ],
            contacts=[
                ContactLine(party_id=each.id, name=each.name, matter_id=each.matter_id, away_until=each.back_on)
                for each in world.all(Contact, col(Contact.matter_id).in_(matters))
            ],
            budgets=budgets,
        )


def _sources(records: list[MatterRecord]) -> set[str]:
    return {record.source_id for record in records}


def _left(allowance: Allowance) -> Left:
    in_all = None if allowance.total is None else allowance.total - allowance.used
    return Left(today=allowance.left_today, in_all=in_all)


def _event(record: MatterRecord, source: RecordSource) -> Event:
    object_id = record.id if source.opened else None
    return Event(matter_id=record.matter_id, title=record.title, source_id=source.id, object_id=object_id)


def _open_matter(matter: Matter, records: list[MatterRecord]) -> OpenMatter:
    own = [record for record in records if record.matter_id == matter.id]
    read = [record.id for record in own if record.acquired_on is not None]
    return OpenMatter(matter_id=matter.id, title=matter.title, read=read, unread=len(own) - len(read))


def _answers(world: World, day: int) -> list[Answer]:
    answers = []
    for feedback in world.all(Feedback, Feedback.day == day):
        action = find(world, Action, feedback.id, "receipt")
        tokens = world.all(ConfirmationToken, ConfirmationToken.receipt_id == action.id)
        answers.append(
            Answer(
                receipt_id=action.id,
                token=tokens[0].id if tokens else None,
                **action.model_dump(include={"matter_id", "assessment_id", "tool", "procedure_id"}),
                **feedback.model_dump(include={"status", "text", "quote_next"}),
            )
        )
    return answers
