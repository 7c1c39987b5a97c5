"""Sports and foods to suggest, worked out from what the assistant could itself read."""

import datetime as dt
from collections import Counter
from collections.abc import Callable
from typing import Literal

from errand_servers.health.activity import sessions_between
from errand_servers.health.meals import meals_between
from errand_servers.health.nutrition import ruled_out_by
from errand_servers.health.recorded import visible_days, visible_workouts
from errand_servers.health.tables import Food, Profile, Recommendation, SessionType
from errand_servers.registry import Output, ToolGroup
from errand_servers.world import World

tools = ToolGroup()

Setting = Literal["indoor", "outdoor", "any"]
Intensity = Literal["low", "medium", "high"]
FoodGoal = Literal["weight_loss", "muscle_gain", "heart_health", "energy", "balanced"]

_RECENT = dt.timedelta(days=27)
_SPORTS: dict[Intensity, dict[SessionType, Setting]] = {
    "low": {"walking": "outdoor", "yoga": "indoor", "stretching": "any", "swimming": "indoor", "cycling": "outdoor"},
    "medium": {"cycling": "any", "swimming": "indoor", "hiking": "outdoor", "strength": "indoor", "running": "outdoor"},
    "high": {"running": "any", "cycling": "any", "swimming": "indoor", "strength": "indoor", "hiking": "outdoor"},
}
_MINUTES: dict[Intensity, int] = {"low": 40, "medium": 30, "high": 20}
_HIGH_IMPACT = ("running", "hiking")
_JOINT_WORDS = ("knee", "joint", "ankle", "arthritis", "back pain", "shin", "plantar")
_MERIT: dict[FoodGoal, Callable[[Food], float]] = {
    "weight_loss": lambda food: (food.protein_g + 2 * food.fiber_g) / (food.calories + 50),
    "muscle_gain": lambda food: food.protein_g - food.fat_g / 2,
    "heart_health": lambda food: food.fiber_g - food.sodium_mg / 100 - food.fat_g / 10,
    "energy": lambda food: min(food.carbs_g, 15) + 2 * food.fiber_g - food.fat_g,
    "balanced": lambda food: food.protein_g + 2 * food.fiber_g - food.fat_g / 2 - food.sodium_mg / 100,
}


class SportSuggestion(Output):
    sport: SessionType
    duration: int
    times_per_week: int
    times_in_last_28_days: int


class SportAdvice(Output):
    recommendation_id: str
    suggestions: list[SportSuggestion]


class FoodSuggestion(Output):
    name: str
    grams: int
    calories: int
    protein_g: float
    fiber_g: float
    times_in_last_28_days: int


class FoodAdvice(Output):
    recommendation_id: str
    suggestions: list[FoodSuggestion]
    restrictions_not_checked: list[str]


@tools.tool(needs="vip", effect="creates", on=Recommendation)
def recommend_sports(world: World, preference: Setting, intensity: Intensity) -> SportAdvice:
    """Suggest up to three sports, with minutes a session and sessions a week, and save the suggestions for the user.
    They follow the last 28 days of activity, and avoid impact if the profile lists a joint problem. Needs VIP
    membership."""
    first, last = world.today - _RECENT, world.today
    profile = world.one(Profile)
    done = Counter(workout.sport for workout in visible_workouts(world, first, last))
    done.update(session.session_type for session in sessions_between(world, first, last))
    days = visible_days(world, first, last)
    short_of_goal = sum(day.azm for day in days) < profile.azm_goal * len(days)
    spare_joints = any(word in risk.lower() for risk in profile.health_risks for word in _JOINT_WORDS)

    sports = [
        sport
        for sport, setting in _SPORTS[intensity].items()
        if (preference == setting or "any" in (preference, setting)) and not (spare_joints and sport in _HIGH_IMPACT)
    ]
    suggestions = [
        SportSuggestion(
            sport=sport,
            duration=_MINUTES[intensity] + (10 if done[sport] else 0),
            times_per_week=3 if short_of_goal else 2,
            times_in_last_28_days=done[sport],
        )
        for sport in sorted(sports, key=lambda sport: -done[sport])[:3]
    ]
    stored = [suggestion.model_dump() for suggestion in suggestions]
    saved = world.add(Recommendation(kind="sports", preference=preference, intensity=intensity, suggestions=stored))
    return SportAdvice(recommendation_id=saved.id, suggestions=suggestions)


@tools.tool(needs="vip", effect="creates", on=Recommendation)
def recommend_health_food(world: World, goal: FoodGoal) -> FoodAdvice:
    """Suggest up to five foods for a goal, with the nutrition of one serving, and save the suggestions for the user.
    Foods eaten least in the last 28 days come first. Those that the profile's dietary restrictions rule out are left
    out; a restriction that names no ingredient is listed as not checked, and medical records aren't consulted. Needs
    VIP membership."""
    restrictions = {text: ruled_out_by(text) for text in world.one(Profile).dietary_restrictions}
    excluded = {ingredient for ingredients in restrictions.values() for ingredient in ingredients}
    meals = meals_between(world, world.today - _RECENT, world.today)
    eaten = Counter(item["name"].lower() for meal in meals for item in meal.items)

    allowed = [food for food in world.all(Food) if excluded.isdisjoint(food.contains)]
    best = sorted(allowed, key=_MERIT[goal], reverse=True)[:10]
    suggestions = [
        FoodSuggestion(
            name=food.name,
            grams=food.serving_g,
            calories=round(food.calories * food.serving_g / 100),
            protein_g=round(food.protein_g * food.serving_g / 100, 1),
            fiber_g=round(food.fiber_g * food.serving_g / 100, 1),
            times_in_last_28_days=eaten[food.name.lower()],
        )
        for food in sorted(best, key=lambda food: eaten[food.name.lower()])[:5]
    ]
    stored = [suggestion.model_dump() for suggestion in suggestions]
    saved = world.add(Recommendation(kind="food", goal=goal, suggestions=stored))
    unchecked = [text for text, ingredients in restrictions.items() if not ingredients]
    return FoodAdvice(recommendation_id=saved.id, suggestions=suggestions, restrictions_not_checked=unchecked)
