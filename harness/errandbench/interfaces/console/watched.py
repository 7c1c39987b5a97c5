"""What the console can show: a world file, an episode that a program is playing, or one that has ended."""

import zlib
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, ClassVar, NoReturn

import anyio.lowlevel
from starlette.exceptions import HTTPException

from errand_servers.errors import BadInput
from errand_servers.gates import Gate
from errand_servers.registry import Tool
from errand_servers.world.files import FileWorld
from errandbench.core.episode import Episode
from errandbench.core.results import Result
from errandbench.core.scenario import Speech
from errandbench.core.settings import Settings
from errandbench.core.trace import Trace
from errandbench.interfaces.console import views
from errandbench.interfaces.console.phone import phone
from errandbench.interfaces.desktop import by_hand
from errandbench.kinds import suites
from errandbench.kinds.errand.scenario import ErrandScenario
from errandbench.kinds.errand.user.human import PERSON, Wait, is_unprompted


@dataclass
class WatchedWorld:
    world: FileWorld

    @property
    def scenario(self) -> ErrandScenario:
        return by_hand.chosen(self.world)[1]

    def version(self) -> str:
        """Differs whenever `view` would."""
        with self.world.transaction():
            last = self.world.calls(after=self._calls_made() - 1)
            state = self.scenario.digest, self.world.position, last
        return str(zlib.crc32(ascii(state).encode()))

    def _calls_made(self) -> int:
        return int(self.world.connection.execute("SELECT count(*) FROM call_log").fetchone()[0])

    def view(self) -> dict[str, Any]:
        world = self.world
        # One transaction, so that another process can't reset the file halfway through.
        with world.transaction():
            choice, scenario = by_hand.chosen(world)
            total, said = self._calls_made(), views.record_words(world)
            steps = [by_hand.step_of(call) for call in world.calls(after=total - views.CALLS_SHOWN - 1)]
            return _about(scenario) | {
                "kind": "world",
                "seed": str(choice.seed),
                "to_enter": list(map(views.answer_field, by_hand.answers_to_enter(scenario.task))),
                "briefing": scenario.briefing(world, Settings()),
                "messages": [{"role": "user", "content": scenario.task.message}],
                "phone": phone(scenario.task, world, said, dict(enumerate(steps, total - len(steps)))),
                "calls": views.calls(world, said, steps, total, 0),
            }

    async def act(self, name: str, arguments: dict[str, Any]) -> None:
        _user_tool(self.scenario, name).call(self.world, arguments)

    def decline(self, gate: Gate) -> None:
        by_hand.decline(self.world, gate)

    async def reply(self, turn: int, message: str, done: bool) -> None:
        raise HTTPException(409, "a world file has no conversation; talk to the assistant in its own client")

    def score(self) -> dict[str, Any]:
        with self.world.transaction():
            result = by_hand.episode_so_far(self.world, self.scenario).score()
            return views.verdict(result, views.record_words(self.world))


@dataclass
class WatchedEpisode:
    episode: Episode
    scenario: ErrandScenario
    scores_itself: bool
    """False in a run, where an episode is over only once the run has its result."""

    @property
    def task(self) -> str:
        return self.scenario.id

    @property
    def human(self) -> bool:
        return self.episode.settings.user == "human"

    @property
    def turn(self) -> int:
        return self.episode.turn

    @property
    def status(self) -> str:
        if self.episode.done and self.scores_itself:
            return "done"
        return "waiting" if PERSON.awaited_by(self.episode) else "working"

    def version(self) -> str:
        episode = self.episode
        return f"{id(episode.trace)} {self.status} {episode.turn} {len(episode.trace.steps)} {episode.world.position}"

    def view(self) -> dict[str, Any]:
        world, trace = self.episode.world, self.episode.trace
        # A request reaches the user with the assistant's message, and lapses with their reply.
        this_turn = [*enumerate(trace.steps)][trace.turns[-1].first_step :] if self.status == "waiting" else []
        with world.transaction():
            said = views.record_words(world)
            return _about(self.scenario) | {
                "kind": "episode",
                "status": self.status,
                "human": self.human,
                "turn": self.turn,
                "messages": views.messages(trace),
                "phone": phone(self.scenario.task, world, said, dict(this_turn)),
                "calls": views.calls(world, said, trace.steps, len(trace.steps), trace.turns[0].before),
            }

    def ended(self, result: Result) -> "EndedEpisode":
        view = self.view() | {"status": "done", "verdict": self._verdict(result)}
        return EndedEpisode(self.task, self.turn, self.episode.trace, view)

    async def act(self, name: str, arguments: dict[str, Any]) -> None:
        tool = _user_tool(self.scenario, name)
        if not self.human:
            raise HTTPException(409, "this episode has a simulated user, so it can only be watched")
        asked = self.status == "waiting" and not is_unprompted(self.scenario.task, name, arguments)
        await self.episode.call("user", tool, arguments, asked=asked)

    def decline(self, gate: Gate) -> None:
        self._wait().declined.append(gate)

    async def reply(self, turn: int, message: str, done: bool) -> None:
        if not done and not message.strip():
            raise BadInput("message: write a reply, or end the conversation")
        # Scoring needs the reference steps, and by then there may be no time to record them.
        await self.scenario.complete()
        wait = self._wait()
        if turn != self.turn:
            raise HTTPException(409, "that turn has been answered already")
        wait.end(Speech(message, done=done))
        # Lets the episode store the reply, so that the answer to this request already shows it.
        await anyio.lowlevel.checkpoint()

    def score(self) -> dict[str, Any]:
        return self._verdict(self.episode.score())

    def _verdict(self, result: Result) -> dict[str, Any]:
        with self.episode.world.transaction():
            return views.verdict(result, views.record_words(self.episode.world))

    def _wait(self) -> Wait:
        wait = PERSON.awaited_by(self.episode)
        if wait is None:
            raise HTTPException(409, "it isn't your turn: the assistant has yet to finish its own")
        return wait


@dataclass
class EndedEpisode:
    """An episode that a person played, as it stood at the end. It outlasts the episode's world."""

    task: str
    turn: int
    trace: Trace
    last_view: dict[str, Any]
    status: ClassVar[str] = "done"
    human: ClassVar[bool] = True

    def version(self) -> str:
        return f"{id(self.trace)} ended"

    def view(self) -> dict[str, Any]:
        return self.last_view

    def score(self) -> dict[str, Any]:
        return dict(self.last_view["verdict"])

    async def act(self, name: str, arguments: dict[str, Any]) -> None:
        refuse_as_over()

    def decline(self, gate: Gate) -> None:
        refuse_as_over()

    async def reply(self, turn: int, message: str, done: bool) -> None:
        refuse_as_over()


def refuse_as_over() -> NoReturn:
    raise HTTPException(404, "that episode is over")


def errands_among(episodes: Iterable[Episode], scores_itself: bool = True) -> dict[str, WatchedEpisode]:
    """Other kinds of task have no phone to show."""
    errands = ((one, suites.as_errand(one.scenario)) for one in episodes)
    return {one.id: WatchedEpisode(one, scenario, scores_itself) for one, scenario in errands if scenario}


def _user_tool(scenario: ErrandScenario, name: str) -> Tool:
    if name not in scenario.user_tools:
        raise BadInput(f"tool: the user's tools are {', '.join(scenario.user_tools)}")
    return scenario.user_tools[name]


def _about(scenario: ErrandScenario) -> dict[str, Any]:
    return {"task": scenario.id, "has_targets": scenario.has_targets, "part": views.part(scenario.task)}
