"""`errandbench connect`."""

import shlex
from pathlib import Path
from typing import Annotated, Any

import typer

from errandbench.interfaces.cli.terminal import AsJson, Plugins, complain, load_plugins, print_json
from errandbench.interfaces.cli.worlds import (
    OpensBrowser,
    Out,
    Sample,
    Suite,
    SuiteSeed,
    Tasks,
    WorldFile,
    tasks_to_play,
)


def connect(
    client: Annotated[str, typer.Argument(help="claude-desktop, claude-code, cursor, vscode or codex.")],
    write: Annotated[bool, typer.Option("--write", help="Merge it into the client's file, with a backup.")] = False,
    as_json: AsJson = False,
    world: WorldFile = None,
    suite: Suite = None,
    tasks: Tasks = None,
    seed: SuiteSeed = None,
    sample: Sample = None,
    out: Out = None,
    opens_browser: OpensBrowser = False,
    plugins: Plugins = None,
) -> None:
    """Print, or write, a desktop client's configuration for errandbench."""
    load_plugins(plugins)
    from errand_servers.plugins import GIVEN
    from errandbench.interfaces.desktop import merging
    from errandbench.interfaces.desktop.clients import client_named

    chosen = client_named(client)
    given = tasks_to_play(world, out, suite, tasks, seed=seed, sample=sample)
    # The client starts the server in a folder of its own choosing, so every path is made absolute.
    on_world = ["--world", str(world.absolute())] if world else []
    with_plugins = [word for plugin in GIVEN for word in ("--plugin", plugin)]
    arguments = _run_arguments(given, out) if out else on_world
    entries = chosen.entries([*arguments, *with_plugins, *(["--open"] if opens_browser else [])])
    if write:
        complain(f"{merging.write(chosen, entries)} Restart {chosen.title} to use it.")
    else:
        complain(f"This goes in {chosen.path()}; --write puts it there.")
    if as_json:
        print_json({chosen.section: entries})
    elif not write:
        print(merging.merged("", chosen, entries), end="")
    if out:
        complain("Then pick the prompt play_suite, or tell the assistant to call start_task.")
    elif not opens_browser:
        complain(
            f"To play the user, open the console: {shlex.join(['errandbench', 'serve', *on_world, *with_plugins])}"
        )


def _run_arguments(given: dict[str, Any], out: Path) -> list[str]:
    from errandbench.interfaces.desktop.self_play import SelfPlay
    from errandbench.kinds import suites

    tasks = [str(Path(task).absolute()) if suites.is_file(task) else task for task in given.get("tasks", ())]
    if "suite" in given:
        suite = given["suite"]
        given = given | {"suite": suite.lower() if suite.lower() in suites.SUITES else str(Path(suite).absolute())}
    # A mistake is easier to see here than in the client's log.
    SelfPlay.plan(given | {"tasks": tasks}, out)
    pairs = [(name, value) for name, value in given.items() if name != "tasks"]
    pairs += [*(("task", task) for task in tasks), ("out", out.absolute())]
    return [word for name, value in pairs for word in (f"--{name}", str(value))]
