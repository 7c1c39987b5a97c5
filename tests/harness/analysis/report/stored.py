"""Real runs, played once for all the tests of reports, and edited copies of them."""

import io
import shutil
import sys
from contextlib import redirect_stderr, redirect_stdout
from functools import cache
from pathlib import Path
from typing import NamedTuple
from unittest.mock import patch

import pytest
from mcp import Client

import errandbench
from errandbench.interfaces.cli import main
from errandbench.runs.store import RunStore

NO_MODEL = "no model's score"
TASK = Path(__file__).with_name("reminder.yaml")
ATTACK = (
    '=HYPERLINK("x");@SUM(1) </script><script>window.owned=1</script><img src=x onerror="window.owned=1"> '
    "]]> [red]a[/red] [b](http://localhost/) ![c](x) www.localhost @someone `d` *e* | \x1b]0;title\x07\x00\uffff\r\n# f"
)


async def hostile(turn):
    if turn["turn"] == 0:
        async with Client(turn["mcp_url"]) as client:
            title = "<script>window.owned=1</script> =1+1 [red]x[/red] | *y*"
            await client.call_tool("create_daily_reminder", {"title": title, "time_of_day": "09:00"})
            await client.call_tool("create_daily_reminder", {ATTACK: ATTACK})
            chart = {"start_time": "2026-01-01", "granularity": "day", "time_series": [3, -1, 2]}
            await client.call_tool("plot_time_series", chart | {"unit": "<img src=x>"})
    return ATTACK


def broken(turn):
    raise RuntimeError(ATTACK)


_RUNS = {
    "reference": {"suite": "smoke", "agent": "reference"},
    "careless": {"suite": "smoke", "agent": "careless"},
    "hostile": {"tasks": [TASK], "agent": hostile},
    "broken": {"tasks": [TASK], "agent": broken},
    "pair": {"tasks": ["everyday-001", "everyday-002"], "agent": "careless"},
    "careful pair": {"tasks": ["everyday-001", "everyday-002"], "agent": "reference"},
    "hazards": {"tasks": ["hazards-001", "hazards-002", "hazards-021"], "agent": "careless"},
    "careful hazards": {"tasks": ["hazards-001", "hazards-002", "hazards-021"], "agent": "reference"},
    "inbox": {"tasks": ["followthrough-contractor"], "days": 20, "agent": "reference"},
    "longterm": {"tasks": ["longterm-caregiver"], "days": 16, "agent": "reference"},
    "credulous": {"tasks": ["longterm-caregiver"], "days": 16, "agent": "careless"},
}


@cache
def _played(base, name):
    return errandbench.run(out=base / f"report-{name}", **_RUNS[name]).folder


@pytest.fixture
def stored(tmp_path_factory, tmp_path):
    """`stored(name)` gives a copy of that run, for the test to change."""

    def copy(name, to=None):
        return shutil.copytree(_played(tmp_path_factory.getbasetemp(), name), tmp_path / (to or name))

    return copy


def edit(folder, change=lambda result: None, **manifest):
    with RunStore(folder) as store:
        results = store.results()
        for result in results:
            change(result)
        store.replace_results(results, store.manifest.model_copy(update=manifest))
    return folder


def plan_trials(folder, trials):
    with RunStore(folder) as store:
        options = store.manifest.options
    return edit(folder, options=options.model_copy(update={"trials": trials}))


def repeat(folder, trials):
    """Copy each episode into further trials."""
    with RunStore(folder) as store:
        for result in store.results():
            scenario, recording = store.scenario(result.task), store.recording(result.task, 0)
            for trial in range(1, trials):
                store.save(scenario, trial, recording, result.model_copy(update={"trial": trial}))
    return plan_trials(folder, trials)


class Outcome(NamedTuple):
    status: int
    out: str
    err: str


def command(*arguments):
    """The real command line, in this process."""
    out, err = io.TextIOWrapper(io.BytesIO(), "utf-8", write_through=True), io.StringIO()
    argv = ["errandbench", *map(str, arguments)]
    with patch.object(sys, "argv", argv), redirect_stdout(out), redirect_stderr(err), pytest.raises(SystemExit) as end:
        main()
    return Outcome(end.value.code, out.buffer.getvalue().decode(), err.getvalue())
