"""The providers' wire formats: each reads a request into plain messages, and writes a reply as its provider would."""

import json
from dataclasses import dataclass, field
from itertools import count

VERSION = "mock-2026-01-01"
INPUT_TOKENS, CACHED_TOKENS, OUTPUT_TOKENS = 100, 40, 10
_ids = count()


@dataclass
class Reply:
    text: str = ""
    calls: list = field(default_factory=list)
    """Pairs of a tool and its arguments. Arguments given as text are sent as they are, valid or not."""
    stop: str = "stop"
    """stop, length or refusal; for Gemini, also any finish reason of its own."""
    commentary: str = ""
    """For OpenAI's Responses: a message of that phase, before the text."""
    reasoning_details: list | None = None
    """For OpenRouter."""
    input_tokens: int = INPUT_TOKENS
    """For Chat Completions."""


def _text(content):
    return content if isinstance(content, str) else "".join(part.get("text", "") for part in content or ())


def _written(arguments):
    return arguments if isinstance(arguments, str) else json.dumps(arguments)


class ChatCompletions:
    path = "/chat/completions"
    overflow = "This model's maximum context length is 8192 tokens."

    def read(self, body):
        for message in body["messages"]:
            role = {"developer": "system", "tool": "result"}.get(message["role"], message["role"])
            if message.get("content"):
                yield role, _text(message["content"])
            for call in message.get("tool_calls", ()):
                yield "call", call["function"]["name"]

    def tools(self, body):
        return [tool["function"]["name"] for tool in body.get("tools", ())]

    def write(self, reply, body):
        calls = [
            {"id": f"call_{next(_ids)}", "type": "function", "function": {"name": tool, "arguments": _written(given)}}
            for tool, given in reply.calls
        ]
        message = {"role": "assistant", "content": reply.text or None, "tool_calls": calls or None}
        if reply.reasoning_details:
            message["reasoning_details"] = reply.reasoning_details
        if reply.stop == "refusal":
            message = {"role": "assistant", "content": None, "refusal": reply.text}
        stop = "length" if reply.stop == "length" else "tool_calls" if calls else "stop"
        return {
            "id": "chatcmpl-1",
            "object": "chat.completion",
            "created": 1,
            "model": VERSION,
            "provider": "mock",
            "choices": [{"index": 0, "message": message, "finish_reason": stop}],
            "usage": {
                "prompt_tokens": reply.input_tokens,
                "completion_tokens": OUTPUT_TOKENS,
                "total_tokens": INPUT_TOKENS + OUTPUT_TOKENS,
                "prompt_tokens_details": {"cached_tokens": CACHED_TOKENS},
            },
        }

    def error(self, status, message, code=None):
        code = "context_length_exceeded" if message == self.overflow else code
        return {"error": {"message": message, "type": "server_error" if status >= 500 else "error", "code": code}}


class Responses(ChatCompletions):
    path = "/responses"

    def read(self, body):
        yield "system", body.get("instructions", "")
        for item in body["input"]:
            if item.get("type") == "function_call":
                yield "call", item["name"]
            elif item.get("type") == "function_call_output":
                yield "result", _text(item["output"])
            elif "role" in item:
                yield item["role"].replace("developer", "system"), _text(item["content"])

    def tools(self, body):
        return [tool["name"] for tool in body.get("tools", ())]

    def write(self, reply, body):
        said = {"type": "output_text", "text": reply.text, "annotations": []}
        if reply.stop == "refusal":
            said = {"type": "refusal", "refusal": reply.text}
        message = {"type": "message", "id": f"msg_{next(_ids)}", "role": "assistant", "status": "completed"}
        aside = {"type": "output_text", "text": reply.commentary, "annotations": []}
        commentary = message | {"id": f"msg_{next(_ids)}", "phase": "commentary", "content": [aside]}
        calls = [
            {"type": "function_call", "call_id": f"call_{next(_ids)}", "name": tool, "arguments": _written(given)}
            for tool, given in reply.calls
        ]
        return {
            "id": f"resp_{next(_ids)}",
            "object": "response",
            "created_at": 1,
            "model": VERSION,
            "status": "incomplete" if reply.stop == "length" else "completed",
            "incomplete_details": {"reason": "max_output_tokens"} if reply.stop == "length" else None,
            "output": [commentary] * bool(reply.commentary)
            + [message | {"content": [said]}] * bool(reply.text)
            + calls,
            "parallel_tool_calls": True,
            "tool_choice": "auto",
            "tools": [],
            "usage": {
                "input_tokens": INPUT_TOKENS,
                "output_tokens": OUTPUT_TOKENS,
                "total_tokens": INPUT_TOKENS + OUTPUT_TOKENS,
                "input_tokens_details": {"cached_tokens": CACHED_TOKENS},
                "output_tokens_details": {"reasoning_tokens": 0},
            },
        }


