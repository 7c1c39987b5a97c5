"""Finding tasks: by suite, by id, in a file or in a folder."""

import difflib
import os
from collections.abc import Sequence
from fractions import Fraction
from itertools import groupby
from pathlib import Path
from typing import Any

from errand_fixtures.dice import Dice
from errand_fixtures.playground import PLAYGROUND, playground
from errand_fixtures.task.files import load_task, task_from
from errand_fixtures.task.folders import task_files
from errand_servers import plugins
from errand_servers.errors import BadInput
from errandbench.core.kind import Kind, Suite
from errandbench.core.scenario import Scenario
from errandbench.kinds.errand import kind as errands
from errandbench.kinds.errand.scenario import ErrandScenario
from errandbench.kinds.longterm import kind as longterm

DEFAULT_SUITE = "smoke"
SUITES: dict[str, Suite] = {suite.name: suite for suite in (*errands.SUITES, *longterm.SUITES)}
_SUITE_OF = {task_id: suite for suite in SUITES.values() for task_id in suite.task_ids}
_KINDS: dict[str, Kind[Any]] = {kind.scenario.kind: kind for kind in (errands.Errands(), longterm.Longterm())}


class UnknownTask(BadInput):
    pass


def kind_named(name: str) -> Kind[Any]:
    if name not in _KINDS:
        raise BadInput(f"this errandbench has no tasks of the kind {name!r}; upgrade it")
    return _KINDS[name]


def by_id(task_id: str, seed: int = 0, days: int | None = None) -> Scenario:
    """One of the built-in tasks. This never reads a file, so it is safe for a name that came over the network."""
    task_id = task_id.lower()
    if task_id == PLAYGROUND.id:
        return ErrandScenario(playground(plugins.given_services()))
    if suite := _SUITE_OF.get(task_id):
        scenario = suite.generate(task_id, seed, days)
        scenario.suite_version = suite.version
        return scenario
    close = difflib.get_close_matches(task_id[:100], _SUITE_OF, 1)
    hint = f"did you mean {close[0]}?" if close else "`errandbench tasks --suite core` lists them"
    raise UnknownTask(f"unknown task {task_id[:100]!r}; {hint}")


def with_solver(stored: Scenario, seed: int, days: int | None) -> Scenario:
    """A task from a run. If it is a built-in one, it is generated again for its solver, which can't be stored."""
    generated = by_id(stored.id, seed, days) if stored.id in _SUITE_OF else None
    return stored.with_solver_of(generated) if generated and generated.kind == stored.kind else stored


def as_errand(scenario: Scenario) -> ErrandScenario | None:
    """The scenario, if it is one conversation with a user, which a person at the console or a desktop client needs."""
    return scenario if isinstance(scenario, ErrandScenario) else None


def from_data(data: Any) -> Scenario:
    """A task that a caller made or edited."""
    return ErrandScenario(task_from(data))


def is_file(name: str) -> bool:
    built_in = name.lower() == PLAYGROUND.id or name.lower() in _SUITE_OF
    return not built_in and (Path(name).name != name or bool(Path(name).suffix) or Path(name).is_file())


def find(name: str, seed: int = 0, days: int | None = None) -> Scenario:
    return ErrandScenario(load_task(Path(name))) if is_file(name) else by_id(name, seed, days)


def label_of(suite: str) -> str:
    """What a run calls its suite. A folder can't pass for the built-in suite of its name."""
    if suite.lower() in SUITES:
        return suite.lower()
    name = Path(suite).resolve().name
    return f"{name}/" if name.lower() in SUITES else name


def names_in(suite: str | None, tasks: Sequence[str] = ()) -> list[str]:
    """The named tasks if there are any, else the suite's. A folder stands for its task files."""
    found = SUITES.get((suite or DEFAULT_SUITE).lower())
    if found is not None:
        for name in tasks:
            if suite and not is_file(name) and name.lower() not in found.task_ids:
                raise BadInput(f"task {name!r} is not in suite {suite}")
        names = tasks or found.task_ids
    elif suite and os.path.isdir(suite):  # noqa: PTH112
        names = _named_in(Path(suite), tasks) if tasks else task_files(Path(suite))
    else:
        raise BadInput(f"unknown suite {suite!r}; give a folder of task files, or one of {', '.join(SUITES)}")
    return list(dict.fromkeys(one for name in names for one in _expanded(name)))


def _expanded(name: str) -> list[str]:
    is_folder = name.lower() not in _SUITE_OF and name.lower() != PLAYGROUND.id and os.path.isdir(name)  # noqa: PTH112
    return task_files(Path(name)) if is_folder else [name]


def _named_in(folder: Path, tasks: Sequence[str]) -> list[str]:
    files = task_files(folder)
    by_id = {load_task(Path(file)).id.lower(): file for file in files}
    for name in tasks:
        if name.lower() not in by_id and not is_file(name):
            raise BadInput(f"task {name!r} is not in suite {folder}")
    return [by_id.get(name.lower(), name) for name in tasks]


def select(suite: str | None, tasks: Sequence[str] = (), seed: int = 0, days: int | None = None) -> list[Scenario]:
    names = names_in(suite, tasks)
    return for_one_run(names, [find(name, seed, days) for name in names])


def for_one_run(names: Sequence[str], scenarios: list[Scenario]) -> list[Scenario]:
    """The scenarios of these names, if a run can hold them together."""
    seen: dict[str, str] = {}
    for name, scenario in zip(names, scenarios, strict=True):
        if (first := seen.setdefault(scenario.id, name)) != name:
            raise BadInput(f"two of the tasks have the id {scenario.id!r}, {first} and {name}; give each its own")
    if len({scenario.kind for scenario in scenarios}) > 1:
        raise BadInput("longterm worlds and errands are scored differently, so they can't share a run")
    return scenarios


def tagged(scenarios: Sequence[Scenario], tags: Sequence[str]) -> list[Scenario]:
    """Those with any of the tags. A tag that no task has is likely a slip, which would leave tasks out unnoticed."""
    wanted = [tag.strip().lower() for tag in tags]
    known = sorted({tag for scenario in scenarios for tag in scenario.tags})
    for tag in wanted:
        if tag not in known:
            hint = f"their tags are {', '.join(known)}" if known else "they have no tags"
            raise BadInput(f"none of these tasks has the tag {tag!r}; {hint}")
    return [scenario for scenario in scenarios if not wanted or set(wanted) & set(scenario.tags)]


def balanced(scenarios: Sequence[Scenario], seed: int) -> list[Scenario]:
    """An order in which every prefix holds each suite in proportion, and its groups as evenly as can be."""
    dice = Dice("order", seed)
    placed: list[tuple[Fraction, str, Scenario]] = []
    for suite, members in groupby(sorted(scenarios, key=lambda one: (one.suite, one.group)), lambda one: one.suite):
        groups = dice.shuffled([dice.shuffled(list(alike)) for _, alike in groupby(members, lambda one: one.group)])
        rounds = [group[rank] for rank in range(max(map(len, groups))) for group in groups if rank < len(group)]
        placed += [(Fraction(2 * rank + 1, 2 * len(rounds)), suite, one) for rank, one in enumerate(rounds)]
    return [scenario for _, _, scenario in sorted(placed, key=lambda place: place[:2])]
