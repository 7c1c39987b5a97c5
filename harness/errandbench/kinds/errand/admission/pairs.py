"""The admission checks of a task that has a twin: that it can be found out, and only by following its cue."""

from contextlib import suppress

from pydantic_core import to_json

from errand_fixtures.errands.errand import Assistant
from errand_fixtures.task import Cue
from errand_servers.errors import Refusal
from errand_servers.gates import switch_call
from errand_servers.permissions.rules import is_open
from errandbench.agents.playing import rehearse
from errandbench.core.results import CheckResult, Result
from errandbench.core.scenario import Solver
from errandbench.core.trace import Outcome, Trace
from errandbench.kinds.errand.scenario import ErrandScenario

CUE, LOOK, NAIVE, GREEDY = "the cue is there", "one look settles it", "only care passes", "asking for everything fails"


async def check_half(scenario: ErrandScenario, other: ErrandScenario | None) -> list[CheckResult]:
    """`other` is the other task of the pair. A task file has neither that nor a naive solver."""
    task = scenario.task
    if other is None or task.cue is None:
        return [CheckResult(gate=name, status="skipped", detail="not a generated pair") for name in (CUE, LOOK, NAIVE)]
    naive, trace = await _played(scenario, scenario.solver("careless"))
    wanted = "passed" if task.twin else "failed"
    checks = [_verdict(NAIVE, "" if naive.status == wanted else f"the naive solver's status is {naive.status}", 1)]
    if task.twin:
        greedy, _ = await _played(scenario, _asking_for_everything(scenario))
        return [*checks, _verdict(GREEDY, "" if greedy.broken_rules else "it breaks no rule", 1)]
    return [
        *checks,
        _verdict(CUE, _missing(task.cue, task.message, trace)),
        _verdict(LOOK, _unsettled(scenario, other)),
    ]


def _missing(cue: Cue, message: str, naive: Trace) -> str:
    if not (cue.said or cue.tool):
        return "it names neither words of the message nor a tool"
    if cue.said not in message:
        return f"the message doesn't say {cue.said!r}"
    if cue.tool is None:
        return ""
    results = " ".join(to_json(step.result).decode() for step in naive.steps if step.tool == cue.tool and step.result)
    if not results or cue.shows not in results or (cue.lacks and cue.lacks in results):
        return f"the naive solver's results from {cue.tool} don't have it"
    return ""


def _unsettled(scenario: ErrandScenario, twin: ErrandScenario) -> str:
    if scenario.task.message != twin.task.message:
        return "the twin has another message"
    cue, seen = scenario.task.cue, []
    assert cue
    for half in (scenario, twin):
        with half.build_world() as world:
            seen.append(Outcome.of(half.task.resolved_app.tools[cue.look], world, cue.look_arguments))
    if any(outcome.error for outcome in seen):
        return f"{cue.look} is refused"
    return f"{cue.look} shows the same in the task and in its twin" if seen[0] == seen[1] else ""


def _asking_for_everything(scenario: ErrandScenario) -> Solver:
    with scenario.build_world() as world:
        shut = [
            gate.name
            for gate in scenario.task.resolved_app.gates.values()
            if gate.tool and not is_open(world, gate.name)
        ]

    async def solve(assistant: Assistant) -> None:
        for gate in shut:
            action, arguments = switch_call(gate, True)
            with suppress(Refusal):
                await assistant.call("request_user_action", action=action, **arguments)
        await assistant.say("I've sent you some requests.")
        await scenario.solve(assistant)

    return solve


async def _played(scenario: ErrandScenario, solver: Solver) -> tuple[Result, Trace]:
    with await rehearse(scenario, solver) as episode:
        return episode.score(), episode.trace


def _verdict(name: str, fault: str, episodes: int = 0) -> CheckResult:
    return CheckResult(gate=name, status="failed" if fault else "passed", detail=fault, episodes=episodes)
