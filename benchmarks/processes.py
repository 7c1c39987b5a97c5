"""Whole processes: a run, a run ten times as long, and start-up."""

import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

from benchmarks.figure import Figure

ERRANDBENCH = str(Path(sys.executable).with_name("errandbench"))
_HELLO = {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {"name": "bench", "version": "1"}}


def measure(*command):
    """Its seconds, its peak memory in bytes, and its output."""
    started = time.perf_counter()
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as process:
        output = process.stdout.read()
        # The kernel's own count for a child starts from its parent's size, so this process must stay small.
        _, status, usage = os.wait4(process.pid, 0)
    assert status == 0, command
    return time.perf_counter() - started, usage.ru_maxrss * 1024, output


def _core(trials):
    with tempfile.TemporaryDirectory() as folder:
        seconds, memory, _ = measure(ERRANDBENCH, "run", "--suite", "core", "--trials", str(trials), "--out", folder)
        summary = json.loads(Path(folder, "summary.json").read_text())
    assert summary["passed"] == 180 * trials
    return seconds, memory, sum(result["assistant_calls"] for result in summary["results"])


def whole_run():
    ours, processes, calls_alone = [], [], []
    for _ in range(3):
        seconds, _, calls = _core(1)
        whole, _, output = measure(sys.executable, "-m", "benchmarks.echo", str(calls))
        ours.append(seconds)
        processes.append(whole)
        calls_alone.append(float(output))
    what = "`run --suite core`, whole process / "
    return [
        Figure(
            what + f"a whole process that makes its {calls:,} calls to echo", median(ours), median(processes), "s", 6
        ),
        Figure(what + "those echo calls alone", median(ours), median(calls_alone), "s", 6),
    ]


def ten_times_the_episodes():
    (seconds, memory, _), (more_seconds, more_memory, _) = _core(1), _core(10)
    return [
        Figure("time of 1,800 episodes / 180", more_seconds, seconds, "s", 11),
        Figure("peak memory of 1,800 episodes / 180", more_memory, memory, "MB", 1.5),
    ]


def _first_reply(world):
    started = time.perf_counter()
    with subprocess.Popen(
        [ERRANDBENCH, "mcp", "--world", world], stdin=subprocess.PIPE, stdout=subprocess.PIPE
    ) as server:
        server.stdin.write(json.dumps({"jsonrpc": "2.0", "id": 1, "method": "initialize", "params": _HELLO}).encode())
        server.stdin.write(b"\n")
        server.stdin.flush()
        assert "result" in json.loads(server.stdout.readline())
        return time.perf_counter() - started


def _import_of(modules):
    """Until the import is done. Leaving the interpreter's shutdown out is the stricter baseline."""
    return measure(sys.executable, "-c", f"import {modules}, os; os._exit(0)")[0]


def start_up():
    with tempfile.TemporaryDirectory() as folder:
        world = str(Path(folder, "world.sqlite"))
        _first_reply(world)
        rounds = [
            (measure(ERRANDBENCH, "--help")[0], _import_of("typer"), _first_reply(world), _import_of("mcp, sqlmodel"))
            for _ in range(9)
        ]
    helping, typer, replying, imports = map(median, zip(*rounds, strict=True))
    return [
        Figure("`--help` / importing typer", helping, typer, "ms", 2),
        Figure("a stdio server's first reply / importing mcp and sqlmodel", replying, imports, "ms", 1.3),
    ]
