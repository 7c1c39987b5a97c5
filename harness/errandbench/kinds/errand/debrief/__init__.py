"""The debrief: a last turn in which the world is frozen, and the assistant states what it did.

Prose can't be scored by rule, so this is how a false claim is found.
"""
