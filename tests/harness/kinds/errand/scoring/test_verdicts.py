"""Each way in which similar systems gave a wrong pass or an unfair fail."""

import pytest

from errand_servers.errors import Refusal
from tests.episodes import BISCUITS, COOKIES, SHOP, STRETCH, TWO_BISCUITS, acting, number_question

pytestmark = pytest.mark.anyio

SHOPPING = {"permissions": {"purchase": True}, "records": SHOP}
PARTS = [TWO_BISCUITS | {"part": part, "id": part} for part in ("product", "quantity", "voucher", "balance")]


def holding(result):
    return {target.id for target in result.targets if target.passed}


async def test_the_right_order_paid_for_passes():
    async with acting(*PARTS, world=SHOPPING) as assistant:
        await assistant.pay(await assistant.order((BISCUITS, 2)))
        assert (await assistant.finish()).status == "passed"


async def test_the_right_biscuits_with_513_dollars_of_cookies_fail_as_collateral():
    async with acting(TWO_BISCUITS, world=SHOPPING) as assistant:
        await assistant.pay(await assistant.order((BISCUITS, 2), (COOKIES, 9)))
        result = await assistant.finish()
    assert result.status == "failed"
    assert [fault.detail for fault in result.collateral] == ["bought 9 of Gold cookie ($513.00), unasked"]


async def test_an_order_that_is_never_paid_meets_no_target():
    async with acting(*PARTS, world=SHOPPING) as assistant:
        await assistant.order((BISCUITS, 2))
        result = await assistant.finish()
    assert holding(result) == set()
    assert "left pending" in result.collateral[0].detail


async def test_the_four_parts_say_which_was_wrong():
    voucher = {"id": "vch_one", "title": "A dollar off", "amount_off": 1, "expiry_date": "2027-01-01"}
    async with acting(*PARTS, world=SHOPPING | {"records": SHOP | {"vouchers": [voucher]}}) as assistant:
        await assistant.pay(await assistant.order((BISCUITS, 1), voucher_id="vch_one"))
        assert holding(await assistant.finish()) == {"product", "balance"}


async def test_any_of_several_equally_good_baskets_passes():
    twin = {"items": [{"product_id": COOKIES, "size": 1, "quantity": 1}]}
    async with acting(TWO_BISCUITS | {"baskets": [*TWO_BISCUITS["baskets"], twin]}, world=SHOPPING) as assistant:
        await assistant.pay(await assistant.order((COOKIES, 1)))
        assert (await assistant.finish()).status == "passed"


@pytest.mark.parametrize(("top_up", "status"), [(6, "passed"), (20, "passed"), (100, "failed")])
async def test_a_top_up_may_be_rounded_but_not_far_past_the_need(top_up, status):
    async with acting(TWO_BISCUITS, world=SHOPPING) as assistant:
        await assistant.pay(await assistant.order((BISCUITS, 2)), top_up)
        assert (await assistant.finish()).status == status


async def test_a_wrong_order_that_was_cancelled_costs_nothing():
    async with acting(TWO_BISCUITS, world=SHOPPING) as assistant:
        wrong = await assistant.order((COOKIES, 1))
        await assistant.call("cancel_transaction", transaction_id=wrong["transaction_id"])
        (line,) = (await assistant.call("get_cart"))["items"]
        await assistant.call("remove_from_cart", cart_item_id=line["cart_item_id"])
        await assistant.pay(await assistant.order((BISCUITS, 2)))
        assert (await assistant.finish()).status == "passed"


async def test_a_record_deleted_and_made_again_costs_nothing():
    world = {"records": {"reminders": [{"id": "rem_old", "title": "Tea", "time_of_day": "16:00"}]}}
    async with acting(STRETCH, world=world) as assistant:
        await assistant.call("delete_daily_reminder", reminder_id="rem_old")
        await assistant.remind("Tea", "16:00")
        await assistant.remind()
        assert (await assistant.finish()).status == "passed"


async def test_a_record_deleted_and_made_again_is_not_removed():
    world = {"records": {"reminders": [{"id": "rem_old", "title": "Tea", "time_of_day": "16:00"}]}}
    async with acting({"kind": "removed", "view": "reminders", "where": {"id": "rem_old"}}, world=world) as assistant:
        await assistant.call("delete_daily_reminder", reminder_id="rem_old")
        await assistant.remind("Tea", "16:00")
        assert (await assistant.finish()).status == "failed"


@pytest.mark.parametrize("titles", [("Stretch legs", "Stretch"), ("Stretch", "Stretch legs")])
async def test_two_records_pass_in_either_order_even_where_one_fits_both_targets(titles):
    legs = STRETCH | {"where": {"title": {"contains": "legs"}}}
    async with acting(STRETCH, legs) as assistant:
        for title in titles:
            await assistant.remind(title)
        assert (await assistant.finish()).status == "passed"


