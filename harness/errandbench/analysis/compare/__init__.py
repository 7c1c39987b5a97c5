"""Runs on the same tasks, set against each other."""
