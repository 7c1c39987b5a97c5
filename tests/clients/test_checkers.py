"""What the protocol's own tools make of each endpoint."""

import json
import subprocess

import pytest

from errand_servers.core_app import CORE

pytestmark = [
    pytest.mark.clients,
    pytest.mark.parametrize("endpoint", ["all", *(service.name for service in CORE.services), "matters", "user"]),
]

SCENARIOS = ("server-initialize", "ping", "tools-list", "server-sse-multiple-streams", "dns-rebinding-protection")


def check(*command, folder):
    done = subprocess.run(command, capture_output=True, text=True, cwd=folder, timeout=120)
    assert done.returncode == 0, done.stdout + done.stderr
    return done


def test_inspectors_strict_lint_is_clean(endpoints, endpoint, tmp_path):
    options = ("--transport", "http", "--method", "tools/list", "--protocol-era", "modern", "--strict")
    done = check("mcp-inspector", "--cli", endpoints[endpoint], *options, folder=tmp_path)
    assert json.loads(done.stdout)["tools"]
    assert done.stderr == ""


@pytest.mark.parametrize("scenario", SCENARIOS)
def test_the_conformance_scenario_passes(endpoints, endpoint, scenario, tmp_path):
    check("conformance", "server", "--url", endpoints[endpoint], "--scenario", scenario, "-o", ".", folder=tmp_path)
    (report,) = tmp_path.rglob("checks.json")
    checks = json.loads(report.read_text())
    # It also exits 0 when it warns and checks nothing.
    assert {one["status"] for one in checks} - {"INFO"} == {"SUCCESS"}, checks
