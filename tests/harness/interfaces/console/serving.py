"""Commands that serve the console, as real processes."""

import os
import re
import subprocess
from contextlib import contextmanager

import httpx

from tests.commands import ERRANDBENCH, ROOT


@contextmanager
def started(*arguments, announces_on="stdout"):
    """Yields the process and the console's link."""
    env = {name: value for name, value in os.environ.items() if name != "ERRANDBENCH_TOKEN"}
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen([*ERRANDBENCH, *map(str, arguments)], env=env, cwd=ROOT, **pipes) as process:
        try:
            links = (re.search(r"http\S+#token=\w+", line) for line in getattr(process, announces_on))
            yield process, next(filter(None, links))[0]
        finally:
            process.terminate()
        assert "Traceback" not in process.stderr.read()


def api_of(link):
    url, _, token = link.partition("#token=")
    return httpx.Client(base_url=url + "api", headers={"Authorization": f"Bearer {token}"}, timeout=120)
