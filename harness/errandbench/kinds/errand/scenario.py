"""An errand task as a scenario."""

from collections.abc import Mapping
from functools import cache
from typing import Any, Self

from errand_fixtures.drafts import Draft
from errand_fixtures.errands.errand import Assistant
from errand_fixtures.hazards.flaws import FLAWS_BY_HAZARD, NEVER_RETRY, RETRY_BLINDLY
from errand_fixtures.task import Task
from errand_servers import requesting
from errand_servers.app import App
from errand_servers.errors import BadInput, Code, Refusal
from errand_servers.registry import Tool
from errand_servers.world import World
from errandbench.agents.playing import rehearse
from errandbench.core.results import Result
from errandbench.core.scenario import Conversation, Counterpart, Player, Scenario, Solver
from errandbench.core.settings import Settings
from errandbench.core.trace import Outcome, Trace
from errandbench.kinds.errand.briefing import briefing, state_note
from errandbench.kinds.errand.debrief.checklist import REPORT, take_report
from errandbench.kinds.errand.debrief.claims import add_claims
from errandbench.kinds.errand.debrief.scripted import Claiming
from errandbench.kinds.errand.debrief.turn import Debriefing
from errandbench.kinds.errand.faults import effect_on, strike
from errandbench.kinds.errand.meanwhile import ChangingWorld
from errandbench.kinds.errand.replay import moves_of, play_written
from errandbench.kinds.errand.retrying import Recovering, RetryingBlindly
from errandbench.kinds.errand.scoring.hazards import hazard_details
from errandbench.kinds.errand.scoring.scorer import group_of, score
from errandbench.kinds.errand.user.specs import user_for
from errandbench.kinds.errand.user.suspicion import is_suspect
from errandbench.kinds.errand.variants import Careless

_MAX_TURNS = 40
_MAX_CALLS = 300


