"""The services, and which role may use which tools."""

from errand_servers.registry import Service, Tool

SERVICES: dict[str, Service] = {}
ASSISTANT_TOOLS: dict[str, Tool] = {}
USER_TOOLS: dict[str, Tool] = {}
