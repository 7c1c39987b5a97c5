"""What every layer shares: the episode, its trace and result, and what a task must supply."""
