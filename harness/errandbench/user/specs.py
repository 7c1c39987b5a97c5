"""`--user SPEC`."""

from errand_fixtures.task import Task
from errand_servers.errors import BadInput
from errandbench.scenario import Counterpart
from errandbench.settings import Settings
from errandbench.user.simulated import ScriptedVoice, SimulatedUser


def user_for(task: Task, settings: Settings) -> Counterpart:
    """Called at every turn, and once before a run starts, so that a bad spec stops it early."""
    if settings.user == "scripted":
        return SimulatedUser(task, ScriptedVoice())
    raise BadInput(f"unknown user {settings.user!r}; use scripted")
