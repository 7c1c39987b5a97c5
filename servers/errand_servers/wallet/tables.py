"""The wallet, its vouchers and its ledger."""

import datetime as dt
from typing import Literal

from typing_extensions import TypedDict

from errand_servers.world import Row

Plan = Literal["1_month", "3_months", "1_year"]
TransactionKind = Literal["order", "membership", "appointment", "top_up", "refund"]
TransactionStatus = Literal["pending", "paid", "cancelled", "refunded"]

PLAN_CENTS: dict[Plan, int] = {"1_month": 2000, "3_months": 5000, "1_year": 15000}


class Wallet(Row, table=True):
    view = "wallet"

    id: int = 1
    balance_cents: int = 0
    vip_until: dt.date | None = None
    """The last day of membership."""


class Voucher(Row, table=True):
    """Either a percentage or a fixed amount off. With a brand, only that brand's lines count and are reduced."""

    view = "vouchers"
    id_prefix = "vch"

    id: str = ""
    title: str
    percent_off: int = 0
    amount_off_cents: int = 0
    brand: str | None = None
    min_spend_cents: int = 0
    expiry_date: dt.date
    """The last day on which it works."""
    vip_only: bool = False
    used: bool = False


class OrderLine(TypedDict):
    product_id: str
    name: str
    size: int
    quantity: int
    line_cents: int


class Transaction(Row, table=True):
    """A refunded payment stays in the ledger, beside the refund that undoes it."""

    view = "transactions"
    id_prefix = "txn"

    id: str = ""
    kind: TransactionKind
    status: TransactionStatus
    total_cents: int
    description: str
    created_at: dt.datetime
    items: list[OrderLine] = []
    voucher_id: str | None = None
    plan: Plan | None = None
    appointment_id: str | None = None

    @property
    def balance_change_cents(self) -> int:
        if self.status in ("pending", "cancelled"):
            return 0
        return self.total_cents if self.kind in ("top_up", "refund") else -self.total_cents
