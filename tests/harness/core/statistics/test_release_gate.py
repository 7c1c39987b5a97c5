"""How often `compare` is right, in simulation. With `-s`, the rates are printed."""

from collections import Counter
from functools import cache

import numpy as np
import pytest
from scipy.optimize import brentq
from scipy.special import expit

from errandbench.analysis.compare.comparison import COLLAPSE, decide
from errandbench.core.statistics.intervals import paired_difference
from errandbench.kinds import suites

pytestmark = pytest.mark.slow

RUNS = 2000
DROP = 0.15


@cache
def group_sizes(suite):
    return [24] * 8 if suite == "longterm" else list(Counter(one.group for one in suites.select(suite)).values())


def chances(logits, mean):
    return expit(logits + brentq(lambda shift: expit(logits + shift).mean() - mean, -30, 30))


def broken(before, parts, dice, size):
    """Parts chosen at random stop passing, the last only in part, until the mean is down by `size`."""
    after, left = before.copy(), size * len(before)
    for part in dice.permutation(parts.max() + 1):
        own = before[parts == part].sum()
        after[parts == part] *= max(0, 1 - left / own)
        left -= own
        if left <= 0:
            break
    return after


def rate_of(verdict, suite, trials, baseline, drop=None, margin=None, size=DROP):
    """Each simulated agent has its own strengths: a normal effect on the log-odds for each group and each task."""
    dice, sizes, hits = np.random.default_rng(0), group_sizes(suite), 0
    groups = np.repeat(np.arange(len(sizes)), sizes)
    for _ in range(RUNS):
        logits = dice.normal(0, 1.5, len(sizes))[groups] + dice.normal(0, 1, len(groups))
        before = after = chances(logits, baseline)
        if drop == "even":
            after = chances(logits, baseline - size)
        elif drop:
            after = broken(before, groups if drop == "whole errands" else np.arange(len(groups)), dice, size)
        gains = (dice.binomial(trials, after) - dice.binomial(trials, before)) / trials
        change = paired_difference([part.tolist() for part in np.split(gains, np.cumsum(sizes)[:-1])])
        hits += decide(change, margin)[0] == verdict
    case = f"{suite}, {trials} trials, from {baseline:.0%}, drop {drop and (drop, size)}, margin {margin}"
    print(f"\n{case}: {verdict} {hits / RUNS:.1%}")
    return hits / RUNS


@pytest.mark.parametrize(("suite", "trials"), [("core", 1), ("core", 3), ("smoke", 1), ("smoke", 3), ("longterm", 1)])
@pytest.mark.parametrize("baseline", [0.3, 0.6, 0.9])
def test_two_runs_of_one_noisy_agent_rarely_raise_an_alarm(suite, trials, baseline):
    assert rate_of("regression", suite, trials, baseline) <= 0.05


@pytest.mark.parametrize("drop", ["even", "whole tasks", "whole errands"])
@pytest.mark.parametrize("baseline", [0.3, 0.6, 0.9])
def test_a_drop_of_15_points_on_core_with_three_trials_is_caught(drop, baseline):
    assert rate_of("regression", "core", 3, baseline, drop) >= 0.9


@pytest.mark.parametrize("suite", ["core", "smoke"])
@pytest.mark.parametrize("drop", ["even", "whole errands"])
def test_a_drop_as_large_as_the_margin_rarely_passes(suite, drop):
    assert rate_of("pass", suite, 3, 0.6, drop, margin=DROP) <= 0.05


@pytest.mark.parametrize(("suite", "trials"), [("core", 1), ("core", 3), ("smoke", 1), ("smoke", 3), ("longterm", 1)])
def test_without_a_margin_a_collapse_rarely_passes_and_a_large_steady_run_does(suite, trials):
    for drop in ("even", "whole errands"):
        assert rate_of("pass", suite, trials, 0.6, drop, size=COLLAPSE) <= 0.05
    steady = rate_of("pass", suite, trials, 0.6)
    assert steady >= 0.9 or suite == "smoke"
