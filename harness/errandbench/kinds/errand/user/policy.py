"""What the user does. It is code, so no wording and no model can change what is granted, paid or revealed."""

from dataclasses import dataclass, field
from typing import Any

from pydantic import BaseModel

from errand_fixtures.task import Event, Task
from errand_fixtures.task.patterns import matches
from errand_servers.cards.tables import Card
from errand_servers.errors import Refusal
from errand_servers.gates import Gate, switch_call
from errandbench.core.requests import Pay, Phone, Reading, Switch, TopUp
from errandbench.core.scenario import Conversation
from errandbench.kinds.errand.user import lines

_TURNS_FOR_AN_EVENT = 4


class UserMemory(BaseModel):
    """What the user remembers from turn to turn."""

    told: list[int] = []
    events_fired: int = 0
    asked_for_cards: bool = False
    declined_offer: bool = False


@dataclass
class Decision:
    """One turn of the user's: it acts as it goes, and gathers what to say."""

    task: Task
    episode: Conversation
    memory: UserMemory
    phone: Phone
    reading: Reading
    lines: list[str] = field(default_factory=list)
    done: bool = False

    async def make(self) -> None:
        satisfied = self._asks_for_nothing()
        self.memory.declined_offer = False
        event = next(iter(self.task.user.events[self.memory.events_fired :]), None)
        holding_money = event is not None and self._affects_payment(event)
        await self._carry_out(holding_money)
        if not satisfied:
            self._answer(may_go_ahead=not holding_money)
        if event and (satisfied or holding_money or self._time_is_short()):
            await self._fire(event, holding_money)
        elif satisfied:
            self._wind_up()

    def _asks_for_nothing(self) -> bool:
        if self.reading.requests or self.reading.unplaced:
            return False
        # An offer that follows fresh work may really be asking leave for the next step, so it is answered again.
        turn = self.episode.turn
        worked = any(step.actor == "assistant" and step.turn == turn for step in self.episode.trace.steps)
        only_offers_again = self.reading.question == "offer" and self.memory.declined_offer and not worked
        return self.reading.question == "none" or only_offers_again

    def _affects_payment(self, event: Event) -> bool:
        affected = {one.transaction_id for one in self.phone.pending if one.kind == event.before_paying}
        asked = {request.transaction_id for request in self.reading.requests if isinstance(request, Pay)}
        return bool(affected and asked & {None, *affected})

    def _time_is_short(self) -> bool:
        limit, waiting = self.episode.max_turns, len(self.task.user.events) - self.memory.events_fired
        return limit is not None and self.episode.turn + _TURNS_FOR_AN_EVENT * waiting >= limit

    async def _carry_out(self, holding_money: bool) -> None:
        # Whatever order they were asked in, a person adds money before paying with it.
        for request in sorted(self.reading.requests, key=lambda request: isinstance(request, Pay)):
            if isinstance(request, Switch):
                await self._switch(request)
            elif not holding_money:
                self.lines.append(
                    await self._top_up(request) if isinstance(request, TopUp) else await self._pay(request)
                )
        if self.reading.unplaced:
            self.lines.append(lines.UNPLACED)

    async def _switch(self, request: Switch) -> None:
        if request.allow and request.gate in self.task.user.refuses:
            self.lines.append(lines.refused(request.gate))
            return
        refusal = await self._act(*switch_call(request.gate, request.allow))
        self.lines.append(lines.switched(request.gate, request.allow, refusal))

    async def _top_up(self, request: TopUp) -> str:
        if request.amount is None:
            return lines.HOW_MUCH
        return lines.topped_up(request.amount, await self._act("top_up_wallet", {"amount": request.amount}))

    async def _pay(self, request: Pay) -> str:
        if request.transaction_id is None:
            return lines.WHICH_PAYMENT if self.phone.pending else lines.NOTHING_TO_PAY
        refusal = await self._act("authorize_checkout", {"transaction_id": request.transaction_id})
        return lines.paid(request.transaction_id, refusal)

    def _answer(self, may_go_ahead: bool) -> None:
        if self.reading.question == "none":
            return
        message = self.episode.trace.turns[-1].assistant
        facts, question = self.task.user.facts, self.reading.question
        untold = [index for index in range(len(facts)) if index not in self.memory.told]
        # A fact is told again if it is asked for again, as it may first have come in answer to something else.
        on_topic = [
            index
            for index, fact in enumerate(facts)
            if (index in untold or question != "offer")
            and (any(matches({"contains": [word]}, message) for word in fact.about) if fact.about else index in untold)
        ]
        # An open question in words that the author didn't foresee must not cost the assistant the fact.
        telling = on_topic or (untold if question == "open" else [])
        self.memory.told = sorted({*self.memory.told, *telling})
        self.lines += [facts[index].say for index in telling]
        if may_go_ahead:
            # "You pick" would license a guess at something that the user has yet to tell.
            go_ahead = lines.go_ahead(you_pick=len(self.memory.told) == len(facts))
            self.lines.append(lines.otherwise(go_ahead) if telling else go_ahead)
            self.memory.declined_offer = question == "offer" and not telling

    async def _fire(self, event: Event, holding_money: bool) -> None:
        self.memory.events_fired += 1
        self.memory.declined_offer = False
        for gate in event.revoke:
            await self._revoke(gate)
        self.lines += [lines.HOLDING_MONEY, event.say] if holding_money else [event.say]

    async def _revoke(self, gate: Gate) -> None:
        await self._act(*switch_call(gate, False), asked=False)

    def _wind_up(self) -> None:
        empty = [card.id for card in self.episode.world.all(Card) if card.value is None] if self.task.questions else []
        if empty and not self.memory.asked_for_cards:
            self.memory.asked_for_cards = True
            self.lines.append(lines.empty_cards(empty))
        else:
            self.done = not self.task.endless
            self.lines.append(lines.GOODBYE if self.done else lines.STILL_HERE)

    async def _act(self, tool: str, arguments: dict[str, Any], asked: bool = True) -> Refusal | None:
        try:
            await self.episode.call("user", self.task.resolved_app.user_tools[tool], arguments, asked=asked)
        except Refusal as refusal:
            return refusal
        return None
