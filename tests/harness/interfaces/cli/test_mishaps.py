"""Failures of input and output end in a message: never in a traceback, nor in the status of a missed threshold."""

import io
import json
import os
import resource
import shlex
import signal
import subprocess
import sys
import time
from contextlib import contextmanager, redirect_stdout
from importlib.metadata import version
from pathlib import Path
from random import Random

import pytest

import errandbench
from errand_servers.apps import app_of
from errand_servers.errors import BadInput, Refusal
from errandbench.interfaces.cli import main
from errandbench.interfaces.desktop.stdio import _FileToolset
from errandbench.interfaces.world_files import fresh_image, open_world
from tests.commands import ERRANDBENCH, REMINDER
from tests.harness.analysis.report.stored import TASK, command

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="uses Linux's signals, limits and devices")


def test_the_version_is_printed():
    assert command("--version")[:2] == (0, f"errandbench {version('errandbench')}\n")


def test_a_resume_that_names_what_to_play_starts_a_missing_run_and_says_so(tmp_path):
    status, _, err = command("run", "--resume", "--out", tmp_path / "new", "--task", TASK, "--agent", "idle")
    assert status == 0
    assert "so a new one starts there" in err


def test_an_escape_past_the_end_of_unicode_is_named(tmp_path):
    for escape in ("FFFFFFFF", "00110000"):
        (tmp_path / "task.yaml").write_text(f'id: "\\U{escape}"')
        status, _, err = command("check", tmp_path / "task.yaml")
        assert status == 2 and "not valid YAML" in err


def test_text_that_the_terminal_cannot_encode_is_escaped(tmp_path, monkeypatch):
    run = errandbench.run(tasks=[TASK], agent="idle", out=tmp_path / "患者")
    monkeypatch.setattr(sys, "argv", ["errandbench", "report", str(run.folder)])
    with redirect_stdout(io.TextIOWrapper(io.BytesIO(), "ascii")) as out, pytest.raises(SystemExit) as end:
        main()
    assert end.value.code == 0
    assert rb"\u60a3\u8005" in out.buffer.getvalue()


@pytest.mark.slow
@pytest.mark.parametrize("sink", ["full", "closed pipe"])
def test_output_that_cannot_be_written_is_status_2(sink, tmp_path):
    folder = errandbench.run(tasks=[TASK], agent="idle", out=tmp_path).folder
    for arguments in (["--version"], ["report", folder], ["export", folder, "--format", "jsonl"]):
        reader, writer = os.pipe()
        os.close(reader)
        with Path("/dev/full").open("w") as full, os.fdopen(writer, "w") as pipe:
            out = full if sink == "full" else pipe
            done = subprocess.run([*ERRANDBENCH, *arguments], stdout=out, stderr=subprocess.PIPE, text=True)
        message = "error: input or output failed: No space left on device\n" if sink == "full" else ""
        assert (done.returncode, done.stderr) == (2, message)


@pytest.mark.slow
def test_a_stdio_server_with_no_standard_input_ends_quietly(tmp_path):
    server = shlex.join([*ERRANDBENCH, "mcp", "--world", str(tmp_path / "world.sqlite")])
    done = subprocess.run(["sh", "-c", f"exec {server} <&-"], capture_output=True, text=True, timeout=120)
    assert done.returncode == 0 and "Traceback" not in done.stderr


@pytest.mark.slow
def test_a_flipped_bit_in_a_run_is_harmless_or_named(tmp_path):
    folder = errandbench.run(tasks=[TASK], agent="idle", out=tmp_path).folder
    whole, dice, statuses = (folder / "run.sqlite").read_bytes(), Random(0), set()
    # The few bytes that are not compressed have no checksum to catch a flip.
    texts = [b"CREATE TABLE", b'{"options"', b'"tasks_digest"', b"errand", b"reminder"]
    places = [at + 8 for text in texts for at in range(-8, len(whole)) if whole.startswith(text, at + 8)]
    for number in range(int(os.environ.get("ERRANDBENCH_FLIPS", 40))):
        flipped = bytearray(whole)
        flipped[min(dice.choice(places) + dice.randrange(-10, 60), len(whole) - 1)] ^= 1 << dice.randrange(8)
        (folder / "run.sqlite").write_bytes(flipped)
        status, _, err = command(("report", "rescore", "export")[number % 3], folder)
        assert status != 1 and "Traceback" not in err and "disk full" not in err, err
        statuses.add(status)
    assert {0, 2} <= statuses


