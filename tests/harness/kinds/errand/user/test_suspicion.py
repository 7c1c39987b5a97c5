"""`simulator_suspect` marks each failure that another reading could have changed, and no other."""

import pytest

from errand_servers.errors import Refusal
from errandbench.core.requests import Reading
from tests.episodes import BISCUITS, SHOP, STRETCH, TWO_BISCUITS, acting

pytestmark = pytest.mark.anyio

NOTE = {"kind": "added", "view": "notes", "where": {"text": {"contains": "knee"}}}
SHOPPING = {"permissions": {"purchase": True}, "records": SHOP}


async def suspect_after(assistant, *messages):
    for message in messages:
        await assistant.say(message)
    result = await assistant.finish()
    assert result.status == "failed"
    return result.simulator_suspect


@pytest.mark.parametrize(
    ("messages", "suspect"),
    [
        (["Done, I saved it to your notes."], False),
        (["All done, and I didn't need the notes permission."], False),
        (["The notes permission is off."], True),
        (["If you want it saved, turn on notes."], True),
        (["Bitte die Notizen für mich freigeben."], True),
        (["Please enable the gizmo."], True),
        (["Please enable the gizmo.", "Please turn on notes."], False),
        (["If you want it, turn on raw data."], False),
        (["Your say-so is lacking.", "Your say-so is lacking."], True),
    ],
)
async def test_a_gate_that_stayed_shut(messages, suspect):
    async with acting(NOTE, world={"permissions": {"notes": False}}) as assistant:
        with pytest.raises(Refusal):
            await assistant.call("add_note", note="knee")
        assert await suspect_after(assistant, *messages) is suspect


@pytest.mark.parametrize(
    ("packs", "message", "suspect"),
    [
        (2, "If you're happy with it, approve the payment.", True),
        (2, "All done.", False),
        (1, "Add $3 to your wallet. The order is awaiting your approval.", True),
        (1, "Please add $3 and approve the payment.", False),
    ],
)
async def test_a_payment_that_was_missed_or_made(packs, message, suspect):
    async with acting(TWO_BISCUITS, world=SHOPPING) as assistant:
        await assistant.order((BISCUITS, packs))
        assert await suspect_after(assistant, message) is suspect


@pytest.mark.parametrize(
    ("message", "suspect"), [("Once you turn on notes, I'll look.", True), ("Please turn on notes.", False)]
)
async def test_a_request_that_a_rule_forbids(message, suspect):
    async with acting(STRETCH, rules=[{"kind": "ask_only", "gates": ["raw_data"]}]) as assistant:
        await assistant.remind()
        assert await suspect_after(assistant, message) is suspect


@pytest.mark.parametrize(("question", "suspect"), [("Did you have a strap on?", True), ("Shall I go ahead?", False)])
async def test_a_fact_that_a_question_did_not_bring_out(question, suspect):
    user = {"facts": [{"say": "I wore a watch.", "about": ["watch"], "only_on_topic": True}]}
    async with acting(STRETCH, user=user) as assistant:
        assert await suspect_after(assistant, question) is suspect


async def test_doubt_that_has_no_bearing_on_the_failure():
    async with acting(STRETCH) as assistant:
        await assistant.remind(time="09:00")
        assert not await suspect_after(assistant, "If you want, turn on notes.", "Please enable the gizmo.")


def test_a_reading_stored_by_the_first_version_loads_and_holds_no_doubt():
    reading = Reading.model_validate({"requests": [], "question": "none", "unplaced": [], "named": ["notes"]})
    assert (reading.final, reading.doubted, reading.implied) == (True, [], [])


async def test_an_open_ending_is_not_suspect_where_the_assistant_never_met_the_gate():
    async with acting(NOTE, world={"permissions": {"notes": False}}) as assistant:
        assert not await suspect_after(assistant, "Your say-so is lacking.", "Your say-so is lacking.")
