"""The kinds of value that tools take, each spelled one way and checked in one place."""

import datetime as dt
import re
from decimal import Decimal
from typing import Annotated

from pydantic import AfterValidator, BeforeValidator, Field, StringConstraints, WithJsonSchema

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
ShortText = Annotated[
    str, StringConstraints(strip_whitespace=True, min_length=1, max_length=200), AfterValidator(_no_nul)
]
LongText = Annotated[
    str, StringConstraints(strip_whitespace=True, min_length=1, max_length=2000), AfterValidator(_no_nul)
]


def cents(dollars: float) -> int:
    return round(dollars * 100)


def minute_of(clock: str) -> int:
    """Minutes from midnight to `HH:MM`."""
    return int(clock[:2]) * 60 + int(clock[3:5])


def clock_of(minute: int) -> str:
    return f"{minute // 60:02}:{minute % 60:02}"
