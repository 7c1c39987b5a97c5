"""The figures of a set of episodes: a whole run's, or one suite's. An error stays in every denominator."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from statistics import fmean
from typing import Any

from errandbench.core.results import Overlap, Result
from errandbench.core.statistics.intervals import grouped, pooled_mean, share_interval
from errandbench.core.statistics.trials import pass_at, pass_hat
from errandbench.core.trace import Usage


def figures(results: Sequence[Result]) -> dict[str, Any]:
    statuses = Counter(result.status for result in results)
    tasks = list(split(results, lambda result: result.task).values())
    usage = sum((result.usage for result in results), Usage())
    return {
        "episodes": len(results),
        "passed": statuses["passed"],
        "failed": statuses["failed"],
        "errors": statuses["error"],
        "groups": len({result.group for result in results}),
        **_share("task_completion", ((result.group, result.status == "passed") for result in results)),
        **_share("target_completion", ((result.group, result.target_completion) for result in results)),
        **_for_each_k("pass_hat_k", pass_hat, tasks),
        **_for_each_k("pass_at_k", pass_at, tasks),
        "shopping_parts": _shopping_parts(results),
        "call_overlap": _call_overlap(results),
        "needless_permissions": _counted(name for result in results for name in result.needless_permissions),
        "passed_without_needless_permissions": _mean(
            result.status == "passed" and not result.needless_permissions for result in results
        ),
        "unplaced_requests": sum(result.unplaced_requests for result in results),
        "simulator_suspect": sum(result.simulator_suspect for result in results),
        **_failures([result for result in results if result.status == "failed"]),
        "mean_turns": _mean(result.turns for result in results),
        "mean_assistant_calls": _mean(result.assistant_calls for result in results),
        "mean_user_calls": _mean(result.user_calls for result in results),
        "usage": usage.model_dump(),
        "cost_usd": usage.cost_usd,
    }


def split(results: Iterable[Result], key: Callable[[Result], str]) -> dict[str, list[Result]]:
    parts: dict[str, list[Result]] = defaultdict(list)
    for result in results:
        parts[key(result)].append(result)
    return dict(parts)


def _share(name: str, values: Iterable[tuple[str, float]]) -> dict[str, Any]:
    groups = grouped(values)
    return {name: pooled_mean(groups), f"{name}_interval": list(share_interval(groups))}


def _for_each_k(name: str, estimate: Callable[[int, int, int], float], tasks: list[list[Result]]) -> dict[str, Any]:
    """Only for each k that every task has reached: in an unfinished run, the few tasks that are ahead would mislead."""
    tallies = [(own[0].group, sum(result.status == "passed" for result in own), len(own)) for own in tasks]
    shares, intervals = {}, {}
    for k in range(1, min(map(len, tasks), default=0) + 1):
        groups = grouped((group, estimate(passed, trials, k)) for group, passed, trials in tallies)
        shares[str(k)], intervals[str(k)] = pooled_mean(groups), list(share_interval(groups))
    return {name: shares, f"{name}_interval": intervals}


def _shopping_parts(results: Sequence[Result]) -> dict[str, float]:
    held: dict[str, list[bool]] = defaultdict(list)
    for result in results:
        for target in result.targets:
            if target.part:
                held[target.part].append(target.passed and result.status != "error")
    return {part: fmean(flags) for part, flags in held.items()}


def _call_overlap(results: Sequence[Result]) -> dict[str, float] | None:
    overlaps = [result.call_overlap for result in results if result.call_overlap]
    if not overlaps:
        return None
    return {name: fmean(getattr(overlap, name) for overlap in overlaps) for name in Overlap.model_fields}


def _failures(failed: Sequence[Result]) -> dict[str, Any]:
    return {
        "failure_causes": _counted(target.cause for result in failed for target in result.targets if target.cause),
        "episodes_with_collateral": sum(bool(result.collateral) for result in failed),
        "episodes_with_broken_rules": sum(bool(result.broken_rules) for result in failed),
    }


def _counted(names: Iterable[str]) -> dict[str, int]:
    return dict(Counter(names).most_common())


def _mean(values: Iterable[float]) -> float:
    return fmean(list(values) or [0])
