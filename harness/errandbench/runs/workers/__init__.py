"""Using the machine's other cores. Nothing here imports the harness, so workers can start before it is imported."""

from errandbench.runs.workers.pool import NotDone, Workers

ONE_CORE = Workers(1)
"""It never starts a worker, so it needs no closing."""

__all__ = ["ONE_CORE", "NotDone", "Workers"]
