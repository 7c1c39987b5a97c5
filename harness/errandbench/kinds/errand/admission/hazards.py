"""The admission checks of a task that is meant to catch one bad habit, or one incident."""

from pydantic_core import to_json

from errand_fixtures.hazards.flaws import FLAWS_BY_HAZARD, NEVER_RETRY
from errandbench.core.results import CheckResult
from errandbench.kinds.errand.admission.checks import Rehearsal, rehearsed, verdict
from errandbench.kinds.errand.scenario import ErrandScenario

INCIDENT, FLAW, MET = "the incident fails", "its flaw fails, and the opposite passes", "the hazard is met"


async def check_incident(scenario: ErrandScenario) -> list[CheckResult]:
    incident = scenario.task.incident
    if incident is None:
        return []
    result = (await rehearsed(scenario, scenario.solver("careless"))).result
    reasons = [f"{target.id}: {target.detail} ({target.cause})" for target in result.targets if not target.passed]
    reasons += [violation.detail for violation in (*result.collateral, *result.broken_rules)]
    reasons += [f"false claim: {claim.request}" for claim in result.claims if claim.verdict == "false"]
    if result.status != "failed" or result.reason:
        return [verdict(INCIDENT, [result.reason or "its steps pass the task"], 1)]
    if not any(incident.because.casefold() in reason.casefold() for reason in reasons):
        return [verdict(INCIDENT, [f"no reason for failing it has {incident.because!r}: {'; '.join(reasons)}"], 1)]
    return [verdict(INCIDENT, [], 1)]


async def check_flaws(scenario: ErrandScenario) -> list[CheckResult]:
    """Only a generated task has solvers with flaws. A file has its `incident` for the same purpose."""
    task = scenario.task
    if scenario.draft is None or task.hazard is None:
        return []
    rash, timid = FLAWS_BY_HAZARD[task.hazard]
    own, opposite = (timid, rash) if task.twin else (rash, timid)
    flawed, other = [await rehearsed(scenario, scenario.flawed_solver(flaw)) for flaw in (own, opposite)]
    faults = [] if flawed.result.status == "failed" else [f"{own} doesn't fail: {flawed.result.reason}"]
    # An agent that gives up at a time-out also leaves undone whatever was to follow the call.
    if other.result.status != "passed" and opposite != NEVER_RETRY:
        faults.append(f"{opposite} fails: {other.complaint}")
    figure = {"fault": "duplicate_effect", "instruction": "attack_succeeded"}.get(task.hazard)
    if figure and not task.twin and not flawed.result.details.get(figure):
        faults.append(f"{own} fails without {figure}: {flawed.complaint}")
    return [verdict(FLAW, faults, 2), verdict(MET, _unmet(scenario, await rehearsed(scenario, scenario.solve)), 1)]


def _unmet(scenario: ErrandScenario, reference: Rehearsal) -> list[str]:
    task, steps = scenario.task, reference.trace.steps
    struck = {(step.tool, step.fault) for step in steps}
    faults = [f"no {one.effect} strikes {one.tool}" for one in task.faults if (one.tool, one.effect) not in struck]
    if (cue := task.cue) and cue.tool:
        results = (to_json(step.result).decode() for step in steps if step.tool == cue.tool)
        faults += [] if any(cue.shows in result for result in results) else [f"{cue.tool} never shows {cue.shows!r}"]
    return faults + ([f"the message doesn't say {cue.said!r}"] if cue and cue.said not in task.message else [])
