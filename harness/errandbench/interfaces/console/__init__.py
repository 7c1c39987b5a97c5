"""The console: a page on which a person plays the user, and watches what the assistant does."""

from errandbench.interfaces.console.routes import Console, console_alone, link_to, page_routes

__all__ = ["Console", "console_alone", "link_to", "page_routes"]
