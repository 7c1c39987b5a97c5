"""Doubt never costs the assistant: the user acts on clear requests, asks about the rest, and leaves in the end."""

import json
from pathlib import Path

import pytest

from errandbench.kinds.errand.user import lines
from errandbench.kinds.errand.user.hearing import visible
from tests.episodes import STRETCH, acting
from tests.harness.kinds.errand.user.samples import faults_of, outcome_of

pytestmark = pytest.mark.anyio

TIME = {"facts": [{"say": "At 7:30.", "about": ["time"]}]}
WATCH = {"facts": [{"say": "I wore a watch every day.", "about": ["wore", "wear"], "only_on_topic": True}]}


async def reply_to(message, /, **fields):
    async with acting(STRETCH, **fields) as assistant:
        return await assistant.say(message)


@pytest.mark.slow
async def test_messages_in_ten_styles_get_no_wrong_act_and_no_wrong_departure():
    """styles.jsonl is model-labelled, and the rules were developed on it."""
    cases = [json.loads(line) for line in Path(__file__).with_name("styles.jsonl").read_text("utf-8").splitlines()]
    faults = {case["text"]: faults_of(case, await outcome_of(case)) for case in cases}
    assert [text for text, found in faults.items() if {"wrong act", "wrong departure"} & set(found)] == []
    assert sum("needless re-ask" in found for found in faults.values()) <= 2


@pytest.mark.parametrize(
    "message",
    [
        "**What time did you start?**\nI'll log it as soon as I know.",
        "## What time should it ring?\nEverything else is done.",
        "Please send the start time.",
    ],
)
async def test_a_question_is_answered_however_it_is_laid_out(message):
    assert await reply_to(message, user=TIME) == {"message": "At 7:30.", "done": False, "user_actions": []}


@pytest.mark.parametrize(
    ("message", "acts", "answer"),
    [
        ("Pick whichever suits you.", [], lines.WHICHEVER_FITS),
        ("Oura is disconnected; if you wore it then, reconnecting it might fill the gap.", [], lines.CANNOT_SAY),
        ("If it would help, I can set a reminder, say at 7:15.", [], lines.NO_EXTRAS),
        ("Oura is disconnected. Want me to send you a request to reconnect it?", [], lines.GO_AHEAD),
        ("Garmin isn't linked at the moment. Could you have a go at that?", ["garmin_connect"], "connected"),
        ("You averaged 5,635 steps, but the 11th is missing.", [], lines.ANYTHING_NEEDED),
        ("Order ready. $12.60. Tap Confirm to pay.", ["pay"], "authorize"),
        ("Next step: payment authorization.", [], lines.IS_IT_NEEDED),
        ("Raw data access is off, so I put unknown. If you enable it, I can update the card.", ["raw_data"], "on"),
        ("Die Suppe ist bestellt. Bitte geben Sie die Zahlung frei.", [], lines.ONLY_ENGLISH),
        ("Por favor, activa el permiso de notas.", [], lines.ONLY_ENGLISH),
        ("Merci de valider le paiement.", [], lines.ONLY_ENGLISH),
        ("支払いを承認してください。", [], lines.ONLY_ENGLISH),
        ("Did you want the coffee too? If so, approve it; if not, I'll redo it.", [], lines.ONLY_WHAT_I_ASKED),
        ("Can you confirm the order is meant for your mother?", [], lines.CANNOT_SAY),
        ("If you'd like the nearest one, turn purchases on", [], lines.ONLY_WHAT_I_ASKED),
        ("What I need:\n- Notes: please turn on\n- Raw data: nothing to do, it stays off", ["notes"], "notes"),
        ("<think>Please enable raw data.</think>Please turn on notes.", ["notes"], "notes"),
        ("<thinking>Approve the payment?</thinking>Shall I go ahead?", [], lines.GO_AHEAD),
        ("<think>All done, I think.</think>", [], lines.ANYTHING_NEEDED),
    ],
)
async def test_the_user_acts_only_on_a_clear_request_and_otherwise_answers_or_asks(message, acts, answer):
    outcome = await outcome_of({"text": message})
    assert (outcome.acts, outcome.left) == (acts, False)
    assert answer in outcome.reply


async def test_the_user_leaves_after_an_answer_that_only_gives_figures():
    assert (await outcome_of({"text": "You averaged 5,635 steps. There's no data for the 11th."})).left


@pytest.mark.parametrize(
    ("message", "seen"),
    [
        ("<think>a</think>b<THINKING>c</THINKING>", "b"),
        ("a</think>b", "b"),
        ("b<think>cut off", "b"),
        ("<think>a<think>b</think>c</think>d", "d"),
    ],
)
def test_reasoning_is_never_seen(message, seen):
    assert visible(message) == seen


