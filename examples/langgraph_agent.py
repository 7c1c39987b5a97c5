"""An assistant built with LangGraph, through LangChain's `create_agent`.

pip install 'langchain[mcp,openai]'
MODEL=openai:NAME errandbench run --agent python:examples.langgraph_agent:reply
"""

import os

from langchain.agents import create_agent
from langchain.mcp import MCPAdapter

histories = {}
"""Each episode's conversation with its tool calls, which a turn's `messages` leave out."""


async def reply(turn):
    # A turn with one message starts afresh, as each day of a 60-day world does.
    earlier = histories.get(turn["episode"]) if len(turn["messages"]) > 1 else None
    messages = earlier + turn["messages"][-1:] if earlier else turn["messages"]
    async with MCPAdapter(turn["mcp_url"]) as sandbox:
        agent = create_agent(os.environ["MODEL"], await sandbox.list_tools(), system_prompt=turn["system"])
        # LangGraph runs a reply's calls all at once unless told not to, and then an order could overtake its cart.
        state = await agent.ainvoke({"messages": messages}, {"max_concurrency": 1})
    histories[turn["episode"]] = state["messages"]
    usage = [
        {
            "model": message.response_metadata.get("model_name"),
            "input_tokens": message.usage_metadata["input_tokens"],
            "cached_tokens": message.usage_metadata.get("input_token_details", {}).get("cache_read", 0),
            "output_tokens": message.usage_metadata["output_tokens"],
        }
        for message in state["messages"][len(messages) :]
        if message.type == "ai" and message.usage_metadata
    ]
    return {"message": str(state["messages"][-1].text), "usage": usage}
