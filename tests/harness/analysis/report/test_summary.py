import html
import json
import subprocess
import sys
import tracemalloc

import pytest

from errandbench.analysis.report.page import write_report
from errandbench.analysis.report.wording import percent
from errandbench.runs.store import RunStore
from errandbench.runs.summary import summarize
from tests.harness.analysis.report.stored import NO_MODEL, command, edit, plan_trials, repeat


def test_a_run_leaves_a_summary_with_each_suite_and_what_it_takes_to_repeat_it(stored):
    summary = json.loads((stored("careless") / "summary.json").read_text())
    assert {name: own["episodes"] for name, own in summary["suites"].items()} == {"easy": 4, "hard": 4, "shopping": 4}
    assert (summary["suites"]["easy"]["task_completion"], summary["suites"]["hard"]["task_completion"]) == (1, 0)
    assert summary["suites"]["easy"]["task_completion_interval"][0] < 0.5
    assert list(summary["shopping_parts"]) == ["product", "quantity", "voucher", "balance"]
    assert summary["failure_causes"]["system_configuration"] > 0
    assert (summary["seed"], summary["settings"]["guidance"], summary["shared_context"]) == (0, "none", False)
    assert summary["seconds"] > 0
    assert "seconds" not in json.dumps(summary["results"])


def test_the_table_says_what_was_expected_and_that_the_agent_is_scripted(stored):
    folder = repeat(stored("careless"), 2)
    status, out, _ = command("report", folder)
    assert status == 0
    for text in ("hard-001 #1", "expected", "system configuration", "pass^2", "call overlap", "seed 0", NO_MODEL):
        assert text in out
    assert NO_MODEL in html.unescape((folder / "report.html").read_text())


def test_an_unfinished_run_and_a_shared_context_are_announced(stored):
    folder = edit(plan_trials(stored("reference"), 3), shared_context=True)
    for text in (command("report", folder).out, (folder / "report.html").read_text()):
        assert "unfinished: its figures cover 12 of 36 episodes" in text
        assert "shared one context" in text


@pytest.mark.parametrize("name", ["reference", "longterm"])
def test_a_run_with_no_finished_episode_can_be_shown_exported_and_compared(stored, name):
    folder = stored(name)
    with RunStore(folder) as store, store._access() as connection:
        connection.execute("DELETE FROM episodes")
    assert "unfinished" in command("report", folder).out
    for form in ("csv", "jsonl", "junit", "markdown"):
        assert command("export", folder, "--format", form).status == 0
    assert command("compare", stored(name, "whole"), folder).status == 3


def test_rounding_never_makes_a_score_perfect_or_empty():
    assert [percent(share) for share in (0, 0.0001, 0.9999, 1)] == ["0.0%", "0.1%", "99.9%", "100.0%"]


def test_an_agents_text_reaches_the_terminal_as_text(stored):
    for name in ("hostile", "broken"):
        out = command("report", stored(name)).out
        assert "[red]" in out
        assert not set(out) & set("\x1b\x07\x00\r")


def test_writing_the_page_takes_no_more_memory_for_ten_times_the_episodes(stored):
    def peak(folder):
        with RunStore(folder) as store:
            summary = summarize(store)
            tracemalloc.start()
            try:
                write_report(store, summary)
                return tracemalloc.get_traced_memory()[1]
            finally:
                tracemalloc.stop()

    assert peak(repeat(stored("reference", "large"), 10)) < 1.2 * peak(stored("reference"))


def test_a_page_that_cannot_be_written_in_full_leaves_the_earlier_files_whole(stored):
    folder = stored("careless")
    before = {path.name: path.read_bytes() for path in folder.iterdir()}
    limited = (
        "import resource; resource.setrlimit(resource.RLIMIT_FSIZE, (30000, 30000));"
        "from errandbench.interfaces.cli import main; main()"
    )
    done = subprocess.run([sys.executable, "-B", "-c", limited, "report", folder], capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (2, f"error: can't write {folder / 'report.html'}: File too large\n")
    assert {path.name: path.read_bytes() for path in folder.iterdir()} == before


@pytest.mark.parametrize("name", ["run.sqlite", "summary.json", "."])
def test_no_output_may_overwrite_a_run(stored, name):
    folder = stored("reference")
    before = {path.name: path.read_bytes() for path in folder.iterdir()}
    for start in (["report", folder, "--out"], ["export", folder, "--format", "csv", "--out"]):
        assert command(*start, folder / name).status == 2
    assert command("compare", folder, folder, "--junit", folder / name).status == 2
    assert {path.name: path.read_bytes() for path in folder.iterdir()} == before
