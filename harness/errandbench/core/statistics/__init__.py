"""Estimates and their uncertainty. Plain Python, checked against scipy, which would add 140 MB to an install."""
