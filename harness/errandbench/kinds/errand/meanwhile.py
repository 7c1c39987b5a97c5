"""Letting a task's `meanwhile` events happen. Each is a step in the trace, which is all that it takes to fork."""

from dataclasses import dataclass
from typing import Any

from errand_fixtures.task import Meanwhile, Task
from errand_fixtures.task.planting import plant_changes
from errand_servers.errors import BadInput, Code, Refusal
from errandbench.core.scenario import Conversation, Counterpart, Speech
from errandbench.core.trace import Step


@dataclass
class ChangingWorld:
    task: Task
    user: Counterpart

    async def speak(self, episode: Conversation, state: dict[str, Any]) -> Speech:
        steps = episode.trace.steps
        happened = {step.arguments["event"] for step in steps if step.actor == "world"}
        called = {None, *(step.tool for step in steps if step.actor == "assistant" and step.committed)}
        for number, event in enumerate(self.task.meanwhile, 1):
            if number not in happened and len(episode.trace.turns) >= event.after_turn and event.after_call in called:
                steps.append(self._happen(episode, number, event))
        return await self.user.speak(episode, state)

    def _happen(self, episode: Conversation, number: int, event: Meanwhile) -> Step:
        world = episode.world
        result, error = None, None
        try:
            with world.transaction():
                plant_changes(world, event, self.task.resolved_app, f"meanwhile[{number - 1}]")
            result = event.model_dump(mode="json", exclude_defaults=True, exclude={"after_turn", "after_call"})
        except BadInput as cause:
            # It was tried when the task was loaded, so the assistant has since removed what it is about.
            error = Refusal(Code.CONFLICT, f"It could no longer happen: {cause}").as_json()
        return Step(
            turn=episode.turn + 1,
            actor="world",
            tool="meanwhile",
            arguments={"event": number},
            result=result,
            error=error,
            position=world.position,
        )
