"""An errand task as a scenario."""

from collections.abc import Sequence
from typing import Any, Self

from errand_fixtures.drafts import Draft
from errand_fixtures.errands.errand import Assistant
from errand_fixtures.task import Task, build_world
from errand_servers.errors import BadInput
from errand_servers.services import ASSISTANT_TOOLS, USER_TOOLS
from errand_servers.world import World
from errandbench.agents.playing import rehearse
from errandbench.core.results import CheckResult, Result
from errandbench.core.scenario import Counterpart, Scenario, Solver
from errandbench.core.settings import Settings
from errandbench.core.trace import Trace
from errandbench.kinds.errand.admission import checks as admission
from errandbench.kinds.errand.briefing import briefing
from errandbench.kinds.errand.replay import Move, moves_of, replay
from errandbench.kinds.errand.scoring.scorer import group_of, score
from errandbench.kinds.errand.user.specs import user_for
from errandbench.kinds.errand.variants import Careless

_MAX_TURNS = 40
_MAX_CALLS = 300


class ErrandScenario(Scenario):
    kind = "errand"
    tools = ASSISTANT_TOOLS
    user_tools = USER_TOOLS

    def __init__(self, task: Task, draft: Draft | None = None) -> None:
        self.task = task
        self.draft = draft
        """A generated task has its solver here. One from a file has at most recorded steps."""
        self.id, self.suite, self.group, self.digest = task.id, task.suite, group_of(task), task.digest
        self.has_targets = bool(task.targets)
        if not task.endless:
            self.max_turns, self.max_calls = _MAX_TURNS, _MAX_CALLS

    def as_data(self) -> dict[str, Any]:
        return self.task.as_data()

    @classmethod
    def from_data(cls, data: dict[str, Any]) -> Self:
        return cls(Task.model_validate(data))

    def about(self) -> dict[str, Any]:
        task = self.task
        return super().about() | {"errands": task.errands, "base": task.world.base, "targets": len(task.targets)}

    def build_world(self) -> World:
        return self.draft.build_world() if self.draft else build_world(self.task.world, self.task.questions)

    def briefing(self, world: World, settings: Settings) -> str:
        return briefing(world, settings)

    def counterpart(self, settings: Settings) -> Counterpart:
        return user_for(self.task, settings)

    def score(self, world: World, trace: Trace) -> Result:
        return score(self.task, world, trace)

    def solver(self, name: str) -> Solver:
        if self.draft is None and self.task.reference is None:
            raise BadInput(f"task {self.id} has no reference steps, so `{name}` can't play it; choose an --agent")
        if name == "careless":
            return lambda player: self.solve(Careless(player))
        return self.solve

    async def solve(self, assistant: Assistant) -> None:
        if self.draft:
            await self.draft.solve(assistant)
        else:
            await replay(assistant, [Move(step) for step in self.task.reference or ()])

    async def complete(self, reference_trace: Trace | None = None) -> None:
        """Record the solver's steps. A trace of the reference agent saves playing them again."""
        if self.draft is None or self.task.reference is not None:
            return
        if reference_trace is None:
            with await rehearse(self, self.solve) as episode:
                reference_trace = episode.trace
        self.task.reference = [move.step for move in moves_of(reference_trace)]

    async def check(self) -> list[CheckResult]:
        return await admission.check_task(self)

    @classmethod
    def check_suite(cls, checked: Sequence[tuple[Self, list[CheckResult]]]) -> list[CheckResult]:
        return admission.check_suite(checked)
