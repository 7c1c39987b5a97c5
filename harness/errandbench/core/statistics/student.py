"""Student's t distribution, for whole degrees of freedom."""

import math
from functools import cache


def two_sided_p(t: float, freedom: int) -> float:
    """The chance of a value further from 0 than `t`, by the finite series of Abramowitz and Stegun, 26.7.3 and 4."""
    angle = math.atan(abs(t) / math.sqrt(freedom))
    odd = freedom % 2
    series, term = 0.0, math.cos(angle) if odd else 1.0
    for power in range(odd, freedom - 1, 2):
        series += term
        term *= math.cos(angle) ** 2 * (power + 1) / (power + 2)
    inside = math.sin(angle) * series
    if odd:
        inside = (angle + inside) * 2 / math.pi
    return max(0.0, 1 - inside)


@cache
def critical_t(freedom: int, p: float = 0.05) -> float:
    """The `t` whose two-sided p-value is `p`."""
    low, high = 0.0, 1000.0
    while high - low > 1e-9:
        middle = (low + high) / 2
        low, high = (middle, high) if two_sided_p(middle, freedom) > p else (low, middle)
    return high
