"""`errandbench serve`."""

import os
import secrets
from contextlib import ExitStack
from pathlib import Path
from typing import Annotated

from typer import Option


def serve(
    host: Annotated[str, Option(help="The interface to listen on.")] = "127.0.0.1",
    port: Annotated[int, Option(min=0, max=65535, help="0 takes any free port.")] = 8765,
    world: Annotated[Path | None, Option(metavar="FILE", help="Also serve this world file.")] = None,
    public_url: Annotated[str | None, Option(help="The address to put in MCP URLs, if clients use another.")] = None,
    allow_host: Annotated[list[str] | None, Option(help="A further host name to answer to. May be repeated.")] = None,
    user: Annotated[str, Option(help="The simulated user of the API's episodes, as for run.")] = "scripted",
    guidance: Annotated[str, Option(help="As for run.")] = "none",
    tools: Annotated[str, Option(help="As for run.")] = "all",
    max_episodes: Annotated[int, Option(min=1, help="The most live episodes to hold.")] = 2000,
    idle_timeout: Annotated[float, Option(min=0.1, help="Seconds after which an unused episode is freed.")] = 14400,
) -> None:
    """Serve the HTTP API, the MCP endpoints and the console."""
    from errand_servers.adapter import WorldDesk
    from errand_servers.services import ASSISTANT_TOOLS, USER_TOOLS
    from errandbench import suites
    from errandbench.cli.stopping import run_until_stopped
    from errandbench.runs.options import RunOptions
    from errandbench.web.api import Api
    from errandbench.web.doors import Doors
    from errandbench.web.episodes import LiveEpisodes
    from errandbench.web.server import Address, serving
    from errandbench.world_files import open_world

    settings = RunOptions.of({"user": user, "guidance": guidance, "tools": tools})
    suites.by_id("playground").counterpart(settings)
    address = Address(host, port, public_url, allow_host or ())
    with ExitStack() as stack:
        listener = stack.enter_context(address.listen())
        doors = Doors(address.url)
        lines = [f"Serving at {address.url}"]
        token = os.environ.get("ERRANDBENCH_TOKEN", "").strip()
        if not token:
            token = secrets.token_hex(16)
            lines.append(f"Token: {token}")
        if world is not None:
            opened = stack.enter_context(open_world(world))
            lines.append(f"The assistant's MCP URL: {doors.url(doors.open(WorldDesk(opened, ASSISTANT_TOOLS)))}")
            lines.append(f"The user's MCP URL: {doors.url(doors.open(WorldDesk(opened, USER_TOOLS)))}")

        async def work() -> None:
            episodes = LiveEpisodes(doors, max_episodes, idle_timeout)
            async with serving(listener, address, doors, *Api(episodes, settings, address.public_url).routes(token)):
                print("\n".join(lines), flush=True)
                await episodes.keep_tidy()

        run_until_stopped(work)
