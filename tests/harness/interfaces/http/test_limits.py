"""Input past a stated limit, sent to real processes that have little memory to spare."""

import os
import re
import resource
import subprocess
from pathlib import Path

import httpx
import pytest

from tests.commands import ERRANDBENCH, errandbench
from tests.episodes import STRETCH, task_data

pytestmark = pytest.mark.slow

MEGABYTE = 2**20
SMALL = {"OPENBLAS_NUM_THREADS": "1"}
LAUGHS = "a0: &a0 [x, x]\n" + "".join(f"a{n}: &a{n} [{', '.join([f'*a{n - 1}'] * 9)}]\n" for n in range(1, 15))


def cap_memory():
    resource.setrlimit(resource.RLIMIT_DATA, (400 * MEGABYTE, 400 * MEGABYTE))


@pytest.mark.parametrize(
    ("content", "complaint"),
    [(None, "at most 256 KiB"), (LAUGHS, "aliases included"), ("[" * 200_000, "nested more than")],
    ids=["huge", "aliases", "nesting"],
)
def test_a_hostile_task_file_is_refused(tmp_path, content, complaint):
    path = tmp_path / "task.yaml"
    path.write_text(content or "")
    if content is None:
        os.truncate(path, 4096 * MEGABYTE)
    assert complaint in errandbench("check", path, status=2, env=SMALL, preexec_fn=cap_memory).stderr


def test_a_server_refuses_what_is_too_large_or_too_many_and_carries_on():
    command = [*ERRANDBENCH, "serve", "--port", "0", "--max-episodes", "2"]
    env = os.environ | SMALL | {"ERRANDBENCH_TOKEN": "token"}
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, env=env, preexec_fn=cap_memory) as server:
        try:
            url = server.stdout.readline().split()[-1]
            with httpx.Client(base_url=url, headers={"Authorization": "Bearer token"}, timeout=120) as http:

                def create():
                    return http.post("/api/episodes", json={"task": task_data(STRETCH)})

                episode = create().json()
                turns = f"/api/episodes/{episode['id']}/turns"
                for place in (turns, episode["mcp_url"]):
                    endless = (b" " * MEGABYTE for _ in range(600))
                    assert (
                        http.post(place, content=endless, headers={"Content-Type": "application/json"}).status_code
                        == 413
                    )
                assert [create().status_code for _ in range(2)] == [201, 429]
                assert http.post(turns, json={"message": "and " * 25_001}).status_code == 400
                assert http.post(turns, json={"message": "and " * 25_000}).status_code == 200
            peak = re.search(r"VmHWM:\s*(\d+)", Path(f"/proc/{server.pid}/status").read_text())
            assert int(peak[1]) * 1024 < 300 * MEGABYTE
        finally:
            server.terminate()
