"""`--user SPEC`."""

from functools import cache

from errand_fixtures.task import Task
from errand_servers.errors import BadInput
from errandbench.agents.models import model_for
from errandbench.core.scenario import Counterpart
from errandbench.core.settings import Settings
from errandbench.kinds.errand.user.human import HumanUser
from errandbench.kinds.errand.user.simulated import ScriptedVoice, SimulatedUser

_shared_model = cache(model_for)


def user_for(task: Task, settings: Settings) -> Counterpart:
    """Called at every turn, and once before a run starts, so that a bad spec stops it early."""
    if settings.user.startswith("model:"):
        model = _shared_model(settings.user, settings.user_base_url)
        from errandbench.kinds.errand.user.model import ModelVoice

        return SimulatedUser(task, ModelVoice(model, task))
    if settings.user_base_url:
        raise BadInput("--user-base-url goes with --user model:PROVIDER:NAME")
    if settings.user == "scripted":
        return SimulatedUser(task, ScriptedVoice())
    if settings.user == "human":
        return HumanUser(task)
    raise BadInput(f"unknown user {settings.user!r}; use scripted, model:PROVIDER:NAME or human")
