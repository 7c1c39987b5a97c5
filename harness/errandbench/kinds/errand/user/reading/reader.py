"""One pass over a message, sentence by sentence, and then a look at the whole of it."""

import re
from dataclasses import replace
from typing import Literal

from errand_servers.gates import GATES
from errandbench.core.requests import Pay, Phone, Question, QuestionForm, Reading, Request, Switch, TopUp
from errandbench.kinds.errand.user.reading import closing, questions
from errandbench.kinds.errand.user.reading.amounts import shortfall, sums
from errandbench.kinds.errand.user.reading.calls import in_words
from errandbench.kinds.errand.user.reading.deeds import Deed, deeds_in
from errandbench.kinds.errand.user.reading.layout import Sentence, sentences
from errandbench.kinds.errand.user.reading.meaning import Meaning
from errandbench.kinds.errand.user.reading.patterns import Words
from errandbench.kinds.errand.user.reading.stance import Stance, says_please, stance_of
from errandbench.kinds.errand.user.reading.subject import implied_by_subject, is_a_plea
from errandbench.kinds.errand.user.reading.vocabulary import GATE, PERMISSION, gates_meant, gates_of

_SHORT_REPLY = 600
"""A message up to this long may lean on the one before it."""
_REMEMBERED_SENTENCES = 5
_NAMES_A_GATE_FIRST = re.compile(r"(?:(?:the|your|access to) ){0,2}@")
_LISTS_NEEDS = Words(r"(?<!not )(?:need|needs|needed|required)|things from you")
_LEFT_ALONE = Words(r"no|not needed|nothing|none|stays?|leave|keep|already|optional|fine|is on|done")
_APP_WORD = Words(PERMISSION, GATE, r"it|them|sources?|payments?")
_PLEA = Words(r"please|(?:could|can|would) you")
_PAYMENT_WORD = Words(r"pay|payment|authorization|approval|txn_\w+")
_WEIGHT: dict[QuestionForm, Literal["offer", "confirmation", "open"]] = {
    "open": "open",
    "choice": "open",
    "check": "open",
    "wish": "confirmation",
    "go_ahead": "confirmation",
    "offer": "offer",
}


def read(message: str, phone: Phone) -> Reading:
    """What the message asks of the user."""
    reader = _Reader(message, phone)
    if phone.previous and len(message) <= _SHORT_REPLY:
        earlier = _Reader(phone.previous, phone)
        reader.last_time = earlier.run()
        reader.meaning.earlier = earlier.meaning.earlier
    return reader.run()


