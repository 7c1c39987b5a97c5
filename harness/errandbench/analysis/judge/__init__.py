"""Model judges: a second opinion on a stored run, measured against the verdicts from state, which it never changes."""
