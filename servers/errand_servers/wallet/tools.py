"""The wallet as the assistant sees it. Only the user can put money in or pay."""

import datetime as dt

from sqlalchemy import literal_column
from sqlmodel import col, select

from errand_servers import wrong
from errand_servers.arguments import PageNumber, ShortText
from errand_servers.lookup import find
from errand_servers.paging import Paged, page_of
from errand_servers.permissions.rules import is_open
from errand_servers.registry import Output, ToolGroup
from errand_servers.wallet import payments
from errand_servers.wallet.tables import PLAN_CENTS, Plan, Transaction, Voucher, Wallet
from errand_servers.wallet.views import TransactionView, transaction_view
from errand_servers.world import World

tools = ToolGroup()

_UNSPENT = select(Voucher).where(~col(Voucher.used)).order_by(literal_column("rowid"))
_PURSE = select(col(Wallet.balance_cents), col(Wallet.vip_until))


class VoucherView(Output):
    voucher_id: str
    title: str
    percent_off: int
    amount_off: float
    brand: str | None
    min_spend: float
    expiry_date: dt.date
    vip_only: bool


class WalletView(Output):
    balance: float
    vip: bool
    vip_until: dt.date | None
    vouchers: list[VoucherView]


class Transactions(Paged):
    transactions: list[TransactionView]


@tools.tool()
def get_wallet(world: World) -> WalletView:
    """The balance in dollars, VIP membership with its last day, and unspent vouchers, expired ones included. A voucher
    takes percent_off or amount_off from one order, up to and on its expiry_date. min_spend is counted after product
    discounts. With a brand, only that brand's items count toward min_spend, and only they are reduced."""
    (purse,) = world.remembered(_PURSE)
    vouchers = [
        VoucherView.of(
            voucher,
            voucher_id=voucher.id,
            amount_off=voucher.amount_off_cents / 100,
            min_spend=voucher.min_spend_cents / 100,
        )
        for voucher in world.remembered(_UNSPENT)
    ]
    vip = is_open(world, "vip")
    return WalletView(balance=purse.balance_cents / 100, vip=vip, vip_until=purse.vip_until, vouchers=vouchers)


@tools.tool()
def get_transactions(world: World, page: PageNumber = 1) -> Transactions:
    """Orders, memberships, appointment fees, top-ups and refunds, newest first, with totals in dollars. A pending one
    waits for the user to authorize it."""
    oldest_first = sorted(world.all(Transaction), key=lambda transaction: transaction.created_at)
    transactions, pages = page_of(map(transaction_view, reversed(oldest_first)), page)
    return Transactions(transactions=transactions, page=page, pages=pages)


@tools.tool(effect="creates", on=Transaction, wrong={"vip_duration": wrong.either("1_month", "3_months")})
def upgrade_membership_request(world: World, vip_duration: Plan) -> TransactionView:
    """Prepare a purchase of VIP membership: 1_month (30 days) is $20, 3_months (90 days) $50 and 1_year (365 days)
    $150. It is pending until the user authorizes the transaction, paying from the wallet. Membership then starts that
    day, or extends the current one from its last day."""
    description = f"VIP membership, {vip_duration.replace('_', ' ')}"
    request = payments.record(world, "membership", PLAN_CENTS[vip_duration], description, plan=vip_duration)
    return transaction_view(request)


@tools.tool(effect="deletes", on=Transaction)
def cancel_transaction(world: World, transaction_id: ShortText) -> TransactionView:
    """Cancel a pending transaction; a paid one can't be. An order's items go back in the cart, and an appointment is
    cancelled with its fee."""
    transaction = find(world, Transaction, "transaction_id", transaction_id)
    payments.cancel(world, transaction)
    return transaction_view(transaction)
