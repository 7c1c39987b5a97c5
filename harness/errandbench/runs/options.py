"""Everything that can be chosen for a run. It is stored with the run, so it holds no secret."""

from typing import Annotated, Any, Literal, Self

from pydantic import BeforeValidator, Field, ValidationError

from errand_fixtures.task.values import OneOrMore
from errand_servers.errors import BadInput
from errandbench.agents.agent import AgentOptions
from errandbench.core.settings import Settings
from errandbench.runs.prices import Price, read_prices

TASK_CHOICES = ("suite", "tasks", "seed", "sample", "days", "tasks_from", "tags", "only")
_FLAGS = {"tasks": "task", "tags": "tag", "agent_headers": "agent-header"}


class RunOptions(Settings, AgentOptions, frozen=True, extra="forbid", allow_inf_nan=False):
    suite: str | None = None
    tasks: tuple[str, ...] = ()
    tasks_from: str | None = None
    tags: Annotated[tuple[str, ...], OneOrMore] = ()
    only: Literal["failed"] | None = None
    seed: int = Field(default=0, ge=0, lt=2**63)
    sample: int | None = Field(default=None, ge=1)
    days: int | None = Field(default=None, ge=1)
    agent: str = "reference"
    trials: int = Field(default=1, ge=1, le=1000)
    concurrency: int = Field(default=4, ge=1, le=1000)
    timeout: float = Field(default=600, gt=0)
    max_tokens: int | None = Field(default=None, ge=1)
    max_cost: float | None = Field(default=None, gt=0)
    prices: Annotated[dict[str, Price], BeforeValidator(read_prices)] = {}
    """Given as a file, and stored as its content, so that a resume or a Ray node needs no copy."""
    host: str = "127.0.0.1"
    port: int = Field(default=0, ge=0, le=65535)
    public_url: str | None = None
    fixed_url: bool = False
    executor: Literal["local", "ray"] = "local"
    ray_address: str | None = None

    @classmethod
    def of(cls, given: dict[str, Any]) -> Self:
        try:
            return cls.model_validate(given)
        except ValidationError as error:
            fault = error.errors()[0]
            raise BadInput(f"{flag(str(fault['loc'][0]))}: {fault['msg'].removeprefix('Value error, ')}") from None

    def resumed_with(self, given: dict[str, Any]) -> Self:
        """These options, changed as given. Whatever would make the old episodes incomparable can't change."""
        kept = self.model_dump(exclude={"suite", "tasks"} if given.keys() & {"suite", "tasks"} else set())
        resumed = self.of(kept | given)
        # Addresses and credentials may move; what answers at them is the caller's word.
        movable = {"agent_headers", "base_url", "user_base_url"}
        for name in sorted({"agent", *Settings.model_fields, *AgentOptions.model_fields} - movable):
            was, now = getattr(self, name), getattr(resumed, name)
            if was != now:
                raise BadInput(f"this run has {flag(name)} {was}, and can't be resumed with {now}; use another --out")
        return resumed


def flag(name: str) -> str:
    return "--" + _FLAGS.get(name, name.replace("_", "-"))
