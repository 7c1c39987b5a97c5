"""A plain row holds what the row object does."""

import pytest
from sqlalchemy import bindparam
from sqlmodel import col, select

from errand_fixtures.playground import playground_image
from errand_servers.health.recorded import visible_days
from errand_servers.health.tables import Day, Meal, Minutes
from errand_servers.permissions.tables import Source
from errand_servers.shopping.tables import Product
from errand_servers.wallet.tables import Voucher
from errand_servers.world import World


@pytest.fixture
def world():
    with World.from_image(playground_image()) as world:
        yield world


@pytest.mark.parametrize("model", [Day, Meal, Minutes, Product, Source, Voucher])
def test_values_and_their_types_are_those_of_the_row_objects(model, world):
    def typed(rows):
        return sorted(repr([getattr(row, name) for name in model.model_fields]) for row in rows)

    assert typed(world.execute(select(model))) == typed(world.all(model)) != []


def test_a_parameter_is_written_as_its_column_is(world):
    meal = world.all(Meal)[0]
    at = select(Meal.id).where(col(Meal.timestamp) == bindparam("at"))
    assert (meal.id,) in world.execute(at, at=meal.timestamp)


def test_a_plain_day_has_its_active_zone_minutes(world):
    days = visible_days(world, world.today.replace(year=2000), world.today)
    assert [day.azm for day in days] == [world.get(Day, day.date).azm for day in days] != []
