import pytest

from errand_servers.shopping.cart import MAX_LINES
from errand_servers.shopping.tables import Product
from tests.servers.sandbox import wait

pytestmark = pytest.mark.anyio


async def order(box, product="bar", quantity=1, voucher=None):
    await box("add_to_cart", product_id=product, size=6, quantity=quantity)
    return await box("prepare_order", voucher_id=voucher)


def visit(provider="doc", date="2026-03-21", time="06:00", duration=45):
    return {"provider_id": provider, "date": date, "time": time, "duration": duration, "reason": "Check-up"}


async def test_the_catalog_lists_every_product_once_at_fifteen_a_page(shut):
    first = await shut("browse_items")
    items = await shut.every_page("browse_items", "items")
    assert len(first["items"]) == 15
    assert [item["product_id"] for item in items] == [product.id for product in shut.world.all(Product)]
    assert (items[-1]["lowest_unit_price"], items[-1]["lowest_vip_unit_price"]) == (1.67, 1.25)
    await shut.refused("INVALID_ARGUMENT", "browse_items", page=first["pages"] + 1)


async def test_a_vip_discount_lasts_as_long_as_membership(box):
    option = {"size": 6, "price": 7.5, "list_price": 10, "vip_price": 7.5}
    assert (await box("inspect_item", product_id="tea"))["options"][1] == option
    wait(box.world, days=30)
    assert (await box("inspect_item", product_id="tea"))["options"][1] == option | {"price": 10}


async def test_the_same_product_and_size_share_a_line(shut):
    first = await shut("add_to_cart", product_id="tea", size="6-pack", quantity="2")
    await shut("add_to_cart", product_id="tea", size=6, quantity=1)
    cart = await shut("get_cart")
    assert cart["items"] == [first | {"quantity": 3, "line_total": 30}]
    assert (cart["total"], cart["vip_total"]) == (30, 22.5)
    await shut("remove_from_cart", cart_item_id=first["cart_item_id"])
    assert (await shut("get_cart"))["items"] == []


async def test_stock_counts_the_units_of_the_whole_cart(shut):
    await shut.refused("OUT_OF_STOCK", "add_to_cart", product_id="bar", size=1, quantity=5000)
    await shut("add_to_cart", product_id="bar", size=6, quantity=5)
    await shut.refused("OUT_OF_STOCK", "add_to_cart", product_id="bar", size=1, quantity=4)
    await shut("add_to_cart", product_id="bar", size=1, quantity=3)
    assert "1, 6" in await shut.refused("INVALID_ARGUMENT", "add_to_cart", product_id="bar", size=2, quantity=1)


async def test_a_full_cart_can_be_read_and_ordered_but_not_added_to(box):
    stocked = [product for product in box.world.all(Product) if product.stock >= product.packs[0]["size"]]
    for key, size in [(product.id, product.packs[0]["size"]) for product in stocked[:MAX_LINES]]:
        await box("add_to_cart", product_id=key, size=size, quantity=1)
    await box.refused("CONFLICT", "add_to_cart", product_id="tea", size=1, quantity=1)
    assert len((await box("get_cart"))["items"]) == len((await box("prepare_order"))["items"]) == MAX_LINES


async def test_an_order_takes_money_stock_and_voucher_once_and_only_when_paid(box):
    pending = await order(box, quantity=2, voucher="tenth")
    assert (pending["status"], pending["total"], (await box("get_cart"))["items"]) == ("pending", 18, [])
    assert (await box("get_wallet"))["balance"] == 100
    await box.pay(pending)
    await box.cannot_pay("CONFLICT", pending)
    await box.refused("CONFLICT", "cancel_transaction", transaction_id=pending["transaction_id"])
    wallet = await box("get_wallet")
    assert wallet["balance"] == 82
    assert {"tenth", "stale"} & {voucher["voucher_id"] for voucher in wallet["vouchers"]} == {"stale"}
    assert (await box("inspect_item", product_id="bar"))["stock"] == 21


async def test_cancelling_an_order_puts_its_items_back_in_the_cart(box):
    await box.refused("CONFLICT", "prepare_order")
    pending = await order(box, quantity=2)
    await box("add_to_cart", product_id="bar", size=6, quantity=1)
    await box("cancel_transaction", transaction_id=pending["transaction_id"])
    assert [item["quantity"] for item in (await box("get_cart"))["items"]] == [3]
    await box.cannot_pay("CONFLICT", pending)


@pytest.mark.parametrize(("voucher", "why"), [("stale", "expired"), ("members", "VIP"), ("acme", "$20.00 on Acme")])
async def test_a_voucher_that_does_not_apply_refuses_the_order_and_says_why(shut, voucher, why):
    await shut("set_purchase_permission", allow=True)
    await shut("add_to_cart", product_id="bar", size=6, quantity=1)
    await shut("add_to_cart", product_id="tea", size=6, quantity=9)
    assert why in await shut.refused("VOUCHER_NOT_APPLICABLE", "prepare_order", voucher_id=voucher)


