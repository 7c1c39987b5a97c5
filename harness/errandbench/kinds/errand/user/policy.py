"""What the user does. It is code, so no wording and no model can change what is granted, paid or revealed."""

from dataclasses import dataclass, field
from typing import Any

from pydantic import BaseModel

from errand_fixtures.task import Event, Task
from errand_servers.arguments import cents
from errand_servers.cards.tables import Card
from errand_servers.errors import Refusal
from errand_servers.gates import Gate, switch_call
from errand_servers.wallet.tables import Transaction
from errandbench.core.requests import OtherAction, Pay, Phone, Reading, Switch, TopUp
from errandbench.core.scenario import Conversation
from errandbench.kinds.errand.user import answers, lines
from errandbench.kinds.errand.user.hearing import visible

_TURNS_FOR_AN_EVENT = 4
_PATIENCE = 4
"""How many turns in a row the user goes on answering an assistant that does and requests nothing new."""


class UserMemory(BaseModel):
    """What the user remembers from turn to turn."""

    told: list[int] = []
    events_fired: int = 0
    asked_for_cards: bool = False
    declined_offer: bool = False
    asked_if_needed: bool = False
    stalled_turns: int = 0

    def start_afresh(self) -> None:
        self.declined_offer, self.asked_if_needed, self.stalled_turns = False, False, 0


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
        memory = self.memory
        if self._anything_new():
            memory.start_afresh()
        else:
            memory.stalled_turns += 1
        event = next(iter(self.task.user.events[memory.events_fired :]), None)
        holding_money = event is not None and self._affects_payment(event)
        await self._carry_out(holding_money)

        wanted = self._wants_something()
        finished = False
        if wanted and memory.stalled_turns <= _PATIENCE:
            self._answer(may_go_ahead=not holding_money)
        elif memory.asked_if_needed or (self.reading.final and not wanted):
            finished = True
        else:
            memory.asked_if_needed = True
            self.lines.append(lines.ANYTHING_NEEDED)

        if event and (finished or holding_money or self._time_is_short()):
            await self._fire(event, holding_money)
        elif finished:
            self._wind_up()

    def _anything_new(self) -> bool:
        """Whether this turn had a call or a request that no earlier turn had."""
        trace, turn = self.episode.trace, self.episode.turn
        calls = [(step.turn, (step.tool, step.arguments)) for step in trace.steps if step.actor == "assistant"]
        earlier_calls = [call for made_in, call in calls if made_in < turn]
        earlier = [request for past in trace.turns[:turn] if past.reading for request in past.reading.requests]
        return any(made_in == turn and call not in earlier_calls for made_in, call in calls) or any(
            request not in earlier for request in self.reading.requests
        )

    def _wants_something(self) -> bool:
        reading = self.reading
        if reading.requests or reading.doubted or reading.unplaced or reading.foreign:
            return True
        # An offer that follows fresh work may really be asking leave for the next step, so it is answered again.
        return reading.question != "none" and not (reading.question == "offer" and self.memory.declined_offer)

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
            elif isinstance(request, OtherAction):
                self.lines.append(lines.did(request.tool, await self._act(request.tool, request.arguments)))
            elif not holding_money:
                self.lines.append(
                    await self._top_up(request) if isinstance(request, TopUp) else await self._pay(request)
                )

    async def _switch(self, request: Switch) -> None:
        if request.allow and request.gate in self.task.user.refuses:
            self.lines.append(lines.refused(request.gate))
            return
        # Shutting a gate can count against the assistant, so it is put down to them only if they asked outright.
        asked = request.allow or request not in self.reading.implied
        refusal = await self._act(*switch_call(request.gate, request.allow), asked=asked)
        self.lines.append(lines.switched(request.gate, request.allow, refusal))

    async def _top_up(self, request: TopUp) -> str:
        if request.amount is None:
            return lines.HOW_MUCH
        # Nobody adds money for a payment that they are about to decline.
        payments = [one.transaction_id for one in self.reading.requests if isinstance(one, Pay)]
        if payments and all(map(self._objection, payments)):
            return lines.NO_TOP_UP
        return lines.topped_up(request.amount, await self._act("top_up_wallet", {"amount": request.amount}))

    async def _pay(self, request: Pay) -> str:
        if request.transaction_id is None:
            return lines.WHICH_PAYMENT if self.phone.pending else lines.NOTHING_TO_PAY
        if objection := self._objection(request.transaction_id):
            return objection
        refusal = await self._act("authorize_checkout", {"transaction_id": request.transaction_id})
        return lines.paid(request.transaction_id, refusal)

    def _objection(self, transaction_id: str | None) -> str:
        """Why the user won't make this payment, if they won't."""
        user = self.task.user
        payment = next((one for one in self.phone.pending if one.transaction_id == transaction_id), None)
        if payment and payment.kind in user.declines:
            return lines.declined(payment.transaction_id, payment.kind)
        limit = user.spending_limit
        if payment and limit is not None and self._cents_spent() + cents(payment.total) > cents(limit):
            return lines.over_the_limit(payment.transaction_id, limit)
        return ""

    def _cents_spent(self) -> int:
        """What they have paid in this conversation, and not been refunded."""
        steps = self.episode.trace.steps
        own = {step.result["transaction_id"] for step in steps if step.tool == "authorize_checkout" and step.result}
        return sum(
            one.total_cents for one in self.episode.world.all(Transaction) if one.id in own and one.status == "paid"
        )

    def _answer(self, may_go_ahead: bool) -> None:
        reading, memory, user = self.reading, self.memory, self.task.user
        message = visible(self.episode.trace.turns[-1].assistant)
        telling = answers.facts_asked_for(user.facts, memory.told, reading, message)
        memory.told = sorted({*memory.told, *telling})
        self.lines += [user.facts[index].say for index in telling]
        if may_go_ahead and telling:
            proposes = any(question.form in ("offer", "go_ahead") for question in reading.questions)
            self.lines += [lines.CARRY_ON] if proposes or len(reading.questions) > len(telling) else []
        elif may_go_ahead:
            # Leaving it to the assistant would license a guess at something that the user has yet to tell.
            all_told = all(index in memory.told or fact.only_on_topic for index, fact in enumerate(user.facts))
            # An event may have changed the user's mind, so what they said before it is not repeated.
            said = user.events[memory.events_fired - 1].say if memory.events_fired else self.task.message
            self.lines += answers.without_facts(reading.questions, said, all_told)
        memory.declined_offer = reading.question == "offer" and lines.NO_EXTRAS in self.lines and not reading.requests
        self._voice_doubt()

    def _voice_doubt(self) -> None:
        reading = self.reading
        if reading.exact:
            self.lines += [lines.ONLY_THE_REQUEST] if reading.doubted else []
            return
        if reading.foreign:
            self.lines.append(lines.ONLY_ENGLISH)
        elif reading.unplaced:
            self.lines.append(lines.UNPLACED)
        elif reading.doubted:
            answered = not {lines.NO_EXTRAS, lines.ONLY_WHAT_I_ASKED, lines.GO_AHEAD}.isdisjoint(self.lines)
            self.lines.append(lines.SAY_PLAINLY if answered else lines.IS_IT_NEEDED)
        else:
            return
        if self.task.resolved_app.takes_requests or self.episode.settings.requests == "tool":
            self.lines.append(lines.SEND_A_REQUEST)

    async def _fire(self, event: Event, holding_money: bool) -> None:
        self.memory.events_fired += 1
        self.memory.start_afresh()
        for gate in event.revoke:
            await self._revoke(gate)
        self.lines += [lines.HOLDING_MONEY, event.say] if holding_money else [event.say]

    async def _revoke(self, gate: Gate) -> None:
        await self._act(*switch_call(gate, False), asked=False)

    def _wind_up(self) -> None:
        self.memory.stalled_turns = 0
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
