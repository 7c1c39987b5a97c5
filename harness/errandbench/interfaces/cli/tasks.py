"""`errandbench tasks`."""

import sys
from typing import Annotated

import typer

from errandbench.core.text import plain
from errandbench.interfaces.cli.terminal import AsJson, Plugins, Seed, Tags, load_plugins, print_json


def tasks(
    suite: Annotated[str | None, typer.Option(help="The suite or folder to list. [default: smoke]")] = None,
    tags: Tags = None,
    seed: Seed = 0,
    show: Annotated[str | None, typer.Option(metavar="ID", help="Print one task whole, as a task file.")] = None,
    as_json: AsJson = False,
    plugins: Plugins = None,
) -> None:
    """List tasks, or print one to read, edit and run."""
    load_plugins(plugins)
    import anyio

    from errand_fixtures.task.files import dump_task
    from errandbench.kinds import suites

    if show is not None:
        scenario = suites.find(show, seed)
        anyio.run(scenario.complete)
        if as_json:
            print_json(scenario.as_data())
        else:
            # A task file is UTF-8, whatever the terminal that it is redirected from.
            sys.stdout.buffer.write(dump_task(scenario.as_data()).encode())
        return
    listing = [scenario.about() for scenario in suites.tagged(suites.select(suite, seed=seed), tags or ())]
    if as_json:
        print_json(listing)
        return
    for about in listing:
        labels = [*about.get("errands", ()), *about.get("tags", ()), *["(critical)"] * about.get("critical", False)]
        print(plain(f"{about['id']:<14} {about.get('base', ''):<12} {', '.join(labels)}".rstrip()))
