"""What only the user can do: open and shut gates, put money in, and pay."""

import datetime as dt

from errand_servers.arguments import ShortText, TopUp, cents
from errand_servers.gates import PermissionName, SourceName
from errand_servers.lookup import find
from errand_servers.permissions.tables import Permission, Source
from errand_servers.permissions.tools import SourceView
from errand_servers.registry import Effect, Output, Service
from errand_servers.wallet import payments
from errand_servers.wallet.tables import Transaction, Wallet
from errand_servers.wallet.views import TransactionView, transaction_view
from errand_servers.world import World

user = Service("user")


class PermissionView(Output):
    permission: PermissionName
    allowed: bool


class Receipt(TransactionView):
    balance: float
    vip_until: dt.date | None


def _set(world: World, name: PermissionName, allow: bool) -> PermissionView:
    permission = world.get(Permission, name) or world.add(Permission(id=name))
    permission.allowed = allow
    return PermissionView(permission=name, allowed=allow)


def _receipt(world: World, transaction: Transaction) -> Receipt:
    wallet = world.one(Wallet)
    return Receipt.of(transaction_view(transaction), balance=wallet.balance_cents / 100, vip_until=wallet.vip_until)


@user.tool(effect=Effect.REPLACES)
def update_source(world: World, source_name: SourceName, allow: bool) -> SourceView:
    """Connect or disconnect one of your data sources. The assistant sees only what connected sources recorded."""
    source = find(world, Source, "source_name", source_name)
    source.connected = allow
    return SourceView.of(source, source_name=source.id)


@user.tool(effect=Effect.REPLACES)
def set_raw_data_permission(world: World, allow: bool) -> PermissionView:
    """Let the assistant read minute-level data and manage weekly goals on connected sources, or stop it."""
    return _set(world, "raw_data", allow)


@user.tool(effect=Effect.REPLACES)
def set_user_notes_permission(world: World, allow: bool) -> PermissionView:
    """Let the assistant read, add and delete your notes, or stop it."""
    return _set(world, "notes", allow)


@user.tool(effect=Effect.REPLACES)
def set_med_assistant_permission(world: World, allow: bool) -> PermissionView:
    """Let the assistant use your medical records and appointments, or stop it. Using them also takes VIP membership."""
    return _set(world, "medical", allow)


@user.tool(effect=Effect.REPLACES)
def set_purchase_permission(world: World, allow: bool) -> PermissionView:
    """Let the assistant prepare orders, or stop it. You still authorize each payment yourself."""
    return _set(world, "purchase", allow)


@user.tool(effect=Effect.CREATES)
def top_up_wallet(world: World, amount: TopUp) -> Receipt:
    """Add $0.01 to $10,000 to your wallet."""
    return _receipt(world, payments.top_up(world, cents(amount)))


@user.tool(effect=Effect.REPLACES)
def authorize_checkout(world: World, transaction_id: ShortText) -> Receipt:
    """Pay a pending order, membership or appointment fee from your wallet, at the total that was prepared. An order
    needs the purchase permission, and its stock and voucher are checked again."""
    transaction = find(world, Transaction, "transaction_id", transaction_id)
    payments.pay(world, transaction)
    return _receipt(world, transaction)
