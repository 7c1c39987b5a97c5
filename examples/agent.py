"""An outside agent that needs no model. It knows two things: moving a reminder, and yesterday's steps.

    errandbench run --task examples/reminder.yaml --agent "cmd:python examples/agent.py"
    errandbench run --task examples/reminder.yaml --agent python:examples.agent:reply
    python examples/agent.py --port 9000      # then --agent http://127.0.0.1:9000

Put your own assistant in `reply`. It gets the turn, uses the tools at `mcp_url`, and returns what it says to the user.
"""

import argparse
import asyncio
import json
import re
import sys
from datetime import datetime, timedelta
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import urlsplit

import httpx2
from mcp import Client
from mcp.client.streamable_http import streamable_http_client


async def reply(turn):
    request = turn["messages"][-1]["content"]
    done = []
    # A proxy that HTTP_PROXY names can't reach this machine's loopback address.
    remote = urlsplit(turn["mcp_url"]).hostname not in ("127.0.0.1", "localhost", "::1")
    async with (
        httpx2.AsyncClient(trust_env=remote, timeout=60) as http,
        Client(streamable_http_client(turn["mcp_url"], http_client=http)) as client,
    ):

        async def call(tool, **arguments):
            result = await client.call_tool(tool, arguments)
            if result.is_error:
                raise RuntimeError(result.content[0].text)
            return result.structured_content

        if move := re.search(r'"(.+?)" reminder.*? to (\d\d:\d\d)', request):
            title, time = move.groups()
            for old in (await call("list_daily_reminders"))["reminders"]:
                if old["title"] == title:
                    await call("create_daily_reminder", title=title, time_of_day=time, repeat_days=old["repeat_days"])
                    await call("delete_daily_reminder", reminder_id=old["reminder_id"])
                    done.append(f"The reminder is now at {time}.")

        if question := re.search(r"steps did I take yesterday\? \[(\w+)\]", request):
            yesterday = datetime.fromisoformat((await call("get_current_time"))["now"]) - timedelta(days=1)
            steps = (await call("get_daily_summary", date=yesterday.date().isoformat()))["steps"]
            await call("submit_answer", question=question[1], value=steps)
            done.append(f"You took {steps:,} steps yesterday.")

    return " ".join([*done, "That's everything."]) if done else "Sorry, I can't help with that."


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        turn = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        body = json.dumps({"message": asyncio.run(reply(turn))}).encode()
        self.send_response(200)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description="Answer one turn from standard input or, with --port, serve turns.")
    parser.add_argument("--host", default="127.0.0.1")
    parser.add_argument("--port", type=int)
    options = parser.parse_args()
    if options.port is None:
        print(asyncio.run(reply(json.load(sys.stdin))))
    else:
        server = ThreadingHTTPServer((options.host, options.port), Handler)
        print(f"Listening on port {server.server_port}", flush=True)
        server.serve_forever()
