"""The two things that the console can be on: a world file, or an episode that a program is playing."""

from dataclasses import dataclass
from typing import Any

from starlette.exceptions import HTTPException

from errand_servers.errors import BadInput
from errand_servers.gates import Gate
from errand_servers.registry import Tool
from errand_servers.world.files import FileWorld
from errandbench.core.episode import Episode
from errandbench.core.results import Result
from errandbench.core.scenario import Speech
from errandbench.core.settings import Settings
from errandbench.interfaces.console import views
from errandbench.interfaces.desktop import by_hand
from errandbench.kinds.errand.scenario import ErrandScenario
from errandbench.kinds.errand.user.human import PERSON, Wait, is_unprompted


@dataclass
class WatchedWorld:
    world: FileWorld

    @property
    def scenario(self) -> ErrandScenario:
        return by_hand.chosen(self.world)[1]

    def view(self) -> dict[str, Any]:
        world = self.world
        # One transaction, so that another process can't reset the file halfway through.
        with world.transaction():
            choice, scenario = by_hand.chosen(world)
            (total,) = world.connection.execute("SELECT count(*) FROM call_log").fetchone()
            steps = [by_hand.step_of(call) for call in world.calls(after=total - views.CALLS_SHOWN - 1)]
            return _about(scenario) | {
                "kind": "world",
                "seed": str(choice.seed),
                "briefing": scenario.briefing(world, Settings()),
                "messages": [{"role": "user", "content": scenario.task.message}],
                "phone": views.phone(scenario.task.resolved_app, world),
                "calls": views.calls(world, steps, total, 0),
            }

    async def act(self, tool: Tool, arguments: dict[str, Any]) -> None:
        tool.call(self.world, arguments)

    def decline(self, gate: Gate) -> None:
        by_hand.decline(self.world, gate)

    def score(self) -> Result:
        with self.world.transaction():
            return by_hand.episode_so_far(self.world, self.scenario).score()


@dataclass
class WatchedEpisode:
    episode: Episode
    scenario: ErrandScenario

    @property
    def status(self) -> str:
        return "done" if self.episode.done else "waiting" if PERSON.awaited_by(self.episode) else "working"

    def view(self) -> dict[str, Any]:
        episode, trace = self.episode, self.episode.trace
        said = [pair for turn in trace.turns for pair in (("user", turn.user), ("assistant", turn.assistant))]
        said.append(("user", trace.ending.message or None if trace.ending else None))
        with episode.world.transaction():
            return _about(self.scenario) | {
                "kind": "episode",
                "status": self.status,
                "human": episode.settings.user == "human",
                "turn": episode.turn,
                "messages": [{"role": role, "content": content} for role, content in said if content is not None],
                "phone": views.phone(self.scenario.task.resolved_app, episode.world),
                "calls": views.calls(episode.world, trace.steps, len(trace.steps), trace.turns[0].before),
            }

    async def act(self, tool: Tool, arguments: dict[str, Any]) -> None:
        if self.episode.settings.user != "human":
            raise HTTPException(409, "this episode has a simulated user, so it can only be watched")
        asked = self.status == "waiting" and not is_unprompted(self.scenario.task, tool.name, arguments)
        await self.episode.call("user", tool, arguments, asked=asked)

    def decline(self, gate: Gate) -> None:
        self._wait().declined.append(gate)

    def score(self) -> Result:
        return self.episode.score()

    async def reply(self, turn: int, message: str, done: bool) -> Result | None:
        """The last reply is answered with the score, as a run moves on at once and may then stop serving."""
        if not done and not message.strip():
            raise BadInput("message: write a reply, or end the conversation")
        if done:
            await self.scenario.complete()
        wait = self._wait()
        if turn != self.episode.turn:
            raise HTTPException(409, "that turn has been answered already")
        wait.end(Speech(message, done=done))
        return self.episode.score() if done else None

    def _wait(self) -> Wait:
        wait = PERSON.awaited_by(self.episode)
        if wait is None:
            raise HTTPException(409, "it isn't your turn: the assistant has yet to finish its own")
        return wait


def _about(scenario: ErrandScenario) -> dict[str, Any]:
    return {"task": scenario.id, "has_targets": scenario.has_targets, "part": views.part(scenario.task)}
