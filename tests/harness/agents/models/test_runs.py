"""Model agents and users in whole runs."""

import json
import sqlite3
import sys
import zlib
from contextlib import closing

import pytest

from errand_servers.errors import BadInput
from errandbench.interfaces.launch import Launch
from errandbench.runs.store import RunStore
from tests.harness.agents.models.tasks import KEY, REFERENCE, task_data
from tests.mocks import wires
from tests.mocks.providers import Failure, following, in_order
from tests.mocks.wires import Reply

LOCAL = {"agent": "model:openai:local", "base_url": "http://127.0.0.1:9/v1"}


@pytest.fixture
def task_file(tmp_path):
    path = tmp_path / "task.json"
    path.write_text(json.dumps(task_data()))
    return str(path)


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ({"agent": "model:openai:gpt-6.1-sol"}, "set OPENAI_API_KEY"),
        ({"agent": "model:Anthropic:claude-sonnet-5-5"}, "set ANTHROPIC_API_KEY"),
        ({"agent": "model:google:gemini-3.8-flash"}, "set GOOGLE_API_KEY or GEMINI_API_KEY"),
        ({"agent": "model:deepseek:deepseek-chat"}, "DEEPSEEK_API_KEY"),
        ({"user": "model:openai:gpt-6.1-sol"}, "set OPENAI_API_KEY"),
        ({"user_base_url": "http://127.0.0.1:9"}, "goes with --user model"),
        ({"agent": "model:gpt-5"}, "model:PROVIDER:NAME"),
        ({"agent": "model:nobody:gpt-5"}, "unknown provider 'nobody'"),
        (LOCAL | {"base_url": "localhost:8000"}, "starts with http"),
        (LOCAL | {"base_url": f"http://me:{KEY}@127.0.0.1:9"}, "no password"),
        (LOCAL | {"temperature": 7}, "from 0 to 2"),
        (LOCAL | {"reasoning_effort": "lots"}, "one of none, minimal"),
        (LOCAL | {"agent": "model:google:gemma", "reasoning_effort": "low"}, "would do nothing"),
    ],
)
def test_a_mistake_is_named_before_any_episode(given, message, task_file, tmp_path):
    with pytest.raises(BadInput, match=message) as refused:
        Launch.plan(given | {"tasks": [task_file]}, tmp_path / "run", resume=False)
    assert KEY not in str(refused.value)
    assert not (tmp_path / "run").exists()


def test_a_missing_extra_is_named(task_file, monkeypatch):
    monkeypatch.delitem(sys.modules, "errandbench.agents.models.providers")
    monkeypatch.setitem(sys.modules, "pydantic_ai.exceptions", None)
    with pytest.raises(BadInput, match=r"pip install '\.\[models\]'"):
        Launch.plan(LOCAL | {"tasks": [task_file]}, None, resume=False)


@pytest.mark.anyio
async def test_a_keyless_run_stops_at_its_token_budget_and_resumes(provider, task_file, tmp_path):
    provider.script = following(REFERENCE)
    given = LOCAL | {"base_url": provider.url, "tasks": [task_file], "trials": 3, "concurrency": 1, "temperature": 0.2}
    launch = Launch.plan(given | {"max_tokens": 600}, tmp_path / "run", resume=False)
    summary = await launch.run()
    assert (summary["passed"], summary["unplayed"]) == (2, 1)
    assert "600 tokens" in launch.paused

    summary = await Launch.plan({"max_tokens": 10_000}, tmp_path / "run", resume=True).run()
    assert (summary["passed"], len(provider.requests)) == (3, 15)
    with RunStore(tmp_path / "run") as store:
        assert store.manifest.options.temperature == 0.2
        assert store.results()[0].usage.models == [wires.VERSION]


def test_an_echoed_key_is_neither_stored_nor_printed(provider, task_file, tmp_path, command, monkeypatch):
    echo = Reply(f"Your key is {KEY}", calls=[("add_note", {"note": KEY})])
    provider.script = in_order(echo, Failure(400, f"Bad header: {KEY}"), Failure(401, f"Bad key: {KEY}"))
    monkeypatch.setenv("OPENAI_API_KEY", f"{KEY}\n")
    model = ["--agent", "model:openai:local", "--base-url", provider.url]
    done = command("run", "--task", task_file, "--trials", 2, "--concurrency", 1, "--out", tmp_path / "run", *model)
    assert done.status == 3, done.err
    assert provider.requests[0].headers["authorization"] == f"Bearer {KEY}"

    kept = [done.out.encode(), done.err.encode(), *(path.read_bytes() for path in (tmp_path / "run").iterdir())]
    with closing(sqlite3.connect(tmp_path / "run" / "run.sqlite")) as connection:
        rows = connection.execute("SELECT journal, trace, image FROM episodes JOIN worlds ON world = digest")
        kept += [zlib.decompress(blob) for row in rows for blob in row]
    everything = b"".join(kept)
    assert b"Your key is [secret]" in everything
    assert KEY.encode() not in everything
