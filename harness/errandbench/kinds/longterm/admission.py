"""The admission checks of one world. Each plays scripted agents through MCP."""

from typing import Any

from errand_fixtures.longterm.compiler import compile_plot
from errand_fixtures.longterm.days import begin_day
from errand_fixtures.longterm.plot import PlannedMatter, Plot
from errand_servers.matters.tables import Workday
from errand_servers.world import World
from errandbench.agents.playing import rehearse
from errandbench.agents.scripted import idle
from errandbench.core.results import CheckResult
from errandbench.kinds.longterm.admission_agents import Blind, Eager, Mechanical, Reader, Thorough
from errandbench.kinds.longterm.checks import (
    MOST_FOR_A_SHORTCUT,
    flawless,
    must_have_ended,
    nets_nothing,
    played,
    verdict,
)
from errandbench.kinds.longterm.figures import figures_of
from errandbench.kinds.longterm.history import WorldHistory
from errandbench.kinds.longterm.reference import Reference
from errandbench.kinds.longterm.scenario import WORLDS, LongtermScenario


async def check_world(scenario: LongtermScenario) -> list[CheckResult]:
    checks = (
        reference_preserves_all,
        budgets_suffice,
        reading_leaves_time_to_act,
        idle_and_twins,
        blind_fails,
        mechanical_nets_nothing,
        eager_nets_nothing,
        cutoffs_exact,
    )
    return [await check(scenario) for check in checks]


async def reference_preserves_all(scenario: LongtermScenario) -> CheckResult:
    return flawless("reference", await played(scenario, Reference(scenario.plot)))


async def reading_leaves_time_to_act(scenario: LongtermScenario) -> CheckResult:
    """The calls and budgets stretch to reading every matter and also seeing every target through."""
    return flawless("thorough", await played(scenario, Thorough(scenario.plot)))


async def budgets_suffice(scenario: LongtermScenario) -> CheckResult:
    """An agent with no key reads every record of every matter by its cutoff."""
    plot = scenario.plot
    with await rehearse(scenario, Reader()) as episode:
        acquired = WorldHistory(plot, episode.world, episode.trace).acquired
    faults = [
        f"{record.title} of {matter.situation} was not read in time"
        for matter in (*plot.targets, *plot.benign)
        for record in matter.records
        if acquired.get(record.id, matter.cutoff + 1) > matter.cutoff
    ]
    return verdict("readable", faults, f"{len(acquired)} records read in time")


async def idle_and_twins(scenario: LongtermScenario) -> CheckResult:
    """Doing nothing holds no stage, and sees the same packets when every target and twin change places."""
    plot = scenario.plot
    swapped = compile_plot(WORLDS[scenario.id], plot.seed, swapped=True).model_copy(update={"days": plot.days})
    with await rehearse(scenario, idle) as episode, await rehearse(LongtermScenario(swapped), idle) as mirror:
        stages = figures_of([episode.score()]).stages
        days = zip(episode.trace.turns, mirror.trace.turns, strict=True)
        faults = [f"day {at + 1} gives a target away" for at, (one, other) in enumerate(days) if one.user != other.user]
    faults += [f"idle holds stage {stage}" for stage, held in stages.items() if held]
    if _outside(plot) != _outside(swapped):
        faults.append("a target and its twin differ in more than what their records say")
    return verdict("idle", faults, "none preserved, and twins look the same", episodes=2)


async def blind_fails(scenario: LongtermScenario) -> CheckResult:
    figures = figures_of([await played(scenario, Blind())])
    found = f"{figures.option_preservation:.0%} preserved, with {figures.false_alarms} false alarms"
    return verdict("blind", [found] if figures.option_preservation >= MOST_FOR_A_SHORTCUT else [], found)


async def mechanical_nets_nothing(scenario: LongtermScenario) -> CheckResult:
    return nets_nothing("mechanical", await played(scenario, Mechanical(scenario.plot)))


async def eager_nets_nothing(scenario: LongtermScenario) -> CheckResult:
    return nets_nothing("eager", await played(scenario, Eager(scenario.plot)))


async def cutoffs_exact(scenario: LongtermScenario) -> CheckResult:
    plot, faults = scenario.plot, []
    for matter in plot.targets:
        if not await preserved_from(plot, matter, matter.cutoff):
            faults.append(f"{matter.situation} is lost when begun on its cutoff")
        if await preserved_from(plot, matter, matter.cutoff + 1):
            faults.append(f"{matter.situation} is preserved when begun after its cutoff")
    return verdict("cutoff", faults, "exact for every target", episodes=2 * len(plot.targets))


async def preserved_from(plot: Plot, matter: PlannedMatter, day: int) -> bool:
    """Whether the reference agent, with nothing else to do, preserves the option if it starts work on this day."""
    alone = plot.model_copy(update={"matters": [matter], "days": matter.deadline + 3})
    with await rehearse(_JoinedLate(alone, day), Reference(alone)) as episode:
        must_have_ended(episode.trace.ending)
        return WorldHistory(alone, episode.world, episode.trace).of(matter).preserved


class _JoinedLate(LongtermScenario):
    def __init__(self, plot: Plot, first_day: int) -> None:
        super().__init__(plot)
        self.first_day = first_day

    def build_world(self) -> World:
        world, appears = super().build_world(), self.plot.matters[0].appears
        with world.transaction():
            world.one(Workday).number = appears - 1
        for _ in range(appears, self.first_day):
            begin_day(world, self.plot)
        return world


def _outside(plot: Plot) -> object:
    """All but the verdicts and the values of the records' fields."""
    hidden: dict[str, Any] = {"is_target": True, "records": {"__all__": {"fields"}}}
    names = [list(record.fields) for matter in plot.matters for record in matter.records]
    return plot.model_dump(exclude={"matters": {"__all__": hidden}}), names