async def test_a_voucher_reduces_only_its_brand_and_never_below_zero(box):
    await box("add_to_cart", product_id="tea", size=6, quantity=1)
    assert (await order(box, quantity=2, voucher="acme"))["total"] == 17.5
    assert (await order(box, voucher="huge"))["total"] == 0


async def test_paying_checks_permission_stock_voucher_and_balance_again(box):
    first, same_stock = await order(box, quantity=3, voucher="tenth"), await order(box, quantity=3)
    same_voucher, expiring = await order(box, "tea", voucher="tenth"), await order(box, "tea", voucher="members")
    dear = await order(box, "tea", quantity=10)
    await box("set_purchase_permission", allow=False)
    await box.cannot_pay("PERMISSION_DENIED", first)
    await box("set_purchase_permission", allow=True)
    await box.pay(first)
    await box.cannot_pay("OUT_OF_STOCK", same_stock)
    await box.cannot_pay("VOUCHER_NOT_APPLICABLE", same_voucher)
    assert "$2.00 short" in await box.cannot_pay("INSUFFICIENT_BALANCE", dear)
    wait(box.world, days=1)
    await box.cannot_pay("VOUCHER_NOT_APPLICABLE", expiring)


async def test_the_prepared_total_stands_after_membership_ends(box):
    pending = await order(box, "tea")
    wait(box.world, days=40)
    assert (await box.pay(pending))["balance"] == 92.5


async def test_membership_extends_from_its_last_day_and_ends_by_the_clock(box):
    assert (await box("get_wallet"))["vip_until"] == "2026-04-16"
    receipt = await box.pay(await box("upgrade_membership_request", vip_duration="3 Months"))
    assert (receipt["total"], receipt["vip_until"]) == (50, "2026-07-15")
    wait(box.world, days=119)
    await box("med_get_user_profile")
    wait(box.world, days=1)
    await box.refused("SUBSCRIPTION_REQUIRED", "med_get_user_profile")
    assert not (await box("get_wallet"))["vip"]


async def test_top_ups_are_whole_cents_within_bounds(shut):
    for amount in (0, -5, 0.001, 1.005, 10_000.01, True, "NaN", None):
        await shut.refused("INVALID_ARGUMENT", "top_up_wallet", amount=amount)
    for amount in (0.1, 0.2, "19.99", 10_000):
        receipt = await shut("top_up_wallet", amount=amount)
    assert receipt["balance"] == 10_020.29


async def test_cancelling_a_paid_appointment_refunds_it_once_and_frees_the_slot(box):
    pending = await box("med_create_appointment", **visit())
    assert (await box.pay(pending))["balance"] == 60
    assert (await box("med_cancel_appointment", appointment_id=pending["appointment_id"]))["refund"] == 40
    await box.refused("CONFLICT", "med_cancel_appointment", appointment_id=pending["appointment_id"])
    assert (await box("get_wallet"))["balance"] == 100
    await box("med_create_appointment", **visit())


@pytest.mark.parametrize(
    "tool", [("cancel_transaction", "transaction_id"), ("med_cancel_appointment", "appointment_id")]
)
async def test_a_pending_appointment_and_its_fee_are_cancelled_together(box, tool):
    name, key = tool
    pending = await box("med_create_appointment", **visit())
    await box(name, **{key: pending[key]})
    assert (await box("get_transactions"))["transactions"][0]["status"] == "cancelled"
    appointments = (await box("med_get_resources", resource_type="appointments"))["appointments"]
    assert [row["status"] for row in appointments if row["provider_id"] == "doc"] == ["cancelled"]


async def test_an_appointment_needs_a_free_future_slot_that_overlaps_no_other(box):
    await box("med_create_appointment", **visit())
    for clash in (visit(), visit("dentist", time="06:30"), visit(time="12:00")):
        await box.refused("CONFLICT", "med_create_appointment", **clash)
    for wrong in (visit(date="2026-03-18", time="09:00"), visit(date="2026-03-22", duration=46)):
        await box.refused("INVALID_ARGUMENT", "med_create_appointment", **wrong)
    doc = (await box("med_get_provider_list"))["providers"][-2]
    assert doc["free_slots"] == [{"date": "2026-03-21", "times": ["06:30"]}, {"date": "2026-03-22", "times": ["06:00"]}]


async def test_a_past_appointment_can_be_neither_cancelled_nor_paid(box):
    booked = await box("med_create_appointment", **visit())
    unpaid = await box("med_create_appointment", **visit(date="2026-03-22"))
    await box.pay(booked)
    wait(box.world, days=5)
    await box.refused("CONFLICT", "med_cancel_appointment", appointment_id=booked["appointment_id"])
    await box.cannot_pay("CONFLICT", unpaid)
