"""The simulated user: read the assistant's message, decide by the task's policy, word the reply."""
