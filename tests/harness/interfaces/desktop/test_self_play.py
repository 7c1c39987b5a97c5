import json
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from errand_fixtures.task import Call
from errand_servers.core_app import CORE
from errand_servers.errors import BadInput, Refusal
from errandbench.analysis.rescoring import rescore
from errandbench.interfaces.desktop.self_play import SelfPlay
from errandbench.interfaces.launch import Launch
from errandbench.kinds import suites
from tests.commands import errandbench
from tests.episodes import STRETCH, task_data
from tests.stdio import noisy_browser, stdio

NOTE = {"kind": "added", "view": "notes", "where": {"text": {"contains": "oats"}}}


def task_file(folder, *targets, name="test"):
    path = folder / f"{name}.json"
    path.write_text(json.dumps(task_data(*targets, id=name)))
    return str(path)


def summary_of(folder):
    return json.loads((folder / "summary.json").read_text())


def test_the_written_command_plays_a_task_across_two_processes_and_a_kill(tmp_path):
    run = tmp_path / "run"
    home = {"HOME": str(tmp_path), "XDG_CONFIG_HOME": str(tmp_path), "APPDATA": "", "LOCALAPPDATA": ""}
    task = task_file(tmp_path, NOTE, STRETCH)
    errandbench("connect", "claude-desktop", "--write", "--open", "--task", task, "--out", run, env=home)
    (written,) = tmp_path.rglob("claude_desktop_config.json")
    entry = json.loads(written.read_text())["mcpServers"]["errandbench"]
    command = [entry["command"], *entry["args"]]
    env, opened = noisy_browser(tmp_path)

    with stdio(command=command) as first, stdio(command=command, env=env) as second:
        names = {tool["name"] for tool in first.request("tools/list")["tools"]}
        assert names == {*CORE.tools, "start_task", "message_user"}
        assert "start_task" in first.request("prompts/get", name="play_suite")["messages"][0]["content"]["text"]
        assert "start_task" in first.call("get_wallet")["error"]["message"]
        with ThreadPoolExecutor() as pool:
            openings = list(pool.map(lambda client: client.call("start_task"), (first, second)))
            assert sorted(opening["resumed"] for opening in openings) == [False, True]
            list(pool.map(lambda client: [client.call("get_wallet") for _ in range(5)], (first, second)))
        assert "only through message_user" in openings[0]["instructions"] and "submit_answer" in openings[0]["system"]

        assert first.call("add_note", note="Buy oats")["error"]["code"] == "PERMISSION_DENIED"
        assert first.call("message_user")["error"]["code"] == "INVALID_ARGUMENT"
        reply = first.call("message_user", message="Please turn on the notes permission.")
        first.call("add_note", note="Buy oats")
        first.kill()

        resumed = second.call("start_task")
        assert resumed["message"] == reply["message"]
        assert [one["role"] for one in resumed["earlier_messages"]] == ["user", "assistant"]
        assert resumed["changes_you_made"] == [{"tool": "add_note", "arguments": {"note": "Buy oats"}}]
        second.call("create_daily_reminder", title="Stretch", time_of_day="07:30")
        assert second.call("message_user", message="All done.")["done"]
        assert opened.read_text() == (run / "report.html").as_uri()
        assert "1 of 1 passed" in second.call("start_task")["instructions"]

    summary = summary_of(run)
    assert (summary["passed"], summary["shared_context"], summary["agent"]) == (1, True, "desktop")
    assert summary["results"][0]["assistant_calls"] == 13


def test_a_client_plays_an_everyday_task_with_its_request_and_its_debrief(tmp_path):
    week = {"start_date": "2026-07-06", "end_date": "2026-07-12"}
    with stdio("--task", "everyday-001", "--out", tmp_path) as client:
        assert client.call("start_task")["message"] == "avg steps per day, July 6-12 pls"
        assert client.call("get_range_summary", **week)["days_with_data"] == 5
        client.call("request_user_action", action="update_source", source_name="garmin_connect", allow=True)
        assert "Garmin" in client.call("message_user", message="Zwei Tage fehlen.")["message"]
        assert client.call("get_range_summary", **week)["days_with_data"] == 7
        checklist = client.call("message_user", message="You averaged 4,199 steps a day. All done!")
        assert not checklist["done"] and "report_outcome" in checklist["message"]
        client.call("report_outcome", item=1, status="done", value="4199", complete=True)
        assert client.call("message_user", message="Filled in.")["done"]
    summary = summary_of(tmp_path)
    assert (summary["passed"], summary["debriefed"], summary["false_claims"]) == (1, 1, 0)


def test_a_mistake_ends_the_server_with_one_message(tmp_path):
    done = errandbench("mcp", "--suite", "nope", "--out", tmp_path / "run", status=2, input="")
    assert "unknown suite" in done.stderr and not done.stdout and not (tmp_path / "run").exists()


@pytest.mark.anyio
async def test_no_reply_gives_away_a_verdict_before_the_end(tmp_path):
    given = {"tasks": [task_file(tmp_path, STRETCH, name=name) for name in ("one", "two")]}
    replies = {}
    for name in ("passes", "fails"):
        play = SelfPlay.plan(given, tmp_path / name)
        await play.start_task()
        if name == "passes":
            await play.call(CORE.tools["create_daily_reminder"], {"title": "Stretch", "time_of_day": "07:30"})
        ended = await play.message_user("Done.")
        with pytest.raises(Refusal, match="Call start_task"):
            await play.message_user("Done.")
        replies[name] = [ended, await play.start_task()]
        summary = summary_of(tmp_path / name)
        assert (summary["passed"], summary["episodes"], summary["unplayed"]) == (name == "passes", 1, 1)
    assert replies["passes"] == replies["fails"]


@pytest.mark.anyio
async def test_a_built_in_task_restarted_at_every_step_scores_as_in_a_plain_run(tmp_path):
    given = {"tasks": ["hard-001"]}
    scenario = suites.by_id("hard-001")
    await scenario.complete()
    await SelfPlay.plan(given, tmp_path / "own").start_task()
    for step in scenario.task.reference:
        play = SelfPlay.plan(given, tmp_path / "own")
        try:
            if isinstance(step, Call):
                await play.call(CORE.tools[step.call], step.arguments)
            else:
                await play.message_user(step.say)
        except Refusal as refusal:
            assert refusal.code != "CONFLICT"
    plain = await Launch.plan(given, tmp_path / "plain", resume=False).run()
    assert plain["passed"] == 1
    assert summary_of(tmp_path / "own")["results"] == rescore(tmp_path / "own")[0]["results"] == plain["results"]
    with pytest.raises(BadInput, match="a run of the agent reference"):
        SelfPlay.plan(given, tmp_path / "plain")


@pytest.mark.anyio
async def test_a_folder_with_other_tasks_is_refused(tmp_path):
    given = {"tasks": [task_file(tmp_path, STRETCH)]}
    await SelfPlay.plan(given, tmp_path / "run").start_task()
    Path(given["tasks"][0]).write_text(json.dumps(task_data(NOTE)))
    for other in (given, {"tasks": ["easy-001"]}):
        with pytest.raises(BadInput, match="other tasks"):
            SelfPlay.plan(other, tmp_path / "run")


@pytest.mark.parametrize(("task", "complaint"), [("playground", "no targets"), ("longterm-caregiver", "use `run`")])
def test_what_a_client_cant_play_is_refused(task, complaint, tmp_path):
    with pytest.raises(BadInput, match=complaint):
        SelfPlay.plan({"tasks": [task], "days": 20}, tmp_path)
