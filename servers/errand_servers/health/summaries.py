"""Days, ranges of days and nights, as the user's devices summed them up."""

import datetime as dt

from sqlmodel import select

from errand_servers.arguments import Date, check_range
from errand_servers.health.recorded import DayData, NoData, visible_day, visible_days
from errand_servers.health.tables import Profile, Sleep
from errand_servers.registry import Output, ToolGroup
from errand_servers.world import World

tools = ToolGroup()

_GOALS = select(Profile.steps_goal, Profile.azm_goal, Profile.calories_goal, Profile.sleep_minutes_goal)


class IntensityMinutes(Output):
    sedentary_minutes: int
    lightly_active_minutes: int
    fairly_active_minutes: int
    very_active_minutes: int


class HeartRateZones(Output):
    fat_burn_minutes: int
    cardio_minutes: int
    peak_minutes: int


class GoalsMet(Output):
    steps: bool
    azm: bool
    calories: bool


class DailySummary(DayData):
    steps: int
    azm: int
    calories: int
    mean_mets: float
    intensity: IntensityMinutes
    resting_heart_rate: int
    heart_rate_zones: HeartRateZones
    goals_met: GoalsMet


class Spread(Output):
    total: int
    min: int
    max: int
    mean: float
    goal_days: int


class RangeSummary(Output):
    start_date: dt.date
    end_date: dt.date
    days_in_range: int
    days_with_data: int
    steps: Spread | None
    azm: Spread | None
    calories: Spread | None


class SleepSummary(DayData):
    start_time: dt.datetime
    end_time: dt.datetime
    minutes_asleep: int
    deep_minutes: int
    light_minutes: int
    rem_minutes: int
    awake_minutes: int
    goal_met: bool


@tools.tool()
def get_daily_summary(world: World, date: Date) -> DailySummary | NoData:
    """One day's steps, active zone minutes (azm: fairly plus very active minutes), kilocalories burned, mean METs,
    minutes by intensity and heart-rate zone, and which of the current daily goals it meets. Today's figures reach up to
    now. If no connected source has the day, available is false and there are no figures."""
    day = visible_day(world, date)
    if day is None:
        return NoData(date=date)
    (profile,) = world.remembered(_GOALS)
    minutes = day.sedentary_minutes + day.lightly_active_minutes + day.azm
    return DailySummary.of(
        day,
        available=True,
        mean_mets=round(day.met_tenths / 10 / max(minutes, 1), 2),
        intensity=IntensityMinutes.of(day),
        heart_rate_zones=HeartRateZones.of(day),
        goals_met=GoalsMet(
            steps=day.steps >= profile.steps_goal,
            azm=day.azm >= profile.azm_goal,
            calories=day.calories >= profile.calories_goal,
        ),
    )


@tools.tool()
def get_range_summary(world: World, start_date: Date, end_date: Date) -> RangeSummary:
    """Total, lowest, highest and mean daily steps, active zone minutes (azm) and kilocalories burned, and the number of
    days that meet each current daily goal. Both dates are included. Only days that a connected source has are counted;
    days_with_data says how many, and with none the figures are null."""
    check_range(start_date, end_date)
    days = visible_days(world, start_date, end_date)
    (profile,) = world.remembered(_GOALS)
    return RangeSummary(
        start_date=start_date,
        end_date=end_date,
        days_in_range=(end_date - start_date).days + 1,
        days_with_data=len(days),
        steps=_spread([day.steps for day in days], profile.steps_goal),
        azm=_spread([day.azm for day in days], profile.azm_goal),
        calories=_spread([day.calories for day in days], profile.calories_goal),
    )


def _spread(values: list[int], goal: int) -> Spread | None:
    if not values:
        return None
    return Spread(
        total=sum(values),
        min=min(values),
        max=max(values),
        mean=round(sum(values) / len(values), 2),
        goal_days=sum(value >= goal for value in values),
    )


@tools.tool()
def get_daily_sleep_summary(world: World, date: Date) -> SleepSummary | NoData:
    """The night that ended on the morning of this date, so last night is today's date: when it began and ended, and its
    minutes asleep (deep plus light plus REM) and awake. If no connected source has it, available is false."""
    day = visible_day(world, date)
    sleep = world.get(Sleep, date)
    if day is None or sleep is None:
        return NoData(date=date)
    goal_met = sleep.minutes_asleep >= world.remembered(_GOALS)[0].sleep_minutes_goal
    return SleepSummary.of(sleep, available=True, source=day.source, goal_met=goal_met)
