"""A desktop client in miniature: it starts a server from `/` with an empty PATH, and speaks JSON lines to it."""

import itertools
import json
import os
import subprocess
import sys
from contextlib import contextmanager

from tests.commands import ERRANDBENCH


class StdioClient:
    def __init__(self, process):
        self._process = process
        self._ids = itertools.count(1)

    def greet(self):
        about = {"name": "test", "version": "1"}
        self.request("initialize", protocolVersion="2025-06-18", capabilities={}, clientInfo=about)
        self._send(method="notifications/initialized")

    def _send(self, **message):
        print(json.dumps({"jsonrpc": "2.0", **message}), file=self._process.stdin, flush=True)

    def request(self, method, /, **params):
        """Any line on standard output that isn't the reply fails here."""
        number = next(self._ids)
        self._send(id=number, method=method, params=params)
        reply = json.loads(self._process.stdout.readline())
        assert reply["id"] == number
        return reply.get("result") or reply

    def call(self, tool, /, **arguments):
        """The tool's result, or {"error": …}."""
        return json.loads(self.request("tools/call", name=tool, arguments=arguments)["content"][0]["text"])

    def kill(self):
        self._process.kill()


def noisy_browser(folder):
    """An environment whose browser prints, and a pipe from which to read each address that it opens."""
    opened, program = folder / "opened", folder / "browser"
    os.mkfifo(opened)
    program.write_text(f"#!{sys.executable} -S\nimport sys\nprint('noise')\nopen('{opened}', 'w').write(sys.argv[1])")
    program.chmod(0o700)
    return {"BROWSER": str(program)}, opened


@contextmanager
def stdio(*arguments, command=(*ERRANDBENCH, "mcp"), env=None, stderr=None):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": stderr, "encoding": "utf-8"}
    with subprocess.Popen(
        [*command, *map(str, arguments)], cwd="/", env={"PATH": ""} | (env or {}), **pipes
    ) as process:
        client = StdioClient(process)
        client.greet()
        yield client
