"""python -m benchmarks [NAME]...: prints a Markdown table, and exits 1 if a bar is missed."""

import pkgutil
import subprocess
import sys

BENCHMARKS = {
    "calls": "calls:tool_calls",
    "reset": "worlds:reset",
    "diff": "worlds:snapshot_and_diff",
    "core": "processes:whole_run",
    "episode": "episodes:further_episode",
    "everyday": "suites:everyday_per_call",
    "followthrough": "days:followthrough",
    "concurrent": "scale:concurrent_episodes",
    "live": "scale:live_episodes",
    "tenfold": "processes:ten_times_the_episodes",
    "start": "processes:start_up",
}

names = sys.argv[1:] or BENCHMARKS
if unknown := [name for name in names if name not in BENCHMARKS]:
    print(f"No benchmark is called {unknown[0]}. There are: {', '.join(BENCHMARKS)}.", file=sys.stderr)
    sys.exit(2)
if len(names) == 1:
    figures = pkgutil.resolve_name(f"benchmarks.{BENCHMARKS[names[0]]}")()
    print(*figures, sep="\n")
    sys.exit(not all(figure.met for figure in figures))

print("| what | measured | baseline | ratio | bar | |\n| --- | --- | --- | --- | --- | --- |", flush=True)
# Each in a process of its own, so that none finds another's caches or garbage.
sys.exit(max(subprocess.call([sys.executable, "-m", "benchmarks", name]) for name in names))
