"""The simulated user: read the assistant's message, decide by the task's policy, word the reply."""

VERSION = 2
"""Goes up whenever the same message could get another reply."""
