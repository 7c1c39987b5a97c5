"""A loopback server that stands in for OpenAI, Anthropic and Google. A script, from request to reply, is its model."""

import json
import os
import threading
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import urlsplit

from tests.mocks.wires import WIRES, Reply

_PROVIDER_VARIABLES = (
    "OPENAI",
    "ANTHROPIC",
    "GOOGLE",
    "GEMINI",
    "CLAUDE",
    "AZURE",
    "OLLAMA",
    "PYDANTIC_AI",
    "DEEPSEEK",
)


def forget_providers(monkeypatch):
    """So that no test can use a real key, address or proxy."""
    for name in list(os.environ):
        if name.upper().startswith(_PROVIDER_VARIABLES) or name.upper().endswith(("_PROXY", "_API_KEY")):
            monkeypatch.delenv(name)


@dataclass
class Request:
    wire: object
    body: dict
    headers: dict
    system: str
    messages: list
    """Pairs of a role (user, assistant, call or result) and its text. A call's text is its tool."""
    tools: list

    def said(self, role):
        return [text for speaker, text in self.messages if speaker == role]

    @property
    def data(self):
        """The JSON of a one-off question, as the judge, the composer and the user ask them."""
        return json.loads(self.messages[0][1])


@dataclass
class Failure:
    status: int
    message: str = "Something went wrong."
    headers: dict = field(default_factory=dict)
    code: str | None = None
    """For OpenAI's formats."""


@dataclass
class Broken:
    """A 200 whose body is this, or whose connection drops halfway through a reply."""

    body: bytes | None = None


def overflow(request):
    return Failure(400, request.wire.overflow)


def as_json(document):
    return Reply(json.dumps(document))


def in_order(*replies, then=None):
    """These replies, or what these scripts give, one to a request; after them, always `then`."""
    left = list(replies)

    def script(request):
        reply = left.pop(0) if left else then
        return reply(request) if callable(reply) else reply

    return script


def following(reference):
    """A model that plays a task's recorded steps, each turn's calls at once. It finds its place in the history."""
    replies, calls = [], []
    for step in reference:
        if "call" in step:
            calls.append((step["call"], step["arguments"]))
        else:
            replies += [Reply(calls=calls)] * bool(calls) + [Reply(step["say"])]
            calls = []

    def script(request):
        left = len(request.said("call")) + len(request.said("assistant"))
        for reply in replies:
            if left <= 0:
                return reply
            left -= len(reply.calls) or 1
        return Reply("All done.")

    return script


class MockProvider:
    def __init__(self, script=None):
        self.script = script
        self.requests = []
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self._server.provider = self
        self.url = f"http://127.0.0.1:{self._server.server_port}"
        self._thread = threading.Thread(target=self._server.serve_forever, args=(0.01,))

    def __enter__(self):
        self._thread.start()
        return self

    def __exit__(self, *_):
        self._server.shutdown()
        self._thread.join()
        self._server.server_close()


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        wire = next(wire for wire in WIRES if urlsplit(self.path).path.endswith(wire.path))
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        read = list(wire.read(body))
        system = "".join(text for role, text in read if role == "system")
        messages = [message for message in read if message[0] != "system"]
        headers = {name.lower(): value for name, value in self.headers.items()}
        request = Request(wire, body, headers, system, messages, wire.tools(body))
        self.server.provider.requests.append(request)
        reply = self.server.provider.script(request)
        if isinstance(reply, Failure):
            error = wire.error(reply.status, reply.message, *filter(None, [reply.code]))
            self._send(reply.status, json.dumps(error).encode(), reply.headers)
        elif isinstance(reply, Broken) and reply.body is not None:
            self._send(200, reply.body, {})
        elif isinstance(reply, Broken):
            content, headers = _encoded(wire.write(Reply("This never arrives whole."), body))
            self._send(200, content[: len(content) // 2], headers | {"Content-Length": str(len(content))})
        else:
            self._send(200, *_encoded(wire.write(reply, body)))

    def _send(self, status, content, headers):
        self.send_response(status)
        for name, value in ({"Content-Type": "application/json", "Content-Length": len(content)} | headers).items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(content)

    def log_message(self, *_):
        pass


def _encoded(written):
    if isinstance(written, dict):
        return json.dumps(written).encode(), {}
    events = "".join(f"event: {event['type']}\ndata: {json.dumps(event)}\n\n" for event in written)
    return events.encode(), {"Content-Type": "text/event-stream"}
