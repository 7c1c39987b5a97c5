import asyncio
import subprocess
import sys

import httpx
import pytest

import errandbench
from examples.agent import reply
from tests.commands import REMINDER, ROOT


def test_the_api_is_these_names():
    assert errandbench.__all__ == [
        "BadInput",
        "Episode",
        "Refusal",
        "Row",
        "Run",
        "Service",
        "World",
        "load_run",
        "load_task",
        "open_episode",
        "run",
    ]
    assert all(callable(getattr(errandbench, name)) for name in errandbench.__all__)


def test_a_loaded_task_can_be_edited_and_played(errandbench_episode):
    task = errandbench.load_task(REMINDER)
    task["message"] = task["message"].replace("08:15", "09:00")
    episode = errandbench_episode(task)
    assert episode.end_turn(asyncio.run(reply(episode.turn)))["done"]
    assert "09:00" in episode.score()["targets"][1]["found"]
    with pytest.raises(errandbench.BadInput, match="over"):
        episode.end_turn("More.")


def test_a_reset_is_a_new_attempt_and_closing_stops_the_server():
    with errandbench.open_episode(REMINDER) as episode:
        first = episode.turn
        asyncio.run(reply(first))
        episode.reset()
        assert episode.turn["episode"] != first["episode"]
        assert httpx.post(first["mcp_url"]).status_code == 404
        assert not any(target["passed"] for target in episode.score()["targets"])
        episode.fork(0)
    with pytest.raises(httpx.ConnectError):
        httpx.post(episode.mcp_url)


def test_a_stored_run_gives_its_summary_and_transcripts(tmp_path):
    summary = errandbench.run(tasks=REMINDER, agent=reply, out=tmp_path).summary
    stored = errandbench.load_run(tmp_path)
    (turn,) = stored.transcript("move-my-reminder")
    assert stored.summary == summary
    assert turn["calls"][-1]["tool"] == "submit_answer"
    assert "08:15" in turn["assistant"]


def test_the_training_example_rewards_work_and_not_bluff():
    printed = subprocess.check_output([sys.executable, "-m", "examples.training_loop"], cwd=ROOT, text=True)
    assert printed.count("{'bluff': 0.0, 'reply': 1.0}; the best earns 1.0") == 2
