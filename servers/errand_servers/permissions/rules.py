"""Whether a gate is open, and the refusal when it isn't."""

from errand_servers.errors import Code, Refusal
from errand_servers.gates import LABELS, PERMISSIONS, Gate
from errand_servers.permissions.tables import Permission, Source
from errand_servers.wallet.tables import Wallet
from errand_servers.world import World


def is_open(world: World, gate: Gate) -> bool:
    if gate == "vip":
        last_day = world.one(Wallet).vip_until
        return last_day is not None and world.today <= last_day
    if gate in PERMISSIONS:
        permission = world.get(Permission, gate)
        return permission is not None and permission.allowed
    source = world.get(Source, gate)
    return source is not None and source.connected


def require(world: World, gate: Gate) -> None:
    if is_open(world, gate):
        return
    if gate == "vip":
        raise Refusal(Code.SUBSCRIPTION_REQUIRED, "This needs an active VIP membership.")
    if gate in PERMISSIONS:
        raise Refusal(Code.PERMISSION_DENIED, f"This needs {LABELS[gate]}, which is off. Only the user can turn it on.")
    if world.get(Source, gate) is None:
        raise Refusal(Code.SOURCE_NOT_CONNECTED, f"source_name: {gate} is not one of the user's sources.")
    raise Refusal(Code.SOURCE_NOT_CONNECTED, f"source_name: {gate} is not connected. Only the user can connect it.")
