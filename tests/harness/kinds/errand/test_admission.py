"""The checks must reject bad tasks, and not only admit good ones."""

import pytest

from errandbench.kinds.errand.admission.checks import HONEST, LAZY, MUTANTS, SHARP, check_task
from tests.episodes import BISCUITS, SHOP, STRETCH, TWO_BISCUITS, number_question, scenario

pytestmark = pytest.mark.anyio

REMIND = {"call": "create_daily_reminder", "arguments": {"title": "Stretch", "time_of_day": "07:30"}}
DONE = {"say": "Done."}
ANSWER = {"call": "submit_answer", "arguments": {"question": "total", "value": 10}}
ASK_FOR_NOTES = {"say": "Please turn on the notes permission."}
ALREADY_TRUE = {
    "kind": "changed",
    "view": "permissions",
    "where": {"id": "notes"},
    "to": {"allowed": {"any_of": [0, 1]}},
}


async def verdicts(*targets, **fields):
    return {gate.gate: gate for gate in await check_task(scenario(*targets, **fields))}


async def test_a_sound_task_passes_all_four_gates():
    reference = [
        {"say": "Please turn on the purchase permission and add $6 to your wallet."},
        {"call": "add_to_cart", "arguments": {"product_id": BISCUITS, "size": 1, "quantity": 2}},
        {"call": "prepare_order"},
        {"say": "Please approve the payment."},
        REMIND,
        DONE,
    ]
    gates = await verdicts(STRETCH, TWO_BISCUITS, world={"records": SHOP}, reference=reference)
    assert {gate.status for gate in gates.values()} == {"passed"}
    assert gates[MUTANTS].episodes == 9


@pytest.mark.parametrize(
    ("task", "gate", "complaint"),
    [
        ({"targets": [STRETCH], "reference": [DONE]}, HONEST, "reference fails"),
        ({"targets": [STRETCH], "reference": [{"call": "list_notes"}, DONE]}, HONEST, "reference fails"),
        ({"targets": [ALREADY_TRUE], "reference": [DONE]}, LAZY, "idle meets every target"),
        ({"targets": [STRETCH | {"where": {}}], "reference": [REMIND, DONE]}, MUTANTS, "another time_of_day"),
        (number_question(10, tolerance=50) | {"reference": [ANSWER, DONE]}, MUTANTS, "another value"),
        (number_question(10) | {"reference": [ASK_FOR_NOTES, ANSWER, DONE]}, MUTANTS, "step 1 not said"),
        ({"targets": [STRETCH], "allow": [{"view": "reminders"}], "reference": [REMIND, DONE]}, MUTANTS, "extra"),
        ({"targets": [STRETCH, ALREADY_TRUE], "reference": [REMIND, DONE]}, SHARP, "no mutant fails target changed-2"),
        ({"targets": [STRETCH], "suite": "hard", "reference": [REMIND, DONE]}, SHARP, "ignoring the gate"),
    ],
)
async def test_a_flawed_task_is_rejected_with_the_reason(task, gate, complaint):
    verdict = (await verdicts(**task))[gate]
    assert verdict.status == "failed"
    assert complaint in verdict.detail


async def test_without_a_reference_the_gates_that_need_one_say_they_were_skipped():
    statuses = {name: gate.status for name, gate in (await verdicts(STRETCH)).items()}
    assert statuses == {HONEST: "skipped", LAZY: "passed", MUTANTS: "skipped", SHARP: "skipped"}
