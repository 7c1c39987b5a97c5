"""The simulated user: read, decide, word. A voice does the first and last; deciding is the same for every voice."""

from dataclasses import dataclass
from typing import Any, Protocol, cast

from errand_fixtures.task import Task
from errand_servers.permissions.tables import Permission, Source
from errand_servers.wallet.tables import Transaction, Wallet
from errandbench.core.requests import PaymentKind, Pending, Phone, Reading
from errandbench.core.scenario import Conversation, Speech
from errandbench.kinds.errand.user.policy import Decision, UserMemory
from errandbench.kinds.errand.user.reading import read


class Voice(Protocol):
    async def read(self, episode: Conversation, message: str, phone: Phone) -> Reading: ...

    async def word(self, episode: Conversation, lines: list[str]) -> str: ...


class ScriptedVoice:
    async def read(self, episode: Conversation, message: str, phone: Phone) -> Reading:
        return read(message, phone)

    async def word(self, episode: Conversation, lines: list[str]) -> str:
        return " ".join(dict.fromkeys(lines))


@dataclass
class SimulatedUser:
    task: Task
    voice: Voice

    async def speak(self, episode: Conversation, state: dict[str, Any]) -> Speech:
        if not episode.trace.turns:
            return Speech(self.task.message)
        phone = phone_of(episode)
        reading = await self.voice.read(episode, episode.trace.turns[-1].assistant or "", phone)
        decision = Decision(self.task, episode, UserMemory.model_validate(state), phone, reading)
        await decision.make()
        message = await self.voice.word(episode, decision.lines)
        return Speech(message, decision.memory.model_dump(), decision.done, reading)


def phone_of(episode: Conversation) -> Phone:
    world, turns = episode.world, episode.trace.turns
    with world.transaction():
        sources = world.all(Source)
        return Phone(
            sources={source.id: source.connected for source in sources},
            devices={source.id: source.device for source in sources},
            permissions={one.id: one.allowed for one in world.all(Permission)},
            pending=tuple(
                Pending(transaction_id=one.id, kind=cast(PaymentKind, one.kind), total=one.total_cents / 100)
                for one in world.all(Transaction)
                if one.status == "pending"
            ),
            balance=world.one(Wallet).balance_cents / 100,
            previous=turns[-2].assistant or "" if len(turns) > 1 else "",
        )
