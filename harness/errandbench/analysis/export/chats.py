"""A run as JSON Lines in the OpenAI chat format, with rewards."""

import json
from collections.abc import Iterable, Iterator
from typing import Any

from pydantic_core import to_json

from errandbench.analysis.report.episodes import recording_of
from errandbench.analysis.report.wording import Summary
from errandbench.core.scenario import Scenario
from errandbench.core.trace import Step, Trace
from errandbench.runs.store import RunStore

FORMAT = 1
Message = dict[str, Any]


def chats_of(store: RunStore, summary: Summary) -> Iterator[str]:
    """A line for each conversation. An episode in error has no verdict, hence no reward, and is left out."""
    scenario = store.scenario(store.task_ids()[0])
    tools = _tools(scenario)
    for result in summary["results"]:
        if result["status"] == "error":
            continue
        trace = recording_of(store, result).trace
        held = sum(target["passed"] for target in result["targets"]) / len(result["targets"])
        about = {
            "format": FORMAT,
            **{name: result[name] for name in ("task", "trial", "suite", "status")},
            **{name: summary[name] for name in ("agent", "note")},
            "reward": float(result["status"] == "passed") if summary["headline"] == "task_completion" else held,
            "target_completion": held,
        }
        turns = range(len(trace.turns))
        conversations = [turns] if scenario.keeps_conversation(store.manifest.options) else [[turn] for turn in turns]
        for own in conversations:
            yield json.dumps(about | {"turn": own[0], "messages": _messages(trace, own), "tools": tools}) + "\n"


def _tools(scenario: Scenario) -> list[dict[str, Any]]:
    return [
        {"type": "function", "function": {"name": name, "description": tool.description, "parameters": tool.schema}}
        for name, tool in scenario.tools.items()
    ]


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
