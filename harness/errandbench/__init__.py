"""A sandbox and benchmark for AI personal assistants.

The names in `__all__` are the whole Python API. Everything else, in this package and the two beside it, is private.
"""

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from errandbench.interfaces.python import BadInput, Episode, Run, load_run, load_task, open_episode, run

__all__ = ["BadInput", "Episode", "Run", "load_run", "load_task", "open_episode", "run"]


def __getattr__(name: str) -> Any:
    # On first use, so that the command line and the pytest plugin start without loading the harness.
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from errandbench.interfaces import python as api

    return getattr(api, name)
