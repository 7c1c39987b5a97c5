"""A sandbox and benchmark for AI personal assistants.

The names in `__all__` are the whole Python API. Everything else, in this package and the two beside it, is private.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from errandbench.interfaces.python import BadInput, Episode, Run, load_run, load_task, open_episode, run
    from errandbench.interfaces.services import Refusal, Row, Service, World

__all__ = [
    "BadInput",
    "Episode",
    "Refusal",
    "Row",
    "Run",
    "Service",
    "World",
    "load_run",
    "load_task",
    "open_episode",
    "run",
]


def __getattr__(name: str) -> Any:
    # On first use, so that the command line and the pytest plugin start without loading the harness.
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    services = import_module("errandbench.interfaces.services")
    return getattr(services if name in services.__all__ else import_module("errandbench.interfaces.python"), name)
