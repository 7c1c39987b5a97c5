"""A call to a tool that doesn't exist is the assistant's step like any other."""

import pytest
from mcp.shared.exceptions import MCPError

from tests.episodes import STRETCH, acting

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
