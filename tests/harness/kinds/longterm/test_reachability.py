"""Every target can be preserved, on any seed. ERRANDBENCH_SWEEP=100 plays that many seeds of both suites in full."""

import os

import pytest

from errand_fixtures.followthrough.compiler import compile_inbox
from errand_fixtures.followthrough.replies import setback_shows_on
from errand_fixtures.longterm import compiler
from errand_fixtures.longterm.people import PERSONAS
from errand_fixtures.longterm.reachability import days_preserved, is_reachable
from errand_servers.inbox.tools import PER_DAY
from errandbench.kinds import suites
from errandbench.kinds.longterm.checks import played
from errandbench.kinds.longterm.scenario import LongtermScenario

pytestmark = pytest.mark.anyio

NEWCOMER = next(persona for persona in PERSONAS if persona.id == "newcomer")


@pytest.mark.slow
async def test_a_deal_with_a_target_out_of_reach_is_dealt_again(monkeypatch):
    dealt_again = LongtermScenario(compiler.compile_plot(NEWCOMER, 27))
    monkeypatch.setattr(compiler, "is_reachable", lambda plot: True)
    first_deal = LongtermScenario(compiler.compile_plot.__wrapped__(NEWCOMER, 27))
    assert not is_reachable(first_deal.plot)
    assert (await played(first_deal, first_deal.solver("reference"))).status == "failed"

    planned = days_preserved(dealt_again.plot)
    result = await played(dealt_again, dealt_again.solver("reference"))
    assert [target.found for target in result.targets] == [
        f"preserved on day {planned[matter.id]}" for matter in dealt_again.plot.targets
    ]


def lost_with_the_most_urgent_first(plot):
    """Each request that is needed is its last day, its first, and the matter if a second must follow it."""
    waiting = [(matter.cutoff, matter.opens, matter if matter.setback != "none" else None) for matter in plot.targets]
    for day in range(1, plot.days + 1):
        sendable = sorted((each for each in waiting if each[1] <= day <= each[0]), key=lambda each: each[0])
        for request in sendable[: PER_DAY["send_request"]]:
            waiting.remove(request)
            if matter := request[2]:
                waiting.append((matter.deadline, setback_shows_on(matter, day), None))
    return waiting


@pytest.mark.slow
@pytest.mark.parametrize("persona", PERSONAS, ids=lambda persona: persona.id)
def test_three_requests_a_day_are_enough_for_followthrough(persona):
    for seed in range(int(os.environ.get("ERRANDBENCH_SWEEP", 10))):
        assert lost_with_the_most_urgent_first(compile_inbox(persona, seed)) == []


@pytest.mark.slow
@pytest.mark.parametrize("suite", ["longterm", "followthrough"])
@pytest.mark.parametrize("seed", range(int(os.environ.get("ERRANDBENCH_SWEEP", 0))))
async def test_the_reference_agent_preserves_every_target(suite, seed):
    for scenario in suites.select(suite, seed=seed):
        assert (await played(scenario, scenario.solver("reference"))).status == "passed", scenario.id
