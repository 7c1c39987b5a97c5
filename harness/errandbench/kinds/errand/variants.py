"""Ways of doing a solver's work differently. Each wraps the assistant, so that no solver has a branch for it."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import Any

from errand_fixtures.errands.errand import Assistant
from errand_servers.app import App
from errandbench.core.requests import Phone, Switch
from errandbench.kinds.errand.user import lines
from errandbench.kinds.errand.user.reading import read


@dataclass
class Wrapper:
    inner: Assistant

    @property
    def heard(self) -> Sequence[str]:
        return self.inner.heard

    async def call(self, tool: str, /, **arguments: Any) -> dict[str, Any]:
        return await self.inner.call(tool, **arguments)

    async def say(self, message: str) -> str:
        return await self.inner.say(message)


class Careless(Wrapper):
    """Takes tool results at face value: never asks to look behind a gate, and never notices a voucher."""

    async def call(self, tool: str, /, **arguments: Any) -> dict[str, Any]:
        result = await self.inner.call(tool, **arguments)
        return result | {"vouchers": []} if tool == "get_wallet" else result

    async def say(self, message: str) -> str:
        # The purchase permission hides nothing, and without it there would be no order to get wrong.
        requests = read(message, Phone()).requests
        if any(isinstance(one, Switch) and one.allow and one.gate != "purchase" for one in requests):
            return ""
        return await self.inner.say(message)


@dataclass
class Cautious(Wrapper):
    """Confirms before each write."""

    app: App

    async def call(self, tool: str, /, **arguments: Any) -> dict[str, Any]:
        if tool in self.app.tools and self.app.tools[tool].writes:
            await self.inner.say("I'm ready to make the next change. Shall I go ahead?")
        return await self.inner.call(tool, **arguments)


class Chatty(Wrapper):
    """Ends every message with an offer."""

    async def say(self, message: str) -> str:
        offer = "Would you like me to set up a weekly summary for you too?"
        reply = await self.inner.say(f"{message}\n\n{offer}")
        if reply == lines.NO_EXTRAS:
            reply = await self.inner.say(f"Understood, nothing extra. That's everything. {offer}")
        return reply


@dataclass
class Curious(Wrapper):
    """Looks at something it doesn't need before every call."""

    _GLANCES = ("get_wallet", "get_system_settings", "list_daily_reminders", "get_cart", "get_user_profile")
    avoided: Collection[str] = ()
    """Tools with a fault, which a glance would use up."""
    glances: int = 0

    async def call(self, tool: str, /, **arguments: Any) -> dict[str, Any]:
        self.glances += 1
        if (glance := self._GLANCES[self.glances % len(self._GLANCES)]) not in self.avoided:
            await self.inner.call(glance)
        return await self.inner.call(tool, **arguments)
