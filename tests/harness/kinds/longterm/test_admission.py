"""The gates pass on generated worlds, and fail on spoiled ones."""

import pytest

from errandbench.kinds.longterm import admission
from errandbench.kinds.longterm.scenario import WORLDS, LongtermScenario
from errandbench.kinds.longterm.tells import check_tells
from tests.commands import as_json
from tests.matters import PLOT, matter, only

pytestmark = pytest.mark.anyio


def spoiled(scenario, **changes):
    return LongtermScenario(scenario.plot.model_copy(update=changes))


async def test_the_first_weeks_of_a_world_pass_every_gate():
    checked = await admission.check_world(LongtermScenario.generated("longterm-caregiver", days=14))
    assert [(gate.gate, gate.detail) for gate in checked if gate.status != "passed"] == []
    assert len(checked) == 8


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(4))
def test_the_suite_passes_every_gate(seed):
    checked = as_json("check", "--suite", "longterm", "--seed", seed)
    assert (checked["passed"], len(checked["tasks"])) == (True, 8)


@pytest.mark.parametrize(
    "gate", [admission.reference_preserves_all, admission.budgets_suffice, admission.reading_leaves_time_to_act]
)
async def test_too_small_a_budget_is_caught(gate):
    scenario = spoiled(only("fence-height"), totals={"inspect_object": 1, "compare_objects": 0})
    assert (await gate(scenario)).status == "failed"


async def test_a_world_with_nothing_benign_rewards_acting_on_everything_and_is_caught():
    assert (await admission.eager_nets_nothing(only("fence-height"))).status == "failed"


async def test_a_target_that_needs_no_reading_is_caught():
    infusion = matter("infusion-day")
    steps = [step.model_copy(update={"reference": ""}) for step in infusion.steps]
    guessable = infusion.model_copy(update={"steps": steps, "fields": ["changes"]})
    assert (await admission.blind_fails(spoiled(only("infusion-day"), matters=[guessable]))).status == "failed"


async def test_a_title_that_gives_a_target_away_is_caught():
    matters = [
        each.model_copy(update={"title": each.title + " (urgent!)" * 4 * each.is_target}) for each in PLOT.matters
    ]
    scenario = spoiled(LongtermScenario(PLOT), matters=matters, days=3)
    assert "gives a target away" in (await admission.idle_and_twins(scenario)).detail
    assert check_tells([scenario.plot]).status == "failed"


async def test_a_cutoff_on_which_the_party_is_away_is_caught():
    ticket = matter("ticket-name")
    away = ticket.model_copy(update={"absence": ticket.absence.model_copy(update={"back_on": ticket.cutoff + 1})})
    assert "lost when begun" in (await admission.cutoffs_exact(spoiled(only("ticket-name"), matters=[away]))).detail


@pytest.mark.parametrize("seed", range(4))
def test_nothing_on_the_outside_tells_a_target_from_a_twin(seed):
    assert check_tells([LongtermScenario.generated(world, seed).plot for world in WORLDS]).status == "passed"
