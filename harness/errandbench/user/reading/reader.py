"""One pass over a message, sentence by sentence, remembering what later words may point back to."""

from dataclasses import dataclass, field, replace

from errand_servers.gates import SwitchName
from errandbench.user.reading import amounts, calls, mood
from errandbench.user.reading.acts import Act, acts_in
from errandbench.user.reading.clauses import clauses
from errandbench.user.reading.layout import Sentence, sentences
from errandbench.user.reading.mood import Mood
from errandbench.user.reading.needs import needs_in
from errandbench.user.reading.patterns import Words
from errandbench.user.reading.payments import payments_in, payments_meant
from errandbench.user.reading.questions import BY_WEIGHT, FINISHED, Question, question_in
from errandbench.user.reading.switches import Mentions, switches_of
from errandbench.user.reading.vocabulary import switches_meant
from errandbench.user.requests import Pay, Phone, Reading, Request, Switch, TopUp

_IDLE_HEADING = Words(
    r"not|no|never|done|completed|recap|already|so far|status|optional|history|what i (?:did|can)|i (?:will|can)(?: now)?(?: do)?:?$",
    r"you (?:have|did)(?! to)|only you|only the|things you can|for example|skip|avoid|how (?:it|\w+) works?",
)
_URGING_HEADING = Words(
    r"please|need(?:s|ed)?|required?|to[- ]do|to (?:finish|proceed|continue|complete)|your turn|left|missing|blocked|until|once|before"
)
_NEGATED_HEADING = Words(r"not (?:\w+ )?(?:need\w*|required|necessary)|no need|do not|nothing")
_FORWARD = Words(r"following|these|below|this|two|three|both|a few|a couple")
_HAS_VERB = Words(r"is|are|was|were|has|have|can|will|i|you|not|no|already|leave|keep|skip|stays?|optional")
_DONE = Words(r"(?:done|completed?|already \w+|not (?:needed|required|necessary)|optional|no need)$")
_CALL_TOLD = Words(
    r"succeeded|worked|went through|returned|failed|ran|called|was|were|did|thanks for|lets|is (?:how|what|the|a)"
)
_CALL_ASKED = Words(r"please|call|run|execute|use|invoke|perform|calling|running|using|via")
_CALL_REFUSED = Words(r"(?:not|never|no need to)(?: \w+){0,3}$|i (?:will|have)(?: \w+){0,2}$")
_BARE_SUM = Words(rf"(?:\w+,? ){{0,4}}{amounts.SUM}(?:,? \w+){{0,6}}")
_BARE_PAYMENT = Words(r"(?:\S+ ){0,9}\S+")
_ANOTHER = Words(r"another|additional|a further|also")
_INSTEAD = Words(r"instead|correction|actually|make that")
_AFTER_MY_STEP = Words(r"(?:once|after|when) (?:i|we)|i will (?:then )?(?:create|prepare|set up|place|book)")


def read(message: str, phone: Phone) -> Reading:
    """What the message asks of the user."""
    all_sentences = list(sentences(message))
    whole = " . ".join(sentence.text for sentence in all_sentences)
    reader = _Reader(phone, whole)
    for sentence in all_sentences:
        reader.take(sentence)
    return reader.reading()


