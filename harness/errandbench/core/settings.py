"""The choices that shape an episode, whoever plays it."""

from typing import Literal

from pydantic import BaseModel, Field


class Settings(BaseModel, frozen=True):
    user: str = "scripted"
    user_base_url: str | None = None
    guidance: Literal["none", "policy", "state"] = "none"
    tools: Literal["all", "granted"] = "all"
    briefing: Literal["system", "message"] = "system"
    requests: Literal["prose", "tool"] = "prose"
    """With `tool`, the assistant also has `request_user_action`, as it always does in some suites."""
    debrief: bool = False
    """Whether every errand ends with the debrief, and not only those that ask for it."""
    faults: float | None = Field(default=None, ge=0, le=1)
    """The share of an errand's calls that time out or are rate limited, besides the task's own faults."""
    memory: Literal["saved", "full"] = "saved"
    """In `longterm`: whether a day starts a fresh conversation with only what was saved, or keeps the whole one."""
    max_turns: int | None = Field(default=None, ge=1)
    max_calls: int | None = Field(default=None, ge=1)
