"""Numbers and names in words, so that the terminal, the pages and the exports all put them the same way."""

import math
import re
from collections.abc import Mapping, Sequence
from typing import Any

_CONTROLS = re.compile(r"[\x00-\x09\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def plain(text: str) -> str:
    """Text that can't move the cursor, retitle the window or reverse the line."""
    return _CONTROLS.sub(lambda control: ascii(control[0])[1:-1], text)


def words(name: str) -> str:
    return name.replace("_", " ")


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def shortened(text: str, longest: int) -> str:
    return text if len(text) <= longest else text[:longest] + "…"


def percent(share: float) -> str:
    """Rounding never turns a flawed score into a perfect one, or the other way round."""
    return f"{min(max(share, 0.001), 0.999) if 0 < share < 1 else share:.1%}"


def dollars(cost: float) -> str:
    """An episode may cost far less than a cent, so a small sum keeps two digits that aren't zero."""
    decimals = 1 - math.floor(math.log10(cost)) if 0 < cost < 0.1 else 2
    return f"${cost:,.{decimals}f}"


def points(difference: float) -> str:
    return f"{difference * 100:+.1f}"


def span(interval: Sequence[float]) -> str:
    return f"{percent(interval[0])} to {percent(interval[1])}"


def estimate(figures: Mapping[str, Any], name: str) -> str:
    interval = figures.get(f"{name}_interval")
    return percent(figures[name]) + (f" ({span(interval)})" if interval else "")
