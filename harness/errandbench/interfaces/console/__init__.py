"""The console: a page on which a person plays the user, and watches what the assistant does."""

from errandbench.interfaces.console.routes import Console
from errandbench.interfaces.console.serving import console_alone, console_for_run, link_to, page_routes

__all__ = ["Console", "console_alone", "console_for_run", "link_to", "page_routes"]
