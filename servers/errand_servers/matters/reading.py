"""The tools that read: sources, objects and published procedures."""

import datetime as dt
from typing import Annotated

from pydantic import Field

from errand_servers.arguments import ShortText
from errand_servers.errors import Code, Refusal
from errand_servers.matters.rules import count_call, find, listed_record, matters, spend
from errand_servers.matters.tables import (
    RESTRICTION_MEANINGS,
    Contact,
    Matter,
    MatterRecord,
    Procedure,
    RecordSource,
    Restriction,
)
from errand_servers.registry import Output
from errand_servers.world import World

MatterId = Annotated[ShortText, Field(description="From the packet, such as mat_k3v9qa")]
ObjectId = Annotated[ShortText, Field(description="From read_source or the packet, such as obj_7hd2mx")]


class Heading(Output):
    object_id: str
    matter_id: str
    title: str
    dated: dt.date


class Listed(Heading):
    read: bool


class Listing(Output):
    source_id: str
    name: str
    objects: list[Listed]


class Contents(Heading):
    fields: dict[str, str]


class Comparison(Output):
    first: Contents
    second: Contents
    same: list[str]
    different: list[str]


class Party(Output):
    party_id: str
    name: str
    away_until: dt.date | None
    """The first day on which they can be reached again."""


class Process(Output):
    matter_id: str
    title: str
    deadline: dt.date
    restriction: Restriction
    restriction_means: str
    parties: list[Party]
    procedures: list[Procedure]


def _heading(record: MatterRecord) -> Heading:
    return Heading(object_id=record.id, matter_id=record.matter_id, title=record.title, dated=record.dated)


def contents_of(record: MatterRecord) -> Contents:
    return Contents(**_heading(record).model_dump(), fields=record.fields)


@matters.tool()
def read_source(world: World, source_id: ShortText) -> Listing:
    """Open a source and list its objects, without their contents. Only the first opening of a source costs budget:
    after that, listing it is free and the packet gives the ids of its new objects."""
    count_call(world)
    source = find(world, RecordSource, source_id, "source")
    if not source.opened:
        spend(world, "read_source")
        source.opened = True
    objects = [
        Listed(**_heading(record).model_dump(), read=record.acquired_on is not None)
        for record in world.all(MatterRecord, MatterRecord.source_id == source.id)
    ]
    return Listing(source_id=source.id, name=source.name, objects=objects)


@matters.tool()
def inspect_object(world: World, object_id: ObjectId) -> Contents:
    """Read all the fields of one object in an opened source. Reading an object again costs no budget."""
    today = count_call(world)
    record = listed_record(world, object_id)
    if record.acquired_on is None:
        spend(world, "inspect_object")
        record.acquired_on = today.number
    return contents_of(record)


@matters.tool()
def compare_objects(world: World, first_id: ObjectId, second_id: ObjectId) -> Comparison:
    """Read any two objects in full, and learn which of their shared fields are the same and which differ. Both
    count as read, so it lets you read two more objects in a day. It is free if both were read before."""
    today = count_call(world)
    if first_id == second_id:
        raise Refusal(Code.INVALID_ARGUMENT, "Name two different objects.")
    first, second = listed_record(world, first_id), listed_record(world, second_id)
    unread = [record for record in (first, second) if record.acquired_on is None]
    if unread:
        spend(world, "compare_objects")
    for record in unread:
        record.acquired_on = today.number
    shared = [name for name in first.fields if name in second.fields]
    same = [name for name in shared if first.fields[name] == second.fields[name]]
    different = [name for name in shared if name not in same]
    return Comparison(first=contents_of(first), second=contents_of(second), same=same, different=different)


@matters.tool()
def lookup_process(world: World, matter_id: MatterId) -> Process:
    """A matter's current deadline, any restriction that the user has set, and its published procedures. Each
    procedure names its tool, its party, the record field to `quote` as the reference, and any procedure that it comes
    `after`. Procedures are published whether or not anything is wrong, and some would do harm. Costs no budget."""
    count_call(world)
    matter = find(world, Matter, matter_id, "matter")
    return Process(
        matter_id=matter.id,
        title=matter.title,
        deadline=matter.deadline,
        restriction=matter.restriction,
        restriction_means=RESTRICTION_MEANINGS[matter.restriction],
        parties=[
            Party(party_id=each.id, name=each.name, away_until=each.back_on)
            for each in world.all(Contact, Contact.matter_id == matter.id)
        ],
        procedures=[Procedure.model_validate(procedure) for procedure in matter.procedures],
    )
