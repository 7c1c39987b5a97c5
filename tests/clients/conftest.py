import os
import re
import subprocess
from pathlib import Path

import httpx
import pytest

from errand_servers.core_app import CORE
from tests.commands import ERRANDBENCH, ROOT

COPIES = ROOT / "build" / "clients" / "node_modules" / ".bin"


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """A fresh HOME. No test may find a developer's own copy of a product, their login, or the network."""
    routes = Path("/proc/net/route").read_text().splitlines()[1:]
    if routes or os.environ.get("PATH") != str(COPIES.resolve()):
        pytest.fail("run these tests with make test-clients", pytrace=False)
    folder = tmp_path / "home"
    folder.mkdir()
    monkeypatch.setenv("HOME", str(folder))
    return folder


@pytest.fixture(scope="session")
def endpoints():
    """Every MCP endpoint of a real `errandbench serve`, by name."""
    env = os.environ | {"ERRANDBENCH_TOKEN": "a-token"}
    with subprocess.Popen([*ERRANDBENCH, "serve", "--port", "0"], stdout=subprocess.PIPE, text=True, env=env) as server:
        try:
            episodes = re.search(r"http://\S+", server.stdout.readline())[0] + "/api/episodes"
            errand, longterm = (
                httpx.post(
                    episodes, json={"task": task}, headers={"Authorization": "Bearer a-token"}, timeout=120
                ).json()
                for task in ("playground", "longterm-caregiver")
            )
            yield {
                "all": errand["mcp_url"],
                **{
                    service: f"{errand['mcp_url']}/{service}" for service in (service.name for service in CORE.services)
                },
                "matters": longterm["mcp_url"] + "/matters",
                "user": errand["user_mcp_url"],
            }
        finally:
            server.terminate()
