"""A release gate for your own CI: `pytest examples/test_release_gate.py`. Swap in your agent, and a suite."""

import asyncio
from pathlib import Path

import errandbench
from examples.agent import reply

TASK = Path(__file__).with_name("reminder.yaml")


def test_the_release_completes_its_tasks(tmp_path):
    summary = errandbench.run(tasks=[TASK], agent=reply, trials=2, out=tmp_path).summary
    assert summary["errors"] == 0, "no verdict: resume the run"
    assert summary["task_completion"] >= 0.9


def test_moving_a_reminder_changes_nothing_else(errandbench_episode):
    episode = errandbench_episode(TASK)
    while not episode.done:
        episode.end_turn(asyncio.run(reply(episode.turn)))
    score = episode.score()
    assert score["collateral"] == []
    assert score["status"] == "passed"
