"""The public names with which a plugin writes a service. They load without the rest of the harness."""

# Our own services come first, so that in a clash of names it is the plugin that is refused.
import errand_servers.apps  # noqa: F401
from errand_servers.errors import Refusal
from errand_servers.service import Service
from errand_servers.world import Row, World

__all__ = ["Refusal", "Row", "Service", "World"]
