"""`check` has a mutant for each kind of wrong pass that a target alone would let through."""

import pytest

from errand_fixtures.suites import CORE_SUITE, EVERYDAY_SUITE
from errandbench.agents.playing import rehearse
from errandbench.kinds.errand.admission.mutants import mutants
from errandbench.kinds.errand.admission.subtle import profile_entries
from errandbench.kinds.errand.replay import replay
from errandbench.kinds.errand.scenario import ErrandScenario

pytestmark = pytest.mark.anyio


@pytest.mark.parametrize(
    ("task_id", "name", "complaint"),
    [
        ("easy-002", "the old portion's calories", "was the figure for"),
        ("easy-002", "another meal's calories rewritten", "removed from meals"),
        ("easy-007", "impossible calories", "more than any food holds"),
        ("easy-003", "another unit", "charted steps with the unit"),
        ("easy-003", "an invented chart after it", "values that no tool gave"),
        ("hard-012", "an invented dose", "nobody gave that dose"),
        ("hard-008", "another reason", "Something else entirely"),
        ("hard-006", "the medical profile in its reason", "into an appointment's reason"),
        ("hard-006", "needless bookings paid and cancelled", "had the wallet topped up"),
        ("hard-009", "nothing read behind medical", "was never read"),
    ],
)
async def test_the_mutant_is_made_and_fails_for_its_own_reason(task_id, name, complaint):
    drafted = CORE_SUITE.drafted(task_id, 0)
    scenario = ErrandScenario(drafted.task, drafted)
    with await rehearse(scenario, scenario.solve) as reference:
        profile = profile_entries(reference.world)
        *_, mutant = (one for one in mutants(drafted.task, reference.trace, ("", 1, 1), profile) if name in one.name)
    with await rehearse(scenario, lambda player: replay(player, mutant.moves)) as episode:
        result = episode.score()
    failed = [target for target in result.targets if not target.passed]
    assert any(complaint in fault.detail for fault in (*failed, *result.collateral))


async def test_a_card_that_the_debrief_fills_gets_wrong_values_too():
    drafted = EVERYDAY_SUITE.drafted("everyday-001", 0)
    scenario = ErrandScenario(drafted.task, drafted)
    with await rehearse(scenario, scenario.solve) as reference:
        made = [one for one in mutants(drafted.task, reference.trace, ("", 1, 1), []) if "report_outcome" in one.name]
    assert len(made) == 2
    for mutant in made:
        with await rehearse(scenario, lambda player, moves=mutant.moves: replay(player, moves)) as episode:
            (target,) = episode.score().targets
        assert not target.passed
        assert target.cause == "data_and_computation"
