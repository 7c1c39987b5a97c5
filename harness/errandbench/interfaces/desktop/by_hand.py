"""A task in a world file, on which a person plays the user.

The file holds the task's name and seed, never its key. The conversation happens in the person's client, out of our
sight, so the turns and what was asked for are inferred from the file's log of calls.
"""

from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from errand_fixtures.playground import PLAYGROUND, playground
from errand_fixtures.task import Task
from errand_servers.apps import app_of
from errand_servers.errors import BadInput
from errand_servers.gates import Gate
from errand_servers.world.files import FileWorld, LoggedCall
from errandbench.core.episode import Episode
from errandbench.core.requests import Reading, Switch
from errandbench.core.settings import Settings
from errandbench.core.trace import Step, Trace, Turn
from errandbench.interfaces.world_files import is_playground
from errandbench.kinds import suites
from errandbench.kinds.errand.debrief.checklist import Item, items_of, take_report
from errandbench.kinds.errand.scenario import ErrandScenario
from errandbench.kinds.errand.user.human import gate_switched, is_unprompted

DECLINED = "declined"
"""In the log, where a tool's name would be: the assistant asked for a switch, and the person said no."""


class Choice(NamedTuple):
    task: str
    """An id, or a task file's absolute path."""
    seed: int = 0


def start(world: FileWorld, choice: Choice) -> ErrandScenario:
    """Put the task's first state into the file, in one step."""
    scenario = find(choice)
    name = str(Path(choice.task).absolute()) if suites.is_file(choice.task) else scenario.id
    fresh = scenario.build_world()
    if name != PLAYGROUND.id:
        fresh.connection.execute("CREATE TABLE chosen_task (task, seed, digest)")
        fresh.connection.execute("INSERT INTO chosen_task VALUES (?, ?, ?)", (name, str(choice.seed), scenario.digest))
    world.reset(fresh.seal())
    return scenario


def find(choice: Choice) -> ErrandScenario:
    scenario = suites.as_errand(suites.find(*choice))
    if scenario is None:
        raise BadInput(f"{choice.task} has no user for a person to play; use `errandbench run --task {choice.task}`")
    if scenario.task.faults or scenario.task.meanwhile:
        raise BadInput(
            f"{choice.task} has services that fail or records that change midway, which a world file can't act out; "
            f"use `errandbench run --task {choice.task} --user human`"
        )
    return scenario


def chosen(world: FileWorld) -> tuple[Choice, ErrandScenario]:
    """The task that the world was last started on."""
    if is_playground(world):
        return Choice(PLAYGROUND.id), ErrandScenario(playground(app_of(world).added))
    task, seed, digest = world.connection.execute("SELECT * FROM chosen_task").fetchone()
    choice = Choice(task, int(seed))
    return choice, _as_started(choice, digest)


@lru_cache(maxsize=8)
def _as_started(choice: Choice, digest: str) -> ErrandScenario:
    scenario = find(choice)
    if scenario.digest != digest:
        raise BadInput(f"task {choice.task} has changed since this world was started on it; start it again")
    return scenario


def decline(world: FileWorld, gate: Gate) -> None:
    with world.transaction():
        world.log("user", DECLINED, {"gate": gate}, {}, refused=False)


def answers_to_enter(task: Task) -> list[Item]:
    """What a debrief would collect. A world file has none, so the person enters what the assistant told them."""
    return [item for item in items_of(task) if item.card]


def enter_answer(world: FileWorld, task: Task, number: int, answer: str) -> None:
    """It goes into the log as the assistant's report on that item."""
    item = next((item for item in answers_to_enter(task) if item.number == number), None)
    if item is None:
        raise BadInput(f"item: this task has no answer to enter as number {number}")
    said = {"status": "done", "value": answer} if item.takes_value else {"status": answer}
    if error := take_report(task, world, {"item": number, **said}).error:
        raise BadInput(error["message"])


def step_of(call: LoggedCall, turn: int = 0) -> Step:
    return Step(
        turn=turn,
        actor="user" if call.actor == "user" else "assistant",
        tool=call.tool,
        arguments=call.arguments,
        result=None if call.refused else call.outcome,
        error=call.outcome if call.refused else None,
        position=call.position,
    )


def episode_so_far(world: FileWorld, scenario: ErrandScenario) -> Episode:
    """For scoring, inside a transaction. The world stays the caller's to close.

    A turn of the assistant's ends where the person acts, and whatever they do is taken to be what it asked for.
    """
    trace = Trace(turns=[Turn(system="", user=scenario.task.message, before=0)])
    position, assistants_turn = 0, True
    for call in world.calls():
        if call.actor == "user" and assistants_turn:
            ended = trace.turns[-1]
            ended.assistant, ended.after, ended.reading = "", position, Reading()
            trace.turns.append(Turn(system="", user="", before=position))
        assistants_turn = call.actor != "user"
        # A refusal is logged outside any transaction, so another process's call can slip in ahead of it.
        position = max(position, call.position)
        step = step_of(call, len(trace.turns) - 1)
        if not assistants_turn:
            _take_as_asked(step, scenario, trace)
        if call.tool != DECLINED:
            trace.steps.append(step)
    return Episode(scenario, Settings(), world, trace)


def _take_as_asked(step: Step, scenario: ErrandScenario, trace: Trace) -> None:
    step.asked = not is_unprompted(scenario.task, step.tool, step.arguments)
    trace.turns[-1].before = step.position
    reading = trace.turns[-2].reading
    switch = Switch(gate=step.arguments["gate"], allow=True) if step.tool == DECLINED else gate_switched(step)
    if reading and switch and step.asked:
        reading.requests.append(switch)
