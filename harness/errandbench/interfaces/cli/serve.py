"""`errandbench serve`."""

import os
import secrets
from importlib.util import find_spec
from typing import Annotated

from typer import Option

from errand_servers.errors import BadInput
from errandbench.interfaces.cli.terminal import Plugins, load_plugins
from errandbench.interfaces.cli.worlds import WorldFile


def serve(
    host: Annotated[str, Option(help="The interface to listen on.")] = "127.0.0.1",
    port: Annotated[int, Option(min=0, max=65535, help="0 takes any free port.")] = 8765,
    world: WorldFile = None,
    public_url: Annotated[str | None, Option(help="The address to put in MCP URLs, if clients use another.")] = None,
    allow_host: Annotated[list[str] | None, Option(help="A further host name to answer to. May be repeated.")] = None,
    user: Annotated[str, Option(help="The user of the API's episodes, as for run; human is the console.")] = "scripted",
    guidance: Annotated[str, Option(help="As for run.")] = "none",
    tools: Annotated[str, Option(help="As for run.")] = "all",
    requests: Annotated[str, Option(help="As for run.")] = "prose",
    debrief: Annotated[bool, Option("--debrief", help="As for run.")] = False,
    max_episodes: Annotated[int, Option(min=1, help="The most live episodes to hold.")] = 2000,
    idle_timeout: Annotated[float, Option(min=0.1, help="Seconds after which an unused episode is freed.")] = 14400,
    openenv: Annotated[bool, Option("--openenv", help="Also serve an OpenEnv environment, at /api/openenv.")] = False,
    plugins: Plugins = None,
) -> None:
    """Serve the HTTP API, the MCP endpoints and the console."""
    if openenv and find_spec("websockets") is None:
        raise BadInput("--openenv needs the openenv extra: pip install '.[openenv]' in a clone")
    load_plugins(plugins)
    from errand_servers.adapter import WorldToolset
    from errandbench.interfaces.cli.stopping import run_until_stopped
    from errandbench.interfaces.console import Console, link_to, page_routes
    from errandbench.interfaces.http.api import Api
    from errandbench.interfaces.http.episodes import LiveEpisodes
    from errandbench.interfaces.http.openenv import openenv_route
    from errandbench.kinds import suites
    from errandbench.runs.hosting.endpoints import Endpoints
    from errandbench.runs.hosting.server import Address, serving
    from errandbench.runs.options import RunOptions

    settings = RunOptions.of(
        {"user": user, "guidance": guidance, "tools": tools, "requests": requests, "debrief": debrief}
    )
    suites.by_id("playground").counterpart(settings)
    address = Address(host, port, public_url, allow_host or ())
    given_token = os.environ.get("ERRANDBENCH_TOKEN", "").strip()
    token = given_token or secrets.token_hex(16)
    with address.listen() as listener:
        endpoints = Endpoints(address.url)
        episodes = LiveEpisodes(endpoints, max_episodes, idle_timeout)
        console = Console.of_world(world, episodes.all)
        api = Api(episodes, settings, address.public_url)
        routes = [*api.routes(token, *console.routes, *([openenv_route(api)] if openenv else [])), *page_routes()]

        def announce() -> None:
            lines = [f"Serving at {address.url}"]
            if given_token:
                lines.append(f"Console: {address.url}/ (it asks for ERRANDBENCH_TOKEN)")
            else:
                lines += [f"Token: {token}", f"Console: {link_to(address.url, token)}"]
            if openenv:
                lines.append(f"OpenEnv: {address.url}/api/openenv")
            if world is not None:
                users_endpoint = endpoints.open(WorldToolset(console.world(), "user"))
                lines += [
                    f"The assistant's MCP URL: {console.mcp_url}",
                    f"The user's MCP URL: {endpoints.url(users_endpoint)}",
                ]
            print("\n".join(lines), flush=True)

        async def work() -> None:
            async with serving(listener, address, endpoints, *routes, websockets=openenv):
                with console.running(endpoints):
                    announce()
                    await episodes.keep_tidy()

        run_until_stopped(work)
