"""A sandbox and benchmark for AI personal assistants."""
