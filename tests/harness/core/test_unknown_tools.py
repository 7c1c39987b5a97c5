"""A call to a tool that doesn't exist is the assistant's step like any other."""

import anyio
import pytest
from mcp import Client
from mcp.shared.exceptions import MCPError

from tests.commands import REMINDER, errandbench
from tests.episodes import STRETCH, acting
from tests.harness.agents.test_connectors import product

pytestmark = pytest.mark.anyio


async def test_it_is_recorded_counted_and_limited():
    async with acting(STRETCH, settings={"max_calls": 2}) as assistant:
        for _ in range(3):
            with pytest.raises(MCPError, match="Unknown tool"):
                await assistant.call("set_alarm", time="07:30")
        trace, result = assistant.episode.trace, assistant.episode.score()
    assert [(step.tool, step.error["code"]) for step in trace.steps] == [("set_alarm", "UNKNOWN_TOOL")] * 2
    assert (result.assistant_calls, result.status) == (2, "failed")
    assert "limit of 2 tool calls" in result.reason


@pytest.mark.parametrize("calls", [True, False])
def test_a_run_says_that_no_call_arrived_only_if_none_did(tmp_path, calls):
    async def call_one(url):
        async with Client(url) as client:
            with pytest.raises(MCPError, match="Unknown tool"):
                await client.call_tool("set_alarm", {})

    def answer(turn, _):
        if calls:
            anyio.run(call_one, turn["mcp_url"])
        return 200, {"message": "Done."}

    with product(answer) as url:
        done = errandbench("run", "--task", REMINDER, "--agent", url, "--out", tmp_path / "run")
    assert ("No MCP call arrived" in done.stderr) is not calls
