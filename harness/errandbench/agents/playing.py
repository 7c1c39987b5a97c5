"""Playing one episode to its end with an agent. Whatever the agent does, this returns, and the episode says how."""

import math
from collections.abc import Callable

import anyio

from errand_fixtures.task.values import MESSAGE_LIMIT
from errandbench.agents.agent import Agent, AgentContext, AgentError, AgentFailed, AgentLost, TakeTurn
from errandbench.agents.scripted import ScriptedAgent
from errandbench.core.episode import Episode
from errandbench.core.exception_groups import first_of
from errandbench.core.scenario import Scenario, Solver

LONGEST_GAP = 30
"""Seconds for which the tools may go unanswered before an agent's MCP client is likely to have given up on a call."""


async def play(
    agent: Agent,
    context: AgentContext,
    mcp_url: str = "",
    timeout: float = math.inf,
    after_turn: Callable[[Episode], None] = lambda episode: None,
) -> None:
    episode = context.episode
    started = anyio.current_time()
    fault: Exception | None = None
    try:
        async with agent.join(context) as take_turn:
            while not episode.done:
                message = await _assistant_turn(agent, context, take_turn, mcp_url, timeout)
                if not episode.done:
                    await episode.end_turn(message)
                try:
                    after_turn(episode)
                except Exception as error:
                    # It is the caller's own, such as a full disk, and must not pass for the agent's.
                    fault = error
                    break
    except Exception as error:
        _stop_for(episode, error)
    episode.trace.seconds += anyio.current_time() - started
    if fault:
        raise fault


async def _assistant_turn(
    agent: Agent, context: AgentContext, take_turn: TakeTurn, mcp_url: str, timeout: float
) -> str:
    episode, message = context.episode, ""
    turn = anyio.CancelScope()

    def cut_short() -> None:
        turn.deadline = anyio.current_time() + (0 if agent.can_be_stopped else context.patience)

    def excuse_suspension() -> None:
        # Whether it went on to pass or not: to replay only the failures would raise the score.
        if agent.own_process and (gap := context.clock.longest_gap) > LONGEST_GAP:
            episode.stop("error", f"errandbench was suspended for {gap:.0f} s, while the agent ran on without tools")

    def time_out() -> None:
        excuse_suspension()
        episode.stop("failed", f"the assistant took more than {timeout:g} s over one turn")

    episode.on_stop = cut_short
    with turn, context.clock.running(timeout, time_out):
        try:
            message = await take_turn(episode.turn_input(mcp_url))
        except Exception as error:
            context.left_running |= isinstance(error, AgentLost)
            _stop_for(episode, error)
    episode.on_stop = lambda: None
    context.left_running |= turn.cancelled_caught and not agent.can_be_stopped
    excuse_suspension()
    if len(message) > MESSAGE_LIMIT:
        episode.stop("failed", f"the assistant's message was longer than {MESSAGE_LIMIT:,} characters")
    return message


def _stop_for(episode: Episode, error: BaseException) -> None:
    error = first_of(error)
    if isinstance(error, AgentFailed):
        episode.stop("failed", str(error))
    else:
        episode.stop("error", str(error) if isinstance(error, AgentError) else f"{type(error).__name__}: {error}")


async def rehearse(scenario: Scenario, solver: Solver) -> Episode:
    """A solver's whole episode with the scripted user. The caller closes it."""
    episode = await Episode.start(scenario)
    await play(ScriptedAgent(lambda _: solver), AgentContext(episode))
    return episode
