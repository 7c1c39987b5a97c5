"""What `followthrough` costs: a reference run beside `longterm`'s, and the size of a day's input."""

import json
import tempfile
from statistics import median

import anyio

import errandbench
from benchmarks.figure import Figure
from benchmarks.processes import ERRANDBENCH, measure
from errandbench.agents.playing import rehearse
from errandbench.kinds import suites
from errandbench.kinds.longterm.followthrough.admission import Thorough

CHARACTERS_A_TOKEN = 3
"""Fewer than the usual four, since ids, dates and JSON take more tokens than prose."""


def followthrough():
    seconds = _reference_run("followthrough"), _reference_run("longterm")
    tokens = median(anyio.run(_characters_each_day)) / CHARACTERS_A_TOKEN
    return [
        Figure("a reference run of `followthrough` / of `longterm`", *seconds, "s", 2),
        Figure("a `followthrough` day's input at the median / the limit", tokens, 8000, "tokens", 1),
    ]


def _reference_run(suite):
    with tempfile.TemporaryDirectory() as folder:
        return measure(
            ERRANDBENCH, "run", "--suite", suite, "--agent", "reference", "--fail-under", "1", "--out", folder
        )[0]


async def _characters_each_day():
    sizes = []
    for scenario in suites.select("followthrough"):
        with errandbench.open_episode(scenario.id) as opened:
            every_day = len(opened.system) + len(json.dumps(opened.tools))
        with await rehearse(scenario, Thorough(scenario.plot)) as episode:
            days = [every_day + len(turn.user) for turn in episode.trace.turns]
            for step in episode.trace.steps:
                days[step.turn] += len(json.dumps([step.tool, step.arguments, step.result]))
        sizes += days
    return sizes
