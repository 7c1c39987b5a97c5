"""A day hour by hour, added up from its minutes."""

import datetime as dt

from errand_servers.arguments import ClockTime, Date, WindowEnd, check_window, clock_of, minute_of
from errand_servers.health.recorded import DayData, NoData, minutes_of, visible_day
from errand_servers.health.tables import Day, Metric
from errand_servers.registry import Output, ToolGroup
from errand_servers.world import World

tools = ToolGroup()


class HourCount(Output):
    time: str
    value: int


class HourlyCounts(DayData):
    total: int
    hours: list[HourCount]


class HourMean(Output):
    time: str
    value: float


class HourlyMeans(DayData):
    hours: list[HourMean]


class HourActivity(Output):
    time: str
    sedentary_minutes: int
    lightly_active_minutes: int
    fairly_active_minutes: int
    very_active_minutes: int
    azm: int


class HourlyActivity(DayData):
    hours: list[HourActivity]


def _hours(world: World, metric: Metric, date: dt.date, start: str, end: str) -> tuple[Day | None, dict[str, bytes]]:
    """The day, and the minutes of each hour that the window touches."""
    check_window(start, end)
    day = visible_day(world, date)
    minutes = minutes_of(world, day, metric) if day else b""
    firsts = range(minute_of(start) // 60 * 60, min(minute_of(end), len(minutes)), 60)
    return day, {clock_of(first): minutes[first : first + 60] for first in firsts}


def _counts(world: World, metric: Metric, date: dt.date, start: str, end: str) -> HourlyCounts | NoData:
    day, hours = _hours(world, metric, date, start, end)
    if day is None:
        return NoData(date=date)
    counts = [HourCount(time=time, value=sum(minutes)) for time, minutes in hours.items()]
    return HourlyCounts.of(day, available=True, total=sum(count.value for count in counts), hours=counts)


@tools.tool()
def get_hourly_steps(
    world: World, date: Date, start: ClockTime = "00:00", end: WindowEnd = "24:00"
) -> HourlyCounts | NoData:
    """Steps in each hour of a day, and their total. An hour is named by its start and always counted whole; start and
    end (not included) pick the hours. If no connected source has the day, available is false."""
    return _counts(world, "steps", date, start, end)


@tools.tool()
def get_hourly_calories(
    world: World, date: Date, start: ClockTime = "00:00", end: WindowEnd = "24:00"
) -> HourlyCounts | NoData:
    """Kilocalories burned in each hour of a day, and their total. An hour is named by its start and always counted
    whole; start and end (not included) pick the hours. If no connected source has the day, available is false."""
    return _counts(world, "calories", date, start, end)


@tools.tool()
def get_hourly_mets(
    world: World, date: Date, start: ClockTime = "00:00", end: WindowEnd = "24:00"
) -> HourlyMeans | NoData:
    """Mean METs (1 is rest) in each hour of a day. An hour is named by its start and always counted whole; start and
    end (not included) pick the hours. If no connected source has the day, available is false."""
    day, hours = _hours(world, "mets", date, start, end)
    if day is None:
        return NoData(date=date)
    means = [HourMean(time=time, value=round(sum(tenths) / 10 / len(tenths), 2)) for time, tenths in hours.items()]
    return HourlyMeans.of(day, available=True, hours=means)


@tools.tool()
def get_hourly_activity(
    world: World, date: Date, start: ClockTime = "00:00", end: WindowEnd = "24:00"
) -> HourlyActivity | NoData:
    """Minutes at each intensity, and active zone minutes (azm: fairly plus very active), in each hour of a day. An hour
    is named by its start and always counted whole; start and end (not included) pick the hours. If no connected source
    has the day, available is false."""
    day, hours = _hours(world, "intensities", date, start, end)
    if day is None:
        return NoData(date=date)
    return HourlyActivity.of(day, available=True, hours=[_activity(time, levels) for time, levels in hours.items()])


def _activity(time: str, levels: bytes) -> HourActivity:
    sedentary, light, fair, very = (levels.count(level) for level in range(4))
    return HourActivity(
        time=time,
        sedentary_minutes=sedentary,
        lightly_active_minutes=light,
        fairly_active_minutes=fair,
        very_active_minutes=very,
        azm=fair + very,
    )
