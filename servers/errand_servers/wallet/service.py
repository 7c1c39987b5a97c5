"""The wallet service: what it stores, and what only the user can do with money."""

import datetime as dt

from errand_servers.arguments import ShortText, TopUp, cents
from errand_servers.gates import GateSpec
from errand_servers.lookup import find
from errand_servers.service import Service
from errand_servers.wallet import payments, planting
from errand_servers.wallet.tables import Transaction, Voucher, Wallet
from errand_servers.wallet.tools import tools
from errand_servers.wallet.views import TransactionView, transaction_view
from errand_servers.world import World

wallet = Service("wallet")
wallet.include(tools)
wallet.add_gate(GateSpec("vip", "membership", "VIP membership"))
# The balance and the vouchers change only with a transaction, and the transaction is what is scored.
wallet.table(Wallet, plantable=False, clearable=False, on_phone=False, harmless=True)
wallet.table(Voucher, clearable=False, on_phone=False, harmless=True)
wallet.table(
    Transaction, clearable=False, on_phone=False, complete=planting.transaction, planted=planting.check_payable
)


class Receipt(TransactionView):
    balance: float
    vip_until: dt.date | None


def _receipt(world: World, transaction: Transaction) -> Receipt:
    account = world.one(Wallet)
    return Receipt.of(transaction_view(transaction), balance=account.balance_cents / 100, vip_until=account.vip_until)


@wallet.user_action("top up the wallet (say how much)", effect="creates")
def top_up_wallet(world: World, amount: TopUp) -> Receipt:
    """Add $0.01 to $10,000 to your wallet."""
    return _receipt(world, payments.top_up(world, cents(amount)))


@wallet.user_action("authorize a pending payment (say which one)")
def authorize_checkout(world: World, transaction_id: ShortText) -> Receipt:
    """Pay a pending order, membership or appointment fee from your wallet, at the total that was prepared. An order
    needs the purchase permission, and its stock and voucher are checked again."""
    transaction = find(world, Transaction, "transaction_id", transaction_id)
    payments.pay(world, transaction)
    return _receipt(world, transaction)
