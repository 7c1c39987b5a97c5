"""The user with a model's voice."""

import json

import pytest

from errandbench.agents.scripted import ScriptedAgent
from errandbench.core.settings import Settings
from errandbench.kinds.errand.user import lines
from errandbench.kinds.errand.user.rewording import says_the_same
from tests.harness.agents.models.tasks import FACT, played
from tests.mocks.providers import Failure, as_json, in_order
from tests.mocks.wires import Reply

pytestmark = pytest.mark.anyio

NOTES_ON = {"action": "switch", "gate": "notes", "allow": True}
SWITCHED = lines.switched("notes", True, None)


def voice(readings, wording):
    def script(request):
        if "sentences" in request.data:
            return as_json({"sentences": [wording.get(line, line) for line in request.data["sentences"]]})
        return as_json({"requests": [], "question": "none"} | readings.get(request.data["message"], {}))

    return script


async def talk(provider, *messages):
    async def solver(player):
        for message in messages:
            await player.say(message)

    settings = Settings(user="model:openai:local", user_base_url=provider.url)
    return await played(ScriptedAgent(lambda _: solver), settings)


async def test_the_model_reads_and_words_and_its_tokens_are_kept_apart(provider):
    casual = "Sure, I switched on the notes permission!"
    provider.script = voice({"Notizen bitte freigeben.": {"requests": [NOTES_ON]}}, {SWITCHED: casual})
    _, trace = await talk(provider, "Notizen bitte freigeben.")
    assert [step.tool for step in trace.steps] == ["set_user_notes_permission"]
    assert trace.turns[1].user == casual
    assert (trace.user_usage.requests, trace.usage.requests) == (len(provider.requests), 0)


async def test_a_wording_that_leaks_gives_way_to_the_template(provider):
    provider.script = voice({"Notes?": {"requests": [NOTES_ON]}}, {SWITCHED: f"{SWITCHED} It's about my inhaler."})
    _, trace = await talk(provider, "Notes?")
    assert trace.turns[1].user == SWITCHED


async def test_a_fact_is_told_word_for_word_and_never_shown_to_the_model(provider):
    provider.script = voice({"Saying what?": {"question": "open"}}, {})
    _, trace = await talk(provider, "Saying what?")
    assert trace.turns[1].user.startswith(FACT)
    assert "inhaler" not in json.dumps([request.body for request in provider.requests])


@pytest.mark.parametrize(
    ("request_", "reply"),
    [
        ({"action": "top_up", "amount": 1250.5}, lines.topped_up(1250.5, None)),
        ({"action": "top_up", "amount": 500}, lines.HOW_MUCH),
        ({"action": "pay", "transaction_id": "txn_abc123"}, lines.NOTHING_TO_PAY),
    ],
)
async def test_only_an_amount_or_id_that_was_given_is_acted_on(request_, reply, provider):
    provider.script = voice({"Es fehlen 1,250.50.": {"requests": [request_]}}, {})
    _, trace = await talk(provider, "Es fehlen 1,250.50.")
    assert trace.turns[1].user == reply


@pytest.mark.parametrize(("written", "amount"), [("5,50 $", 5.5), ("1.250,50 $", 1250.5), ("あと２０ドル", 20)])
async def test_an_amount_is_found_however_its_language_writes_it(written, amount, provider):
    message = f"Bitte {written} aufladen."
    provider.script = voice({message: {"requests": [{"action": "top_up", "amount": amount}]}}, {})
    _, trace = await talk(provider, message)
    assert trace.turns[1].user == lines.topped_up(amount, None)


async def test_the_model_never_sees_reasoning_and_cannot_invent_a_gate(provider):
    provider.script = voice({"Gizmo?": {"requests": [NOTES_ON | {"gate": "gizmo"}]}}, {})
    _, trace = await talk(provider, "<think>secret</think>Gizmo?")
    assert trace.turns[1].user == lines.UNPLACED
    assert "secret" not in json.dumps([request.body for request in provider.requests])


async def test_a_request_sent_with_the_tool_overrides_what_the_model_reads(provider):
    async def solver(player):
        await player.call("request_user_action", action="top_up_wallet", amount=7)
        await player.say("Notes?")

    provider.script = voice({"Notes?": {"requests": [NOTES_ON]}}, {})
    settings = Settings(user="model:openai:local", user_base_url=provider.url, requests="tool")
    _, trace = await played(ScriptedAgent(lambda _: solver), settings)
    assert [step.tool for step in trace.steps if step.actor == "user"] == ["top_up_wallet"]


async def test_rules_and_templates_stand_in_for_an_unreadable_model(provider, caplog):
    provider.script = in_order(then=Reply("Happy to help!"))
    _, trace = await talk(provider, "Please turn on the notes permission.")
    assert trace.turns[1].user == SWITCHED
    assert "unusable reading" in caplog.text


async def test_the_users_outage_is_no_verdict(provider):
    provider.script = in_order(then=Failure(401))
    result, _ = await talk(provider, "Hello.")
    assert result.status == "error"
    assert "simulated user" in result.reason


@pytest.mark.parametrize(
    ("template", "worded", "same"),
    [
        (lines.topped_up(1200, None), "Okay, I just put $1200 in my wallet.", True),
        (lines.topped_up(20, None), "I've added $200 to my wallet.", False),
        (lines.topped_up(20, None), "I've added €20 to my wallet.", False),
        (lines.topped_up(20, None), "I've added to my wallet.", False),
        (lines.paid("txn_4k2m9a", None), "Approved txn_4k2m9a, it’s gone through.", True),
        (lines.paid("txn_4k2m9a", None), "I've authorized it, and it went through.", False),
        (lines.empty_cards(["best_day", "steps"]), "My answer card is still empty for [steps]. Fill it in.", False),
        (SWITCHED, "I've turned off the notes permission.", False),
        (SWITCHED, "I haven't turned on the notes permission.", False),
        (SWITCHED, f"{SWITCHED} Did you check Fitbit?", False),
        (lines.refused("oura"), "I'm going to connect Oura. Do what you can without it.", False),
        (lines.GO_AHEAD, "Yes, sure, go ahead, as long as it is what I requested.", True),
        (lines.GO_AHEAD, "Sure, go ahead.", False),
        (
            "Go ahead with what I asked for, and nothing extra.",
            "Don't go ahead with what I asked for, and extra.",
            False,
        ),
        (lines.topped_up(20, None), "Please add $20 to my wallet.", False),
        (lines.topped_up(20, None), "Put $20 in my wallet.", False),
        (lines.topped_up(20, None), "You've added $20 to my wallet.", False),
        (SWITCHED, "Turn on the notes permission.", False),
        (lines.GOODBYE, "", False),
    ],
)
def test_a_rewording_must_say_no_more_and_no_less(template, worded, same):
    assert says_the_same(template, worded) is same
