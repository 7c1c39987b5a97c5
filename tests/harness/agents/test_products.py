"""What all presets share, with a stand-in for `claude` that notes how it was started. tests/clients has real ones."""

import json
import sys
from pathlib import Path

import pytest

import errandbench
from errand_servers.errors import BadInput
from errandbench.agents.agent import AgentContext, AgentOptions
from errandbench.agents.specs import PRODUCTS, agent_for
from errandbench.core.episode import Episode
from tests.commands import REMINDER
from tests.episodes import STRETCH, scenario

STAND_IN = """
import json, os, sys
flags = dict(zip(sys.argv, sys.argv[1:]))
start = {
    "arguments": sys.argv[1:],
    "message": sys.stdin.read(),
    "system": open(flags["--system-prompt-file"]).read() if "--system-prompt-file" in flags else None,
    "folder": os.getcwd(),
    "files": os.listdir(),
    "settings": flags["--mcp-config"],
    "env": list(os.environ),
}
with open(os.environ["STARTS"], "a") as starts:
    print(json.dumps(start), file=starts)
if "CRASH" in os.environ:
    sys.exit(os.environ["CRASH"])
print("A notice that is not JSON")
usage = {"input_tokens": 5, "cache_read_input_tokens": 2, "output_tokens": 1}
print(json.dumps({"type": "result", "session_id": "first", "result": "Done.", "usage": usage}))
"""


@pytest.fixture(autouse=True)
def programs(tmp_path, monkeypatch):
    """All of PATH, so that no real product can be started."""
    folder = tmp_path / "bin"
    folder.mkdir()
    monkeypatch.setenv("PATH", str(folder))
    monkeypatch.setenv("CODEX_HOME", str(tmp_path))
    return folder


@pytest.fixture
def starts(programs, tmp_path, monkeypatch):
    (programs / "claude").write_text(f"#!{sys.executable} -S\n{STAND_IN}")
    (programs / "claude").chmod(0o755)
    monkeypatch.setenv("STARTS", str(tmp_path / "starts"))
    return lambda: [json.loads(line) for line in (tmp_path / "starts").read_text().splitlines()]


def turn(*contents, system="The briefing."):
    messages = [{"role": ("user", "assistant")[index % 2], "content": text} for index, text in enumerate(contents)]
    return {"system": system, "messages": messages, "mcp_url": "http://127.0.0.1/mcp/unused"}


async def take(*turns, spec="claude-code"):
    with await Episode.start(scenario(STRETCH)) as episode:
        async with agent_for(spec, AgentOptions()).join(AgentContext(episode)) as take_turn:
            assert [await take_turn(one) for one in turns] == ["Done."] * len(turns)
        return episode.trace.usage


def resumed(start):
    return "--resume=first" in start["arguments"]


@pytest.mark.anyio
async def test_a_later_turn_resumes_the_conversation_with_only_the_new_message(starts):
    usage = await take(turn("--help"), turn("--help", "Done.", "Thanks."), spec="claude-code:some-model")
    first, second = starts()
    assert [(one["message"], resumed(one)) for one in (first, second)] == [("--help", False), ("Thanks.", True)]
    assert first["system"] == "The briefing."
    assert "--model=some-model" in second["arguments"]
    assert (usage.input_tokens, usage.cached_tokens, usage.output_tokens) == (14, 4, 2)


@pytest.mark.anyio
async def test_a_turn_without_the_earlier_messages_starts_a_fresh_conversation(starts):
    await take(turn("Day 1"), turn("Day 2", system="Another briefing."))
    second = starts()[1]
    assert (second["message"], second["system"], resumed(second)) == ("Day 2", "Another briefing.", False)


@pytest.mark.anyio
async def test_a_fork_gets_the_earlier_messages_as_text_and_then_resumes(starts):
    await take(turn("Remind me.", "When?", "At 7."), turn("Remind me.", "When?", "At 7.", "Done.", "Thanks."))
    first, second = starts()
    assert first["message"] == "The conversation so far:\n\nThe user: Remind me.\n\nYou: When?\n\n---\n\nAt 7."
    assert (resumed(first), resumed(second)) == (False, True)


@pytest.mark.anyio
async def test_a_changed_briefing_comes_once_with_the_next_message(starts):
    said = ("Hello.", "Done.", "It's on.", "Done.", "Thanks.")
    await take(turn(*said[:1]), turn(*said[:3], system="Notes are on."), turn(*said, system="Notes are on."))
    assert [one["message"] for one in starts()] == ["Hello.", "Notes are on.\n\n---\n\nIt's on.", "Thanks."]


@pytest.mark.anyio
async def test_a_message_that_looks_like_a_command_is_introduced_as_speech(starts):
    await take(turn("/clear", system=""))
    assert [(one["message"], one["system"]) for one in starts()] == [("The user says:\n/clear", None)]


@pytest.mark.anyio
async def test_each_episode_has_an_empty_folder_that_is_removed_with_its_settings(starts, monkeypatch):
    monkeypatch.setenv("ERRANDBENCH_TOKEN", "secret")
    await take(turn("One"))
    await take(turn("Two"))
    assert len({start["folder"] for start in starts()}) == 2
    for start in starts():
        assert start["files"] == []
        assert "ERRANDBENCH_TOKEN" not in start["env"]
        assert not Path(start["folder"]).exists()
        assert not Path(start["settings"]).exists()


def test_a_crash_is_an_error_with_its_reason_and_without_the_key(starts, tmp_path, monkeypatch):
    monkeypatch.setenv("SOME_API_KEY", "a-secret-value")
    monkeypatch.setenv("CRASH", "Wrong key: a-secret-value")
    (result,) = errandbench.run(tasks=[REMINDER], agent="claude-code", out=tmp_path / "run").summary["results"]
    assert (result["status"], result["reason"]) == ("error", "claude-code failed (exit status 1): Wrong key: [secret]")


@pytest.mark.parametrize("spec", PRODUCTS)
def test_a_missing_program_stops_the_run_before_it_starts(spec, tmp_path):
    with pytest.raises(BadInput, match="npm install -g"):
        errandbench.run(tasks=[REMINDER], agent=spec, out=tmp_path / "run")
    assert not (tmp_path / "run").exists()


@pytest.mark.parametrize(
    ("spec", "advice"), [("codex:", "codex:MODEL"), ("codex:--oss", "codex:MODEL"), ("opencode:gpt", "PROVIDER/gpt")]
)
def test_a_model_that_cant_be_one_is_refused(programs, spec, advice):
    (programs / spec.partition(":")[0]).touch(0o755)
    with pytest.raises(BadInput, match=advice):
        agent_for(spec, AgentOptions())


@pytest.mark.parametrize(("config", "cause"), [("model = ", r"config\.toml"), ("", "codex debug models")])
def test_a_broken_codex_stops_the_run_and_says_why(programs, tmp_path, config, cause):
    (programs / "codex").touch(0o755)
    (tmp_path / "config.toml").write_text(config)
    with pytest.raises(BadInput, match=cause):
        agent_for("codex", AgentOptions())