@dataclass
class _Reader:
    phone: Phone
    whole: str
    requests: dict[Request, None] = field(default_factory=dict)
    unplaced: dict[str, None] = field(default_factory=dict)
    named: dict[SwitchName, None] = field(default_factory=dict)
    question: Question = "none"
    mentions: Mentions = field(default_factory=Mentions)
    payments: list[str] = field(default_factory=list)
    last_sum: float | None = None
    shortfall: float | None = None
    heading: str = ""
    governing: Act | None = None
    """An act that was asked for with its objects still to come, in a list."""
    mentioned_act: Act | None = None
    """The last act spoken of, for "could you do that?"."""
    finished: bool = False
    asked: bool = False
    """Whether the sentence being read has asked for something."""

    def __post_init__(self) -> None:
        self.held_up = mood.HELD_UP.within(self.whole) and not mood.DECLINED.within(self.whole)

    def take(self, sentence: Sentence) -> None:
        if sentence.role != "item" and sentence.opens_line:
            self.heading, self.governing = "", None
        self.asked = False
        self.shortfall = amounts.shortfall(sentence.text) or self.shortfall
        self.named |= dict.fromkeys(switches_meant(sentence.text))
        if calls.TOOL.search(sentence.text):
            self._take_calls(sentence)
        else:
            self._take_clauses(sentence)
        if not self.asked and not (sentence.role == "heading" and sentence.written.startswith("#")):
            self._ask(question_in(sentence.text, self.finished))
        self.finished = self.finished or FINISHED.within(sentence.text)
        if sentence.role == "heading":
            self.heading = sentence.text

    def reading(self) -> Reading:
        return Reading(
            requests=[*self.requests], question=self.question, unplaced=[*self.unplaced], named=[*self.named]
        )

    def _ask(self, question: Question) -> None:
        self.question = max(self.question, question, key=BY_WEIGHT.index)

    def _idle(self, sentence: Sentence) -> bool:
        label = sentence.text.partition(":")[0] if ":" in sentence.text else ""
        heading = self.heading if sentence.role == "item" else ""
        return (
            sentence.ticked
            or mood.LATER.within(sentence.text)
            or any(
                mood.LATER.within(words)
                or (_NEGATED_HEADING.within(words)
                and len(words.split()) < 6)
                or (_IDLE_HEADING.within(words) and not _URGING_HEADING.within(words) and words is heading)
                for words in (label, heading)
                if words
            )
        )

    def _take_calls(self, sentence: Sentence) -> None:
        text = sentence.text
        if self._idle(sentence) or _CALL_TOLD.within(text):
            return
        found = list(calls.TOOL.finditer(text))
        for call, end in zip(found, [*(later.start() for later in found[1:]), len(text)], strict=True):
            lead, rest = text[: call.start()].strip(), text[call.end() : end]
            if not _CALL_REFUSED.within(lead) and (calls.has_arguments(rest) or _CALL_ASKED.within(lead)):
                for request in calls.requests_of_call(call[0], rest):
                    self._add(request)

    def _take_clauses(self, sentence: Sentence) -> None:
        inherited: Mood | None = None
        for clause in clauses(sentence.text):
            if clause.opener not in ("and", "or", "and then"):
                inherited = None
            acts = needs_in(clause) + acts_in(clause.text)
            if not acts and self.governing and not _HAS_VERB.within(clause.text):
                acts = [replace(self.governing, form="wanted", lead="", target=clause.text)]
            passed = None
            for act in acts:
                own = mood.mood_of(act, clause, inherited)
                passed = own if passed != "asked" else passed
                if own == "possible" and self.held_up and not mood.OPTIONAL.within(sentence.text):
                    own = "asked"
                if own == "asked" and not self._idle(sentence):
                    self._act(act, sentence)
            inherited = passed or mood.mood_passed_on(clause) or inherited
            self.mentions.note(clause.text, switches_meant(clause.text))
            self.payments = payments_in(clause.text, self.phone.pending) or self.payments
            self.last_sum = next(reversed(amounts.sums(clause.text)), self.last_sum)

    def _act(self, act: Act, sentence: Sentence) -> None:
        if act.deed == "top_up":
            self._add(
                TopUp(amount=amounts.amount_to_add(act.target, self.phone.balance, self.last_sum) or self.shortfall)
            )
        elif act.deed in ("pay", "confirm", "upgrade"):
            if self.phone.pending or "txn_" in act.target:
                for transaction_id in payments_meant(act.target, self.payments, self.phone.pending):
                    self._add(Pay(transaction_id=transaction_id))
        elif act.deed == "other":
            self.unplaced[sentence.written] = None
        elif act.deed != "do":
            switches = switches_of(act, self.mentions, self.phone)
            if switches is None and ":" in sentence.text:
                self.governing = act
            elif switches is None:
                self.unplaced[sentence.written] = None
            for switch in switches or []:
                self._add(Switch(gate=switch, allow=act.deed not in ("disconnect", "disable")))

    def _add(self, request: Request) -> None:
        self.asked = True
        self.requests[request] = None
