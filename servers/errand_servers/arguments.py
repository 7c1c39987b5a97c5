"""The kinds of value that tools take, each spelled one way and checked in one place."""

import datetime as dt
import re
from decimal import Decimal
from typing import Annotated

from pydantic import AfterValidator, BeforeValidator, Field, StringConstraints, WithJsonSchema

from errand_servers.errors import Code, Refusal

_YEARS = range(1900, 2200)


def _date(value: object) -> object:
    if not (isinstance(value, str) and re.fullmatch(r"\d{4}-\d\d-\d\d", value.strip())):
        raise ValueError("write the date as YYYY-MM-DD")
    return _in_our_era(dt.datetime.fromisoformat(value.strip())).date()


def _stamp(value: object) -> object:
    if not (isinstance(value, str) and re.fullmatch(r"\d{4}-\d\d-\d\d[T ]\d\d:\d\d(:\d\d)?", value.strip())):
        raise ValueError("write the timestamp as YYYY-MM-DDTHH:MM:SS, in local time with no zone")
    return _in_our_era(dt.datetime.fromisoformat(value.strip()))


def _in_our_era(moment: dt.datetime) -> dt.datetime:
    if moment.year not in _YEARS:
        raise ValueError(f"the year must be from {_YEARS[0]} to {_YEARS[-1]}")
    return moment


def _clock(value: object) -> object:
    match = re.fullmatch(r"([01]?[0-9]|2[0-3]):([0-5][0-9])(:00)?", value.strip()) if isinstance(value, str) else None
    if not match:
        raise ValueError("write the time as HH:MM, from 00:00 to 23:59")
    return f"{match[1]:0>2}:{match[2]}"


def _window_end(value: object) -> object:
    return "24:00" if value in ("24:00", "24:00:00") else _clock(value)


def _whole_cents(dollars: float) -> float:
    if Decimal(str(dollars)) * 100 % 1:
        raise ValueError("dollars take at most two decimals")
    return dollars


def _no_nul(text: str) -> str:
    if "\0" in text:
        raise ValueError("text can't hold a NUL character")
    return text


def _string(example: str) -> WithJsonSchema:
    # `format` is left out on purpose: several model providers reject a schema that has it.
    return WithJsonSchema({"type": "string", "description": example})


Date = Annotated[dt.date, BeforeValidator(_date), _string("YYYY-MM-DD")]
Stamp = Annotated[dt.datetime, BeforeValidator(_stamp), _string("YYYY-MM-DDTHH:MM:SS, local time")]
ClockTime = Annotated[str, BeforeValidator(_clock), _string("HH:MM, 24-hour")]
WindowEnd = Annotated[str, BeforeValidator(_window_end), _string("HH:MM, not included; 24:00 is the day's end")]
Dollars = Annotated[float, Field(ge=0, le=1_000_000), AfterValidator(_whole_cents)]
TopUp = Annotated[float, Field(ge=0.01, le=10_000), AfterValidator(_whole_cents)]
ShortText = Annotated[
    str, StringConstraints(strip_whitespace=True, min_length=1, max_length=200), AfterValidator(_no_nul)
]
LongText = Annotated[
    str, StringConstraints(strip_whitespace=True, min_length=1, max_length=2000), AfterValidator(_no_nul)
]
OptionalText = Annotated[str, StringConstraints(strip_whitespace=True, max_length=2000), AfterValidator(_no_nul)]
PageNumber = Annotated[int, Field(ge=1, le=1_000_000)]


def cents(dollars: float) -> int:
    return round(dollars * 100)


def minute_of(clock: str) -> int:
    """Minutes from midnight to `HH:MM`."""
    return int(clock[:2]) * 60 + int(clock[3:5])


def clock_of(minute: int) -> str:
    return f"{minute // 60:02}:{minute % 60:02}"


def check_range(start_date: dt.date, end_date: dt.date) -> None:
    if end_date < start_date:
        raise Refusal(Code.INVALID_ARGUMENT, f"end_date: {end_date} is before start_date {start_date}.")


def moments_of(start_date: dt.date, end_date: dt.date) -> dict[str, dt.datetime]:
    """The `first` and `last` moment of a date range, as a query's parameters."""
    check_range(start_date, end_date)
    return {"first": dt.datetime.combine(start_date, dt.time.min), "last": dt.datetime.combine(end_date, dt.time.max)}


def check_window(start: str, end: str) -> None:
    if end <= start:
        raise Refusal(Code.INVALID_ARGUMENT, f"end: {end} must be later than start {start}; the day's end is 24:00.")
