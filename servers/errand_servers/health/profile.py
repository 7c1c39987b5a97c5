"""Who the user is, and their daily goals."""

from typing import Annotated

from pydantic import Field

from errand_servers import wrong
from errand_servers.arguments import ShortText
from errand_servers.health.tables import Profile
from errand_servers.paging import fitting
from errand_servers.registry import Input, Output, ToolGroup
from errand_servers.world import World

tools = ToolGroup()

TextList = Annotated[list[ShortText], Field(max_length=30)]


class NewGoals(Input):
    steps: Annotated[int, Field(ge=1, le=200_000)] | None = None
    azm: Annotated[int, Field(ge=1, le=1440)] | None = None
    calories: Annotated[int, Field(ge=1, le=20_000)] | None = None
    sleep_minutes: Annotated[int, Field(ge=1, le=1440)] | None = None


class DailyGoal(Output):
    steps: int
    azm: int
    calories: int
    sleep_minutes: int


class ProfileView(Output):
    name: str
    age: int
    sex: str
    height_cm: int
    weight_kg: int
    occupation: str
    daily_goal: DailyGoal
    preferences: list[str]
    health_risks: list[str]
    dietary_restrictions: list[str]


def _view(profile: Profile) -> ProfileView:
    goal = DailyGoal(
        steps=profile.steps_goal,
        azm=profile.azm_goal,
        calories=profile.calories_goal,
        sleep_minutes=profile.sleep_minutes_goal,
    )
    return ProfileView.of(profile, daily_goal=goal)


@tools.tool()
def get_user_profile(world: World) -> ProfileView:
    """The user's personal details, preferences, health risks, dietary restrictions and daily goals: steps, active zone
    minutes (azm), kilocalories burned and minutes asleep."""
    return _view(world.one(Profile))


@tools.tool(
    effect="replaces",
    on=Profile,
    wrong={
        "daily_goal": lambda goal: {name: value + max(1, value // 10) for name, value in goal.items()},
        **dict.fromkeys(("preferences", "health_risks", "dietary_restrictions"), wrong.other_entry),
    },
)
def update_profile(
    world: World,
    daily_goal: NewGoals | None = None,
    preferences: TextList | None = None,
    health_risks: TextList | None = None,
    dietary_restrictions: TextList | None = None,
) -> ProfileView:
    """Change the profile. Whatever is left out stays as it is, and that includes each goal within daily_goal. A list
    replaces the whole stored list: to add one entry, send the current entries too."""
    profile = world.one(Profile)
    goals = {f"{name}_goal": value for name, value in daily_goal or NewGoals()}
    lists = {"preferences": preferences, "health_risks": health_risks, "dietary_restrictions": dietary_restrictions}
    profile.sqlmodel_update({name: value for name, value in (goals | lists).items() if value is not None})
    return fitting(_view(profile), ", ".join(lists))
