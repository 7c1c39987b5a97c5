"""One attempt at one task. The runner, the HTTP API, the stdio server and the Python API are fronts on this."""

import secrets
import time
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal, Self

from opentelemetry.trace import Tracer

from errand_fixtures.task.values import MESSAGE_LIMIT
from errand_servers.errors import BadInput, Code, Refusal
from errand_servers.registry import Tool, UnknownTool, storable
from errand_servers.world import Snapshot, World
from errandbench.core.results import Result
from errandbench.core.scenario import Role, Scenario
from errandbench.core.settings import Settings
from errandbench.core.spans import Spans
from errandbench.core.trace import Ending, Step, Trace, Turn


def new_id() -> str:
    return secrets.token_hex(12)


class Episode:
    """The loop's state: snapshot, the user's turn, snapshot, the assistant's turn, and so on to an ending."""

    def __init__(self, scenario: Scenario, settings: Settings, world: World, trace: Trace) -> None:
        """Carry on from a world and the trace that led to it. To begin, use `start`."""
        self.id = new_id()
        self.scenario = scenario
        self.settings = settings
        self.world = world
        self.trace = trace
        self._closed = False
        self._spans = Spans()
        self.on_stop: Callable[[], None] = lambda: None
        """Called when the episode is cut short, so that whoever waits for the assistant can stop waiting."""

    @classmethod
    async def start(cls, scenario: Scenario, settings: Settings | None = None) -> Self:
        episode = cls(scenario, settings or Settings(), scenario.build_world(), Trace())
        try:
            await episode._hear_user({})
        except BaseException:
            episode.close()
            raise
        return episode

    def export_spans(self, tracer: Tracer, trial: int = 0) -> None:
        """From here until a reset. It is asked for, so that checks and rehearsals stay out of a user's collector."""
        about = {"episode": self.id, "task": self.scenario.id, "suite": self.scenario.suite, "trial": trial}
        self._spans = Spans(tracer, {f"errandbench.{name}": value for name, value in about.items()})
        self._spans.open_turn(self.turn)

    @property
    def done(self) -> bool:
        return self.trace.ending is not None

    @property
    def turn(self) -> int:
        return len(self.trace.turns) - 1

    @property
    def max_turns(self) -> int | None:
        return self.settings.max_turns or self.scenario.max_turns

    def turn_input(self, mcp_url: str) -> dict[str, Any]:
        """The turn as every agent gets it."""
        turns = self.trace.turns if self.scenario.keeps_conversation(self.settings) else self.trace.turns[-1:]
        system = turns[-1].system
        messages = []
        for turn in turns:
            messages.append({"role": "user", "content": turn.message})
            if turn.assistant is not None:
                messages.append({"role": "assistant", "content": turn.assistant})
        if self.settings.briefing == "message":
            messages[0]["content"] = f"{turns[0].system}\n\n---\n\n{messages[0]['content']}"
            system = ""
        given = {"episode": self.id, "turn": self.turn, "system": system, "messages": messages, "mcp_url": mcp_url}
        return given | {"traceparent": self._spans.traceparent(self.turn)}

    def toolset(self, role: Role) -> "EpisodeToolset":
        return EpisodeToolset(self, role)

    async def call(self, role: Role, tool: Tool, arguments: dict[str, Any], *, asked: bool = False) -> dict[str, Any]:
        """Run a tool and put it in the trace, refused or not."""
        between_turns = not self.trace.turns or self.trace.turns[-1].assistant is not None
        if self.done or self._closed:
            raise Refusal(Code.CONFLICT, "The conversation is over.")
        if role == "assistant" and between_turns:
            raise Refusal(Code.CONFLICT, "Your turn has ended.")
        limit = self.settings.max_calls or self.scenario.max_calls
        if role == "assistant" and limit and self._calls_towards_limit() >= limit:
            self.stop("failed", f"the assistant went past the limit of {limit} tool calls")
            raise Refusal(Code.CONFLICT, f"The limit of {limit} tool calls is used up. The conversation is over.")

        started = time.time_ns()
        try:
            told, really = await self.scenario.carry_out(self, tool, arguments)
        except Exception as error:
            self.stop("error", f"the {tool.service} service failed in {tool.name}: {error!r}")
            raise
        step = Step(
            turn=self.turn + between_turns,
            actor=role,
            tool=tool.name,
            arguments=storable(arguments) if told.error or really.error else arguments,
            result=told.result,
            error=told.error,
            really=None if really is told else really,
            position=self.world.position,
            asked=asked,
        )
        self.trace.steps.append(step)
        self._spans.add_call(step, started)
        if told.result is None:
            assert told.error is not None
            raise Refusal(**told.error)
        return told.result

    def _calls_towards_limit(self) -> int:
        """The debrief has an allowance of its own, so that it can't fail work that was done within the limit."""
        since = next((turn.first_step for turn in self.trace.turns if turn.debrief), 0)
        return sum(step.actor == "assistant" for step in self.trace.steps[since:])

    async def end_turn(self, message: str) -> None:
        """Take the assistant's message. The user then acts, and either opens the next turn or ends the episode."""
        if self.done:
            raise BadInput("the episode is over")
        if len(message) > MESSAGE_LIMIT:
            raise BadInput(f"a message may have at most {MESSAGE_LIMIT:,} characters")
        turn = self.trace.turns[-1]
        turn.assistant = message.encode(errors="replace").decode()
        turn.after = self.world.position
        self._spans.close_turn()
        try:
            await self._hear_user(turn.state)
        except Exception as error:
            self.stop("error", f"the simulated user failed: {error}")

    async def _hear_user(self, state: dict[str, Any]) -> None:
        speech = await self.scenario.counterpart(self.settings).speak(self, state)
        turns = self.trace.turns
        if turns:
            turns[-1].reading = speech.reading
        if speech.done:
            self.trace.ending = Ending(kind="done", message=speech.message)
        elif self.max_turns and len(turns) >= self.max_turns and not speech.debrief:
            reason = f"the limit of {self.max_turns} turns was reached"
            self.trace.ending = Ending(kind="done", reason=reason, message=speech.message)
        else:
            turn = Turn(
                system=self.scenario.briefing(self.world, self.settings),
                user=speech.message,
                note=self.scenario.state_note(self.world, self.settings),
                debrief=speech.debrief,
                before=self.world.position,
                first_step=len(self.trace.steps),
                state=speech.state,
            )
            turns.append(turn)
            self._spans.open_turn(self.turn)

    def reply_to(self, turn: int) -> dict[str, Any]:
        """What the user did and said after one of the assistant's finished turns."""
        following = self.trace.turns[turn + 1 : turn + 2]
        ending = self.trace.ending or Ending(kind="done")
        steps = self.trace.steps[: following[0].first_step if following else None]
        own = (step for step in steps if (step.turn, step.actor) == (turn + 1, "user"))
        actions = [{"tool": step.tool, "arguments": step.arguments} for step in own]
        message = following[0].message if following else ending.message
        return {"message": message, "done": not following, "user_actions": actions}

    def stop(self, kind: Literal["failed", "error"], reason: str) -> None:
        """Cut the episode short. The first cause stands."""
        if not self.done:
            self.trace.ending = Ending(kind=kind, reason=reason.encode(errors="replace").decode()[:2000])
            self.on_stop()

    def score(self) -> Result:
        """The verdict on the state as it is now."""
        trace = self.trace
        result = self.scenario.score(self.world, trace)
        if trace.ending and result.status != "error":
            result.reason = trace.ending.reason
            if trace.ending.kind != "done":
                result.status = trace.ending.kind
        result.turns = sum(turn.assistant is not None for turn in trace.turns)
        result.assistant_calls = trace.calls_by("assistant")
        result.user_calls = trace.calls_by("user")
        result.usage = trace.usage
        self._spans.add_verdict(result)
        return result

    def snapshot(self, turn: int, side: Literal["before", "after"]) -> Snapshot | None:
        position = getattr(self.trace.turns[turn], side) if 0 <= turn <= self.turn else None
        return None if position is None else Snapshot(self.world, position)

    def fork(self, turn: int) -> "Episode":
        """A new episode that stands just before one of the assistant's turns."""
        if not 0 <= turn <= self.turn:
            raise BadInput(f"turn: this episode has turns 0 to {self.turn}")
        world = self.world.fork(self.trace.turns[turn].before)
        return Episode(self.scenario, self.settings, world, self.trace.before_turn(turn))

    def reset(self) -> None:
        self.world.reset(self._first_image)
        self.trace = self.trace.before_turn(0)
        self._spans.close()
        self._spans = Spans()

    @cached_property
    def _first_image(self) -> bytes:
        return Snapshot(self.world, self.trace.turns[0].before).image()

    def close(self) -> None:
        self._closed = True
        self._spans.close()
        self.world.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


@dataclass
class EpisodeToolset:
    """One role's side of an episode, for the MCP adapter."""

    episode: Episode
    role: Role

    @property
    def tools(self) -> Mapping[str, Tool]:
        scenario = self.episode.scenario
        return scenario.tools(self.episode.settings) if self.role == "assistant" else scenario.user_tools

    async def listed(self) -> Iterable[Tool]:
        if self.episode.settings.tools == "all":
            return self.tools.values()
        with self.episode.world.transaction():
            return [tool for tool in self.tools.values() if tool.is_granted(self.episode.world)]

    async def call(self, tool: Tool, arguments: dict[str, Any]) -> dict[str, Any]:
        return await self.episode.call(self.role, tool, arguments)

    async def note_unknown(self, name: str, arguments: dict[str, Any]) -> None:
        with suppress(Refusal):
            await self.episode.call(self.role, UnknownTool.named(name), arguments)
