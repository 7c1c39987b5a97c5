"""How many cores there are to use."""

import math
import os
from contextlib import suppress
from pathlib import Path

from errand_servers.errors import BadInput

VARIABLE = "ERRANDBENCH_CORES"
_MOST = 256
_QUOTA = Path("/sys/fs/cgroup/cpu.max")


def cores() -> int:
    if chosen := os.environ.get(VARIABLE, "").strip():
        if not (chosen.isdecimal() and len(chosen) < 10 and 1 <= int(chosen) <= _MOST):
            raise BadInput(f"{VARIABLE} is a number from 1 to {_MOST}, not {chosen[:20]!r}")
        return int(chosen)
    count = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    # A container sees all of its host's cores, however few it may use.
    with suppress(OSError, ValueError):
        quota, period = map(int, _QUOTA.read_text().split())
        count = min(count, math.ceil(quota / period))
    return count
