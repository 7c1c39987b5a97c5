import json
import os
import subprocess

import pytest

from tests.commands import ERRANDBENCH, ROOT
from tests.several_turns import verdict

pytestmark = pytest.mark.adapters
PYTHON = ROOT / "build" / "adapters" / "openenv" / "bin" / "python"
ENVIRONMENT = {"ERRANDBENCH_TOKEN": "a-token-for-tests", "MODEL": "mock"}


@pytest.fixture(scope="module")
def server():
    command = [*ERRANDBENCH, "serve", "--openenv", "--port", "0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, env=os.environ | ENVIRONMENT) as process:
        try:
            yield process.stdout.readline().split()[-1]
        finally:
            process.terminate()


def test_openenvs_client_gets_the_verdict_of_a_run(server, task, model, expected):
    command = [PYTHON, ROOT / "examples" / "openenv_rollout.py", server, task]
    printed = json.loads(subprocess.check_output(command, env=os.environ | ENVIRONMENT, timeout=300))
    assert (printed["reward"], verdict(printed["score"])) == (1, expected)
    assert printed["state"]["step_count"] == expected["turns"] + expected["assistant_calls"]
