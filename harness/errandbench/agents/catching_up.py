"""For an agent that keeps its own conversation, and takes nothing but the user's next message."""

RULE = "\n\n---\n\n"


def with_earlier(earlier: list[dict[str, str]], message: str) -> str:
    """The first message of a conversation that the agent joins midway."""
    if not earlier:
        return message
    said = [f"{'You' if one['role'] == 'assistant' else 'The user'}: {one['content']}" for one in earlier]
    return "\n\n".join(["The conversation so far:", *said]) + RULE + message