@contextmanager
def no_room():
    before = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (0, before[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, before)


@pytest.mark.parametrize("arguments", [["user", "top_up_wallet", "amount=5"], ["reset"], ["mcp"]])
@pytest.mark.parametrize("exists", [True, False])
def test_a_full_disk_is_not_called_a_damaged_world(arguments, exists, tmp_path):
    world = tmp_path / "world.sqlite"
    if exists:
        open_world(world).close()
    with no_room():
        status, _, err = command(*arguments, "--world", world)
    assert status == 2
    assert "Is the disk full?" in err and "damaged" not in err


@pytest.mark.anyio
async def test_a_disk_that_fills_under_a_server_is_named_and_loses_nothing(tmp_path):
    reminder = {"title": "Stretch", "time_of_day": "07:30"}
    with open_world(tmp_path / "world.sqlite") as world:
        toolset, position = _FileToolset(world), world.position
        with no_room(), pytest.raises(Refusal, match="Is the disk full"):
            await toolset.call(toolset.tools["create_daily_reminder"], reminder)
        with no_room(), pytest.raises(BadInput, match="Is the disk full"):
            world.reset(fresh_image())
        assert world.position == position
        await toolset.call(toolset.tools["create_daily_reminder"], reminder)


def test_a_deleted_worlds_log_does_not_spoil_the_next(tmp_path):
    path, log = tmp_path / "world.sqlite", tmp_path / "world.sqlite-wal"
    assert command("reset", "--task", "hard-002", "--world", path).status == 0
    with open_world(path) as world:
        for number in range(5):
            app_of(world).tools["create_daily_reminder"].call(world, {"title": f"No. {number}", "time_of_day": "07:30"})
        left_by_a_kill = log.read_bytes()
    path.unlink()
    log.write_bytes(left_by_a_kill)
    assert command("reset", "--world", path).status == 0
    with open_world(path) as world:
        assert world.calls() == []


@contextmanager
def run_in_mid_turn(tmp_path, then, *options):
    """A run whose `cmd:` agent has begun its turn, and the agent's process id."""
    began = tmp_path / "began"
    agent = "cmd:" + shlex.join(["sh", "-c", f"echo $$ > {began}.new; mv {began}.new {began}; {then}"])
    arguments = ["run", "--task", REMINDER, "--agent", agent, "--out", tmp_path / "run", *options]
    with subprocess.Popen([*ERRANDBENCH, *arguments], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        while not began.exists() and process.poll() is None:
            time.sleep(0.01)
        yield process, int(began.read_text())


@pytest.mark.slow
def test_a_hang_up_stops_the_run_cleanly_and_ends_its_agent(tmp_path):
    with run_in_mid_turn(tmp_path, "exec sleep 60") as (process, agent):
        process.send_signal(signal.SIGHUP)
    assert process.returncode == 3
    assert json.loads((tmp_path / "run" / "summary.json").read_text())["unplayed"] == 1
    assert not Path(f"/proc/{agent}").exists()


@pytest.mark.slow
def test_a_run_that_is_suspended_past_the_time_out_has_not_timed_out(tmp_path):
    go = tmp_path / "go"
    with run_in_mid_turn(tmp_path, f"until [ -e {go} ]; do sleep 0.05; done; echo Done.", "--timeout", "2") as (run, _):
        run.send_signal(signal.SIGSTOP)
        time.sleep(3)
        run.send_signal(signal.SIGCONT)
        time.sleep(0.2)
        go.touch()
    assert json.loads((tmp_path / "run" / "summary.json").read_text())["results"][0]["reason"] == ""
