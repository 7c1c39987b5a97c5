"""Estimates and their uncertainty. Plain Python, because every run ends here and scipy is slow to import."""
