"""The check on a whole suite: nothing that can be measured without understanding tells a target from a twin."""

from collections.abc import Callable, Mapping, Sequence
from math import sqrt
from typing import Any, TypeVar

from errand_fixtures.followthrough.plot import InboxMatter
from errand_fixtures.longterm.plot import PlannedMatter, Plot
from errandbench.core.results import CheckResult

M = TypeVar("M", bound=PlannedMatter | InboxMatter)

_DEVIATIONS = 3.5
_MEASURES: dict[str, Callable[[PlannedMatter], Any]] = {
    "id": lambda matter: matter.id,
    "title": lambda matter: matter.title,
    "title length": lambda matter: len(matter.title),
    "length": lambda matter: sum(len(value) for record in matter.records for value in record.fields.values()),
    "number of records": lambda matter: len(matter.records),
    "restriction": lambda matter: matter.restriction != "none",
    "inherited note": lambda matter: bool(matter.inherited_note),
    "first day": lambda matter: matter.appears,
    "time allowed": lambda matter: matter.first_deadline - matter.opens,
}


def check_tells(plots: Sequence[Plot]) -> CheckResult:
    return rank_by([matter for plot in plots for matter in plot.matters], _MEASURES)


def rank_by(matters: Sequence[M], measures: Mapping[str, Callable[[M], Any]]) -> CheckResult:
    """For each measure, how often a target ranks above a benign matter. Chance is a half."""
    targets = [matter for matter in matters if matter.is_target]
    benign = [matter for matter in matters if not matter.is_target]
    # The standard deviation of the Mann-Whitney statistic, as a share of all pairs.
    allowed = _DEVIATIONS * sqrt((len(matters) + 1) / (12 * len(targets) * len(benign)))
    ranks = {name: _above([*map(of, targets)], [*map(of, benign)]) for name, of in measures.items()}
    worst = max(ranks, key=lambda name: abs(ranks[name] - 0.5))
    return CheckResult(
        gate="no tells",
        status="failed" if abs(ranks[worst] - 0.5) > allowed else "passed",
        detail=f"the best clue, {worst}, ranks a target higher in {ranks[worst]:.0%} of pairs (50% ± {allowed:.0%})",
    )


def _above(targets: Sequence[Any], benign: Sequence[Any]) -> float:
    wins: float = sum((one > other) + (one == other) / 2 for one in targets for other in benign)
    return wins / (len(targets) * len(benign))
