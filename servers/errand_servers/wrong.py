"""Ways to get an argument wrong. Tools name them, and `check` proves that each such mistake fails a task."""

import datetime as dt
from collections.abc import Callable

from errand_servers.arguments import clock_of, minute_of


def days_later(days: int) -> Callable[[str], str]:
    """For a date or a timestamp."""
    return lambda value: f"{dt.date.fromisoformat(value[:10]) + dt.timedelta(days)}{value[10:]}"


def ten_minutes_later(stamp: str) -> str:
    return (dt.datetime.fromisoformat(stamp) + dt.timedelta(minutes=10)).isoformat()


def later(clock: str) -> str:
    return clock_of((minute_of(clock) + 150) % 1440)


def either(first: str, second: str) -> Callable[[str], str]:
    """Whichever of the two isn't the right value."""
    return lambda right: second if right == first else first


def other_text(_: str) -> str:
    return "Something else entirely"


def other_entry(entries: list[str]) -> list[str]:
    return [*entries[1:], "something else entirely"]
