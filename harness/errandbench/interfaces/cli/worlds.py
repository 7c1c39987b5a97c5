"""`errandbench mcp`, `user` and `reset`: the commands that work on a world file."""

from collections.abc import Collection
from pathlib import Path
from typing import Annotated, Any

import typer

from errand_servers.errors import BadInput, Refusal
from errandbench.core.text import plain
from errandbench.interfaces.cli.terminal import AsJson, Plugins, Seed, load_plugins, print_json

WorldFile = Annotated[
    Path | None,
    typer.Option(metavar="FILE", help="The world, made from the playground if missing. [default: in your data folder]"),
]
Suite = Annotated[str | None, typer.Option(help="Let the client play this suite by itself. Needs --out.")]
Tasks = Annotated[list[str] | None, typer.Option("--task", help="Or this task, by id or file. May be repeated.")]
SuiteSeed = Annotated[int | None, typer.Option("--seed", min=0, help="As for run.")]
Sample = Annotated[int | None, typer.Option(min=1, help="As for run.")]
Out = Annotated[Path | None, typer.Option(metavar="DIR", help="The run's folder. A run that it holds is carried on.")]
OpensBrowser = Annotated[
    bool, typer.Option("--open", help="Open the console in the browser on first use; with a suite, the final report.")
]


def tasks_to_play(
    world: Path | None, out: Path | None, suite: str | None, tasks: list[str] | None, **numbers: int | None
) -> dict[str, Any]:
    """The run options that were chosen, if they go together."""
    choices = {"suite": suite, "tasks": tasks or None, **numbers}
    given = {name: value for name, value in choices.items() if value is not None}
    if given and out is None:
        raise BadInput(
            "--suite, --task, --seed and --sample need --out, the folder for the run. "
            "To play the user yourself, put a task into the world with `errandbench reset --task ID`"
        )
    if out is not None and world is not None:
        raise BadInput("--world doesn't go with --out: in a run, each task has a world of its own")
    return given


def mcp(
    service: Annotated[
        str | None, typer.Argument(help="health, shopping, wallet, permissions, chat, or a plugin's. [default: all]")
    ] = None,
    world: WorldFile = None,
    suite: Suite = None,
    tasks: Tasks = None,
    seed: SuiteSeed = None,
    sample: Sample = None,
    out: Out = None,
    opens_browser: OpensBrowser = False,
    plugins: Plugins = None,
) -> None:
    """Serve the assistant's tools over stdio."""
    load_plugins(plugins)
    given = tasks_to_play(world, out, suite, tasks, seed=seed, sample=sample)

    import anyio

    from errand_servers.service import SERVICES

    service = service and service.lower()
    if service not in (None, *SERVICES):
        raise BadInput(f"unknown service {service!r}; the services are {', '.join(SERVICES)}")
    if out is None:
        from errandbench.interfaces.desktop.stdio import serve_world

        anyio.run(serve_world, world, service, opens_browser)
    else:
        from errandbench.interfaces.desktop.suite_tools import serve_suite

        anyio.run(serve_suite, given, out, service, opens_browser)


def user(
    tool: Annotated[str, typer.Argument(help="One of the user's tools, such as top_up_wallet.")],
    arguments: Annotated[list[str] | None, typer.Argument(metavar="[ARG=VALUE]...")] = None,
    world: WorldFile = None,
    as_json: AsJson = False,
    plugins: Plugins = None,
) -> None:
    """Act as the user: set a permission, connect a source, top up or pay. Prints the result as JSON."""
    load_plugins(plugins)
    from errand_servers.apps import app_of, known_services
    from errandbench.interfaces.world_files import open_world

    # Before the file is opened, so that a mistyped tool doesn't leave a new one behind.
    _check_tool(tool, [name for service in known_services() for name in service.user_tools])
    if stray := next((argument for argument in arguments or () if "=" not in argument), None):
        raise BadInput(f"write each argument as ARG=VALUE, not {stray!r}")
    with open_world(world) as opened:
        tools = app_of(opened).user_tools
        _check_tool(tool, tools)
        try:
            print_json(tools[tool].call(opened, dict(argument.split("=", 1) for argument in arguments or ())))
        except Refusal as refusal:
            raise BadInput(str(refusal)) from None


def _check_tool(tool: str, known: Collection[str]) -> None:
    if tool not in known:
        raise BadInput(f"the user has no tool {tool!r}; their tools are {', '.join(dict.fromkeys(known))}")


def reset(
    world: WorldFile = None,
    task: Annotated[str, typer.Option(help="The task to put there, by id or file.")] = "playground",
    seed: Seed = 0,
    plugins: Plugins = None,
) -> None:
    """Start a world file afresh. Servers that are using it carry on with the new world."""
    load_plugins(plugins)
    from errandbench.core.settings import Settings
    from errandbench.interfaces.desktop import by_hand
    from errandbench.interfaces.world_files import default_path, open_world

    choice = by_hand.Choice(task, seed)
    # Before the file is opened, so that a mistyped task doesn't leave a new one behind.
    by_hand.find(choice)
    with open_world(world) as opened:
        scenario = by_hand.start(opened, choice)
        print(plain(f"{world or default_path()} is a fresh {scenario.id}."))
        if scenario.has_targets:
            print("Send the assistant what follows. The console (errandbench serve) has your part and the score.\n")
            print(plain(f"{scenario.briefing(opened, Settings())}\n\n---\n\n{scenario.task.message}"))
