"""One rollout through OpenEnv's client. It runs in the trainer's environment, which needs no errandbench.

errandbench serve --openenv      # elsewhere, with the same ERRANDBENCH_TOKEN
pip install openenv
MODEL=NAME python examples/openenv_rollout.py http://127.0.0.1:8765 everyday-001
"""

import json
import os
import sys

from openai import OpenAI
from openenv.core import GenericEnvClient


def roll_out(env, model, task):
    step = env.reset(task=task)
    history = []
    while not step.done:
        turn = step.observation
        # A turn with one message starts afresh, as each day of a 60-day world does.
        history = [*history, turn["messages"][-1]] if len(turn["messages"]) > 1 else turn["messages"]
        step = take_turn(env, model, turn, history)
    return step


def take_turn(env, model, turn, history):
    tools = [
        {
            "type": "function",
            "function": {"name": tool["name"], "description": tool["description"], "parameters": tool["input_schema"]},
        }
        for tool in turn["tools"]
    ]
    while True:
        messages = [{"role": "system", "content": turn["system"]}, *history]
        completion = model.chat.completions.create(model=os.environ["MODEL"], messages=messages, tools=tools)
        said = completion.choices[0].message
        history.append(said.model_dump(exclude_none=True))
        if not said.tool_calls:
            return env.step({"type": "reply", "message": said.content or ""})
        for call in said.tool_calls:
            arguments = json.loads(call.function.arguments)
            step = env.step({"type": "call_tool", "tool_name": call.function.name, "arguments": arguments})
            if step.done:
                return step
            history.append({"role": "tool", "tool_call_id": call.id, "content": json.dumps(step.observation["result"])})


if __name__ == "__main__":
    server, task = sys.argv[1:]
    token = {"Authorization": f"Bearer {os.environ['ERRANDBENCH_TOKEN']}"}
    with GenericEnvClient(f"{server}/api/openenv", headers=token).sync() as env, OpenAI() as model:
        last = roll_out(env, model, task)
        print(json.dumps({"reward": last.reward, "state": env.state(), "score": last.observation["score"]}))
