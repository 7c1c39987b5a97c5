"""The mock model behind a real product. Products stream, rename our tools, and add messages of their own."""

import json
import re
import threading
import uuid
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import urlsplit

from tests.mocks.providers import Failure
from tests.mocks.wires import ChatCompletions, GenerateContent, Messages, Reply, Responses

_PREFIX = re.compile(r"^(mcp__errands__|mcp__errands\.|mcp_errands_|errands_)")


def _sse(events):
    text = ""
    for event in events:
        if "type" in event:
            text += f"event: {event['type']}\n"
        text += f"data: {json.dumps(event)}\n\n"
    return text


class _StreamedChat(ChatCompletions):
    def stream(self, reply, body):
        whole = self.write(reply, body)
        (choice,) = whole["choices"]
        delta = choice.pop("message")
        delta["tool_calls"] = [call | {"index": index} for index, call in enumerate(delta["tool_calls"] or ())]
        return _sse([whole | {"choices": [choice | {"delta": delta}]}]) + "data: [DONE]\n\n"


class _StreamedResponses(Responses):
    def read(self, body):
        return super().read(body | {"input": [item for item in body["input"] if "tools" not in item]})

    def tools(self, body):
        names = []
        # For its newer models Codex lists the tools among the messages.
        for tool in [tool for holder in (body, *body["input"]) for tool in holder.get("tools") or ()]:
            name = tool.get("name", tool["type"])
            names += [f"{name}.{inner['name']}" for inner in tool["tools"]] if "tools" in tool else [name]
        return [name.removeprefix("functions.") for name in names]

    def stream(self, reply, body):
        whole = self.write(reply, body)
        for item in whole["output"]:
            if "." in item.get("name", ""):
                item["namespace"], item["name"] = item["name"].split(".")
        items = [{"type": "response.output_item.done", "item": item} for item in whole["output"]]
        return _sse([*items, {"type": "response.completed", "response": whole}])


class _StreamedMessages(Messages):
    def stream(self, reply, body):
        events = self.write(reply, body | {"stream": True})
        # Claude Code merges the messages that have one id.
        events[0]["message"]["id"] = f"msg_{uuid.uuid4().hex}"
        return _sse(events)


class _StreamedContent(GenerateContent):
    path = ":streamGenerateContent"

    def tools(self, body):
        return [one["name"] for tool in body.get("tools", ()) for one in tool.get("functionDeclarations", ())]

    def stream(self, reply, body):
        return _sse([self.write(reply, body)])


_WIRES = (_StreamedChat(), _StreamedResponses(), _StreamedMessages(), _StreamedContent())


@dataclass
class Request:
    path: str
    body: dict
    messages: list
    offered: list
    """The tools, as the product named them."""

    def said(self, role):
        return [text for speaker, text in self.messages if speaker == role]

    @property
    def ours(self):
        return {_PREFIX.sub("", name): name for name in self.offered if _PREFIX.match(name)}

    @property
    def others(self):
        return {name for name in self.offered if not _PREFIX.match(name)}


class MockModel(ThreadingHTTPServer):
    """`script` answers each request. It calls our tools by their own names."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.script = lambda request: Reply("All done.")
        self.requests = []
        threading.Thread(target=self.serve_forever, args=(0.05,), daemon=True).start()

    def answer(self, request):
        self.requests.append(request)
        reply = self.script(request)
        if isinstance(reply, Failure):
            return reply
        return Reply(reply.text, [(request.ours.get(tool, tool), given) for tool, given in reply.calls], reply.stop)


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        content = self.rfile.read(int(self.headers["Content-Length"]))
        wire = next((wire for wire in _WIRES if urlsplit(self.path).path.endswith(wire.path)), None)
        if wire is None:
            self.send_error(404)
            return
        body = json.loads(content)
        try:
            reply = self.server.answer(Request(self.path, body, list(wire.read(body)), wire.tools(body)))
        except Exception as error:
            # A product would retry a dropped connection for minutes.
            reply = Failure(400, f"the mock model failed: {error!r}")
        if isinstance(reply, Failure):
            self._send(reply.status, "application/json", json.dumps(wire.error(reply.status, reply.message)))
        else:
            self._send(200, "text/event-stream", wire.stream(reply, body))

    def _send(self, status, kind, text):
        self.send_response(status)
        self.send_header("Content-Type", kind)
        self.send_header("Content-Length", str(len(text.encode())))
        self.end_headers()
        self.wfile.write(text.encode())

    def log_message(self, *_):
        pass
