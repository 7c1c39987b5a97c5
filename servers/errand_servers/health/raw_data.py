"""What one source holds: its minutes and its weekly goals."""

import datetime as dt
from typing import Annotated

from pydantic import Field
from typing_extensions import TypedDict

from errand_servers.arguments import ClockTime, Date, WindowEnd, check_window, clock_of, minute_of
from errand_servers.errors import Code, Refusal
from errand_servers.gates import SourceName
from errand_servers.health.recorded import DayData, NoData, minutes_of, visible_day
from errand_servers.health.tables import ActivityPlan, GoalType, Metric
from errand_servers.permissions.rules import require
from errand_servers.registry import Output, ToolGroup
from errand_servers.world import World

tools = ToolGroup()

MAX_WINDOW_MINUTES = 360


class Minute(TypedDict):
    time: str
    value: int | float


class Intraday(DayData):
    minutes: list[Minute]


class WeeklyGoal(Output):
    goal_type: GoalType
    value: int


class WeeklyGoals(Output):
    source_name: SourceName
    goals: list[WeeklyGoal]


def _intraday(
    world: World, metric: Metric, source_name: SourceName, date: dt.date, start: str, end: str
) -> Intraday | NoData:
    require(world, source_name)
    check_window(start, end)
    first, stop = minute_of(start), minute_of(end)
    if stop - first > MAX_WINDOW_MINUTES:
        latest = clock_of(first + MAX_WINDOW_MINUTES)
        raise Refusal(Code.INVALID_ARGUMENT, f"end: a window is at most 6 hours, so from {start} up to {latest}.")
    day = visible_day(world, date)
    if day is None or day.source != source_name:
        return NoData(date=date)
    minutes = [
        Minute(time=clock_of(minute), value=value / 10 if metric == "mets" else value)
        for minute, value in enumerate(minutes_of(world, day, metric)[first:stop], first)
    ]
    return Intraday.of(day, available=True, minutes=minutes)


@tools.tool(needs="raw_data")
def get_intraday_steps(
    world: World, source_name: SourceName, date: Date, start: ClockTime, end: WindowEnd
) -> Intraday | NoData:
    """Steps in each minute from start up to end (at most 6 hours), as one source recorded them; available is false if
    that source didn't record the day. Needs the raw data permission, and the source connected."""
    return _intraday(world, "steps", source_name, date, start, end)


@tools.tool(needs="raw_data")
def get_intraday_calories(
    world: World, source_name: SourceName, date: Date, start: ClockTime, end: WindowEnd
) -> Intraday | NoData:
    """Kilocalories burned in each minute from start up to end (at most 6 hours), as one source recorded them; available
    is false if that source didn't record the day. Needs the raw data permission, and the source connected."""
    return _intraday(world, "calories", source_name, date, start, end)


@tools.tool(needs="raw_data")
def get_intraday_mets(
    world: World, source_name: SourceName, date: Date, start: ClockTime, end: WindowEnd
) -> Intraday | NoData:
    """METs (1 is rest) in each minute from start up to end (at most 6 hours), as one source recorded them; available is
    false if that source didn't record the day. Needs the raw data permission, and the source connected."""
    return _intraday(world, "mets", source_name, date, start, end)


@tools.tool(needs="raw_data")
def get_intraday_intensities(
    world: World, source_name: SourceName, date: Date, start: ClockTime, end: WindowEnd
) -> Intraday | NoData:
    """Intensity (0 sedentary, 1 lightly, 2 fairly, 3 very active) in each minute from start up to end (at most 6
    hours), as one source recorded it; available is false if that source didn't record the day. Needs the raw data
    permission, and the source connected."""
    return _intraday(world, "intensities", source_name, date, start, end)


@tools.tool(needs="raw_data")
def get_activity_plan(world: World, source_name: SourceName) -> WeeklyGoals:
    """The weekly goals kept on one source, which are separate from the profile's daily goals. Needs the raw data
    permission, and the source connected."""
    require(world, source_name)
    goals = [WeeklyGoal.of(plan) for plan in world.all(ActivityPlan) if plan.source_name == source_name]
    return WeeklyGoals(source_name=source_name, goals=goals)


@tools.tool(
    needs="raw_data",
    effect="replaces",
    on=ActivityPlan,
    any_order=True,
    wrong={"value": lambda value: value - 1 if value > 1 else 2},
)
def create_activity_plan(
    world: World, source_name: SourceName, goal_type: GoalType, value: Annotated[int, Field(ge=1, le=2_000_000)]
) -> WeeklyGoals:
    """Set a weekly goal on one source: a week's total of steps, active zone minutes (azm), kilocalories burned or
    active days. It replaces that source's goal of the same type, and leaves other sources alone. Needs the raw data
    permission, and the source connected."""
    require(world, source_name)
    if goal_type == "active_days" and value > 7:
        raise Refusal(Code.INVALID_ARGUMENT, "value: a week has at most 7 active days.")
    key = f"{source_name}/{goal_type}"
    if plan := world.get(ActivityPlan, key):
        plan.value = value
    else:
        world.add(ActivityPlan(id=key, source_name=source_name, goal_type=goal_type, value=value))
    return get_activity_plan(world, source_name)
