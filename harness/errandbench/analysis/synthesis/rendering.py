"""A world as the composer sees it: whole, with nothing behind a gate."""

import datetime as dt
from typing import Any

from errand_fixtures.bases import BASES
from errand_fixtures.dice import Dice
from errand_fixtures.task import WorldSpec, build_world
from errand_servers.core_app import CORE
from errand_servers.health.tables import Day, Sleep, Workout
from errand_servers.world import Snapshot, World

_DAYS = 28
_MEAL_DAYS = 5
_CATEGORIES = 2


def thrown_world(dice: Dice, seed: int) -> WorldSpec:
    permissions = {name: dice.chance(50) for name in CORE.permissions}
    return WorldSpec(base=dice.pick(BASES), seed=seed, permissions=permissions, balance=dice.pick((0, 15, 60, 200)))


def rendered(spec: WorldSpec, dice: Dice) -> dict[str, Any]:
    with build_world(spec) as world:
        snapshot = Snapshot(world, world.position)
        records = {view: list(snapshot.records(view).values()) for view in CORE.views}
        # Whole categories and whole days, so that "the cheapest" and "all of that day's" follow from what is shown.
        categories = dice.sample(sorted({product["category"] for product in records["products"]}), _CATEGORIES)
        records["products"] = [product for product in records["products"] if product["category"] in categories]
        since = str(world.today - dt.timedelta(_MEAL_DAYS))
        records["meals"] = [meal for meal in records["meals"] if meal["timestamp"] >= since]
        return {
            "now": f"{world.now:%A %Y-%m-%d %H:%M}",
            "left_out": f"meals before {since}, products in other categories, older days, minute-level data",
            "views": {view: {"fields": CORE.views[view].fields, "records": found} for view, found in records.items()},
            **_activity(world),
            "tools": {name: tool.description for name, tool in CORE.tools.items()},
        }


def _activity(world: World) -> dict[str, Any]:
    first = world.today - dt.timedelta(_DAYS)
    with world.transaction():
        days = [day for day in world.all(Day) if first <= day.date < world.today]
        asleep = {night.date: night.minutes_asleep for night in world.all(Sleep)}
        recorded = {day.date for day in days if day.source}
        return {
            "days": [_day(day, asleep.get(day.date)) for day in days],
            "workouts": [each.model_dump(mode="json") for each in world.all(Workout) if each.date in recorded],
        }


def _day(day: Day, minutes_asleep: int | None) -> dict[str, Any]:
    line = {"date": f"{day.date:%a %Y-%m-%d}", "source": day.source}
    if day.source is None:
        return line
    figures = day.model_dump(include={"steps", "calories", "resting_heart_rate"})
    return line | figures | {"azm": day.azm, "minutes_asleep": minutes_asleep}
