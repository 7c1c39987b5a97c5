"""The services, and which role may use which tools."""

from errand_servers import user
from errand_servers.cards import tools as chat
from errand_servers.health import (
    activity,
    charts,
    hourly,
    meals,
    medical,
    notes,
    profile,
    raw_data,
    recommendations,
    reminders,
    summaries,
)
from errand_servers.permissions import tools as permissions
from errand_servers.registry import Service, Tool
from errand_servers.shopping import tools as shopping
from errand_servers.wallet import tools as wallet

# Each file has its own part of the service, so that the order of tools doesn't depend on the order of imports.
_HEALTH = (profile, summaries, hourly, activity, meals, reminders, notes, charts, recommendations, raw_data, medical)

SERVICES: dict[str, Service] = {
    "health": Service("health", {name: tool for part in _HEALTH for name, tool in part.health.tools.items()}),
    "shopping": shopping.shopping,
    "wallet": wallet.wallet,
    "permissions": permissions.permissions,
    "chat": chat.chat,
}
ASSISTANT_TOOLS: dict[str, Tool] = {name: tool for service in SERVICES.values() for name, tool in service.tools.items()}
USER_TOOLS: dict[str, Tool] = user.user.tools
