"""The only way to device data. It can't tell a day on a disconnected source from a day that nothing recorded."""

import datetime as dt
import zlib
from typing import Literal

from sqlalchemy import bindparam
from sqlmodel import col, select

from errand_servers.gates import SourceName
from errand_servers.health.fitting import fitted
from errand_servers.health.tables import Day, Metric, Minutes, Workout
from errand_servers.permissions.tables import Source
from errand_servers.registry import Output
from errand_servers.world import World

_IN_RANGE = col(Day.date).between(bindparam("first"), bindparam("last"))
_CONNECTED = col(Day.source).in_(select(col(Source.id)).where(col(Source.connected)))
_AZM = (col(Day.fairly_active_minutes) + col(Day.very_active_minutes)).label("azm")
_DAYS = select(Day, _AZM).where(_IN_RANGE, _CONNECTED).order_by(col(Day.date))
_PACKED = select(Minutes.packed).where(Minutes.id == bindparam("key"))
_WORKOUTS = (
    select(Workout)
    .where(col(Workout.date).in_(select(col(Day.date)).where(_IN_RANGE, _CONNECTED)))
    .order_by(col(Workout.start_time))
)


class NoData(Output):
    date: dt.date
    available: Literal[False] = False


class DayData(Output):
    date: dt.date
    available: Literal[True]
    source: SourceName


def visible_days(world: World, first: dt.date, last: dt.date) -> list[Day]:
    """Plain rows, which have a day's fields and load much faster."""
    return world.execute(_DAYS, first=first, last=last)


def visible_day(world: World, date: dt.date) -> Day | None:
    return next(iter(visible_days(world, date, date)), None)


def visible_workouts(world: World, first: dt.date, last: dt.date) -> list[Workout]:
    return world.query(_WORKOUTS, first=first, last=last)


def minutes_of(world: World, day: Day, metric: Metric) -> bytes:
    recorded = b"".join(
        zlib.decompress(row.packed) for row in world.execute(_PACKED, key=Minutes.key(day.date, metric))
    )
    return fitted(recorded, day, metric)
