"""`errandbench check`."""

from typing import Annotated

import typer

from errandbench.core.text import plain
from errandbench.interfaces.cli.cores import workers_for
from errandbench.interfaces.cli.terminal import FAILED, AsJson, Plugins, Seed, load_plugins, print_json


def check(
    context: typer.Context,
    files: Annotated[list[str] | None, typer.Argument(metavar="[FILE]...", help="Task files, folders or ids.")] = None,
    suite: Annotated[
        str | None, typer.Option(help="The suite or folder to check. [default: smoke, if no file is given]")
    ] = None,
    seed: Seed = 0,
    as_json: AsJson = False,
    plugins: Plugins = None,
) -> None:
    """Prove tasks fair: honest work must pass them, and each way of cheating must fail."""
    workers = workers_for(context, suite, plugins)
    load_plugins(plugins)
    from errandbench.kinds import suites
    from errandbench.runs.checking import check_each
    from errandbench.runs.planning import found

    in_suite = suites.names_in(suite) if suite or not files else []
    names = [*in_suite, *(suites.names_in(None, files) if files else ())]
    scenarios = found(names, seed, None, workers)
    checked = []
    for scenario, results in zip(scenarios, check_each(scenarios, workers), strict=True):
        checked.append((scenario, results))
        if not as_json:
            failed = any(one.status == "failed" for one in results)
            print(plain(f"{scenario.id}: {'REJECTED' if failed else 'ok'}"), flush=True)
            for one in results:
                if one.status != "passed":
                    print(plain(f"  {one.status} '{one.gate}': {one.detail}"))
    whole = suites.kind_named(scenarios[0].kind).check_suite(checked[: len(in_suite)]) if in_suite else []

    tasks = [
        {
            "id": scenario.id,
            "passed": all(one.status != "failed" for one in results),
            "gates": [one.model_dump() for one in results],
        }
        for scenario, results in checked
    ]
    admitted = sum(bool(task["passed"]) for task in tasks)
    passed = admitted == len(tasks) and all(one.status != "failed" for one in whole)
    episodes = sum(one.episodes for _, results in checked for one in results)
    if as_json:
        suite_checks = [one.model_dump() for one in whole]
        print_json({"format": 1, "passed": passed, "episodes": episodes, "tasks": tasks, "suite_gates": suite_checks})
    else:
        for one in whole:
            print(f"suite: {one.status} '{one.gate}': {one.detail}")
        print(f"{admitted} of {len(tasks)} tasks admitted, after {episodes:,} episodes")
    if not passed:
        raise typer.Exit(FAILED)
