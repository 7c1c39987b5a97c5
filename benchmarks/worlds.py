"""Reset, snapshot and diff."""

import sqlite3
import time
from statistics import median

import anyio

from benchmarks.figure import Figure
from errand_servers.core_app import CORE
from errand_servers.world import Snapshot, World
from errandbench.core.episode import Episode
from errandbench.kinds import suites

_FIRST_QUERY = "SELECT * FROM wallet"


def _side_by_side(*works, rounds=1000):
    times = [[] for _ in works]
    for _ in range(rounds):
        for work, own in zip(works, times, strict=True):
            started = time.perf_counter()
            work()
            own.append(time.perf_counter() - started)
    return map(median, times)


def reset():
    episode = anyio.run(Episode.start, suites.by_id("hard-001"))
    image, bare = episode.world.image(), sqlite3.connect(":memory:")

    def ours():
        episode.reset()
        episode.world.connection.execute(_FIRST_QUERY).fetchall()

    def baseline():
        bare.deserialize(image)
        bare.execute(_FIRST_QUERY).fetchall()

    return [Figure("reset and first query / `deserialize` and first query", *_side_by_side(ours, baseline), "ms", 2)]


def snapshot_and_diff():
    small = suites.by_id("hard-001").build_world()
    large = _grown(small, 10)
    times = _side_by_side(_one_turn(large), _one_turn(small))
    return [Figure("snapshot and diff of a turn, world ×10 / ×1", *times, "µs", 1.2)]


def _grown(world, factor):
    """With copies of its meals, notes and products, which lengthen its journal too."""
    large, size = World.from_image(world.image()), len(world.image())
    copy = 0
    while len(large.image()) < factor * size:
        copy += 1
        for table in ("_meal", "_note", "_product"):
            for key, *rest in world.connection.execute(f"SELECT * FROM {table}"):
                large.connection.execute(f"INSERT INTO {table} VALUES (?{', ?' * len(rest)})", (f"{key}{copy}", *rest))
    return large


def _one_turn(world):
    before = Snapshot(world, world.position)
    CORE.tools["create_daily_reminder"].call(world, {"title": "Stretch", "time_of_day": "07:30"})
    CORE.tools["create_meal_record"].call(world, {"timestamp": "2026-01-01T12:00:00", "items": ["apple"]})
    CORE.tools["update_profile"].call(world, {"daily_goal": {"steps": 12345}})

    def work():
        assert len(before.diff(Snapshot(world, world.position))) == 3

    return work
