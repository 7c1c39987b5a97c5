"""The console as the commands serve it, and an assistant that reaches it through a real MCP client."""

import json
import os
import re
import subprocess
from contextlib import contextmanager, redirect_stderr
from queue import SimpleQueue
from types import SimpleNamespace

import httpx
from anyio.from_thread import start_blocking_portal
from mcp import Client

from errandbench.interfaces.launch import Launch
from tests.commands import ERRANDBENCH, ROOT


def _link_among(lines):
    return next(filter(None, (re.search(r"http\S+#token=\w+", line) for line in lines)))[0]


@contextmanager
def started(*arguments, announces_on="stdout"):
    """Yields the process and the console's link."""
    env = {name: value for name, value in os.environ.items() if name != "ERRANDBENCH_TOKEN"}
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen([*ERRANDBENCH, *map(str, arguments)], env=env, cwd=ROOT, **pipes) as process:
        try:
            yield process, _link_among(getattr(process, announces_on))
        finally:
            process.terminate()
        assert "Traceback" not in process.stderr.read()


def api_of(link):
    url, _, token = link.partition("#token=")
    return httpx.Client(base_url=url + "api", headers={"Authorization": f"Bearer {token}"}, timeout=120)


@contextmanager
def mcp_client(url):
    """Yields `call(tool, **arguments)`. The client has a thread of its own, as Playwright's event loop has this one."""
    with start_blocking_portal() as portal, portal.wrap_async_context_manager(Client(url)) as client:
        yield lambda tool, **arguments: json.loads(portal.call(client.call_tool, tool, arguments).content[0].text)


@contextmanager
def human_run(folder, *tasks, agent=None, **options):
    """A run in a thread of this process. Yields the console's link, and a future of the summary."""
    launch = Launch.plan({"tasks": list(map(str, tasks)), "user": "human", **options}, folder, False, agent)
    written = SimpleQueue()
    stderr = SimpleNamespace(write=written.put, flush=lambda: None)
    with start_blocking_portal() as portal:
        with redirect_stderr(stderr):
            summary = portal.start_task_soon(launch.run)
            link = _link_among(iter(lambda: written.get(timeout=60), None))
        try:
            yield link, summary
        finally:
            summary.cancel()


def task_file(folder, data):
    path = folder / f"{data['id']}.json"
    path.write_text(json.dumps(data))
    return path


def open_console(page, link):
    """As someone who has been here before, and so isn't shown the help."""
    page.add_init_script("localStorage.setItem('helped', 'yes')")
    page.goto(link)