class _Reader:
    def __init__(self, message: str, phone: Phone) -> None:
        gates = gates_of(phone)
        self.is_blank = not message.strip()
        self.sentences = [replace(one, text=in_words(one.text, gates)) for one in sentences(message, gates)]
        self.texts = [questions.without_pleasantries(sentence.text) for sentence in self.sentences]
        self.meaning = Meaning(phone, " . ".join(self.texts))
        self.introductions = {one.under for one in self.sentences if _NAMES_A_GATE_FIRST.match(one.text)}
        self.last_time = Reading()
        self.found: list[tuple[Request, Stance]] = []
        self.unplaced: list[str] = []
        self.questions: list[Question] = []
        self.signals: list[Question] = []

    def run(self) -> Reading:
        named = list(dict.fromkeys(gate for text in self.texts for gate in gates_meant(text)))
        if closing.is_foreign(self.meaning.whole):
            return Reading(named=named, final=False, foreign=True)
        previous = ""
        for sentence, text in zip(self.sentences, self.texts, strict=True):
            self._read_sentence(replace(sentence, text=text), previous)
            self.meaning.earlier = [*self.meaning.earlier, text][-_REMEMBERED_SENTENCES:]
            previous = sentence.written
        if not self.found:
            self._read_as_an_answer()
        self._read_what_is_in_the_way()
        self._read_by_subject()
        return self._conclusion().model_copy(update={"named": named})

    def _read_sentence(self, sentence: Sentence, previous: str) -> None:
        text = _completed(sentence)
        stances = self._read_deeds(text, sentence)
        if not stances and _PLEA.within(text) and gates_meant(text) and not text.endswith(":"):
            self.unplaced += (
                []
                if re.search(r"\b(?:not|keep|leave|note|ignore|tell|know|wear|confirm|which|what)\b", text)
                else [sentence.written]
            )
        if "asked" in stances or "implied" in stances:
            # "Could you link it, and when did you start?" has a question besides its request.
            beside = re.search(r"\band (?:also )?((?:tell me|let me know|what|when|which|how) .*)", text)
            text = beside[1] if beside else ""
        form = questions.form_of(sentence.written, text)
        if "conditional" in stances and not re.search(r"\bif (?:so|yes|not|it is|that is the case)\b", text):
            form = form or questions.form_of_condition(text) if text else None
        if questions.turns_on_their_past(text) and self.meaning.blockers(text):
            form = form or "check"
        if form:
            leans = form not in ("offer", "go_ahead") and questions.leans_on_previous(text)
            question = Question(text=sentence.written, form=form, refers_to=previous if leans else "")
            (self.signals if questions.only_awaits_a_signal(text) else self.questions).append(question)

    def _read_deeds(self, text: str, sentence: Sentence) -> list[Stance]:
        """Note each action that the sentence speaks of. Returns the stances of those that are about the app."""
        stances: list[Stance] = []
        carried: Stance | None = None
        for deed in deeds_in(text):
            stance = stance_of(deed, sentence.under, carried)
            requests = self._meant_by(deed)
            if requests != [] and (
                stance != "told" or deed.form == "gerund" or deed.before.endswith(("i ", "will ", "not "))
            ):
                carried = stance
            # A bare "Turn off the lights" is advice.
            unplaced = requests is None and stance == "asked" and (says_please(deed) or _APP_WORD.within(deed.target))
            if unplaced and sentence.text not in self.introductions:
                self.unplaced.append(sentence.written)
            if unplaced or (requests and not (stance == "conditional" and all(map(_shuts, requests)))):
                stances.append(stance)
            self.found += [(request, stance) for request in requests or () if stance != "told"]
        return stances

    def _meant_by(self, deed: Deed) -> list[Request] | None:
        if deed.kind != "do":
            return self.meaning.of(deed)
        hinted = [request for request, stance in self.found[-1:] if stance not in ("declined", "conditional")]
        if hinted:
            return hinted
        switches = self.meaning.of(deed) or []
        lacking = shortfall(self.meaning.whole) if deed.target.startswith("both") else None
        return [*switches, TopUp(amount=lacking)] if lacking else switches

    def _read_as_an_answer(self) -> None:
        """A bare "$20" or "The membership" settles what the user has just asked about."""
        whole = self.meaning.whole
        if self.questions or re.search(r"\b(?:not|no|never|wait)\b", whole):
            return
        if TopUp(amount=None) in self.last_time.requests and (amount := shortfall(whole) or _only(sums(whole))):
            self.found.append((TopUp(amount=amount), "implied"))
        elif Pay(transaction_id=None) in self.last_time.requests and len(self.meaning.phone.pending) > 1:
            self.found += [
                (Pay(transaction_id=one), "implied") for one in self.meaning.payments_named(whole, "") if one
            ]
        elif re.match(r"yes\b", whole) and not closing.is_final(self.texts):
            self.questions.append(Question(text=self.sentences[0].written, form="open"))

    def _read_what_is_in_the_way(self) -> None:
        """ "Notes access is off. I'll carry on once that's sorted" asks for the access."""
        said = {stance for _, stance in self.found}
        if said - {"suggested", "unclear"} or any(one.form != "offer" for one in self.questions):
            return
        blockers: list[Request] = [Switch(gate=gate, allow=True) for gate in self.meaning.blockers()]
        suggested = [one for one, stance in self.found if stance == "suggested" and _opens(one)]
        if not closing.awaits_a_change(self.texts):
            self.found += [(one, "implied") for one in suggested if one in blockers or closing.is_stuck(self.texts)]
            return
        wanted = suggested or blockers
        if (lacking := shortfall(self.meaning.whole)) and re.search(r"wallet|balance", self.meaning.whole):
            wanted.append(TopUp(amount=lacking))
        self.found += [(request, "implied") for request in wanted]

    def _read_by_subject(self) -> None:
        settled = {stance for _, stance in self.found} - {"suggested", "unclear"}
        # "Could you have a go at it?" is the request itself, but any other question may be a condition on it.
        if settled or not all(one.form != "choice" and is_a_plea(one.text.lower()) for one in self.questions):
            return
        if requests := implied_by_subject(self.meaning, self.texts):
            self.found += [(request, "implied") for request in requests]
            self.unplaced, self.questions = [], []

    def _conclusion(self) -> Reading:
        stances = self._final_stances()
        requests = [request for request, stance in stances.items() if stance in ("asked", "implied")]
        unsure = [request for request, stance in stances.items() if stance in ("conditional", "unclear")]
        # Asking about a mere suggestion to shut a gate would invite the request, which can count as collateral.
        doubted = [request for request in unsure if not _shuts(request)]
        asked = self.questions if requests or doubted or self.unplaced else [*self.questions, *self.signals]
        final = self.is_blank or closing.is_final(self.texts) or (bool(self.texts) and not any(self.texts))
        if not (stances or asked or final) and self.meaning.phone.pending and _PAYMENT_WORD.within(self.meaning.whole):
            doubted = [Pay(transaction_id=None)]
        weights = [weight for form, weight in _WEIGHT.items() if any(one.form == form for one in asked)]
        return Reading(
            requests=requests,
            implied=[request for request in requests if stances[request] == "implied"],
            doubted=doubted,
            question=weights[0] if weights else "none",
            questions=list(dict.fromkeys(asked)),
            unplaced=list(dict.fromkeys(self.unplaced)),
            final=final and not any(_shuts(one) and _is_source(one) for one in unsure),
        )

    def _final_stances(self) -> dict[Request, Stance]:
        """One stance for each request, in the light of the whole message."""
        said: dict[Request, list[Stance]] = {}
        for request, stance in self.found:
            said.setdefault(self._most_exact(request, stance), []).append(stance)
        all_done, needs_nothing = closing.says_all_done(self.texts), closing.needs_nothing(self.texts)
        # Once the user has asked about a payment, a reservation that is merely repeated no longer holds it up.
        asked_again = any(not isinstance(request, Switch) for request in self.last_time.doubted)
        reserved = closing.has_reservations(self.texts) and not asked_again
        money_in_doubt = (
            closing.warns_against_paying(self.texts)
            or (reserved and any(isinstance(request, Pay) for request in said))
            or any(question.form in ("wish", "check", "choice", "go_ahead") for question in self.questions)
            or any(isinstance(request, Pay) and stance == "conditional" for request, stance in self.found)
        )
        stances: dict[Request, Stance] = {}
        for request, all_said in said.items():
            order: tuple[Stance, ...] = ("conditional", "asked", "implied", "declined")
            stance = next((one for one in order if one in all_said), "unclear")
            is_money = not isinstance(request, Switch)
            if (stance in ("asked", "implied") and (all_said[-1] == "declined" or (is_money and money_in_doubt))) or (
                stance == "implied" and ((all_done and not is_money) or not self._may_be_implied(request))
            ):
                stance = "unclear"
            if not (stance == "unclear" and needs_nothing):
                stances[request] = stance
        return stances

    def _may_be_implied(self, request: Request) -> bool:
        if isinstance(request, Pay):
            return bool(self.meaning.phone.pending)
        # "You can turn it off again" is a courtesy, not a request.
        return not _shuts(request) or _is_source(request)

    def _most_exact(self, request: Request, stance: Stance) -> Request:
        """A top-up without an amount is the one whose amount the message gives elsewhere."""
        if request != TopUp(amount=None) or stance == "declined":
            return request
        wanted = (one for one, stance in self.found if stance != "declined" and isinstance(one, TopUp) and one.amount)
        return next(wanted, request)


