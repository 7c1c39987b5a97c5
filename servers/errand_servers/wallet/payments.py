"""The life of a transaction. Only this file moves money, so the balance is always the ledger's sum."""

import datetime as dt
from typing import Any

from errand_servers.errors import Code, Refusal
from errand_servers.health.booking import start_of
from errand_servers.health.medical_tables import Appointment
from errand_servers.lookup import find
from errand_servers.permissions.rules import is_open, require
from errand_servers.shopping import cart
from errand_servers.shopping.prices import voucher_cents
from errand_servers.shopping.tables import CartItem
from errand_servers.wallet.tables import Plan, Transaction, TransactionKind, Voucher, Wallet
from errand_servers.world import World

PLAN_DAYS: dict[Plan, int] = {"1_month": 30, "3_months": 90, "1_year": 365}
_SOME_DAYS = dt.timedelta(days=3, hours=1, minutes=47)


def record(world: World, kind: TransactionKind, total_cents: int, description: str, **details: Any) -> Transaction:
    """Enter a pending transaction in the ledger."""
    transaction = Transaction(
        kind=kind, status="pending", total_cents=total_cents, description=description, created_at=world.now, **details
    )
    return world.add(transaction)


def enter_past(world: World, kind: TransactionKind, total_cents: int, description: str, **details: Any) -> Transaction:
    """For planting: enter a payment that was made some days ago. The balance is the planter's to set."""
    transaction = record(world, kind, total_cents, description, **details)
    transaction.status, transaction.created_at = "paid", world.now - _SOME_DAYS
    return transaction


def top_up(world: World, cents: int) -> Transaction:
    wallet = world.one(Wallet)
    return _settle(wallet, record(world, "top_up", cents, "Wallet top-up"))


def refund(world: World, payment: Transaction) -> Transaction:
    wallet = world.one(Wallet)
    payment.status = "refunded"
    description = f"Refund: {payment.description}"
    credit = record(world, "refund", payment.total_cents, description, appointment_id=payment.appointment_id)
    return _settle(wallet, credit)


def pay(world: World, transaction: Transaction) -> None:
    _check_pending(transaction, "paid")
    wallet = world.one(Wallet)
    if transaction.kind == "order":
        _fill_order(world, transaction)
    elif transaction.plan:
        _extend_membership(wallet, transaction.plan, world.today)
    elif transaction.appointment_id:
        _book(world, find(world, Appointment, "appointment_id", transaction.appointment_id))
    _settle(wallet, transaction)


def cancel(world: World, transaction: Transaction) -> None:
    _check_pending(transaction, "cancelled")
    transaction.status = "cancelled"
    if transaction.kind == "order":
        lines = world.all(CartItem)
        for line in transaction.items:
            cart.put(world, lines, line["product_id"], line["size"], line["quantity"])
    elif transaction.appointment_id:
        find(world, Appointment, "appointment_id", transaction.appointment_id).status = "cancelled"


def _check_pending(transaction: Transaction, outcome: str) -> None:
    if transaction.status != "pending":
        message = (
            f"transaction_id: {transaction.id} is already {transaction.status}; only a pending one can be {outcome}."
        )
        raise Refusal(Code.CONFLICT, message)


def _settle(wallet: Wallet, transaction: Transaction) -> Transaction:
    transaction.status = "paid"
    shortfall = -(wallet.balance_cents + transaction.balance_change_cents)
    if shortfall > 0:
        raise Refusal(
            Code.INSUFFICIENT_BALANCE,
            f"The balance is ${wallet.balance_cents / 100:.2f} and the total is ${transaction.total_cents / 100:.2f}: "
            f"${shortfall / 100:.2f} short.",
        )
    wallet.balance_cents += transaction.balance_change_cents
    return transaction


def _fill_order(world: World, order: Transaction) -> None:
    require(world, "purchase")
    products = cart.products_by_id(world, [line["product_id"] for line in order.items])
    units = cart.units_in_stock(order.items, products)
    if order.voucher_id:
        voucher = find(world, Voucher, "voucher_id", order.voucher_id)
        # Only its conditions matter here: the total that the user was shown stands.
        voucher_cents(voucher, cart.spend_by_brand(order.items, products), is_open(world, "vip"), world.today)
        voucher.used = True
    for product_id, count in units.items():
        products[product_id].stock -= count


def _extend_membership(wallet: Wallet, plan: Plan, today: dt.date) -> None:
    yesterday = today - dt.timedelta(days=1)
    last_day = max(wallet.vip_until or yesterday, yesterday)
    length = dt.timedelta(days=PLAN_DAYS[plan])
    if dt.date.max - last_day < length:
        raise Refusal(Code.CONFLICT, f"Membership already runs until {last_day} and can't be extended.")
    wallet.vip_until = last_day + length


def _book(world: World, appointment: Appointment) -> None:
    if start_of(appointment) <= world.now:
        raise Refusal(Code.CONFLICT, "transaction_id: the appointment's time has passed, so its fee can't be paid.")
    appointment.status = "booked"
