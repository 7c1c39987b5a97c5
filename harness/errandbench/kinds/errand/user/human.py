"""`--user human`: a person at the console reads, decides and replies."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any

import anyio

from errand_fixtures.task import Task
from errand_servers.errors import Refusal
from errand_servers.gates import GATES, Gate, switch_call, switched_by
from errandbench.core.requests import Reading, Switch
from errandbench.core.scenario import Conversation, Speech
from errandbench.core.trace import Step
from errandbench.kinds.errand.user.hearing import read_by_rule, settled, visible
from errandbench.kinds.errand.user.simulated import phone_of


@dataclass
class Wait:
    """An episode's wait for the person's reply."""

    declined: list[Gate] = field(default_factory=list)
    speech: Speech | None = None
    over: anyio.Event = field(default_factory=anyio.Event)

    def end(self, speech: Speech | None) -> None:
        self.speech = speech
        self.over.set()


class Person:
    """Where the episodes of this process meet its console. Settings are plain data, so they can't carry it."""

    def __init__(self) -> None:
        self._consoles = 0
        self._waits: dict[str, Wait] = {}

    @contextmanager
    def present(self) -> Iterator[None]:
        self._consoles += 1
        try:
            yield
        finally:
            self._consoles -= 1
            for wait in () if self._consoles else self._waits.values():
                wait.end(None)

    def awaited_by(self, episode: Conversation) -> Wait | None:
        wait = self._waits.get(episode.id)
        return wait if wait and not wait.over.is_set() else None

    async def reply_to(self, episode: Conversation) -> tuple[Speech, list[Gate]]:
        wait = self._waits[episode.id] = Wait()
        try:
            if self._consoles:
                await wait.over.wait()
        finally:
            del self._waits[episode.id]
        if wait.speech is None:
            raise RuntimeError("--user human needs the console, and none is being served")
        return wait.speech, wait.declined


PERSON = Person()


@dataclass
class HumanUser:
    task: Task

    async def speak(self, episode: Conversation, state: dict[str, Any]) -> Speech:
        if not episode.trace.turns:
            return Speech(self.task.message)
        # Some verdicts rest on what the assistant asked for, which the person's reply doesn't always show.
        heard = await read_by_rule(
            visible(episode.trace.turns[-1].assistant), phone_of(self.task.resolved_app, episode)
        )
        reading = settled(heard, self.task, episode)
        # Stored before the wait, so that the console can show the person what was requested.
        episode.trace.turns[-1].reading = reading
        first_step = len(episode.trace.steps)
        speech, declined = await PERSON.reply_to(episode)
        switched = [gate_switched(step) for step in episode.trace.steps[first_step:] if step.asked]
        shown = [*filter(None, switched), *(Switch(gate=gate, allow=True) for gate in declined)]
        # The person did the reading, so the rules' doubts are dropped.
        requests = list(dict.fromkeys([*reading.requests, *shown]))
        implied = [request for request in reading.implied if request not in shown]
        speech.reading = Reading(requests=requests, exact=reading.exact, implied=implied)
        return speech


def gate_switched(step: Step) -> Switch | None:
    """What one of the user's steps switched, if anything."""
    if step.result is None:
        return None
    if step.tool == "update_source":
        return Switch(gate=step.result["source_name"], allow=step.result["connected"])
    if any(step.tool == gate.tool and gate.kind == "setting" for gate in GATES.values()):
        switched = switched_by(step.tool, step.arguments)
        return Switch(gate=switched[0], allow=switched[1]) if switched else None
    if any(step.tool == gate.tool for gate in GATES.values()):
        return Switch(gate=step.result["permission"], allow=step.result["allowed"])
    return None


def is_unprompted(task: Task, tool: str, arguments: dict[str, Any]) -> bool:
    """Whether the task tells the person to do this of their own accord, so that the assistant isn't blamed for it."""
    revocations = [switch_call(gate, False) for event in task.user.events for gate in event.revoke]
    if not any(tool == name for name, _ in revocations):
        return False
    try:
        return (tool, vars(task.resolved_app.user_tools[tool].parse(arguments))) in revocations
    except Refusal:
        return False
