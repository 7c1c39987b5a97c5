"""Work that is shared with other processes."""

import json
import os
import shutil
import signal
import sqlite3
import subprocess
import sys
import time
import zlib
from contextlib import closing, contextmanager
from pathlib import Path

import pytest

from errandbench.runs.store import FILE
from errandbench.runs.workers import NotDone, Workers
from tests.commands import ERRANDBENCH, ROOT, as_json, errandbench
from tests.harness.runs.test_kills import finished, wait_for_more_than

ONE, TWO = {"ERRANDBENCH_CORES": "1"}, {"ERRANDBENCH_CORES": "2"}
RUN = ["run", "--suite", "smoke", "--agent", "careless", "--trials", "12"]
CALENDAR = ROOT / "examples" / "calendar"


@pytest.fixture(scope="module")
def workers():
    with Workers(2) as workers:
        workers.expect(jobs=100, seconds_each=1)
        yield workers


def test_a_job_runs_in_another_process_and_may_print_and_be_a_nested_function(workers):
    captured = "here"

    def job(number, step=1):
        print("not an answer")
        return os.getpid(), captured, number + step

    process, *outcome = workers.submit(job, 1).result()
    assert process != os.getpid()
    assert outcome == ["here", 2]


def test_a_job_that_fails_or_cannot_be_sent_is_left_to_the_caller(workers):
    assert isinstance(workers.submit(int, "x").exception(), NotDone)
    assert isinstance(workers.submit(str, sys.stdout).exception(), NotDone)
    assert workers.submit(int, "7").result() == 7


def test_map_keeps_the_order_and_raises_the_first_error_in_its_place(workers):
    outcomes = workers.map(int, [*map(str, range(500)), "first", "second"])
    assert [next(outcomes) for _ in range(500)] == list(range(500))
    with pytest.raises(ValueError, match="first"):
        next(outcomes)


@pytest.mark.parametrize(("cores", "jobs", "started"), [(1, 1000, 0), (8, 12, 0), (3, 1000, 2)])
def test_workers_start_only_for_spare_cores_and_enough_work(cores, jobs, started):
    with Workers(cores) as workers:
        workers.expect(jobs, seconds_each=0.06)
        assert len(workers) == started


def test_a_wrong_number_of_cores_is_refused(tmp_path):
    refused = errandbench("run", "--out", tmp_path / "run", env={"ERRANDBENCH_CORES": "all"}, status=2)
    assert "ERRANDBENCH_CORES is a number from 1 to 256, not 'all'" in refused.stderr
    assert not (tmp_path / "run").exists()


def stored(folder):
    """All that a run keeps, but for how long it took."""

    def untimed(packed):
        return json.loads(zlib.decompress(packed), object_hook=lambda fields: fields | {"seconds": None})

    with closing(sqlite3.connect(folder / FILE)) as store:
        tasks = [(*row, untimed(content)) for *row, content in store.execute("SELECT * FROM tasks ORDER BY rowid")]
        rows = store.execute("SELECT task, trial, world, result, journal, trace FROM episodes ORDER BY task, trial")
        return tasks, [(task, trial, world, *map(untimed, packed)) for task, trial, world, *packed in rows]


@pytest.mark.slow
@pytest.mark.parametrize(
    "choice",
    [
        "--suite core",
        "--suite everyday --sample 60 --agent careless",
        "--suite hazards --trials 2",
        "--suite longterm --sample 4 --days 20",
    ],
)
def test_a_run_is_the_same_on_one_core_and_on_several(tmp_path, choice):
    alone = as_json("run", *choice.split(), "--out", tmp_path / "alone", env=ONE)
    shared = as_json("run", *choice.split(), "--out", tmp_path / "shared", env=TWO)
    assert shared | {"seconds": None} == alone | {"seconds": None}
    assert stored(tmp_path / "shared") == stored(tmp_path / "alone")


@pytest.mark.slow
def test_a_check_is_the_same_on_one_core_and_on_several():
    assert as_json("check", env=TWO) == as_json("check", env=ONE)


