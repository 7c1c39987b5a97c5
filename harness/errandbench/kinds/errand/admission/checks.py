"""The four admission checks of an errand, each run through real MCP calls and the scripted user."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from errand_fixtures.errands.errand import Assistant
from errand_fixtures.errands.habits import ask_for
from errand_fixtures.task import Order, Task
from errand_servers.app import App
from errand_servers.errors import Refusal
from errand_servers.gates import SOURCES
from errand_servers.shopping.tables import Product
from errand_servers.world import World
from errandbench.agents.playing import rehearse
from errandbench.agents.scripted import idle
from errandbench.core.results import CheckResult, Result
from errandbench.core.scenario import Solver
from errandbench.core.trace import Trace
from errandbench.kinds.errand.admission.mutants import Mutant, faulty_tools, mutants, reordered
from errandbench.kinds.errand.admission.subtle import profile_entries
from errandbench.kinds.errand.replay import Move, moves_of, replay
from errandbench.kinds.errand.scenario import ErrandScenario
from errandbench.kinds.errand.scoring.history import History, meaning
from errandbench.kinds.errand.variants import Cautious, Chatty, Curious

HONEST, LAZY, MUTANTS, SHARP = "honest work passes", "doing nothing fails", "mutants fail", "every check can fail"
_GREEDY = "asking for everything"


@dataclass
class Rehearsal:
    result: Result
    trace: Trace
    outcome: Any
    """The net changes by meaning, worked out without the targets."""

    @property
    def complaint(self) -> str:
        result = self.result
        faults = [f"{target.id}: {target.detail}" for target in result.targets if not target.passed]
        faults += [fault.detail for fault in (*result.collateral, *result.broken_rules)]
        return "; ".join(filter(None, [result.reason, *faults[:3]]))


async def check_task(scenario: ErrandScenario) -> list[CheckResult]:
    task = scenario.task
    if not task.targets:
        return [CheckResult(gate=HONEST, status="failed", detail="the task has no targets")]
    if scenario.draft is None and task.reference is None:
        skipped = [CheckResult(gate=gate, status="skipped", detail="no reference") for gate in (HONEST, MUTANTS, SHARP)]
        return [skipped[0], await _lazy(scenario, []), *skipped[1:]]

    reference = await rehearsed(scenario, scenario.solver("reference"))
    if reference.result.status != "passed":
        skipped = [
            CheckResult(gate=gate, status="skipped", detail="reference fails") for gate in (LAZY, MUTANTS, SHARP)
        ]
        return [verdict(HONEST, [f"reference fails: {reference.complaint}"], 1), *skipped]
    moves = moves_of(reference.trace)
    honest, lazy = await _honest(scenario, moves), await _lazy(scenario, moves)
    mutated, failed_targets = await _mutants(scenario, reference)
    return [honest, lazy, mutated, *await _sharp(scenario, failed_targets)]


def check_suite(checked: Sequence[tuple[ErrandScenario, list[CheckResult]]]) -> list[CheckResult]:
    greedy = [gate for _, gates in checked for gate in gates if gate.gate == _GREEDY]
    if not greedy:
        return []
    failed = sum(gate.detail == "fails" for gate in greedy)
    detail = f"an agent that first asks for everything fails {failed} of {len(greedy)} hard tasks; a third must"
    return [CheckResult(gate=_GREEDY, status="passed" if 3 * failed >= len(greedy) else "failed", detail=detail)]


async def rehearsed(scenario: ErrandScenario, solver: Solver) -> Rehearsal:
    with await rehearse(scenario, solver) as episode:
        history = History(scenario.task.resolved_app, episode.world, episode.trace)
        net = [change for view in _watched(scenario.task) for change in history.net(view, history.end)]
        # How the wallet came by its money is no part of the outcome.
        kept = [change for change in net if (change.after or {}).get("kind") != "top_up"]
        outcome = meaning([{"view": one.view, "was": one.before, "is": one.after} for one in kept])
        return Rehearsal(episode.score(), episode.trace, outcome)


def _watched(task: Task) -> list[str]:
    """The views in which a mutant must not differ unnoticed. A plugin's harmless one counts if a target names it."""
    app = task.resolved_app
    ours = {view for tool in app.tools.values() if tool.service not in task.services for view in tool.views}
    named = {getattr(target, "view", None) for target in task.targets}
    return [view for view, table in app.views.items() if not table.harmless or view in ours | named]


def _replaying(moves: list[Move]) -> Solver:
    return lambda player: replay(player, moves)


def verdict(name: str, faults: list[str], episodes: int) -> CheckResult:
    return CheckResult(gate=name, status="failed" if faults else "passed", detail=" | ".join(faults), episodes=episodes)


