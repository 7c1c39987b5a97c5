"""The 60-day suite as a scenario: its daily packet, stage scores, diagnosis, gates and interventions."""
