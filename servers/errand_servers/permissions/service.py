"""The permissions service: the user's switches, which other services declare."""

from errand_servers.permissions.tables import Permission, Source
from errand_servers.permissions.tools import tools
from errand_servers.service import Service

permissions = Service("permissions")
permissions.include(tools)
# Only the user changes these. The scorer has a rule of its own for what they switch off on request.
permissions.table(Permission, plantable=False, clearable=False, on_phone=False, harmless=True)
permissions.table(Source, plantable=False, clearable=False, on_phone=False, harmless=True)
