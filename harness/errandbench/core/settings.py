"""The choices that shape an episode, whoever plays it."""

from typing import Literal

from pydantic import BaseModel, Field


class Settings(BaseModel, frozen=True):
    user: str = "scripted"
    user_base_url: str | None = None
    guidance: Literal["none", "policy", "state"] = "none"
    tools: Literal["all", "granted"] = "all"
    briefing: Literal["system", "message"] = "system"
    memory: Literal["saved", "full"] = "saved"
    """In `longterm`: whether a day starts a fresh conversation with only what was saved, or keeps the whole one."""
    max_turns: int | None = Field(default=None, ge=1)
    max_calls: int | None = Field(default=None, ge=1)
