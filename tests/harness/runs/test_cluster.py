import json
import os
import subprocess
import sys
import tempfile

import pytest

from tests.commands import ROOT

pytestmark = pytest.mark.ray


def test_two_nodes_give_the_local_results_although_one_is_killed(tmp_path):
    # Ray listens on every interface and looks for a route out, so it gets a network with only loopback.
    alone = ["unshare", "--map-root-user", "--net", "sh", "-c", 'ip link set lo up && exec "$@"', "sh"]
    # Its sockets' paths must be short.
    with tempfile.TemporaryDirectory(prefix="ray") as scratch:
        off = ("RAY_USAGE_STATS_ENABLED", "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER", "RAY_ENABLE_UV_RUN_RUNTIME_ENV")
        env = {"PATH": os.environ["PATH"], "HOME": scratch, "RAY_TMPDIR": scratch, **dict.fromkeys(off, "0")}
        script = [sys.executable, "-m", "tests.harness.runs.two_nodes", tmp_path]
        subprocess.run([*alone, *script], env=env, cwd=ROOT, check=True)
    report = json.loads((tmp_path / "report.json").read_text())
    assert (report["outside_passed"], report["nodes_used"], report["longterm_equal"]) == (8, 2, True)
    on_ray, local = report["with_faults"]
    assert on_ray == local and all(result["details"]["faults"] for result in on_ray)
    assert 24 <= report["finished_before_the_kill"] < 90
    assert report["kept"]
    assert len(report["ray"]) == 96
    assert report["ray"] == report["local"]
