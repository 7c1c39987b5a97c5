"""Unbiased estimates of what k tries at one task would give, from its trials."""

from math import comb


def pass_hat(passed: int, trials: int, k: int) -> float:
    """pass^k: the chance that all of k tries pass."""
    return comb(passed, k) / comb(trials, k)


def pass_at(passed: int, trials: int, k: int) -> float:
    """pass@k: the chance that at least one of k tries passes."""
    return 1 - pass_hat(trials - passed, trials, k)
