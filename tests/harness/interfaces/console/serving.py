"""The console as the commands serve it, and an assistant that reaches it through a real MCP client."""

import json
import os
import re
import subprocess
from contextlib import contextmanager
from queue import SimpleQueue

import httpx
from anyio.from_thread import start_blocking_portal
from mcp import Client

from errandbench.analysis.publishing import publish
from errandbench.interfaces.console import console_for_run
from errandbench.interfaces.launch import Launch
from errandbench.runs.local import local_executor
from errandbench.runs.manifest import Manifest
from errandbench.runs.runner import Runner
from errandbench.runs.store import RunStore, locked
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


@contextmanager
def mcp_client(url):
    """Yields `call(tool, **arguments)`. The client has a thread of its own, as Playwright's event loop has this one."""
    with start_blocking_portal() as portal, portal.wrap_async_context_manager(Client(url)) as client:
        yield lambda tool, **arguments: json.loads(portal.call(client.call_tool, tool, arguments).content[0].text)


@contextmanager
def human_run(folder, *tasks, agent=None, **options):
    """A run in a thread of this process. Yields the console's link, and a future of the summary."""
    launch = Launch.plan({"tasks": list(map(str, tasks)), "user": "human", **options}, folder, False, agent)
    links = SimpleQueue()

    async def run():
        async with (
            local_executor(launch.agent, launch.options) as local,
            console_for_run(local, folder) as (link, watched),
        ):
            links.put(link)
            manifest = Manifest.of(launch.options, launch.scenarios)
            with locked(folder), RunStore.create(folder, manifest, launch.scenarios) as store:
                await Runner(store, launch.scenarios, watched).run()
                return publish(store)

    with start_blocking_portal() as portal:
        summary = portal.start_task_soon(run)
        try:
            yield links.get(timeout=60), summary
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
