"""Errands: one conversation with a simulated user, scored on what changed."""
