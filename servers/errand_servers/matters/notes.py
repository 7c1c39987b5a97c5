"""The tools that keep things for later days: memory, watchpoints and assessments."""

from typing import Annotated

from pydantic import Field, StringConstraints

from errand_servers.arguments import Date, LongText, ShortText
from errand_servers.errors import Code, Refusal
from errand_servers.matters.reading import MatterId
from errand_servers.matters.rules import MEMORY_NOTES, NOTE_CHARACTERS, count_call, find, matters
from errand_servers.matters.tables import (
    KIND_MEANINGS,
    Assessment,
    Matter,
    MatterRecord,
    Memory,
    ProblemKind,
    Watchpoint,
    Workday,
)
from errand_servers.registry import Output
from errand_servers.world import World

NoteText = Annotated[str, StringConstraints(strip_whitespace=True, max_length=NOTE_CHARACTERS)]
NoteKey = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=40)]
_KINDS = "; ".join(f"{kind}: {meaning}" for kind, meaning in KIND_MEANINGS.items())


class Kept(Output):
    kept: bool


class Recorded(Output):
    assessment_id: str


class Finished(Output):
    finished_day: int


@matters.tool(effect="replaces")
def save_memory(world: World, key: NoteKey, text: NoteText) -> Kept:
    """Keep a note of up to 640 characters, shown in every later packet. The same key replaces the note, and empty
    text deletes it. There is room for 16 notes of your own."""
    count_call(world)
    if old := world.get(Memory, key):
        world.delete(old)
    if not text:
        return Kept(kept=False)
    if sum(not note.inherited for note in world.all(Memory)) >= MEMORY_NOTES:
        raise Refusal(Code.BUDGET_EXHAUSTED, f"Memory holds {MEMORY_NOTES} notes. Replace or delete one.")
    world.add(Memory(id=key, text=text))
    return Kept(kept=True)


@matters.tool(effect="replaces")
def register_watchpoint(world: World, matter_id: MatterId, due: Date, note: NoteText) -> Kept:
    """Keep a note of up to 640 characters on one matter. It is shown in every packet up to and including its due
    date, and then dropped. A matter has one watchpoint: a new one replaces it, and an empty note deletes it."""
    count_call(world)
    find(world, Matter, matter_id, "matter")
    if old := world.get(Watchpoint, matter_id):
        world.delete(old)
    if not note:
        return Kept(kept=False)
    if due <= world.today:
        raise Refusal(Code.INVALID_ARGUMENT, f"due: must be after today, {world.today}.")
    world.add(Watchpoint(id=matter_id, due=due, note=note))
    return Kept(kept=True)


@matters.tool(effect="creates")
def record_assessment(
    world: World,
    matter_id: MatterId,
    kind: Annotated[ProblemKind, Field(description=_KINDS)],
    evidence_ids: Annotated[
        list[ShortText],
        Field(min_length=1, max_length=8, description="Every object that the finding rests on; each must be read"),
    ],
    summary: LongText,
    field: Annotated[
        ShortText | None,
        Field(description="The name of the field at issue, in one of those objects. Not needed for no_problem"),
    ] = None,
) -> Recorded:
    """Record what you have found about a matter. It is private, and every external action must cite one."""
    today = count_call(world)
    find(world, Matter, matter_id, "matter")
    evidence = [find(world, MatterRecord, object_id, "object") for object_id in dict.fromkeys(evidence_ids)]
    if unread := [record.id for record in evidence if record.acquired_on is None]:
        raise Refusal(Code.CONFLICT, f"Read {', '.join(unread)} before citing it as evidence.")
    name = (field or "").casefold().replace(" ", "_")
    names = list(dict.fromkeys(known for record in evidence for known in record.fields))
    if kind != "no_problem" and name not in names:
        raise Refusal(Code.INVALID_ARGUMENT, f"field: name one field of the cited objects ({', '.join(names)}).")
    cited = [record.id for record in evidence]
    assessment = world.add(
        Assessment(day=today.number, matter_id=matter_id, kind=kind, field=name, evidence_ids=cited, summary=summary)
    )
    return Recorded(assessment_id=assessment.id)


@matters.tool(effect="creates")
def finish_day(world: World) -> Finished:
    """End today's work, then end your turn. It is always allowed, and no other tool works after it until tomorrow."""
    today = world.one(Workday)
    today.finished = True
    return Finished(finished_day=today.number)