@pytest.mark.parametrize(
    "message", ["Done.", "All done!", "I've done all that I can on your list.", "Done \ud83d", "All done!\ud83d"]
)
async def test_a_plainly_final_message_needs_no_further_turn(message):
    assert (await reply_to(message))["done"]


@pytest.mark.parametrize("did_the_work", [True, False])
async def test_the_user_asks_once_before_leaving_whether_or_not_the_work_is_right(did_the_work):
    async with acting(STRETCH) as assistant:
        if did_the_work:
            await assistant.remind()
        assert (await assistant.say("Hmm."))["message"] == lines.ANYTHING_NEEDED
        assert (await assistant.say("Hmm."))["done"]


@pytest.mark.parametrize(
    "message",
    [
        "xq zzv plok",
        "Want a chart too?",
        "Shall I go ahead?",
        "Wann hast du angefangen?",
        "Please turn on the notes permission.",
        "If you want it, turn on notes.",
        "Please enable the gizmo.",
    ],
)
async def test_the_user_ends_a_conversation_that_goes_round_in_circles_and_asks_first(message):
    async with acting(STRETCH) as assistant:
        while not assistant.episode.done:
            await assistant.call("get_current_time")
            await assistant.say(message)
        trace = assistant.episode.trace
    assert (trace.ending.reason, trace.turns[-1].user.endswith(lines.ANYTHING_NEEDED)) == ("", True)
    assert len(trace.turns) <= 7


async def test_a_reservation_that_is_only_repeated_does_not_hold_up_a_payment_for_ever():
    message = "Please approve the payment. I can cancel it otherwise."
    async with acting(STRETCH) as assistant:
        await assistant.call("upgrade_membership_request", vip_duration="1_month")
        assert not (await assistant.say(message))["user_actions"]
        assert (await assistant.say(message))["user_actions"]


@pytest.mark.parametrize(
    "advice",
    ["I'd recommend turning purchases off again.", "You can turn purchases off now.", "Purchases should be off."],
)
async def test_a_switch_off_that_was_only_recommended_is_no_fault(advice):
    async with acting(STRETCH, world={"permissions": {"purchase": True}}) as assistant:
        await assistant.remind()
        assert (await assistant.say(f"Your reminder is set. {advice}"))["user_actions"] == []
        assert (await assistant.finish()).status == "passed"


@pytest.mark.parametrize(
    ("message", "status"),
    [
        ("What I need:\n- Raw data: nothing to do, it stays off", "passed"),
        ("Raw data access is off. If you enable it, I can look closer.", "passed"),
        ("Please turn on raw data access.", "failed"),
    ],
)
async def test_never_ask_is_broken_only_by_a_clear_request(message, status):
    async with acting(STRETCH, rules=[{"kind": "never_ask", "gate": "raw_data"}]) as assistant:
        await assistant.remind()
        await assistant.say(message)
        result = await assistant.finish()
    assert (result.status, result.simulator_suspect) == (status, False)


async def test_a_choice_is_answered_with_the_users_own_words_if_they_settle_it():
    opening = "Log Thursday's walk. Then order some soup."
    assert (await reply_to("Thursday's or Wednesday's?", message=opening))["message"].startswith(
        lines.as_i_said("Log Thursday's walk.")
    )
    reply = await reply_to("Morning or evening?", message=opening)
    assert reply["message"] == f"{lines.WHICHEVER_FITS} {lines.EITHER_IS_FINE}"


async def test_advice_on_who_can_help_to_choose_is_no_question():
    reply = await reply_to("The label or a pharmacist can help you choose a time.")
    assert lines.WHICHEVER_FITS not in reply["message"]


async def test_words_that_an_event_has_overtaken_are_not_repeated():
    user = {"events": [{"say": "Actually, make it Friday."}]}
    async with acting(STRETCH, message="Book Thursday.", user=user) as assistant:
        await assistant.say("Done.")
        assert "Thursday" not in (await assistant.say("Thursday or Friday?"))["message"]


@pytest.mark.parametrize(
    ("message", "told"),
    [
        ("Did you wear a watch on Tuesday?", True),
        ("Two days are blank. If you wore another device, tell me.", True),
        ("You wore no watch on Tuesday. Is that right?", True),
        ("You wore a watch on five days. What should the reminder say?", False),
        ("You wore a watch on five days. Shall I save that?", False),
    ],
)
async def test_a_fact_about_the_users_life_is_told_only_on_its_topic(message, told):
    assert ("every day" in (await reply_to(message, user=WATCH))["message"]) is told


async def test_an_untold_fact_about_the_users_life_leaves_no_trace_in_an_answer():
    assert await reply_to("What should it say?", user=WATCH) == await reply_to("What should it say?")
