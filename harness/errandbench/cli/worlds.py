"""`errandbench mcp`, `user` and `reset`: the commands that work on a world file."""

from pathlib import Path
from typing import Annotated

import typer

from errand_servers.errors import BadInput, Refusal
from errandbench.cli.terminal import AsJson, print_json

WorldFile = Annotated[
    Path | None,
    typer.Option(metavar="FILE", help="The world, made from the playground if missing. [default: in your data folder]"),
]


def mcp(
    service: Annotated[
        str | None, typer.Argument(help="health, shopping, wallet, permissions or chat. [default: all]")
    ] = None,
    world: WorldFile = None,
) -> None:
    """Serve the assistant's tools over stdio."""
    import anyio

    from errand_servers.adapter import WorldDesk, mcp_server, serve_stdio
    from errand_servers.services import ASSISTANT_TOOLS, SERVICES
    from errandbench.world_files import open_world

    service = service and service.lower()
    if service not in (None, *SERVICES):
        raise BadInput(f"unknown service {service!r}; the services are {', '.join(SERVICES)}")
    with open_world(world) as opened:
        desk = WorldDesk(opened, ASSISTANT_TOOLS)
        anyio.run(serve_stdio, mcp_server(lambda _: desk, service))


def user(
    tool: Annotated[str, typer.Argument(help="One of the seven user tools, such as top_up_wallet.")],
    arguments: Annotated[list[str] | None, typer.Argument(metavar="[ARG=VALUE]...")] = None,
    world: WorldFile = None,
    as_json: AsJson = False,
) -> None:
    """Act as the user: set a permission, connect a source, top up or pay. Prints the result as JSON."""
    from errand_servers.services import USER_TOOLS
    from errandbench.world_files import open_world

    if tool not in USER_TOOLS:
        raise BadInput(f"the user has no tool {tool!r}; their tools are {', '.join(USER_TOOLS)}")
    if stray := next((argument for argument in arguments or () if "=" not in argument), None):
        raise BadInput(f"write each argument as ARG=VALUE, not {stray!r}")
    with open_world(world) as opened:
        try:
            print_json(USER_TOOLS[tool].call(opened, dict(argument.split("=", 1) for argument in arguments or ())))
        except Refusal as refusal:
            raise BadInput(str(refusal)) from None


def reset(world: WorldFile = None) -> None:
    """Start a world file afresh. Servers that are using it carry on with the new world."""
    from errandbench.world_files import default_path, fresh_image, open_world

    with open_world(world) as opened:
        opened.reset(fresh_image())
    print(f"{world or default_path()} is a fresh playground.")
