"""What is in a food, and whether the user's restrictions allow it."""

import re
from collections.abc import Iterable
from typing import Annotated, Any

from pydantic import Field, model_validator
from sqlalchemy import bindparam, func
from sqlmodel import select

from errand_servers.arguments import ShortText
from errand_servers.health.tables import Food, MealItem
from errand_servers.registry import Input
from errand_servers.world import World

Amount = Annotated[float, Field(ge=0, le=20_000)]

_NAMED = select(Food).where(func.lower(Food.name).in_(bindparam("names", expanding=True)))
_FLESH = ("meat", "pork", "fish", "shellfish")
_RULED_OUT_BY = {
    "vegan": (*_FLESH, "dairy", "egg"),
    "vegetarian": _FLESH,
    "pescatarian|pescetarian|meat": ("meat", "pork"),
    "halal|pork": ("pork",),
    "kosher": ("pork", "shellfish"),
    "fish|seafood": ("fish",),
    "shellfish|seafood": ("shellfish",),
    "dairy|lactose|milk": ("dairy",),
    "egg": ("egg",),
    "gluten|wheat|co?eliac": ("gluten",),
    "peanut|(?<!tree )nut": ("peanut",),
    "nut": ("tree_nut",),
    "soya?": ("soy",),
}


class EatenItem(Input):
    name: ShortText
    grams: Amount | None = None
    calories: Amount | None = None
    protein_g: Amount | None = None
    carbs_g: Amount | None = None
    fat_g: Amount | None = None

    @model_validator(mode="before")
    @classmethod
    def _bare_name(cls, value: Any) -> Any:
        return {"name": value} if isinstance(value, str) else value


def foods_named(world: World, names: Iterable[str]) -> dict[str, Food]:
    """The foods of these names, in any letter case, singular or plural."""
    spellings = {name: (name.lower(), name.lower().removesuffix("s"), name.lower() + "s") for name in names}
    wanted = [spelling for group in spellings.values() for spelling in group]
    table = {food.name.lower(): food for food in world.query(_NAMED, names=wanted)}
    found = {}
    for name, group in spellings.items():
        if matches := [table[spelling] for spelling in group if spelling in table]:
            found[name] = matches[0]
    return found


def with_estimates(item: EatenItem, food: Food | None) -> MealItem:
    """What was given stands. The rest comes from the food table, if it has this food."""
    grams = item.grams
    if grams is None and food:
        grams = 100 * item.calories / food.calories if item.calories and food.calories else food.serving_g

    def amount(nutrient: str) -> float | None:
        given: float | None = getattr(item, nutrient)
        if given is None and food and grams is not None:
            return round(float(getattr(food, nutrient)) * grams / 100, 1)
        return given

    calories = amount("calories")
    return MealItem(
        name=item.name,
        grams=None if grams is None else round(grams),
        calories=None if calories is None else round(calories),
        protein_g=amount("protein_g"),
        carbs_g=amount("carbs_g"),
        fat_g=amount("fat_g"),
    )


def ruled_out_by(restriction: str) -> set[str]:
    """The ingredients that a restriction, in the user's own words, excludes."""
    words = re.sub("[-_]", " ", restriction.lower())
    return {
        ingredient
        for pattern, ingredients in _RULED_OUT_BY.items()
        if re.search(rf"\b({pattern})s?\b", words)
        for ingredient in ingredients
    }