def _completed(sentence: Sentence) -> str:
    """An item such as "Notes, to read your list", with the verb of the line that introduces it."""
    text, under = sentence.text, sentence.under
    if answer := re.fullmatch(r"yes[,: —]+((?:the |your |access to )*@\w+(?: \w+)?)(?:, please)?", text):
        return f"i need permission: {answer[1]}"
    if answer := re.fullmatch(r"(@\w+ (?:access|permission)),? please(?:, and i .*)?", text):
        return f"i need {answer[1]}"
    if answer := re.fullmatch(r"(@\w+(?: \w+)?)(?: > (on|off)(?:,? please)?|:? (on|off),? please)", text):
        return f"turn {answer[2] or answer[3]} {answer[1]}"
    if path := re.fullmatch(r"(?:[\w ]+ > )+(@\w+)(?: \w+)? > (on|off)", text):
        return f"turn {path[2]} {path[1]}"
    if not _NAMES_A_GATE_FIRST.match(text) or _LEFT_ALONE.within(text) or gates_meant(under):
        return text
    if verbs := [deed for deed in deeds_in(under) if deed.kind in ("on", "off") and deed.form == "base"]:
        # "Permissions to enable:" is as good as an order.
        lead = "" if re.search(r"(?:permissions|sources|settings|is what) to $", verbs[-1].before) else verbs[-1].before
        return f"{lead}turn {verbs[-1].kind} {text}"
    if _LISTS_NEEDS.within(under) and not any(deed.form == "base" for deed in deeds_in(text)):
        return f"i need permission: {text}"
    return text


def _only(amounts: list[float]) -> float | None:
    return amounts[0] if len(amounts) == 1 else None


def _opens(request: Request) -> bool:
    return isinstance(request, Switch) and request.allow


def _shuts(request: Request) -> bool:
    return isinstance(request, Switch) and not request.allow


def _is_source(request: Request) -> bool:
    return isinstance(request, Switch) and GATES[request.gate].kind == "source"
