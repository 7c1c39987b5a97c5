"""Whether a gate is open, and the refusal when it isn't."""

from typing import NoReturn

from sqlalchemy import String, func, literal_column, union_all
from sqlmodel import col, select

from errand_servers.errors import Code, Refusal
from errand_servers.gates import Gate, is_permission, label_of
from errand_servers.permissions.tables import Permission, Source
from errand_servers.wallet.tables import Wallet
from errand_servers.world import World
from errand_servers.world.plain import Statement
from errand_servers.world.schema import Clock

_TODAY = select(func.date(Clock.now)).scalar_subquery()
_OPEN_GATES: Statement = union_all(
    select(col(Permission.id)).where(col(Permission.allowed)),
    select(col(Source.id)).where(col(Source.connected)),
    select(literal_column("'vip'", String)).where(col(Wallet.vip_until) >= _TODAY),
)


def is_open(world: World, gate: Gate) -> bool:
    return (gate,) in world.remembered(_OPEN_GATES)


def require(world: World, *gates: Gate) -> None:
    """Refuse at the first of these gates that is shut."""
    for gate in gates:
        if not is_open(world, gate):
            _refuse(world, gate)


def _refuse(world: World, gate: Gate) -> NoReturn:
    if gate == "vip":
        raise Refusal(Code.SUBSCRIPTION_REQUIRED, "This needs an active VIP membership.")
    if is_permission(gate):
        raise Refusal(
            Code.PERMISSION_DENIED, f"This needs {label_of(gate)}, which is off. Only the user can turn it on."
        )
    if world.get(Source, gate) is None:
        raise Refusal(Code.SOURCE_NOT_CONNECTED, f"source_name: {gate} is not one of the user's sources.")
    raise Refusal(Code.SOURCE_NOT_CONNECTED, f"source_name: {gate} is not connected. Only the user can connect it.")
