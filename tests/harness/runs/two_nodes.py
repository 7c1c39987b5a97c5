"""Runs the command line on a two-node cluster, and kills a node in mid-run. It needs a network of its own."""

import json
import subprocess
import sys
import time
from pathlib import Path

import ray
from ray.cluster_utils import Cluster

from tests.commands import ERRANDBENCH, REMINDER, as_json
from tests.harness.runs.test_kills import finished

folder = Path(sys.argv[1])
RUN = ["run", "--suite", "smoke", "--agent", "careless", "--trials", "8"]
WHERE = f"cmd:sh -c 'echo $RAY_RAYLET_PID >> {folder}/nodes; {sys.executable} examples/agent.py'"

cluster = Cluster(initialize_head=True, head_node_args={"num_cpus": 1, "include_dashboard": False})
try:
    doomed = cluster.add_node(num_cpus=1)
    on_ray = ["--executor", "ray", "--ray-address", cluster.address]
    outside = as_json("run", "--task", REMINDER, "--agent", WHERE, "--trials", 8, "--out", folder / "outside", *on_ray)
    longterm = ["run", "--task", "longterm-caregiver", "--days", 20]
    days = [as_json(*longterm, "--out", folder / name, *how)["results"] for name, how in (("a", on_ray), ("b", []))]
    faulty = ["run", "--task", "hazards-001", "--task", "shopping-001", "--agent", "retry-blindly", "--faults", 0.3]
    struck = [as_json(*faulty, "--out", folder / name, *how)["results"] for name, how in (("c", on_ray), ("d", []))]

    command = [*ERRANDBENCH, *RUN, *on_ray, "--concurrency", "8", "--json", "--out", folder / "ray"]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as run:
        while len(finished(folder / "ray")) < 24 and run.poll() is None:
            time.sleep(0.02)
        before = finished(folder / "ray")
        cluster.remove_node(doomed, allow_graceful=False)
        spread = json.load(run.stdout)
finally:
    ray.shutdown()
    cluster.shutdown()

report = {
    "outside_passed": outside["passed"],
    "nodes_used": len(set((folder / "nodes").read_text().split())),
    "longterm_equal": days[0] == days[1],
    "with_faults": struck,
    "finished_before_the_kill": len(before),
    "kept": before.items() <= finished(folder / "ray").items(),
    "ray": spread["results"],
    "local": as_json(*RUN, "--out", folder / "local")["results"],
}
(folder / "report.json").write_text(json.dumps(report))