@pytest.mark.slow
def test_a_worker_plays_a_task_of_a_plugin(tmp_path):
    line = "    return world.add(Event("
    noting = f"    with open({str(tmp_path / 'callers')!r}, 'a') as file: print(os.getpid(), file=file)\n"
    source = (CALENDAR / "service.py").read_text().replace(line, noting + line)
    (tmp_path / "service.py").write_text("import os\n" + source)
    choice = ["--plugin", tmp_path / "service.py", "--task", CALENDAR / "tasks" / "add-lunch.yaml", "--trials", 400]
    assert as_json("run", *choice, "--out", tmp_path / "run", env=TWO)["passed"] == 400
    assert len(set((tmp_path / "callers").read_text().split())) == 2


@pytest.mark.slow
def test_a_script_needs_no_main_guard_and_may_define_its_own_service(tmp_path):
    shutil.copy(CALENDAR / "tasks" / "add-lunch.yaml", tmp_path)
    script = f"""{(CALENDAR / "service.py").read_text()}
import errandbench
print("started")
print(errandbench.run("smoke", trials=12, out="smoke").summary["passed"])
print(errandbench.run(tasks=["add-lunch.yaml"], trials=400, out="own").summary["passed"])
"""
    (tmp_path / "mine.py").write_text(script)
    done = subprocess.run(
        [sys.executable, "mine.py"], capture_output=True, text=True, cwd=tmp_path, env=os.environ | TWO
    )
    assert (done.stdout.split(), done.stderr) == (["started", "144", "400"], "")


@contextmanager
def started(*arguments):
    """As from a terminal, whose Ctrl-C goes to the command's whole process group."""
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    command = [*ERRANDBENCH, *map(str, arguments)]
    # Tests that a shell runs in the background would otherwise pass on its order to ignore Ctrl-C.
    terminal = {"start_new_session": True, "preexec_fn": lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)}
    with subprocess.Popen(command, env=os.environ | TWO, **terminal, **pipes) as process:
        try:
            yield process
        finally:
            process.kill()


def busy_worker_of(process):
    """Once it has written more than the few bytes that say that it is ready."""
    while process.poll() is None:
        for child in subprocess.run(["pgrep", "-P", str(process.pid)], capture_output=True, text=True).stdout.split():
            if int(Path(f"/proc/{child}/io").read_text().split("wchar:")[1].split()[0]) > 1000:
                return int(child)
        time.sleep(0.05)
    pytest.fail(f"no worker did a job: {process.stderr.read()}")


on_linux = pytest.mark.skipif(sys.platform != "linux", reason="it watches the worker in /proc")


@pytest.fixture(scope="module")
def undisturbed(tmp_path_factory):
    return as_json(*RUN, "--out", tmp_path_factory.mktemp("whole"), env=ONE)["results"]


@on_linux
@pytest.mark.slow
def test_the_episodes_of_a_worker_that_dies_are_played_again(tmp_path, undisturbed):
    with started(*RUN, "--out", tmp_path, "--json") as process:
        os.kill(busy_worker_of(process), signal.SIGKILL)
        output, errors = process.communicate()
    assert process.returncode == 0, errors
    assert json.loads(output)["results"] == undisturbed


@on_linux
@pytest.mark.slow
@pytest.mark.parametrize(("stop", "status"), [(signal.SIGINT, 3), (signal.SIGKILL, -signal.SIGKILL)])
def test_a_stopped_run_leaves_no_worker_and_resumes(tmp_path, undisturbed, stop, status):
    with started(*RUN, "--out", tmp_path) as process:
        busy_worker_of(process)
        wait_for_more_than(0, tmp_path, process)
        os.killpg(process.pid, stop)
        # A worker shares the command's standard error, so this returns only once both have ended.
        _, errors = process.communicate(timeout=60)
    assert process.returncode == status
    assert "Traceback" not in errors
    saved = finished(tmp_path)
    assert len(saved) < len(undisturbed)
    assert as_json(*RUN, "--out", tmp_path, "--resume", env=TWO)["results"] == undisturbed
    assert saved.items() <= finished(tmp_path).items()


@on_linux
@pytest.mark.slow
def test_ctrl_c_stops_a_check_and_its_worker():
    with started("check", "--suite", "core") as process:
        busy_worker_of(process)
        process.stdout.readline()
        os.killpg(process.pid, signal.SIGINT)
        _, errors = process.communicate(timeout=60)
    assert process.returncode == 128 + signal.SIGINT
    assert "Traceback" not in errors