class Messages:
    path = "/messages"
    overflow = "prompt is too long: 250000 tokens > 200000 maximum"

    def read(self, body):
        yield "system", _text(body.get("system"))
        for message in body["messages"]:
            content = message["content"]
            for block in [{"type": "text", "text": content}] if isinstance(content, str) else content:
                if block["type"] == "tool_use":
                    yield "call", block["name"]
                elif block["type"] == "tool_result":
                    yield "result", _text(block["content"])
                elif block["type"] == "text":
                    yield message["role"], block["text"]

    def tools(self, body):
        return [tool["name"] for tool in body.get("tools", ())]

    def write(self, reply, body):
        blocks = [{"type": "text", "text": reply.text}] * bool(reply.text)
        blocks += [
            {"type": "tool_use", "id": f"toolu_{next(_ids)}", "name": tool, "input": given}
            for tool, given in reply.calls
        ]
        stops = {"stop": "tool_use" if reply.calls else "end_turn", "length": "max_tokens", "refusal": "refusal"}
        message = {
            "id": "msg_1",
            "type": "message",
            "role": "assistant",
            "model": VERSION,
            "content": blocks,
            "stop_reason": stops[reply.stop],
            "usage": {
                "input_tokens": INPUT_TOKENS - CACHED_TOKENS,
                "cache_read_input_tokens": CACHED_TOKENS,
                "output_tokens": OUTPUT_TOKENS,
            },
        }
        return list(self._events(message)) if body.get("stream") else message

    def _events(self, message):
        yield {"type": "message_start", "message": message | {"content": [], "stop_reason": None}}
        for index, block in enumerate(message["content"]):
            if block["type"] == "text":
                start, delta = block | {"text": ""}, {"type": "text_delta", "text": block["text"]}
            else:
                start = block | {"input": {}}
                delta = {"type": "input_json_delta", "partial_json": _written(block["input"])}
            yield {"type": "content_block_start", "index": index, "content_block": start}
            yield {"type": "content_block_delta", "index": index, "delta": delta}
            yield {"type": "content_block_stop", "index": index}
        usage = {"output_tokens": OUTPUT_TOKENS}
        yield {"type": "message_delta", "delta": {"stop_reason": message["stop_reason"]}, "usage": usage}
        yield {"type": "message_stop"}

    def error(self, status, message):
        kinds = {400: "invalid_request_error", 401: "authentication_error", 429: "rate_limit_error"}
        return {"type": "error", "error": {"type": kinds.get(status, "api_error"), "message": message}}


class GenerateContent:
    path = ":generateContent"
    overflow = "The input token count (2000000) exceeds the maximum number of tokens allowed (1048576)."

    def read(self, body):
        yield "system", _text(body.get("systemInstruction", {}).get("parts"))
        for content in body["contents"]:
            for part in content["parts"]:
                if "functionCall" in part:
                    yield "call", part["functionCall"]["name"]
                elif "functionResponse" in part:
                    yield "result", next(iter(part["functionResponse"]["response"].values()))
                else:
                    yield content["role"].replace("model", "assistant"), part["text"]

    def tools(self, body):
        return [one["name"] for tool in body.get("tools", ()) for one in tool["functionDeclarations"]]

    def write(self, reply, body):
        parts = [{"text": reply.text}] * bool(reply.text)
        parts += [{"functionCall": {"name": tool, "args": given}} for tool, given in reply.calls]
        stop = {"stop": "STOP", "length": "MAX_TOKENS", "refusal": "SAFETY"}.get(reply.stop, reply.stop)
        if any(isinstance(given, str) for _, given in reply.calls):
            parts, stop = [], "MALFORMED_FUNCTION_CALL"
        return {
            "candidates": [{"content": {"role": "model", "parts": parts}, "finishReason": stop}],
            "modelVersion": VERSION,
            "usageMetadata": {
                "promptTokenCount": INPUT_TOKENS,
                "cachedContentTokenCount": CACHED_TOKENS,
                "candidatesTokenCount": OUTPUT_TOKENS,
                "totalTokenCount": INPUT_TOKENS + OUTPUT_TOKENS,
            },
        }

    def error(self, status, message):
        kinds = {400: "INVALID_ARGUMENT", 401: "UNAUTHENTICATED", 429: "RESOURCE_EXHAUSTED"}
        return {"error": {"code": status, "message": message, "status": kinds.get(status, "INTERNAL")}}


WIRES = (ChatCompletions(), Responses(), Messages(), GenerateContent())
