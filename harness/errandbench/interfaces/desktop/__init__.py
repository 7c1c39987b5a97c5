"""Clients that no program can drive: configuring them, and the two ways to test them."""
