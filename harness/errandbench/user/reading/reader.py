"""One pass over a message, sentence by sentence, remembering what later words may point back to."""

from errandbench.user.reading import amounts, calls, ellipsis, scope
from errandbench.user.reading.acts import Act, acts_in
from errandbench.user.reading.clauses import Clause, clauses
from errandbench.user.reading.layout import Sentence, sentences
from errandbench.user.reading.mood import Mood, mood_of, mood_passed_on
from errandbench.user.reading.needs import needs_in
from errandbench.user.reading.patterns import Words
from errandbench.user.reading.payments import MONEY_WORD, about_paying, payments_in, payments_meant
from errandbench.user.reading.questions import FINISHED, question_beside_request, question_in
from errandbench.user.reading.switches import Mentions, switches_of
from errandbench.user.reading.tally import Tally
from errandbench.user.reading.vocabulary import WALLET, switches_in, switches_meant
from errandbench.user.requests import Pay, Phone, Reading, Request, Switch, TopUp

_SHORT_REPLY = 300
"""A message up to this long may lean on the one before it."""
_POINTS_BACK = Words(r"it|that|them|those")
_SEVERAL = Words(r"both|those|these|them|all")
_LET_ME_KNOW = Words(r"(?:(?:just|please|then) )*(?:let me know|tell me)(?: please)?")
_WANTING = Words(r"would you like|do you want|^want|ready to")
_STILL_TO_COME = Words(r"(?:once|after|when) (?:i|we|it|that|the)|i will|you will")
_RETRACTION = Words(
    r"(?:(?:actually|wait|sorry|oh),? ){0,2}(?:never mind|scratch that|ignore that|on second thoughts?)"
)


def read(message: str, phone: Phone) -> Reading:
    """What the message asks of the user."""
    reader = _Reader(message, phone)
    if phone.previous and len(message) <= _SHORT_REPLY:
        earlier = _Reader(phone.previous, phone)
        reader.follow(earlier, earlier.run())
    return reader.run()


