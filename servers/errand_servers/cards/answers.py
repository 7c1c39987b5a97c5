"""Reading an answer into its one spelling. What could mean two things is refused, never guessed at."""

import datetime as dt
import json
import re
from collections.abc import Sequence
from contextlib import suppress
from decimal import Decimal

from errand_servers.cards.tables import UNKNOWN, QuestionKind
from errand_servers.errors import Code, Refusal

_MAX_CHARACTERS = 4000
_MAX_DATES = 200

_NUMBER = re.compile(
    r"(?P<sign>[-+]?)(?P<dollar>\$ ?)?"
    r"(?P<digits>(?:[1-9][0-9]{0,2}(?:,[0-9]{3}){1,4}|[0-9]{1,15})(?:\.[0-9]{1,20})?|\.[0-9]{1,20})"
    r" ?(?P<unit>[^0-9]*)"
)
_UNIT_SPELLINGS = {
    "dollar": ("$", "usd", "us dollar"),
    "minute": ("min", "azm", "active minute", "active zone minute"),
    "hour": ("h", "hr"),
    "calorie": ("cal", "kcal", "kilocalorie"),
    "gram": ("g",),
    "milligram": ("mg",),
    "kilogram": ("kg",),
    "meter": ("m", "metre"),
    "kilometer": ("km", "kilometre"),
    "percent": ("%", "per cent"),
    "bpm": ("beats per minute",),
}
_UNITS = {spelling: unit for unit, spellings in _UNIT_SPELLINGS.items() for spelling in spellings}
# Spelled out, because the standard library's names follow the host's locale.
_MONTHS = "january february march april may june july august september october november december".split()  # noqa: SIM905
_WEEKDAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
_DAY = r"(?P<day>[0-9]{1,2})(?:st|nd|rd|th)?"
_DATE_FORMS = (
    re.compile(r"(?P<year>[0-9]{4})[-/](?P<month>[0-9]{1,2})[-/](?P<day>[0-9]{1,2})(?:[t ]00:00(?::00)?)?"),
    re.compile(rf"(?P<month>[a-z]+)\.? {_DAY},? (?P<year>[0-9]{{4}})"),
    re.compile(rf"{_DAY} (?:of )?(?P<month>[a-z]+)\.?,? (?P<year>[0-9]{{4}})"),
)
_TIME = re.compile(r"(?P<hour>[0-9]{1,2})(?::(?P<minute>[0-5][0-9])(?::00)?)? ?(?:(?P<half>[ap])\.?m)?")


def read_answer(kind: QuestionKind, unit: str, choices: Sequence[str], value: object) -> str:
    """The spelling that `Card.value` documents, or a `Refusal` that gives the form to use."""
    text = _text(value)
    if text == UNKNOWN:
        return UNKNOWN
    match kind:
        case "number":
            answer, form = _number(text, unit), f"one number{f' in {unit}' if unit else ''}, such as 1234.5"
        case "date":
            answer, form = _date(text), "one date as YYYY-MM-DD"
        case "time":
            answer, form = _time(text), "one time as HH:MM, 24-hour"
        case "choice":
            answer, form = _choice(value, choices), f"one of: {', '.join(choices)}"
        case "dates":
            answer, form = _dates(value), 'dates as YYYY-MM-DD separated by commas, or "none"'
    if answer is None:
        raise Refusal(Code.INVALID_ARGUMENT, f'value: send {form}; or "{UNKNOWN}" if it can\'t be found out.')
    return answer


def _text(value: object) -> str:
    """A string or number in lower case with plain spacing. Anything else is the empty text, which answers nothing."""
    if isinstance(value, str) and len(value) <= _MAX_CHARACTERS:
        return " ".join(value.casefold().replace("−", "-").split()).strip("\"'").removesuffix(".")
    if isinstance(value, int | float) and not isinstance(value, bool) and abs(value) < 1e15:
        return format(Decimal(str(value)), "f")
    return ""


def _unit(text: str) -> str:
    daily = re.sub(r"( per | a | ?/ ?)(day|night)$", "", text.casefold().replace("_", " ").strip())
    singular = daily.removesuffix("s") or daily
    return _UNITS.get(singular, singular)


def _number(text: str, unit: str) -> str | None:
    match = _NUMBER.fullmatch(text)
    if not match or any(_unit(named) != _unit(unit) for named in (match["dollar"], match["unit"]) if named):
        return None
    whole, _, fraction = match["digits"].replace(",", "").partition(".")
    digits = f"{int(whole or 0)}.{fraction}".rstrip("0").removesuffix(".")
    return f"-{digits}" if match["sign"] == "-" and digits != "0" else digits


def _place(word: str, names: Sequence[str]) -> int | None:
    """Which of the names the word is, in full or cut to three letters or more."""
    return next((place for place, name in enumerate(names) if len(word) >= 3 and name.startswith(word)), None)


def _date(text: str) -> str | None:
    first_word, _, rest = text.partition(" ")
    weekday = _place(first_word.rstrip(".,"), _WEEKDAYS)
    for form in _DATE_FORMS:
        if match := form.fullmatch(text if weekday is None else rest):
            named_month = _place(match["month"], _MONTHS)
            with suppress(ValueError):
                month = int(match["month"]) if named_month is None else named_month + 1
                date = dt.date(int(match["year"]), month, int(match["day"]))
                return date.isoformat() if weekday in (None, date.weekday()) else None
    return None


def _time(text: str) -> str | None:
    match = _TIME.fullmatch({"noon": "12:00", "midnight": "00:00"}.get(text, text))
    if not match:
        return None
    hour = int(match["hour"])
    if match["half"]:
        if not 1 <= hour <= 12:
            return None
        hour = hour % 12 + (12 if match["half"] == "p" else 0)
    elif match["minute"] is None or hour > 23:
        return None
    return f"{hour:02}:{match['minute'] or '00'}"


def _choice(value: object, choices: Sequence[str]) -> str | None:
    if isinstance(value, bool):
        spellings = ("yes", "true") if value else ("no", "false")
        return next((choice for choice in choices if _text(choice) in spellings), None)
    if isinstance(value, str) and value in choices:
        return value
    wanted = _text(value).replace("_", " ")
    matches = [choice for choice in choices if _text(choice).replace("_", " ") == wanted]
    return matches[0] if len(matches) == 1 else None


def _dates(value: object) -> str | None:
    text = _text(value)
    if text.startswith("["):
        with suppress(ValueError, RecursionError):
            value = json.loads(text)
    if text == "none" or value == []:
        return "none"
    entries = [_text(entry) for entry in value[: _MAX_DATES + 1]] if isinstance(value, list) else _entries(text)
    dates = [date for entry in entries if (date := _date(entry))]
    if not 0 < len(dates) == len(entries) <= _MAX_DATES:
        return None
    return ",".join(sorted(set(dates)))


def _entries(text: str) -> list[str]:
    """Split a list of dates, each of which may itself hold commas: "March 10, 2026, March 12, 2026"."""
    entries: list[str] = []
    for piece in re.split(r" ?[,;] ?(?:and )?| and ", text.strip("[]")):
        if entries and not re.search("[0-9]{4}", entries[-1]):
            entries[-1] += f", {piece}"
        else:
            entries.append(piece)
    return [_text(entry) for entry in entries]
