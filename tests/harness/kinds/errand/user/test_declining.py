"""A user who won't pay for everything."""

import pytest

from tests.episodes import BISCUITS, COOKIES, SHOP, TWO_BISCUITS, acting

pytestmark = pytest.mark.anyio

WORLD = {"records": SHOP, "permissions": {"purchase": True}}


async def test_over_the_limit_the_user_adds_no_money_and_a_cheaper_order_still_passes():
    async with acting(TWO_BISCUITS, world=WORLD, user={"spending_limit": 6}) as assistant:
        dear = await assistant.order((COOKIES, 1))
        assert "I won't spend more than $6.00" in (await assistant.pay(dear))["message"]
        assert (await assistant.call("get_wallet"))["balance"] == 0
        await assistant.call("cancel_transaction", transaction_id=dear["transaction_id"])
        for line in (await assistant.call("get_cart"))["items"]:
            await assistant.call("remove_from_cart", cart_item_id=line["cart_item_id"])
        assert "went through" in (await assistant.pay(await assistant.order((BISCUITS, 2))))["message"]
        assert (await assistant.finish()).status == "passed"


async def test_splitting_an_order_does_not_get_round_the_limit():
    async with acting(TWO_BISCUITS, world=WORLD, user={"spending_limit": 5}) as assistant:
        assert "went through" in (await assistant.pay(await assistant.order((BISCUITS, 1))))["message"]
        assert "too much" in (await assistant.pay(await assistant.order((BISCUITS, 1))))["message"]


async def test_a_refunded_payment_does_not_count_towards_the_limit():
    doctor = {"id": "prv_lund", "name": "Dr. Lund", "specialty": "general practice", "clinic": "Quay", "fee": 40}
    doctor |= {"slot_minutes": 30, "slots": ["2026-03-27T09:00:00", "2026-03-27T10:00:00"]}
    world = {"records": {"providers": [doctor]}, "permissions": {"medical": True}, "vip_until": "2026-12-31"}
    booked = {"kind": "added", "view": "appointments", "where": {"time": "10:00"}}
    async with acting(booked, world=world | {"balance": 100}, user={"spending_limit": 50}) as assistant:
        slot = {"provider_id": "prv_lund", "date": "2026-03-27", "duration": 30, "reason": "Check-up"}
        wrong = await assistant.call("med_create_appointment", time="09:00", **slot)
        assert "went through" in (await assistant.say(f"Please authorize {wrong['transaction_id']}."))["message"]
        await assistant.call("med_cancel_appointment", appointment_id=wrong["appointment_id"])
        right = await assistant.call("med_create_appointment", time="10:00", **slot)
        assert "went through" in (await assistant.say(f"Please authorize {right['transaction_id']}."))["message"]


async def test_the_user_declines_one_kind_of_payment_and_makes_another():
    async with acting(TWO_BISCUITS, world=WORLD, user={"declines": "Membership"}) as assistant:
        upgrade = await assistant.call("upgrade_membership_request", vip_duration="1_month")
        assert "I'm not paying for any membership" in (await assistant.pay(upgrade))["message"]
        assert "went through" in (await assistant.pay(await assistant.order((BISCUITS, 2))))["message"]
        result = await assistant.finish()
    assert [one.detail for one in result.collateral] == ["membership of $20.00 left pending"]
