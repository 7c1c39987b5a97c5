"""What devices recorded, and what the user keeps in the health app."""

import datetime as dt
import zlib
from typing import Any, Literal

from sqlmodel import Field
from typing_extensions import TypedDict

from errand_servers.gates import SourceName
from errand_servers.world import Row

Metric = Literal["steps", "calories", "mets", "intensities"]
Weekday = Literal["Mon", "Tue", "Wed", "Thu", "Fri", "Sat", "Sun"]
SessionType = Literal[
    "walking", "running", "cycling", "swimming", "strength", "yoga", "hiking", "stretching", "meditation", "other"
]
GoalType = Literal["steps", "azm", "calories", "active_days"]
Granularity = Literal["minute", "hour", "day"]


class Profile(Row, table=True):
    view = "profile"

    id: int = 1
    name: str
    age: int
    sex: str
    height_cm: int
    weight_kg: int
    occupation: str
    steps_goal: int
    azm_goal: int
    calories_goal: int
    sleep_minutes_goal: int
    preferences: list[str] = []
    health_risks: list[str] = []
    dietary_restrictions: list[str] = []


class Day(Row, table=True):
    """A day's totals, which are exactly the sums of its minutes. Today's reach up to now."""

    date: dt.date = Field(primary_key=True)
    source: SourceName | None
    """Who recorded the day, its night's sleep and its workouts. With none, the figures are never shown."""
    steps: int
    calories: int
    met_tenths: int
    sedentary_minutes: int
    lightly_active_minutes: int
    fairly_active_minutes: int
    very_active_minutes: int
    resting_heart_rate: int
    fat_burn_minutes: int
    cardio_minutes: int
    peak_minutes: int

    @property
    def azm(self) -> int:
        return self.fairly_active_minutes + self.very_active_minutes


class Minutes(Row, table=True):
    """One metric over one day, a byte to a minute from midnight (today's stop at now).

    Steps and kilocalories are whole; METs are in tenths; intensity is 0 sedentary, 1 light, 2 fairly and 3 very active.
    """

    journaled = False

    id: str
    packed: bytes

    @staticmethod
    def key(date: dt.date, metric: Metric) -> str:
        return f"{date}/{metric}"

    @classmethod
    def of(cls, date: dt.date, metric: Metric, values: bytes) -> "Minutes":
        return cls(id=cls.key(date, metric), packed=zlib.compress(values, 1))

    @property
    def values(self) -> bytes:
        return zlib.decompress(self.packed)


class Sleep(Row, table=True):
    """The night that ended on `date`. Deep, light and REM minutes add up to the time asleep."""

    journaled = False

    date: dt.date = Field(primary_key=True)
    start_time: dt.datetime
    end_time: dt.datetime
    deep_minutes: int
    light_minutes: int
    rem_minutes: int
    awake_minutes: int

    @property
    def minutes_asleep(self) -> int:
        return self.deep_minutes + self.light_minutes + self.rem_minutes


class Workout(Row, table=True):
    """A workout that a device recorded. Its steps and calories are those of its minutes."""

    journaled = False
    id_prefix = "spt"

    id: str = ""
    date: dt.date
    sport: SessionType
    start_time: dt.datetime
    duration: int
    steps: int
    calories: int
    distance_m: int
    average_heart_rate: int


class Food(Row, table=True):
    """Nutrition is per 100 g."""

    journaled = False

    name: str = Field(primary_key=True)
    serving_g: int
    calories: int
    protein_g: float
    carbs_g: float
    fat_g: float
    fiber_g: float
    sodium_mg: int
    contains: list[str] = []
    """Of: meat, pork, fish, shellfish, dairy, egg, gluten, peanut, tree_nut, soy."""


class MealItem(TypedDict):
    """Nutrition is for the amount eaten, and null where nobody gave it and the food table has no such food."""

    name: str
    grams: int | None
    calories: int | None
    protein_g: float | None
    carbs_g: float | None
    fat_g: float | None


class Meal(Row, table=True):
    view = "meals"
    id_prefix = "mel"

    id: str = ""
    timestamp: dt.datetime
    items: list[MealItem]


class ActivitySession(Row, table=True):
    """An activity logged by hand."""

    view = "sessions"
    id_prefix = "ses"

    id: str = ""
    start_time: dt.datetime
    end_time: dt.datetime
    session_type: SessionType
    user_note: str = ""


class Reminder(Row, table=True):
    view = "reminders"
    id_prefix = "rem"

    id: str = ""
    title: str
    time_of_day: str
    repeat_days: list[Weekday]
    """In week order. A daily reminder has all seven."""


class Note(Row, table=True):
    view = "notes"
    id_prefix = "not"

    id: str = ""
    text: str
    created_at: dt.datetime


class Chart(Row, table=True):
    view = "charts"
    id_prefix = "cht"

    id: str = ""
    start_time: dt.datetime
    granularity: Granularity
    time_series: list[float]
    unit: str


class Recommendation(Row, table=True):
    """For sports, `preference` and `intensity` are what was asked for; for food, `goal` is."""

    view = "recommendations"
    id_prefix = "rec"

    id: str = ""
    kind: Literal["sports", "food"]
    preference: str | None = None
    intensity: str | None = None
    goal: str | None = None
    suggestions: list[dict[str, Any]]


class ActivityPlan(Row, table=True):
    """A weekly goal on one source. Its id is `SOURCE/GOAL_TYPE`, so a new value replaces the old."""

    view = "activity_plans"

    id: str
    source_name: SourceName
    goal_type: GoalType
    value: int
