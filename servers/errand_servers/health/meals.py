"""The food diary."""

import datetime as dt
from typing import Annotated, Literal

from pydantic import Field
from sqlalchemy import bindparam
from sqlmodel import col, select

from errand_servers import wrong
from errand_servers.arguments import Date, PageNumber, ShortText, Stamp, moments_of
from errand_servers.errors import Code, Refusal
from errand_servers.health.nutrition import EatenItem, foods_named, with_estimates
from errand_servers.health.tables import Meal, MealItem
from errand_servers.paging import Paged, fitting, page_of
from errand_servers.registry import Output, ToolGroup
from errand_servers.world import World

tools = ToolGroup()

_MEALS = (
    select(Meal).where(col(Meal.timestamp).between(bindparam("first"), bindparam("last"))).order_by(col(Meal.timestamp))
)


class Portion(Output):
    name: str
    grams: int | None
    calories: int | None


class MealView(Output):
    record_id: str
    timestamp: dt.datetime
    calories: int
    items: list[Portion]


class Meals(Paged):
    records: list[MealView]


class MealAnalysis(Output):
    record_id: str
    timestamp: dt.datetime
    calories: int
    protein_g: float
    carbs_g: float
    fat_g: float
    complete: bool
    items: list[MealItem]


def meals_between(world: World, start_date: dt.date, end_date: dt.date) -> list[Meal]:
    return world.query(_MEALS, **moments_of(start_date, end_date))


def _total(meal: Meal, nutrient: Literal["calories", "protein_g", "carbs_g", "fat_g"]) -> float:
    return round(sum(item[nutrient] or 0 for item in meal.items), 1)


def _analysis(meal: Meal) -> MealAnalysis:
    return MealAnalysis.of(
        meal,
        record_id=meal.id,
        calories=_total(meal, "calories"),
        protein_g=_total(meal, "protein_g"),
        carbs_g=_total(meal, "carbs_g"),
        fat_g=_total(meal, "fat_g"),
        complete=all(
            None not in (item["calories"], item["protein_g"], item["carbs_g"], item["fat_g"]) for item in meal.items
        ),
    )


@tools.tool()
def get_meal_records(world: World, start_date: Date, end_date: Date, page: PageNumber = 1) -> Meals:
    """Meals logged on these dates (both included), oldest first, with their foods and kilocalories. A long range has
    several pages. Protein, carbohydrate and fat come from analysis_meal."""
    meals = meals_between(world, start_date, end_date)
    views = (MealView.of(meal, record_id=meal.id, calories=_total(meal, "calories")) for meal in meals)
    records, pages = page_of(views, page)
    return Meals(records=records, page=page, pages=pages)


@tools.tool()
def analysis_meal(world: World, record_id: ShortText) -> MealAnalysis:
    """One meal's kilocalories and grams of protein, carbohydrate and fat, in total and for each food. A figure that
    isn't known is null and left out of the totals, and complete is then false."""
    meal = world.get(Meal, record_id)
    if meal is None:
        raise Refusal(Code.NOT_FOUND, f"record_id: there is no meal {record_id!r}.")
    return _analysis(meal)


@tools.tool(
    effect="creates",
    on=Meal,
    any_order=True,
    wrong={"timestamp": wrong.days_later(-1), "items": lambda _: [{"name": "Gravel"}]},
)
def create_meal_record(
    world: World, timestamp: Stamp, items: Annotated[list[EatenItem], Field(min_length=1, max_length=30)]
) -> MealAnalysis:
    """Log a meal, with one item for each food. Only an item's name is required. Its figures are for the amount eaten;
    those left out are estimated if the food is a known one. To correct a meal, delete it and log it again."""
    foods = foods_named(world, (item.name for item in items))
    meal = Meal(timestamp=timestamp, items=[with_estimates(item, foods.get(item.name)) for item in items])
    return fitting(_analysis(world.add(meal)), "items")