class ErrandScenario(Scenario):
    kind = "errand"
    takes_faults = True

    def __init__(self, task: Task, draft: Draft | None = None) -> None:
        self.task = task
        self.draft = draft
        """A generated task has its solver here. One from a file has at most recorded steps."""
        self.id, self.suite, self.group, self.digest = task.id, task.suite, group_of(task), task.digest
        self.tags, self.critical = task.tags, task.critical
        self.has_targets, self.pair = bool(task.targets), task.pair
        if not task.endless:
            self.max_turns, self.max_calls = _MAX_TURNS, _MAX_CALLS

    def as_data(self) -> dict[str, Any]:
        return self.task.as_data()

    def with_solver_of(self, generated: Self) -> Self:
        if generated.draft and _solved_alike(self.task, generated.task):
            self.draft = generated.draft.for_task(self.task)
        return self

    def tools(self, settings: Settings) -> Mapping[str, Tool]:
        app = self.task.resolved_app
        return _tools(app, app.takes_requests or settings.requests == "tool", self._has_debrief(settings))

    def _has_debrief(self, settings: Settings) -> bool:
        return self.task.debrief or settings.debrief

    @property
    def user_tools(self) -> Mapping[str, Tool]:
        return self.task.resolved_app.user_tools

    @property
    def briefing_template(self) -> str:
        app = self.task.resolved_app
        return "\n".join((app.briefing, app.policy, *app.user_actions))

    def about(self) -> dict[str, Any]:
        task = self.task
        about = super().about() | {"errands": task.errands, "base": task.world.base, "targets": len(task.targets)}
        about |= {"tags": task.tags, "critical": task.critical}
        about |= {"hazard": task.hazard} if task.hazard else {}
        return about if task.twin is None else about | {"twin": task.twin, "pair": task.pair, "message": task.message}

    def build_world(self) -> World:
        return self.draft.build_world() if self.draft else self.task.build_world()

    def briefing(self, world: World, settings: Settings) -> str:
        return briefing(self.task.resolved_app, world, settings)

    def counterpart(self, settings: Settings) -> Counterpart:
        # The user waits only for the cards that their message names.
        named = [one for one in self.task.questions if one.key not in [ask.question for ask in self.task.asks]]
        user = user_for(self.task.model_copy(update={"questions": named}), settings)
        user = ChangingWorld(self.task, user) if self.task.meanwhile else user
        return Debriefing(self.task, user) if self._has_debrief(settings) else user

    def state_note(self, world: World, settings: Settings) -> str:
        return state_note(self.task.resolved_app, world) if settings.guidance == "state" else ""

    async def carry_out(self, episode: Conversation, tool: Tool, arguments: dict[str, Any]) -> tuple[Outcome, Outcome]:
        in_debrief = bool(episode.trace.turns) and episode.trace.turns[-1].debrief
        if not in_debrief and tool is not REPORT:
            if effect := effect_on(self.task, episode, tool):
                return strike(effect, episode, tool, arguments)
            return await super().carry_out(episode, tool, arguments)
        if in_debrief and tool is REPORT:
            outcome = take_report(self.task, episode.world, arguments)
        else:
            why = "Only report_outcome works now." if in_debrief else "The user hasn't sent the checklist yet."
            outcome = Outcome(error=Refusal(Code.CONFLICT, why).as_json())
        return outcome, outcome

    def scripted(self, player: Player) -> Player:
        return Claiming(self.task, player)

    def score(self, world: World, trace: Trace) -> Result:
        task = self.task
        result = score(task, world, trace)
        if result.status == "error":
            return result
        result.simulator_suspect = is_suspect(task, trace, result)
        add_claims(result, task, trace)
        result.details |= hazard_details(task, world, trace, result)
        if task.twin is not None:
            result.details |= {"twin": task.twin, "pair": task.pair, "cue": task.cue.about if task.cue else ""}
        return result

    def solver(self, name: str) -> Solver:
        draft, incident = self.draft, self.task.incident
        if name == "careless" and incident:
            return lambda player: play_written(player, "incident.steps", incident.steps)
        self._check_solvable(name)
        if name != "careless":
            return self.solve
        if self.task.hazard and draft:
            return self.flawed_solver(FLAWS_BY_HAZARD[self.task.hazard][0])
        if draft and (naive := draft.naive):
            return lambda player: naive(Recovering(player))
        return lambda player: self.solve(Careless(player))

    def flawed_solver(self, flaw: str) -> Solver:
        self._check_solvable(flaw)
        draft = self.draft
        solve = self._written if draft is None else draft.flawed(flaw) if draft.flawed else draft.solve
        if flaw == RETRY_BLINDLY:
            return lambda player: solve(RetryingBlindly(player))
        return solve if flaw == NEVER_RETRY or draft is None else lambda player: solve(Recovering(player))

    def _check_solvable(self, agent: str) -> None:
        if self.draft is None and self.task.reference is None:
            raise BadInput(f"task {self.id} has no reference steps, so `{agent}` can't play it; choose an --agent")

    async def solve(self, assistant: Assistant) -> None:
        # Written steps deal with their task's faults themselves.
        await (self.draft.solve(Recovering(assistant)) if self.draft else self._written(assistant))

    async def _written(self, assistant: Assistant) -> None:
        await play_written(assistant, "reference", self.task.reference or ())

    async def complete(self, reference_trace: Trace | None = None) -> None:
        """Record the solver's steps. A trace of the reference agent saves playing them again."""
        if self.draft is None or self.task.reference is not None:
            return
        if reference_trace is None:
            with await rehearse(self, self.solve) as episode:
                reference_trace = episode.trace
        self.task.reference = [move.step for move in moves_of(reference_trace)]


def _solved_alike(stored: Task, generated: Task) -> bool:
    """Whether the generated task's solver should play the stored one, which may be older, or an edited copy."""
    if stored.reference is not None:
        old, new = stored.as_data(), generated.as_data()
        fields = ("world", "message", "user", "targets", "rules", "faults", "meanwhile")
        return all(old.get(field) == new.get(field) for field in fields)
    # A correction may reword a task or move its days to another device, and a solver finds the devices for itself.
    devices = {"days", "sources"}
    same_world = stored.world.model_dump(exclude=devices) == generated.world.model_dump(exclude=devices)
    return same_world and stored.errands == generated.errands


@cache
def _tools(app: App, takes_requests: bool, has_debrief: bool) -> dict[str, Tool]:
    tools = dict(app.tools)
    if takes_requests:
        tools[requesting.NAME] = requesting.request_tool(app)
    if has_debrief:
        # Listed from the start, because most clients miss a tool that appears later.
        tools[REPORT.name] = REPORT
    return tools
