"""Runs: what was asked for, playing it, storing it and summing it up."""
