"""A comparison and a leaderboard in words, for every output. Nothing here is escaped."""

from collections.abc import Iterable, Sequence
from typing import Any

from errandbench.analysis.report.wording import some_of
from errandbench.core.text import counted, dollars, estimate, percent, points, shortened

Rows = list[list[str]]
"""Headings, then the rows."""

_LONGEST_FAULT = 300
_MOST_CRITICAL = 20
_LEFT_OUT = {"only_in_a": "only A has them", "only_in_b": "only B has them", "changed": "they were edited"}


def verdict(comparison: dict[str, Any]) -> str:
    return f"{comparison['verdict'].capitalize()}: {comparison['reason']}"


def findings(comparison: dict[str, Any]) -> list[str]:
    detectable = comparison["detectable_difference"]
    drops = sum(flip["difference"] < 0 for flip in comparison["flipped"])
    return [
        f"B less A, paired, in points with a 95% interval: {_gap(comparison)}.",
        f"Runs like these detect a difference of {detectable * 100:.1f} points or more, four times in five."
        if detectable
        else "These runs are too small to detect a difference of any size reliably.",
        f"Flipped: {drops} worse, {len(comparison['flipped']) - drops} better.",
        *_left_out(comparison),
        *(
            f"Critical task {failure['task']} failed in B: {shortened(failure['fault'], _LONGEST_FAULT)}"
            for failure in comparison["critical_failures"][:_MOST_CRITICAL]
        ),
    ]


def _left_out(comparison: dict[str, Any]) -> list[str]:
    lines = [f"Left out, as {_LEFT_OUT[why]}: {some_of(own)}." for why, own in comparison["left_out"].items() if own]
    return [f"Compared on {counted(comparison['compared'], 'task')} that both runs have.", *lines] if lines else []


def side_table(comparison: dict[str, Any]) -> Rows:
    """A column for each run, since a suite can have many figures."""
    runs = [comparison["a"], comparison["b"]]
    figures = _run_table(comparison["figure"], "side", list(zip("AB", runs, strict=True)))
    rows = [own + further[1:] for own, further in zip(figures, beside_table(runs), strict=True)]
    return [list(column) for column in zip(*rows, strict=True)]


def flip_table(comparison: dict[str, Any], most: int) -> Rows:
    flipped = comparison["flipped"]
    rows = [["task", "A", "B", "what went wrong in the worse run"]]
    for flip in flipped[:most]:
        name = f"{flip['task']} {flip['target'] or ''}".strip()
        fault = shortened(flip["fault"], _LONGEST_FAULT)
        rows.append([name, *(f"{flip[side]['passed']}/{flip[side]['trials']}" for side in "ab"), fault])
    if len(flipped) > most:
        rows.append([f"and {len(flipped) - most} more", "", "", "--json lists them all"])
    return rows


def rank_table(board: dict[str, Any]) -> Rows:
    return _run_table(board["figure"], "rank", [(str(run["rank"] or "none"), run) for run in board["runs"]])


def pair_table(board: dict[str, Any]) -> Rows:
    rows = [["ahead", "behind", "gap in points (95%)", "p, Holm-corrected", "finding"]]
    for pair in board["pairs"]:
        p_value = f"{pair['holm_p_value']:.3f}" if pair["holm_p_value"] >= 0.001 else "under 0.001"
        finding = "beyond noise" if pair["beyond_noise"] else "could be noise"
        rows.append([pair["ahead"], pair["behind"], _gap(pair), p_value, finding])
    return rows


def beside_keys(runs: Iterable[dict[str, Any]]) -> list[str]:
    """The further shares that any of the runs has. Only a run with a debrief has a rate of false claims, say."""
    return list(dict.fromkeys(key for run in runs for key in run["beside"]))


def beside_table(runs: Sequence[dict[str, Any]]) -> Rows:
    """A row of further shares for each run. One with no verdict yet has none to show."""
    keys = beside_keys(runs)
    labels = {key: label for run in runs for key, label in run["labels"].items()}
    rows = [["run", *(labels[key] for key in keys)]]
    for run in runs:
        shares = run["beside"] if run["episodes"] > run["errors"] else {}
        rows.append([run["folder"], *(percent(shares[key]) if key in shares else "n/a" for key in keys)])
    return rows


def _run_table(figure: str, heading: str, runs: list[tuple[str, dict[str, Any]]]) -> Rows:
    rows = [[heading, "agent", "run", f"{runs[0][1]['labels'][figure]} (95%)", "episodes"]]
    rows += [[label, run["agent"], run["folder"], estimate(run, "score"), str(run["episodes"])] for label, run in runs]
    if any(run["cost_usd"] is not None for _, run in runs):
        for row, cell in zip(rows, ["cost an episode", *(_episode_cost(run) for _, run in runs)], strict=True):
            row.append(cell)
    return rows


def _episode_cost(run: dict[str, Any]) -> str:
    return "unknown" if run["cost_usd"] is None else dollars(run["cost_usd"] / run["episodes"])


def _gap(pair: dict[str, Any]) -> str:
    low, high = pair["difference_interval"]
    return f"{points(pair['difference'])} ({points(low)} to {points(high)})"
