"""Several runs ranked, with every pair compared."""

from collections.abc import Sequence
from itertools import combinations
from typing import Any

from errand_servers.errors import BadInput
from errandbench.analysis.compare.pairing import Contender, cautions, check_comparable, difference
from errandbench.analysis.compare.wording import beside_keys
from errandbench.core.statistics.intervals import holm

FORMAT = 1
_LEVEL = 0.05


def leaderboard(runs: Sequence[Contender]) -> dict[str, Any]:
    """What `report --json` prints for several runs. Those with no verdict come last, and have no rank."""
    places = [run.folder.resolve() for run in runs]
    if twice := next((run for run, place in zip(runs, places, strict=True) if places.count(place) > 1), None):
        raise BadInput(f"{twice.folder} is given twice")
    check_comparable(runs)
    ordered = sorted(runs, key=lambda run: (not run.has_verdict, -run.score))
    ranked = [run for run in ordered if run.has_verdict]
    first = runs[0].summary

    def rank(run: Contender) -> int | None:
        return 1 + sum(other.score > run.score for other in ranked) if run.has_verdict else None

    return {
        "format": FORMAT,
        **{name: first[name] for name in ("suite", "tasks", "digest")},
        "figure": first["headline"],
        "beside": beside_keys(run.about() for run in ordered),
        "cautions": cautions(ordered),
        "runs": [{"rank": rank(run), **run.about()} for run in ordered],
        "pairs": _pairs(ranked),
    }


def _pairs(ranked: list[Contender]) -> list[dict[str, Any]]:
    gaps = [(ahead, behind, difference(behind, ahead)) for ahead, behind in combinations(ranked, 2)]
    corrected = holm([gap.p_value for _, _, gap in gaps])
    return [
        {
            "ahead": str(ahead.folder),
            "behind": str(behind.folder),
            "difference": gap.mean,
            "difference_interval": list(gap.interval),
            "p_value": gap.p_value,
            "holm_p_value": p_value,
            "beyond_noise": p_value < _LEVEL,
        }
        for (ahead, behind, gap), p_value in zip(gaps, corrected, strict=True)
    ]
