"""Runs and comparisons in the formats of other programs. In each, the text of an agent stays text."""
