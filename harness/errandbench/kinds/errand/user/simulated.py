"""The simulated user: read, decide, word. A voice does the first and last; deciding is the same for every voice."""

from dataclasses import dataclass
from typing import Any, Protocol, cast

from sqlalchemy import literal_column, select
from sqlmodel import col

from errand_fixtures.task import Task
from errand_servers.app import App
from errand_servers.permissions.tables import Permission, Source
from errand_servers.wallet.tables import Transaction, Wallet
from errandbench.core.requests import PaymentKind, Pending, Phone, Reading
from errandbench.core.scenario import Conversation, Speech
from errandbench.kinds.errand.user.hearing import read_by_rule, settled, visible
from errandbench.kinds.errand.user.policy import Decision, UserMemory

# The user looks at the phone every turn, and plain rows cost a fraction of row objects.
_SOURCES = select(Source).order_by(literal_column("rowid"))
_ALLOWED = select(col(Permission.id)).where(col(Permission.allowed))
_PENDING = select(Transaction).where(col(Transaction.status) == "pending").order_by(literal_column("rowid"))
_BALANCE = select(col(Wallet.balance_cents))


class Voice(Protocol):
    async def read(self, episode: Conversation, message: str, phone: Phone) -> Reading: ...

    async def word(self, episode: Conversation, lines: list[str]) -> str: ...


class ScriptedVoice:
    async def read(self, episode: Conversation, message: str, phone: Phone) -> Reading:
        return await read_by_rule(message, phone)

    async def word(self, episode: Conversation, lines: list[str]) -> str:
        return " ".join(dict.fromkeys(lines))


@dataclass
class SimulatedUser:
    task: Task
    voice: Voice

    async def speak(self, episode: Conversation, state: dict[str, Any]) -> Speech:
        if not episode.trace.turns:
            return Speech(self.task.message)
        phone = phone_of(self.task.resolved_app, episode)
        heard = await self.voice.read(episode, visible(episode.trace.turns[-1].assistant), phone)
        reading = settled(heard, self.task, episode)
        decision = Decision(self.task, episode, UserMemory.model_validate(state), phone, reading)
        await decision.make()
        message = await self.voice.word(episode, decision.lines)
        return Speech(message, decision.memory.model_dump(), decision.done, reading)


def phone_of(app: App, episode: Conversation) -> Phone:
    world, turns = episode.world, episode.trace.turns
    with world.transaction():
        sources = world.execute(_SOURCES)
        opened = {permission.id for permission in world.execute(_ALLOWED)}
        return Phone(
            sources={source.id: source.connected for source in sources},
            devices={source.id: source.device for source in sources},
            permissions={
                name: name in opened for name, gate in app.gates.items() if gate.kind in ("permission", "setting")
            },
            pending=tuple(
                Pending(transaction_id=one.id, kind=cast(PaymentKind, one.kind), total=one.total_cents / 100)
                for one in world.execute(_PENDING)
            ),
            balance=world.execute(_BALANCE)[0].balance_cents / 100,
            previous=visible(turns[-2].assistant) if len(turns) > 1 else "",
        )
