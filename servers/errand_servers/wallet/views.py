"""A transaction as every tool shows it."""

import datetime as dt

from errand_servers.registry import Output
from errand_servers.wallet.tables import Plan, Transaction, TransactionKind, TransactionStatus


class OrderedItem(Output):
    product_id: str
    name: str
    size: int
    quantity: int
    line_total: float


class TransactionView(Output):
    transaction_id: str
    kind: TransactionKind
    status: TransactionStatus
    total: float
    description: str
    created_at: dt.datetime
    items: list[OrderedItem]
    voucher_id: str | None
    vip_duration: Plan | None
    appointment_id: str | None


def transaction_view(transaction: Transaction) -> TransactionView:
    return TransactionView.of(
        transaction,
        transaction_id=transaction.id,
        total=transaction.total_cents / 100,
        items=[{**line, "line_total": line["line_cents"] / 100} for line in transaction.items],
        vip_duration=transaction.plan,
    )
