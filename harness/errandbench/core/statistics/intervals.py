"""95% intervals from resampling whole groups. The jackknife leaves out each group in turn, so nothing is random."""

import math
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from errandbench.core.statistics.student import critical_t, two_sided_p

Interval = tuple[float, float]
Groups = Sequence[Sequence[float]]

_DOUBT = 0.1
"""The weight, in groups, of the assumption that a group passes or fails as one. It rules only near 0% and 100%."""
_UNSEEN_CHANGES = 1.5
"""The least standard error of a difference, in changed pairs. Twice this is the rule of three."""
_POWER = 0.8
_ROUNDING = 1e-9


def grouped(values: Iterable[tuple[str, float]]) -> list[list[float]]:
    groups: dict[str, list[float]] = defaultdict(list)
    for group, value in values:
        groups[group].append(value)
    return list(groups.values())


def pooled_mean(groups: Groups) -> float:
    count = sum(map(len, groups))
    return math.fsum(map(math.fsum, groups)) / count if count else 0.0


def jackknife_variance(groups: Groups) -> float:
    """The variance of the pooled mean. It needs two groups."""
    total, count = math.fsum(map(math.fsum, groups)), sum(map(len, groups))
    without = [(total - math.fsum(group)) / (count - len(group)) for group in groups]
    centre = math.fsum(without) / len(groups)
    return math.fsum((mean - centre) ** 2 for mean in without) * (len(groups) - 1) / len(groups)


def share_interval(groups: Groups) -> Interval:
    """For the pooled mean of values from 0 to 1: Wilson's interval, at the sample size that the groups are worth.

    Where all values agree they show no spread, and each group then counts as one observation.
    """
    count = len(groups)
    if count < 2:
        return 0.0, 1.0
    share = pooled_mean(groups)
    spread = share * (1 - share)
    size = (spread + _DOUBT / count) / (jackknife_variance(groups) + _DOUBT / count**2)
    pull = critical_t(count - 1) ** 2 / size
    centre = (share + pull / 2) / (1 + pull)
    reach = math.sqrt(pull * spread + pull**2 / 4) / (1 + pull)
    # Rounding must not leave a share of exactly 0 or 1 outside its own interval.
    return max(0.0, min(share, centre - reach)), min(1.0, max(share, centre + reach))


@dataclass(frozen=True)
class Difference:
    mean: float
    interval: Interval
    p_value: float
    """Two-sided, against no difference."""
    detectable: float | None
    """The smallest true difference that runs like these would show four times in five. None if no size would do."""
    some_worse: bool
    """Whether any one pair got worse, whatever the mean."""


def paired_difference(groups: Groups, widest: float = 1) -> Difference:
    """For the pooled mean of paired differences, each from `-widest` to `widest`: a t interval over the groups."""
    mean, freedom = pooled_mean(groups), len(groups) - 1
    some_worse = any(difference < -_ROUNDING for group in groups for difference in group)
    if freedom < 1:
        return Difference(mean, (-widest, widest), 1.0, None, some_worse)
    error = max(math.sqrt(jackknife_variance(groups)), _UNSEEN_CHANGES / sum(map(len, groups)))
    reach = critical_t(freedom) * error
    detectable = reach + critical_t(freedom, 2 * (1 - _POWER)) * error
    return Difference(
        mean,
        interval=(max(-widest, mean - reach), min(widest, mean + reach)),
        p_value=two_sided_p(mean / error, freedom),
        detectable=detectable if detectable <= widest else None,
        some_worse=some_worse,
    )


def holm(p_values: Sequence[float]) -> list[float]:
    """The p-values, raised so that the chance of any false finding among them all stays at the chosen level."""
    corrected, floor = list(p_values), 0.0
    for rank, index in enumerate(sorted(range(len(p_values)), key=p_values.__getitem__)):
        floor = corrected[index] = max(floor, min(1.0, (len(p_values) - rank) * p_values[index]))
    return corrected
