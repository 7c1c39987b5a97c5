"""The wallet, its vouchers and its ledger."""

import datetime as dt
from typing import Literal

from sqlmodel import Field
from typing_extensions import TypedDict

from errand_servers.world import Row, json_column, stamp_column, text_column

Plan = Literal["1_month", "3_months", "1_year"]
TransactionKind = Literal["order", "membership", "appointment", "top_up", "refund"]
TransactionStatus = Literal["pending", "paid", "cancelled", "refunded"]

PLAN_CENTS: dict[Plan, int] = {"1_month": 2000, "3_months": 5000, "1_year": 15000}


class Wallet(Row, table=True):
    view = "wallet"

    id: int = Field(default=1, primary_key=True)
    balance_cents: int = 0
    vip_until: dt.date | None = None
    """The last day of membership."""


class Voucher(Row, table=True):
    """Either a percentage or a fixed amount off. With a brand, only that brand's lines count and are reduced."""

    view = "vouchers"
    id_prefix = "vch"

    id: str = Field(default="", primary_key=True)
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

    id: str = Field(default="", primary_key=True)
    kind: TransactionKind = text_column()
    status: TransactionStatus = text_column()
    total_cents: int
    description: str
    created_at: dt.datetime = stamp_column()
    items: list[OrderLine] = json_column(default_factory=list)
    voucher_id: str | None = None
    plan: Plan | None = text_column(default=None)
    appointment_id: str | None = None

    @property
    def balance_change_cents(self) -> int:
        if self.status in ("pending", "cancelled"):
            return 0
        return self.total_cents if self.kind in ("top_up", "refund") else -self.total_cents
