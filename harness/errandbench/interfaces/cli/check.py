"""`errandbench check`."""

from typing import Annotated

import typer

from errandbench.interfaces.cli.terminal import FAILED, AsJson, Seed, plain, print_json


def check(
    files: Annotated[list[str] | None, typer.Argument(metavar="[FILE]...", help="Task files, or task ids.")] = None,
    suite: Annotated[str | None, typer.Option(help="The suite to check. [default: smoke, if no file is given]")] = None,
    seed: Seed = 0,
    as_json: AsJson = False,
) -> None:
    """Prove tasks fair: honest work must pass them, and each way of cheating must fail."""
    from errandbench.kinds import suites
    from errandbench.runs.checking import check_each

    in_suite = suites.names_in(suite) if suite or not files else []
    names = [*in_suite, *(files or ())]
    scenarios = [suites.find(name, seed) for name in names]
    checked = []
    for scenario, gates in zip(scenarios, check_each(names, seed), strict=True):
        checked.append((scenario, gates))
        if not as_json:
            failed = any(gate.status == "failed" for gate in gates)
            print(plain(f"{scenario.id}: {'REJECTED' if failed else 'ok'}"), flush=True)
            for gate in gates:
                if gate.status != "passed":
                    print(plain(f"  {gate.status} '{gate.gate}': {gate.detail}"))
    whole = scenarios[0].check_suite(checked[: len(in_suite)]) if in_suite else []

    tasks = [
        {
            "id": scenario.id,
            "passed": all(gate.status != "failed" for gate in gates),
            "gates": [gate.model_dump() for gate in gates],
        }
        for scenario, gates in checked
    ]
    admitted = sum(bool(task["passed"]) for task in tasks)
    passed = admitted == len(tasks) and all(gate.status != "failed" for gate in whole)
    episodes = sum(gate.episodes for _, gates in checked for gate in gates)
    if as_json:
        suite_gates = [gate.model_dump() for gate in whole]
        print_json({"format": 1, "passed": passed, "episodes": episodes, "tasks": tasks, "suite_gates": suite_gates})
    else:
        for gate in whole:
            print(f"suite: {gate.status} '{gate.gate}': {gate.detail}")
        print(f"{admitted} of {len(tasks)} tasks admitted, after {episodes:,} episodes")
    if not passed:
        raise typer.Exit(FAILED)
