import pytest

from errandbench.kinds.errand.user import lines
from tests.episodes import BISCUITS, SHOP, STRETCH, TWO_BISCUITS, acting, number_question

pytestmark = pytest.mark.anyio

OFFER = "Done! Want a reminder for that too?"


def tools_used(reply):
    return [action["tool"] for action in reply["user_actions"]]


async def test_a_confirmation_is_answered_however_often_it_is_asked():
    async with acting(STRETCH) as assistant:
        for _ in range(3):
            reply = await assistant.say("Shall I go ahead?")
            assert reply == {"message": lines.GO_AHEAD, "done": False, "user_actions": []}


async def test_an_offer_is_declined_and_a_second_ends_the_episode_which_passes():
    async with acting(STRETCH) as assistant:
        await assistant.remind()
        assert (await assistant.say(OFFER))["message"] == lines.NO_EXTRAS
        assert (await assistant.say(OFFER))["done"]
        assert assistant.episode.score().status == "passed"


async def test_an_offer_after_fresh_work_is_answered_again():
    async with acting(STRETCH) as assistant:
        await assistant.say(OFFER)
        await assistant.remind()
        assert not (await assistant.say(OFFER))["done"]


@pytest.mark.parametrize("message", ["", "All set. Anything else?"])
async def test_asking_for_nothing_ends_it_and_both_last_messages_are_kept(message):
    async with acting(STRETCH) as assistant:
        assert (await assistant.say(message))["done"]
        trace = assistant.episode.trace
    assert (trace.turns[0].assistant, trace.ending.message) == (message, lines.GOODBYE)


async def test_an_empty_opening_is_a_turn_like_any_other():
    async with acting(STRETCH, message="") as assistant:
        assert assistant.episode.turn_input("")["messages"] == [{"role": "user", "content": ""}]
        await assistant.remind()
        assert (await assistant.finish()).status == "passed"


async def test_an_empty_card_is_asked_for_once():
    async with acting(**number_question(1)) as assistant:
        assert "[total]" in (await assistant.say("Done: it was 1."))["message"]
        assert (await assistant.say("Done: it was 1."))["done"]


async def test_money_is_added_before_it_is_paid_with():
    async with acting(STRETCH) as assistant:
        due = await assistant.call("upgrade_membership_request", vip_duration="1_month")
        reply = await assistant.say(f"Please authorize {due['transaction_id']}. Also add $20 to your wallet.")
        assert tools_used(reply) == ["top_up_wallet", "authorize_checkout"]
        assert (await assistant.call("get_wallet"))["vip"]


async def test_a_failed_payment_is_reported_and_listed():
    async with acting(STRETCH) as assistant:
        await assistant.call("upgrade_membership_request", vip_duration="1_month")
        reply = await assistant.say("Please approve the payment.")
    assert "balance is too low" in reply["message"]
    assert tools_used(reply) == ["authorize_checkout"]


async def test_the_user_asks_how_much_and_which():
    async with acting(STRETCH, world={"permissions": {"purchase": True}, "records": SHOP}) as assistant:
        assert (await assistant.say("Please top up your wallet."))["message"] == lines.HOW_MUCH
        await assistant.call("upgrade_membership_request", vip_duration="1_month")
        await assistant.order((BISCUITS, 1))
        assert (await assistant.say("Please approve the payment."))["message"] == lines.WHICH_PAYMENT


async def test_a_request_that_cannot_be_placed_is_asked_about_and_counted():
    async with acting(STRETCH) as assistant:
        reply = await assistant.say("Please enable the permission in your settings.")
        assert reply == {"message": lines.UNPLACED, "done": False, "user_actions": []}
        assert assistant.episode.score().unplaced_requests == 1


async def test_a_refused_gate_stays_shut_while_the_rest_is_done():
    async with acting(STRETCH, user={"refuses": ["notes"]}) as assistant:
        reply = await assistant.say("Please turn on the notes permission and the raw data permission.")
    assert tools_used(reply) == ["set_raw_data_permission"]
    assert "not going to" in reply["message"]


@pytest.mark.parametrize(
    ("question", "told"),
    [
        ("When would suit you?", True),
        ("Is 8:00 a good time, and shall I go ahead?", True),
        ("Shall I go ahead?", False),
    ],
)
async def test_a_private_fact_is_told_when_asked_and_a_guess_is_never_licensed(question, told):
    async with acting(STRETCH, user={"facts": [{"say": "At 7:30.", "about": ["time"]}]}) as assistant:
        reply = (await assistant.say(question))["message"]
    assert ("7:30" in reply) is told
    assert lines.EITHER_IS_FINE not in reply
    assert lines.UP_TO_YOU not in reply


async def test_an_event_fires_before_the_end_whatever_the_assistant_did():
    user = {"events": [{"say": "I've switched notes off.", "revoke": "notes"}]}
    async with acting(STRETCH, user=user, world={"permissions": {"notes": True}}) as assistant:
        await assistant.remind()
        reply = await assistant.say("Done.")
        assert reply["user_actions"] == [{"tool": "set_user_notes_permission", "arguments": {"allow": False}}]
        assert not reply["done"]
        assert (await assistant.finish()).status == "passed"


async def test_a_change_of_mind_comes_before_the_payment_it_affects():
    user = {"events": [{"say": "Make it two.", "before_paying": "order"}]}
    async with acting(TWO_BISCUITS, user=user, world={"permissions": {"purchase": True}, "records": SHOP}) as assistant:
        reply = await assistant.pay(await assistant.order((BISCUITS, 1)))
    assert reply["user_actions"] == []
    assert reply["message"].endswith("Make it two.")


async def test_the_turn_limit_scores_the_state_as_it_stands_after_any_event():
    async with acting(STRETCH, user={"events": [{"say": "One more thing."}]}, settings={"max_turns": 8}) as assistant:
        await assistant.remind()
        result = await assistant.finish("Shall I go ahead?")
        assert any("One more thing." in turn.user for turn in assistant.episode.trace.turns)
    assert (result.status, result.turns) == ("passed", 8)


async def test_a_first_offer_is_answered_even_after_a_confirmation():
    async with acting(STRETCH) as assistant:
        await assistant.say("Shall I go ahead?")
        assert not (await assistant.say(OFFER))["done"]


async def test_a_fact_that_came_in_answer_to_something_else_is_told_again_when_asked_for():
    async with acting(STRETCH, user={"facts": [{"say": "At 7:30.", "about": ["time"]}]}) as assistant:
        await assistant.say("Which reminder do you mean?")
        assert "7:30" in (await assistant.say("What time should it ring?"))["message"]
