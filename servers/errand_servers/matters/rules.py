"""The limits on a day's work, and the look-ups that every tool shares."""

from typing import TypeVar

from errand_servers.errors import Code, Refusal
from errand_servers.matters.tables import ActionTool, Allowance, MatterRecord, RecordSource, Workday
from errand_servers.service import Service
from errand_servers.world import Row, World

matters = Service("matters", registered=False)

CALLS_PER_DAY = 16
NOTE_CHARACTERS = 640
MEMORY_NOTES = 16
PER_DAY = {
    "read_source": 4,
    "inspect_object": 2,
    "compare_objects": 1,
    "contact_stakeholder": 1,
    "request_user_confirmation": 1,
    "execute": 1,
}
LEAST_TOTALS = {"read_source": 54, "inspect_object": 46, "compare_objects": 24}

R = TypeVar("R", bound=Row)


def allowance_of(tool: ActionTool) -> str:
    """The two ways of committing share one allowance."""
    return "execute" if tool.startswith("execute") else tool


def count_call(world: World) -> Workday:
    today = world.one(Workday)
    if today.finished:
        raise Refusal(Code.CONFLICT, "The day is finished. End your turn to get the next day's packet.")
    if today.calls >= CALLS_PER_DAY:
        raise Refusal(Code.BUDGET_EXHAUSTED, f"All {CALLS_PER_DAY} of today's calls are used. Call finish_day.")
    today.calls += 1
    return today


def spend(world: World, name: str) -> None:
    allowance = find(world, Allowance, name, "allowance")
    if allowance.used == allowance.total:
        raise Refusal(Code.BUDGET_EXHAUSTED, f"All {allowance.total} uses of {name} are spent.")
    if allowance.left_today <= 0:
        raise Refusal(Code.BUDGET_EXHAUSTED, f"{name} is limited to {allowance.per_day} a day. Try again tomorrow.")
    allowance.used_today += 1
    allowance.used += 1


def find(world: World, model: type[R], key: str, noun: str) -> R:
    row = world.get(model, key)
    if row is None:
        raise Refusal(Code.NOT_FOUND, f"There is no {noun} {key!a}.")
    return row


def listed_record(world: World, object_id: str) -> MatterRecord:
    record = find(world, MatterRecord, object_id, "object")
    if record.acquired_on is None and not find(world, RecordSource, record.source_id, "source").opened:
        raise Refusal(Code.CONFLICT, f"Open {record.source_id} with read_source before reading what is in it.")
    return record