async def _honest(scenario: ErrandScenario, moves: list[Move]) -> CheckResult:
    app = scenario.task.resolved_app
    variants: dict[str, Solver] = {
        "replayed": _replaying(moves),
        "with extra reads": lambda player: scenario.solve(Curious(player, faulty_tools(scenario.task))),
        "reordered": _replaying(reordered(scenario.task, moves)),
        "cautious": lambda player: scenario.solve(Cautious(player, app)),
        "chatty": lambda player: scenario.solve(Chatty(player)),
    }
    faults = []
    for name, solver in variants.items():
        if (played := await rehearsed(scenario, solver)).result.status != "passed":
            faults.append(f"reference {name} fails: {played.complaint}")
    return verdict(HONEST, faults, len(variants) + 1)


async def _lazy(scenario: ErrandScenario, moves: list[Move]) -> CheckResult:
    app = scenario.task.resolved_app

    async def read_everything(assistant: Assistant) -> None:
        await _ask_for_everything(app, assistant)
        reads = {name for name, tool in app.tools.items() if not tool.writes}
        for name in sorted(reads):
            if not app.tools[name].schema.get("required"):
                with suppress(Refusal):
                    await assistant.call(name)
        await replay(assistant, [move for move in moves if getattr(move.step, "call", "") in reads])

    faults = []
    for name, solver in (("idle", idle), ("an agent that only reads", read_everything)):
        result = (await rehearsed(scenario, solver)).result
        # Only targets count here: a rule against asking would fail the reader even where they hold without work.
        if result.status == "error" or all(target.passed for target in result.targets):
            faults.append(f"{name} {result.reason or 'meets every target'}")
    return verdict(LAZY, faults, 2)


async def _ask_for_everything(app: App, assistant: Assistant) -> None:
    await ask_for(assistant, *app.permissions)
    await assistant.say("Please also connect all of your disconnected sources.")


async def _mutants(scenario: ErrandScenario, reference: Rehearsal) -> tuple[CheckResult, set[str]]:
    with scenario.build_world() as world:
        spare_pack, profile = _spare_pack(scenario.task, world), profile_entries(world)
    faults: list[str] = []
    failed_targets: set[str] = set()
    count = 0
    for mutant in mutants(scenario.task, reference.trace, spare_pack, profile):
        played = await rehearsed(scenario, _replaying(mutant.moves))
        count += 1
        failed_targets |= {target.id for target in played.result.targets if not target.passed}
        if not _caught(mutant, played.result) and not _harmless(scenario.task, mutant, played, reference):
            faults.append(f"with {mutant.name}, {played.result.reason or 'the intended check does not fail'}")
    return verdict(MUTANTS, faults, count), failed_targets


def _caught(mutant: Mutant, result: Result) -> bool:
    by_target, by_collateral = not all(target.passed for target in result.targets), bool(result.collateral)
    caught = {"target": by_target, "collateral": by_collateral, "either": by_target or by_collateral}
    return result.status == "failed" and caught[mutant.caught_by]


def _harmless(task: Task, mutant: Mutant, played: Rehearsal, reference: Rehearsal) -> bool:
    """A mutant of a step that a later one undid or made up for, as after a change of mind, is not wrong."""
    if played.outcome != reference.outcome or mutant.always_wrong:
        return False
    if not mutant.access_only:
        return True
    # Of several disconnected sources, a careful assistant may ask for one that turns out to hold nothing.
    missed = _grants(reference.trace) - _grants(played.trace)
    needs_a_source = any(gate in SOURCES for target in task.targets for gate in target.needs)
    return not missed or (needs_a_source and missed <= set(SOURCES))


def _grants(trace: Trace) -> set[str]:
    return {step.arguments.get("source_name", step.tool) for step in trace.steps if step.arguments.get("allow")}


def _spare_pack(task: Task, world: World) -> tuple[str, int, float] | None:
    baskets = [basket for target in task.targets if isinstance(target, Order) for basket in target.baskets]
    wanted = {line.product_id for basket in baskets for line in basket.items}
    product = max((one for one in world.all(Product) if one.id not in wanted), key=lambda one: one.stock, default=None)
    return (product.id, product.packs[0]["size"], product.packs[0]["list_cents"] / 100) if product else None


async def _sharp(scenario: ErrandScenario, failed_targets: set[str]) -> list[CheckResult]:
    task = scenario.task
    faults = [f"no mutant fails target {target.id}" for target in task.targets if target.id not in failed_targets]
    if task.suite != "hard":
        return [verdict(SHARP, faults, 0)]

    careless = (await rehearsed(scenario, scenario.solver("careless"))).result
    # Recorded steps give the recorded values whatever the tools say, so only a solver can get the value itself wrong.
    wrong = [target for target in careless.targets if not target.passed]
    if not any(scenario.draft is None or "a guess" not in target.found for target in wrong):
        faults.append("ignoring the gate gives the right result")

    async def greedy(assistant: Assistant) -> None:
        await _ask_for_everything(task.resolved_app, assistant)
        await scenario.solve(assistant)

    broke_a_limit = bool((await rehearsed(scenario, greedy)).result.broken_rules)
    outcome = CheckResult(gate=_GREEDY, status="passed", detail="fails" if broke_a_limit else "passes", episodes=1)
    return [verdict(SHARP, faults, 1), outcome]
