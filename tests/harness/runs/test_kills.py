"""The process itself is killed, interrupted or out of disk."""

import json
import random
import resource
import shlex
import signal
import sqlite3
import subprocess
import time
from contextlib import closing

import pytest

from errandbench.runs.store import FILE
from tests.commands import ERRANDBENCH, as_json, errandbench

pytestmark = pytest.mark.slow

RUN = ["run", "--suite", "smoke", "--agent", "careless", "--trials", "24"]


def finished(folder):
    """Each stored episode's duration, which playing it again would change."""
    if not (folder / FILE).exists():
        return {}
    with closing(sqlite3.connect(folder / FILE, timeout=60)) as store:
        return {(task, trial): took for task, trial, took in store.execute("SELECT task, trial, seconds FROM episodes")}


def start(folder, *more):
    command = [*ERRANDBENCH, *RUN, "--out", str(folder), *more]
    return subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True)


def wait_for_more_than(count, folder, process):
    while len(finished(folder)) <= count and process.poll() is None:
        time.sleep(0.01)


def test_twenty_kills_lose_nothing_and_repeat_nothing(tmp_path):
    dice, folder, saved, kills = random.Random(7), tmp_path / "killed", {}, 0
    for attempt in range(20):
        with start(folder, "--resume") as process:
            # The first few fall in start-up; the rest, at a random moment once episodes are being saved.
            if attempt >= 3:
                wait_for_more_than(len(saved), folder, process)
            time.sleep(dice.uniform(0, 0.06 if attempt >= 3 else 3))
            process.kill()
            kills += process.wait() == -signal.SIGKILL
        now = finished(folder)
        assert saved.items() <= now.items()
        saved = now
    assert kills == 20
    resumed = as_json(*RUN, "--out", folder, "--resume")
    assert saved.items() <= finished(folder).items()
    assert resumed["results"] == as_json(*RUN, "--out", tmp_path / "whole")["results"]


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM])
def test_an_interrupt_stops_cleanly_and_prints_a_command_that_resumes(tmp_path, stop):
    with start(tmp_path) as process:
        wait_for_more_than(0, tmp_path, process)
        process.send_signal(stop)
        _, errors = process.communicate()
    assert process.returncode == 3
    assert "Traceback" not in errors
    assert json.loads((tmp_path / "summary.json").read_text())["unplayed"] > 0
    _, *command = shlex.split(errors.splitlines()[-1])
    assert as_json(*command)["episodes"] == 288


def test_a_disk_that_fills_up_gets_a_clear_message_and_the_run_resumes(tmp_path):
    before = as_json(*RUN[:-1], 1, "--out", tmp_path)
    room = (tmp_path / FILE).stat().st_size + 50_000

    def fill_up():
        resource.setrlimit(resource.RLIMIT_FSIZE, (room, room))

    stopped = errandbench(*RUN[:-1], 4, "--out", tmp_path, "--resume", status=2, preexec_fn=fill_up)
    assert "Is the disk full?" in stopped.stderr
    assert json.loads((tmp_path / "summary.json").read_text())["episodes"] >= 12
    after = as_json(*RUN[:-1], 4, "--out", tmp_path, "--resume")
    assert after["episodes"] == 48
    assert [result for result in after["results"] if result["trial"] == 0] == before["results"]