class _Reader:
    def __init__(self, message: str, phone: Phone) -> None:
        self.phone = phone
        self.sentences = list(sentences(message))
        self.whole = " . ".join(sentence.text for sentence in self.sentences)
        self.waiting = scope.held_up(self.whole)
        self.shortfall = amounts.shortfall(self.whole)
        self.tally = Tally()
        self.mentions = Mentions()
        self.payments: list[str] = []
        self.last_sum: float | None = None
        self.money_spoken_of = False
        self.finished = False
        self.before = ""
        self.idle_list = False
        # An act whose objects are still to come, after a colon or in a list.
        self.governor: Act | None = None
        # The last act asked for, for "the same for Oura"; and the last only spoken of, for "could you do that?".
        self.last_asked: Act | None = None
        self.last_told: Act | None = None
        # An act whose object was never settled, which the next message may supply.
        self.unsettled: Act | None = None
        self.sentence_asks = False

    def follow(self, earlier: "_Reader", reading: Reading) -> None:
        """Take this message as the answer to whatever the one before left open."""
        self.mentions, self.payments, self.unsettled = earlier.mentions, earlier.payments, earlier.unsettled
        if any(acts_in(sentence.text) for sentence in self.sentences if "$" in sentence.text):
            return
        sums = amounts.sums(self.whole)
        if TopUp(amount=None) in reading.requests and sums:
            self._add(TopUp(amount=self.shortfall or sums[0]), "")
        elif Pay(transaction_id=None) in reading.requests and "?" not in self.whole:
            for transaction_id in filter(None, payments_meant(self.whole, [], self.phone.pending)):
                self._add(Pay(transaction_id=transaction_id), "")

    def run(self) -> Reading:
        for sentence in self.sentences:
            self._read_sentence(sentence)
        return self.tally.reading(self.shortfall)

    def _read_sentence(self, sentence: Sentence) -> None:
        text = sentence.text
        if sentence.role != "item":
            self.idle_list, self.governor = False, None
        self.sentence_asks = False
        self.money_spoken_of = self.money_spoken_of or "$" in text or MONEY_WORD.within(text) or WALLET.within(text)
        if self.tally.requests and _RETRACTION.begins(text):
            self.tally.requests.popitem()
        idle = sentence.ticked or ("please" not in text and (self.idle_list or scope.still_put_off(self.before, text)))
        self.before = text
        if calls.TOOL.search(text):
            self._read_calls(text, idle)
        else:
            self._read_clauses(sentence, idle)
        if self.sentence_asks:
            self.tally.ask(question_beside_request(text))
        elif "?" in text or not idle:
            self._read_question(sentence)
        self.finished = self.finished or FINISHED.within(text)
        if sentence.role == "heading":
            self.idle_list = scope.idle_heading(text) and not self.sentence_asks
            self.governor = self.governor or ellipsis.governor_in(text)

    def _read_question(self, sentence: Sentence) -> None:
        text = sentence.text
        title = sentence.written.endswith("?") and sentence.role == "heading" and sentence is not self.sentences[-1]
        afterthought = self.tally.requests and _LET_ME_KNOW.covers(text)
        if not title and not afterthought:
            self.tally.ask(question_in(text, self.finished), switches_in(text) if "?" in text else ())

    def _read_calls(self, text: str, idle: bool) -> None:
        self.tally.named |= dict.fromkeys(switches_in(text))
        if not idle and not any(scope.put_off(clauses(text) or [Clause("", text)])):
            for request in calls.requests_called(text):
                self._add(request, text)

    def _read_clauses(self, sentence: Sentence, idle: bool) -> None:
        parts = clauses(sentence.text)
        if not parts:
            return
        meant = switches_meant(sentence.text)
        self.tally.named |= dict.fromkeys(meant)
        inherited: Mood | None = None
        previous, adjacent = Clause("", ""), False
        previous_acts: list[Act] = []
        for place, (clause, put_off) in enumerate(zip(parts, scope.put_off(parts), strict=True)):
            if not _shares_subject(clause, previous, previous_acts, inherited):
                inherited = None
            if clause.opener == ":" and not self.governor:
                self.governor = ellipsis.governor_in(previous.text)
            acts = needs_in(clause) + acts_in(clause.text)
            moods = [mood_of(act, clause, inherited) for act in acts]
            if (
                "asked" not in moods
                and "refused" not in moods
                and (borrowed := self._borrowed(clause, sentence, adjacent))
            ):
                acts, moods = borrowed, ["asked"] * len(borrowed)
            introduces = parts[place + 1].opener == ":" if place + 1 < len(parts) else sentence.role == "heading"
            adjacent = adjacent and not acts and (clause.subordinate or clause.opener == "so")
            for act, mood in zip(acts, moods, strict=True):
                if introduces and act.deed in ("top_up", "refill") and not act.lead + act.target and not self.waiting:
                    continue  # A label on a receipt.
                if not idle and not put_off and self._is_request(act, mood, clause, sentence.text):
                    self._grant(act, sentence, introduces)
                    adjacent = True
                elif (
                    mood != "refused" and (act.form != "past" or "not" in act.lead) and act.deed not in ("do", "other")
                ):
                    self.last_told = act
            inherited = "asked" if "asked" in moods else moods[-1] if moods else mood_passed_on(clause) or inherited
            previous, previous_acts = clause, acts
            if meant:
                self.mentions.note(clause.text, [switch for switch in switches_in(clause.text) if switch in meant])
            if "refused" not in moods:
                self.payments = payments_in(clause.text, self.phone.pending) or self.payments
                self.last_sum = next(reversed(amounts.sums(clause.text)), self.last_sum)

    def _borrowed(self, clause: Clause, sentence: Sentence, adjacent: bool) -> list[Act]:
        if governor := self.governor or self.unsettled or ellipsis.governor_of_plea(sentence.text):
            return ellipsis.governed(governor, clause, sentence.text)
        return ellipsis.continued(self.last_asked, clause, adjacent) if self.last_asked else []

    def _is_request(self, act: Act, mood: Mood, clause: Clause, sentence: str) -> bool:
        if mood not in ("asked", "possible") or scope.only_explains(act, clause, sentence):
            return False
        return mood == "asked" or scope.worth_doing(act, clause, sentence, self.waiting)

    def _grant(self, act: Act, sentence: Sentence, introduces: bool) -> None:
        """Turn an act that is asked for into requests. `introduces` says that a colon follows it."""
        if act.deed == "do":
            self._do_that(act, sentence)
            return
        self.last_asked = act
        if act.deed == "other":
            self.tally.vague[sentence.written] = None
        elif act.deed == "refill" and not self.money_spoken_of:
            return
        elif act.deed in ("top_up", "refill"):
            amount = amounts.amount_to_add(act.lead, act.target, self.phone.balance, self.last_sum)
            self._add(TopUp(amount=amount), sentence.text)
        elif act.deed == "upgrade":
            self._upgrade(act, sentence)
        elif act.deed in ("pay", "confirm"):
            self._pay(act, sentence)
        else:
            self._switch(act, sentence, introduces)
        if introduces and act.deed != "other" and not switches_in(act.target) and not self.governor:
            self.governor = act

    def _do_that(self, act: Act, sentence: Sentence) -> None:
        if act.target.endswith("following"):
            self.sentence_asks = True
            return
        if not act.lead:
            return
        if self.last_told:
            told, self.last_told = self.last_told, None
            if not self.tally.requests:
                self._grant(told, sentence, introduces=False)
        elif not self.tally.requests:
            self._clear_obstacles(act, sentence)
        self.sentence_asks = self.sentence_asks or bool(self.tally.requests)

    def _clear_obstacles(self, act: Act, sentence: Sentence) -> None:
        """Read "could you fix that?" as opening what was said to be shut and adding what was said to be lacking."""
        several = _SEVERAL.within(act.target)
        if self.mentions.groups:
            self._switch(Act("enable", "base", "", "those" if several else "it"), sentence, introduces=False)
        if self.shortfall and (several or not self.mentions.groups):
            self._add(TopUp(amount=None), sentence.text)

    def _upgrade(self, act: Act, sentence: Sentence) -> None:
        memberships = tuple(payment for payment in self.phone.pending if payment.kind == "membership")
        if memberships:
            for transaction_id in payments_meant(act.target, self.payments, memberships):
                self._add(Pay(transaction_id=transaction_id), sentence.text)
        elif not _WANTING.within(act.lead):
            self.tally.upgrades[sentence.written] = None
            self.sentence_asks = True

    def _pay(self, act: Act, sentence: Sentence) -> None:
        pending = self.phone.pending
        if not pending and "txn_" not in act.target and not self.payments:
            if self.tally.requests or _STILL_TO_COME.within(sentence.text):
                return
            if act.form == "wanted" and act.deed == "pay":
                return
            if (
                act.deed == "pay"
                and _POINTS_BACK.covers(act.target)
                and self.mentions.groups
                and not self.money_spoken_of
            ):
                self._switch(Act("grant", "base", "", act.target), sentence, introduces=False)
                return
        if about_paying(act, pending, self.money_spoken_of or bool(self.payments)) or (
            self.payments and act.deed == "pay" and not pending
        ):
            for transaction_id in payments_meant(act.target, self.payments, pending):
                self._add(Pay(transaction_id=transaction_id), sentence.text)
        elif not self.tally.requests and (act.lead or act.target):
            self.tally.ask("confirmation")

    def _switch(self, act: Act, sentence: Sentence, introduces: bool) -> None:
        if introduces and not switches_in(act.target) and not _POINTS_BACK.within(act.target):
            self.tally.vague[sentence.written] = None
            self.sentence_asks = True
            return
        self.mentions.note("", switches_meant(act.lead))
        switches = switches_of(act, self.mentions, self.phone)
        if switches is None:
            gist = len(act.target.split()) < 2 or act.form == "wanted" or act.deed == "grant"
            (self.tally.vague if gist else self.tally.unplaced)[sentence.written] = None
            self.unsettled, self.sentence_asks = act, True
        for switch in switches or []:
            self.unsettled = None
            self._add(Switch(gate=switch, allow=act.deed not in ("disconnect", "disable")), sentence.text)

    def _add(self, request: Request, sentence: str) -> None:
        self.sentence_asks = True
        self.tally.add(request, sentence)


def _shares_subject(clause: Clause, previous: Clause, previous_acts: list[Act], mood: Mood | None) -> bool:
    """Whether a bare verb here would go on from the clause before, as in "I will cancel it and set up another"."""
    if previous_acts and mood != "asked" and previous.text.startswith(("to ", "in order to ")):
        return clause.opener in ("and", "or")
    if clause.opener in ("and", "or", "and then") or (clause.opener == "before" and previous_acts):
        return True
    if not clause.coordinate or not previous_acts or previous.subordinate or mood == "refused":
        return False
    return mood == "asked" or previous_acts[-1].form == "base"
