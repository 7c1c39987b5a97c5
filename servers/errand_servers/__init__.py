"""What the assistant and the user can do. Knows no task, agent or score. Private to errandbench."""
