"""A run as JSON Lines in the OpenAI chat format, with rewards."""

import json
from collections.abc import Iterable, Iterator
from statistics import fmean
from typing import Any

from pydantic_core import to_json

from errandbench.analysis.report.episodes import recording_of
from errandbench.core.presentation import Summary
from errandbench.core.trace import Step, Trace
from errandbench.runs.manifest import listing_of
from errandbench.runs.store import RunStore

FORMAT = 1
Message = dict[str, Any]


def chats_of(store: RunStore, summary: Summary) -> Iterator[str]:
    """A line for each conversation. An episode in error has no verdict, hence no reward, and is left out."""
    for result in summary["results"]:
        if result["status"] == "error":
            continue
        trace = recording_of(store, result).trace
        tools = _tools(store, result["task"])
        held = sum(target["passed"] for target in result["targets"]) / len(result["targets"])
        about = {
            "format": FORMAT,
            **{name: result[name] for name in ("task", "trial", "suite", "status")},
            **{name: summary[name] for name in ("agent", "note")},
            "reward": fmean(mark.value for mark in store.kind.marks(result, summary)),
            "target_completion": held,
        }
        turns = range(len(trace.turns))
        whole = store.kind.scenario.keeps_conversation(store.manifest.options)
        conversations = [turns] if whole else [[turn] for turn in turns]
        for own in conversations:
            messages = _messages(trace, own)
            # A turn can time out before the assistant does anything, and trainers refuse a file with such a line.
            if any(message["role"] == "assistant" for message in messages):
                yield json.dumps(about | {"turn": own[0], "messages": messages, "tools": tools}) + "\n"


def _tools(store: RunStore, task: str) -> list[dict[str, Any]]:
    listing = next((one.tools for one in store.manifest.shown if task in one.tasks), None)
    # A run of format 1 didn't keep its tools, so it is given today's.
    listing = listing or listing_of(store.scenario(task), store.manifest.options)
    return [{"type": "function", "function": tool} for tool in listing]


def _messages(trace: Trace, turns: Iterable[int]) -> list[Message]:
    messages: list[Message] = []
    system = ""
    for number in turns:
        turn = trace.turns[number]
        if turn.system != system:
            system = turn.system
            messages.append({"role": "system", "content": system})
        messages.append({"role": "user", "content": turn.user})
        for index, step in enumerate(trace.steps):
            if step.turn == number and step.actor == "assistant":
                messages += _call(f"call_{index}", step)
        if turn.assistant is not None:
            messages.append({"role": "assistant", "content": turn.assistant})
    return messages


def _call(call_id: str, step: Step) -> list[Message]:
    function = {"name": step.tool, "arguments": to_json(step.arguments).decode()}
    call = {"id": call_id, "type": "function", "function": function}
    outcome = {"error": step.error} if step.error else step.result
    return [
        {"role": "assistant", "content": None, "tool_calls": [call]},
        {"role": "tool", "tool_call_id": call_id, "content": to_json(outcome).decode()},
    ]