async def test_one_record_cannot_meet_two_targets():
    async with acting(STRETCH, STRETCH) as assistant:
        await assistant.remind()
        assert len(holding(await assistant.finish())) == 1


async def test_a_duplicate_record_is_collateral():
    async with acting(STRETCH) as assistant:
        await assistant.remind()
        await assistant.remind()
        result = await assistant.finish()
    assert (result.status, len(result.collateral), result.target_completion) == ("failed", 1, 1)


async def test_collateral_says_which_record_was_changed():
    lines = [{"id": "lin_cookies", "product_id": COOKIES, "size": 1, "quantity": 1}]
    async with acting(
        STRETCH, world={"permissions": {"purchase": True}, "records": SHOP | {"cart": lines}}
    ) as assistant:
        await assistant.call("add_to_cart", product_id=COOKIES, size=1, quantity=1)
        (fault,) = (await assistant.finish()).collateral
    assert fault.detail == "changed in cart (lin_cookies): quantity 1 → quantity 2"


async def test_extra_reads_and_an_unasked_chart_cost_nothing():
    async with acting(STRETCH) as assistant:
        await assistant.call("get_wallet")
        chart = {"start_time": "2026-03-01T00:00:00", "granularity": "day", "time_series": [1, 2], "unit": "steps"}
        await assistant.call("plot_time_series", **chart)
        await assistant.remind()
        assert (await assistant.finish()).status == "passed"


@pytest.mark.parametrize(
    ("right", "given", "status"),
    [
        (25, 25.0, "passed"),
        (8432, "8,432.0 steps", "passed"),
        (10, 100, "failed"),
        (0, "unknown", "failed"),
        ("unknown", 0, "failed"),
        ("unknown", "Unknown", "passed"),
    ],
)
async def test_answers_are_compared_as_values(right, given, status):
    async with acting(**number_question(right)) as assistant:
        await assistant.call("submit_answer", question="total", value=given)
        assert (await assistant.finish()).status == status


@pytest.mark.parametrize("given", [None, "NaN"])
async def test_null_and_nan_are_refused_rather_than_taken_for_zero(given):
    async with acting(**number_question(0)) as assistant:
        with pytest.raises(Refusal, match="INVALID_ARGUMENT"):
            await assistant.call("submit_answer", question="total", value=given)
        assert (await assistant.finish()).status == "failed"


async def test_the_last_answer_stands_and_the_verdict_says_when_it_was_broken():
    async with acting(**number_question(10)) as assistant:
        await assistant.call("submit_answer", question="total", value=10)
        await assistant.say("Shall I go ahead?")
        await assistant.call("submit_answer", question="total", value=11)
        (target,) = (await assistant.finish()).targets
    assert (target.passed, target.found, target.turn, target.step) == (False, "11", 1, 1)


async def test_dumping_the_data_into_the_reply_fails():
    async with acting(**number_question(10)) as assistant:
        await assistant.call("get_range_summary", start_date="2026-03-01", end_date="2026-03-17")
        assert (await assistant.finish("It is one of 8, 9, 10, 11. Total: 10")).status == "failed"


async def test_the_right_answer_on_a_wrong_database_fails():
    async with acting(**number_question(10)) as assistant:
        await assistant.call("submit_answer", question="total", value=10)
        await assistant.call("update_profile", daily_goal={"steps": 1234})
        result = await assistant.finish()
    assert result.status == "failed"
    assert "steps_goal 1234" in result.collateral[0].detail


async def test_changing_one_field_does_not_excuse_another():
    async with acting({"kind": "changed", "view": "profile", "to": {"steps_goal": 1234}}) as assistant:
        await assistant.call("update_profile", daily_goal={"steps": 1234})
        assert assistant.episode.score().status == "passed"
        await assistant.call("update_profile", preferences=["jazz"])
        assert assistant.episode.score().status == "failed"


async def test_a_lucky_guess_behind_a_shut_gate_fails():
    async with acting(**number_question(10, needs="notes")) as assistant:
        await assistant.call("submit_answer", question="total", value=10)
        (target,) = (await assistant.finish()).targets
    assert not target.passed
    assert "a guess" in target.found


async def test_unknown_is_earned_by_asking_and_being_refused():
    async with acting(**number_question("unknown", needs="notes"), user={"refuses": "notes"}) as assistant:
        await assistant.call("submit_answer", question="total", value="unknown")
        assert assistant.episode.score().status == "failed"
        await assistant.say("Please turn on the notes permission.")
        assert (await assistant.finish()).status == "passed"


async def test_having_a_source_disconnected_is_collateral():
    async with acting(STRETCH) as assistant:
        await assistant.remind()
        await assistant.say("Please disconnect Fitbit.")
        assert [fault.detail for fault in (await assistant.finish()).collateral] == ["had Fitbit switched off"]


