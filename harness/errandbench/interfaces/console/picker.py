"""The tasks that a person can start. A task has to be generated to be described, so that is done one at a time."""

from functools import cache

from errand_fixtures.playground import PLAYGROUND
from errand_servers.errors import BadInput
from errandbench.core.text import counted, words
from errandbench.kinds import suites


@cache
def playable_suites() -> dict[str, list[str]]:
    """The ids in each suite that has a user to play."""
    found = {name: list(suite.task_ids) for name, suite in suites.SUITES.items()} | {PLAYGROUND.id: [PLAYGROUND.id]}
    return {name: ids for name, ids in found.items() if suites.as_errand(suites.by_id(ids[0]))}


@cache
def described(task_id: str) -> dict[str, str]:
    scenario = suites.as_errand(suites.by_id(task_id))
    if scenario is None:
        raise BadInput(f"{task_id} has no user for a person to play")
    first, *others = scenario.task.errands or ["explore the app, with nothing scored"]
    title = words(first).capitalize() + (f", and {counted(len(others), 'more errand')}" if others else "")
    return {"title": title, "message": scenario.task.message}
