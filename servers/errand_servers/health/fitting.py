"""A task may plant a day's totals. The stored minutes never change, so each read fits them to the totals."""

from itertools import accumulate, pairwise

from errand_servers.health.tables import Day, Metric

MOST_IN_A_MINUTE = 255


def fitted(minutes: bytes, day: Day, metric: Metric) -> bytes:
    if metric == "intensities":
        counts = [day.sedentary_minutes, day.lightly_active_minutes, day.fairly_active_minutes, day.very_active_minutes]
        return minutes if counts == [minutes.count(level) for level in range(4)] else _graded(minutes, counts)
    if metric == "mets":
        return minutes
    total = day.steps if metric == "steps" else day.calories
    return minutes if sum(minutes) == total else _scaled(minutes, total)


def _graded(minutes: bytes, counts: list[int]) -> bytes:
    """The minutes that were the most intense stay so."""
    graded = bytearray(len(minutes))
    levels = (level for level, count in enumerate(counts) for _ in range(count))
    for minute, level in zip(sorted(range(len(minutes)), key=minutes.__getitem__), levels, strict=False):
        graded[minute] = level
    return bytes(graded)


def _scaled(minutes: bytes, total: int) -> bytes:
    # Rounding the running sum, and not each minute, makes them add up exactly.
    recorded = sum(minutes) or 1
    running = (so_far * total // recorded for so_far in accumulate(minutes, initial=0))
    scaled = [min(after - before, MOST_IN_A_MINUTE) for before, after in pairwise(running)]
    left_over = total - sum(scaled)
    for minute in sorted(range(len(minutes)), key=minutes.__getitem__, reverse=True):
        added = min(left_over, MOST_IN_A_MINUTE - scaled[minute])
        scaled[minute] += added
        left_over -= added
    return bytes(scaled)
