"""Verdicts from state: a pure function of the task, the snapshots and the trace."""

VERSION = 1
"""Goes up whenever the same episode could get another verdict."""
