"""The connectors that put an assistant in an episode."""
