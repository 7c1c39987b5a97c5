"""Presets for agent products that run headless: one file each, and the conversation that they share."""
