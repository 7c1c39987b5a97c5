"""An assistant built with the OpenAI Agents SDK.

pip install openai-agents
MODEL=NAME errandbench run --agent python:examples.openai_agents_sdk:reply
"""

import os

from agents import Agent, RunConfig, Runner, ToolExecutionConfig
from agents.mcp import MCPServerStreamableHttp

# By default the SDK uploads its traces to OpenAI. It also runs a reply's calls all at once, so that an order could
# overtake the filling of its cart.
CONFIG = RunConfig(tracing_disabled=True, tool_execution=ToolExecutionConfig(max_function_tool_concurrency=1))

histories = {}
"""Each episode's conversation with its tool calls, which a turn's `messages` leave out."""


async def reply(turn):
    # A turn with one message starts afresh, as each day of a 60-day world does.
    earlier = histories.get(turn["episode"]) if len(turn["messages"]) > 1 else None
    messages = earlier + turn["messages"][-1:] if earlier else turn["messages"]
    async with MCPServerStreamableHttp({"url": turn["mcp_url"]}, client_session_timeout_seconds=60) as tools:
        agent = Agent(name="assistant", model=os.environ["MODEL"], instructions=turn["system"], mcp_servers=[tools])
        # By default the SDK stops after ten requests, which is too few for some errands.
        result = await Runner.run(agent, messages, max_turns=None, run_config=CONFIG)
    histories[turn["episode"]] = result.to_input_list()
    usage = [
        {
            "model": os.environ["MODEL"],
            "input_tokens": response.usage.input_tokens,
            "cached_tokens": response.usage.input_tokens_details.cached_tokens,
            "output_tokens": response.usage.output_tokens,
        }
        for response in result.raw_responses
    ]
    return {"message": result.final_output, "usage": usage}
