"""Verdicts from state: a pure function of the task, the snapshots and the trace."""

VERSION = 2
"""Goes up whenever the same episode could get another verdict."""
