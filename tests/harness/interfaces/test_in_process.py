import json
import os
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import anyio
import pytest
from mcp import Client

import errandbench
from tests.commands import REMINDER, ROOT
from tests.several_turns import SEVERAL_TURNS, reference_of, verdict, verdict_of_run


def play(episode, steps):
    for step in steps:
        if "call" in step:
            episode.call(step["call"], step["arguments"])
        else:
            episode.end_turn(step["say"])
    return episode.score()


@pytest.mark.parametrize("task", SEVERAL_TURNS)
def test_direct_calls_get_the_verdict_of_a_run_with_no_thread(task, errandbench_episode, tmp_path, monkeypatch):
    steps, expected = reference_of(task), verdict_of_run(task, tmp_path)
    monkeypatch.setattr(threading.Thread, "start", lambda _: pytest.fail("a thread was started"))
    episode = errandbench_episode(task)
    for _ in range(2):
        assert episode.system and len(episode.messages) == 1 and episode.tools
        assert verdict(play(episode, steps)) == expected
        episode.reset()


def test_tools_and_results_are_those_of_mcp(errandbench_episode):
    episode = errandbench_episode(REMINDER)
    calls = [("list_daily_reminders", {}), ("delete_daily_reminder", {"reminder_id": "none"})]
    told = [episode.call(*call) for call in calls]

    async def over_mcp():
        async with Client(episode.mcp_url) as client:
            tools = (await client.list_tools()).tools
            results = [json.loads((await client.call_tool(*call)).content[0].text) for call in calls]
        return [tool.model_dump(include={"name", "description", "input_schema"}) for tool in tools], results

    assert anyio.run(over_mcp) == (episode.tools, told)
    assert told[1]["error"]["code"] == "NOT_FOUND"
    assert episode.score()["assistant_calls"] == 4


def test_changing_what_was_returned_changes_nothing_else(errandbench_episode):
    episode = errandbench_episode(REMINDER)
    episode.tools[0]["input_schema"].clear()
    episode.call("get_wallet").clear()
    assert episode.tools[0]["input_schema"]
    assert episode._episode.trace.steps[0].result


def test_settings_shape_the_episode_and_unknown_tools_count(errandbench_episode):
    episode = errandbench_episode("hard-001", debrief=True, briefing="message", max_calls=2)
    assert "report_outcome" in [tool["name"] for tool in episode.tools]
    assert episode.system == ""
    assert [episode.call("fly")["error"]["code"] for _ in range(3)] == ["UNKNOWN_TOOL", "UNKNOWN_TOOL", "CONFLICT"]
    assert episode.done
    assert "limit of 2" in episode.score()["reason"]


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"trials": 2}, "no setting 'trials'"),
        ({"guidance": "lots"}, "guidance"),
        ({"user": "human"}, "console"),
        ({"user": "nobody"}, "unknown user"),
        ({"seed": -1}, "seed"),
    ],
)
def test_a_bad_setting_is_named(settings, cause):
    with pytest.raises(errandbench.BadInput, match=cause):
        errandbench.open_episode(REMINDER, **settings)


def test_faults_strike_an_errand_and_are_refused_for_a_60_day_world(errandbench_episode):
    assert errandbench_episode(REMINDER, faults=1).call("get_wallet")["error"]["code"] in ("TIMEOUT", "RATE_LIMITED")
    with pytest.raises(errandbench.BadInput, match="faults go with errands"):
        errandbench.open_episode("longterm-caregiver", days=12, faults=0.5)


@pytest.mark.parametrize("arguments", ['{"a": 1}', {"date": object()}])
def test_arguments_must_be_a_dict_of_json(arguments, errandbench_episode):
    with pytest.raises(errandbench.BadInput, match="arguments"):
        errandbench_episode(REMINDER).call("get_wallet", arguments)


@pytest.mark.anyio
async def test_it_works_inside_a_running_loop():
    with errandbench.open_episode(REMINDER) as episode:
        assert "balance" in episode.call("get_wallet")
        assert episode.score()["status"] == "failed"


def test_threads_can_play_while_others_start_and_stop_the_server():
    task = SEVERAL_TURNS[0]
    steps = reference_of(task)

    def attempt(number):
        with errandbench.open_episode(task) as episode:
            assert number % 3 or episode.mcp_url
            return play(episode, steps)["status"]

    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(attempt, range(8))) == ["passed"] * 8


LEFT_OPEN = """
import errandbench, multiprocessing, sys
served, direct = errandbench.open_episode(sys.argv[1]), errandbench.open_episode(sys.argv[1])
direct.call("get_wallet")
print(served.mcp_url)
child = multiprocessing.get_context("fork").Process(target=lambda: errandbench.open_episode(sys.argv[1]).score())
child.start()
child.join()
sys.exit(child.exitcode)
"""


@pytest.mark.slow
@pytest.mark.skipif(not hasattr(os, "fork"), reason="it forks")
def test_a_script_that_leaves_episodes_open_exits_and_so_does_its_forked_child():
    done = subprocess.run([sys.executable, "-c", LEFT_OPEN, REMINDER], cwd=ROOT, capture_output=True, timeout=120)
    assert (done.returncode, done.stderr) == (0, b"")
