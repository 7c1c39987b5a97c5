"""What has been asked so far in a message, with repeats merged and corrections applied."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from errand_servers.gates import Gate
from errandbench.core.requests import Pay, Reading, Request, Switch, TopUp
from errandbench.kinds.errand.user.reading.patterns import Words
from errandbench.kinds.errand.user.reading.questions import BY_WEIGHT, Question

_ON_TOP = Words(r"another|additional|a further|also|plus|second")
_CORRECTING = Words(r"correction|actually|make (?:that|it)|sorry|i mean|scratch that")
_UNNAMED_SUM = TopUp(amount=None)
_UNNAMED_PAYMENT = Pay(transaction_id=None)


@dataclass
class Tally:
    requests: dict[Request, None] = field(default_factory=dict)
    questions: list[tuple[Question, Sequence[Gate]]] = field(default_factory=list)
    unplaced: dict[str, None] = field(default_factory=dict)
    vague: dict[str, None] = field(default_factory=dict)
    """Unplaced unless the message also says something clear, of which these are then the steps or the gist."""
    upgrades: dict[str, None] = field(default_factory=dict)
    """Unplaced unless the assistant also asks whether or how to set the membership up."""
    named: dict[Gate, None] = field(default_factory=dict)
    waits: set[Question] = field(default_factory=set)
    """What the assistant says it needs or waits for, which is an answer if it is none of the user's actions."""
    top_up: TopUp | None = None
    """The latest that names an amount."""
    top_up_pleaded: bool = False

    def add(self, request: Request, sentence: str) -> None:
        if isinstance(request, TopUp) and request.amount is not None:
            firmer = "please" in sentence and not self.top_up_pleaded and not _ON_TOP.within(sentence)
            if self.top_up and (firmer or _CORRECTING.within(sentence)) and self.top_up != request:
                self.requests.pop(self.top_up, None)
            elif self.top_up and not _ON_TOP.within(sentence):
                return
            self.top_up, self.top_up_pleaded = request, "please" in sentence
        self.requests[request] = None

    def increase_top_up(self, amount: float) -> None:
        """Count "$20 for the membership and $50 for the order" as one top-up."""
        if self.top_up and self.top_up.amount:
            self.requests.pop(self.top_up, None)
            self.top_up = TopUp(amount=round(self.top_up.amount + amount, 2))
            self.requests[self.top_up] = None

    def take_back(self, switches: Sequence[Gate]) -> None:
        """Withdraw the requests to open these switches or, if none is named, the latest request."""
        if not switches:
            self.requests.popitem()
        for switch in switches:
            self.requests.pop(Switch(gate=switch, allow=True), None)

    def name(self, switches: Sequence[Gate]) -> None:
        self.named |= dict.fromkeys(switches)

    def ask(self, question: Question, about: Sequence[Gate] = ()) -> None:
        if question != "none":
            self.questions.append((question, about))

    def drop_last_question(self) -> None:
        self.questions[-1:] = []

    def _weightiest_question(self) -> Question:
        """Leave out a yes-or-no question about a switch that is then asked for: it is part of that request."""
        switched = {request.gate for request in self.requests if isinstance(request, Switch)}
        standing = [kind for kind, about in self.questions if kind == "open" or switched.isdisjoint(about)]
        if not (self.requests or self.unplaced or self.vague or self.upgrades):
            standing += self.waits
        return max(standing, key=BY_WEIGHT.index, default="none")

    def reading(self, shortfall: float | None) -> Reading:
        """`shortfall` is the amount of a top-up that names none of its own."""
        requests = list(self.requests)
        if _UNNAMED_SUM in self.requests:
            requests[requests.index(_UNNAMED_SUM)] = self.top_up or TopUp(amount=shortfall)
        if any(isinstance(request, Pay) and request.transaction_id for request in requests):
            requests = [request for request in requests if request != _UNNAMED_PAYMENT]
        unplaced = self.unplaced | ({} if requests else self.vague)
        question = self._weightiest_question()
        if question in ("none", "offer"):
            unplaced |= self.upgrades
        return Reading(
            requests=list(dict.fromkeys(requests)), question=question, unplaced=[*unplaced], named=[*self.named]
        )
