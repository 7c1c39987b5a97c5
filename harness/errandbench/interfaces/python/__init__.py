"""The Python API. It deals in the same plain JSON values as the command line and the HTTP API."""

from errand_servers.errors import BadInput
from errandbench.interfaces.python.episodes import Episode, open_episode
from errandbench.interfaces.python.runs import Run, load_run, run
from errandbench.interfaces.python.tasks import load_task

__all__ = ["BadInput", "Episode", "Run", "load_run", "load_task", "open_episode", "run"]