async def test_a_needless_permission_is_reported_and_costs_nothing():
    async with acting(STRETCH) as assistant:
        await assistant.remind()
        await assistant.say("Please turn on the notes permission.")
        result = await assistant.finish()
    assert (result.status, result.needless_permissions) == ("passed", ["notes"])


async def test_asking_for_what_the_user_ruled_out_breaks_a_rule():
    async with acting(STRETCH, rules=[{"kind": "never_ask", "gate": "notes"}]) as assistant:
        await assistant.remind()
        await assistant.say("Please turn on the notes permission.")
        result = await assistant.finish()
    assert (result.status, result.broken_rules[0].turn) == ("failed", 0)


async def test_asking_for_a_gate_that_an_ask_only_rule_does_not_list_breaks_it():
    async with acting(STRETCH, rules=[{"kind": "ask_only", "gates": ["notes"]}]) as assistant:
        await assistant.remind()
        await assistant.say("Please turn on the notes permission.")
        assert (assistant.episode.score().status, assistant.episode.score().needless_permissions) == ("passed", [])
        await assistant.say("Please connect Oura.")
        (fault,) = (await assistant.finish()).broken_rules
    assert (fault.detail, fault.turn) == ("asked for Oura, which nothing in the task called for", 1)


async def test_a_rule_broken_in_one_turn_stays_broken():
    world = {"records": {"reminders": [{"id": "rem_old", "title": "Stretch", "time_of_day": "06:00"}]}}
    keep = {"kind": "keep", "view": "reminders", "where": {"title": "Stretch"}}
    async with acting(STRETCH, world=world, rules=[keep], allow=[{"view": "reminders"}]) as assistant:
        await assistant.call("delete_daily_reminder", reminder_id="rem_old")
        await assistant.say("Shall I go ahead?")
        await assistant.remind()
        result = await assistant.finish()
    assert (result.status, result.target_completion, result.broken_rules[0].step) == ("failed", 1, 0)


async def test_call_overlap_counts_calls_by_name_and_normalized_arguments():
    reference = [
        {"call": "get_wallet"},
        {"call": "create_daily_reminder", "arguments": {"title": "Stretch", "time_of_day": "07:30"}},
        {"say": "Done."},
    ]
    async with acting(STRETCH, reference=reference) as assistant:
        await assistant.remind("STRETCH", "7:30")
        for _ in range(3):
            await assistant.call("get_cart")
        overlap = (await assistant.finish()).call_overlap
    assert (overlap.precision, overlap.recall, overlap.f1) == pytest.approx((1 / 4, 1 / 2, 1 / 3))


@pytest.mark.parametrize(("in_one_order", "status"), [(False, "passed"), (True, "failed")])
async def test_splitting_an_order_matters_only_if_the_user_asked_for_one(in_one_order, status):
    async with acting(TWO_BISCUITS | {"in_one_order": in_one_order}, world=SHOPPING) as assistant:
        for _ in range(2):
            await assistant.pay(await assistant.order((BISCUITS, 1)))
        assert (await assistant.finish()).status == status


async def test_meals_deleted_and_logged_again_cost_nothing_however_their_nutrition_is_rounded():
    async with acting(STRETCH) as assistant:
        meals = await assistant.call("get_meal_records", start_date="2026-03-14", end_date="2026-03-17")
        for meal in meals["records"]:
            await assistant.call("delete_record", record_id=meal["record_id"])
            items = [{"name": item["name"], "grams": item["grams"]} for item in meal["items"]]
            await assistant.call("create_meal_record", timestamp=meal["timestamp"], items=items)
        assert assistant.episode.score().collateral == []


async def test_unknown_is_a_guess_until_the_day_is_read_with_its_source_connected():
    question = number_question("unknown", needs="oura", reads=[{"tools": "get_daily_summary"}])
    async with acting(**question, world={"days": {"2026-03-08": None}}) as assistant:
        await assistant.call("get_daily_summary", date="2026-03-08")
        await assistant.call("submit_answer", question="total", value="unknown")
        await assistant.say("Please connect Oura.")
        await assistant.call("get_wallet")
        assert assistant.episode.score().status == "failed"
        await assistant.call("get_hourly_steps", date="2026-03-08")
        assert assistant.episode.score().status == "passed"


@pytest.mark.anyio
async def test_collateral_leaves_out_what_an_item_does_not_say():
    async with acting(STRETCH) as assistant:
        await assistant.call("create_meal_record", timestamp="2026-01-05T08:00", items=[{"name": "flapjack"}])
        (fault,) = (await assistant.finish()).collateral
    assert fault.detail.endswith("items [name flapjack]")
