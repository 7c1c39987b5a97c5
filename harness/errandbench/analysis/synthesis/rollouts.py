"""Guided rollouts: models play the composed task for real, told what will be checked."""

from collections.abc import Callable, Sequence

import anyio

from errand_fixtures.task import Answer, Order, Step, Target, Task
from errand_servers.errors import Code
from errandbench.agents.agent import AgentContext
from errandbench.agents.model import ModelAgent
from errandbench.agents.models import ModelError
from errandbench.agents.models.providers import Model
from errandbench.agents.playing import play
from errandbench.analysis.synthesis import Rejected
from errandbench.core.episode import Episode
from errandbench.core.settings import Settings
from errandbench.core.trace import Trace, Usage
from errandbench.kinds.errand.admission.checks import Rehearsal
from errandbench.kinds.errand.replay import moves_of
from errandbench.kinds.errand.scenario import ErrandScenario
from errandbench.kinds.errand.scoring.targets import expected

_SETTINGS = Settings(guidance="policy", max_turns=15, max_calls=100)
_SECONDS_A_TURN = 600


async def solutions(task: Task, players: Sequence[Model], spend: Callable[[Usage], None]) -> list[Trace]:
    """One rollout for each player. Returns those that pass, shortest first."""
    played: dict[int, Rehearsal] = {}

    async def roll_out(number: int, model: Model) -> None:
        with await Episode.start(ErrandScenario(task), _SETTINGS) as episode:
            await play(ModelAgent(model, _guidance(task)), AgentContext(episode, spend), timeout=_SECONDS_A_TURN)
            played[number] = Rehearsal(episode.score(), episode.trace, None)

    async with anyio.create_task_group() as group:
        for number, model in enumerate(players):
            group.start_soon(roll_out, number, model)
    rollouts = [played[number] for number in sorted(played)]
    if passed := [one.trace for one in rollouts if one.result.status == "passed"]:
        return sorted(passed, key=lambda trace: len(trace.steps))
    # The rollout that an outage cut short might have solved it.
    if broken := next((one for one in rollouts if one.result.status == "error"), None):
        raise ModelError(broken.result.reason)
    closest = max(rollouts, key=lambda one: one.result.target_completion)
    raise Rejected(f"unsolvable: none of {len(rollouts)} guided rollouts passed. The closest: {closest.complaint}")


def reference_of(trace: Trace) -> list[Step]:
    """Calls with mistyped arguments changed nothing and taught nothing, so they are left out."""
    meant = [step for step in trace.steps if not step.error or step.error["code"] != Code.INVALID_ARGUMENT]
    return [move.step for move in moves_of(trace.model_copy(update={"steps": meant}))]


def _guidance(task: Task) -> str:
    goals = "\n".join(f"- {_goal(target)}" for target in task.targets)
    return (
        "\n\nYour work will be kept as the model solution, so look up what a careful assistant would, and take no "
        f"needless step. Never mention this list to the user. At the end these must hold:\n{goals}"
    )


def _goal(target: Target) -> str:
    """A rollout that copied the composer's answer would confirm it even when wrong, so results are held back."""
    if isinstance(target, Answer):
        return f"the card [{target.question}] holds the right answer, worked out from the tools"
    if isinstance(target, Order):
        return "the order that best fits the request is paid for"
    return expected(target)
