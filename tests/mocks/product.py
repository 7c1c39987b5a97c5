"""A product that calls the sandbox's tools from its own side, with a mock model behind it."""

import json
import socket

import anyio
import httpx
from mcp import Client

from tests.mocks.providers import MockProvider
from tests.mocks.wires import Reply


async def answer(model, mcp_url, history):
    """Work until the model has a message for the user. What it does is added to the history."""
    async with Client(mcp_url) as tools, httpx.AsyncClient(trust_env=False, verify=False, timeout=60) as http:
        while True:
            completion = await http.post(f"{model.url}/chat/completions", json={"messages": history})
            said = completion.json()["choices"][0]["message"]
            history.append(said | {"tool_calls": said["tool_calls"] or []})
            if not said["tool_calls"]:
                return said["content"]
            for call in said["tool_calls"]:
                result = await tools.call_tool(call["function"]["name"], json.loads(call["function"]["arguments"]))
                history.append({"role": "tool", "content": result.content[0].text})


def chat_product(model, mcp_url):
    """It offers only chat completions, and keeps a conversation for each `user`."""
    histories = {}

    def script(request):
        history = histories.setdefault(request.body["user"], [])
        history.append(request.body["messages"][-1])
        return Reply(anyio.run(answer, model, mcp_url, history))

    return MockProvider(script)


def fixed_url(monkeypatch):
    """The MCP URL of a run with --fixed-url, and the port to give it."""
    secret = "a-secret-for-tests"
    monkeypatch.setenv("ERRANDBENCH_MCP_SECRET", secret)
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    return f"http://127.0.0.1:{port}/mcp/{secret}", port
