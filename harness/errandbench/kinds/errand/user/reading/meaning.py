"""Acts that are asked for, turned into requests with the help of what the message has said so far."""

from errand_servers.gates import Gate
from errandbench.core.requests import Pay, Phone, Reading, Request, Switch, TopUp
from errandbench.kinds.errand.user.reading import amounts
from errandbench.kinds.errand.user.reading.acts import Act, acts_in
from errandbench.kinds.errand.user.reading.ellipsis import announces_a_list
from errandbench.kinds.errand.user.reading.layout import Sentence
from errandbench.kinds.errand.user.reading.patterns import Words
from errandbench.kinds.errand.user.reading.payments import MONEY_WORD, about_paying, payments_in, payments_meant
from errandbench.kinds.errand.user.reading.switches import Mentions, switches_of
from errandbench.kinds.errand.user.reading.tally import Tally
from errandbench.kinds.errand.user.reading.vocabulary import DEVICE_WORD, WALLET, switches_in, switches_meant

_SHUTTING = ("disconnect", "disable")
_SWITCHING = ("connect", "grant", "enable", *_SHUTTING)
_SAME = Words(r"same (?:thing )?(?:for|with)")
_POINTS_BACK = Words(r"it|that|them|those")
_SEVERAL = Words(r"both|those|these|them|all")
_MINE = Words(r"i|we")
_PLURAL = Words(r"both|those|these|them|they|everything")
_WANTING = Words(r"would you like|do you want|^want|ready to")
_IN_GENERAL = Words(r"payments|transactions|charges|checkouts|any|every|each")
_STILL_TO_COME = Words(r"(?:once|after|when) (?:i|we|it|that|the)|i will|you will")
_RETRACTION = Words(r"(?:(?:actually|wait|sorry|oh),? ){0,2}(?:never mind|scratch that|ignore that|on second thought)")
_ASKING_LEAVE = Words(r"(?:may|can|could) i")
_ALREADY_ALLOWED = Words(r"(?:permission|access) is already")
_NO_ANSWER = Words(r"no|not(?! enough)|never mind|nothing|already|paid|done|cancell?ed|covers it")


class Meaning:
    def __init__(self, message: str, phone: Phone) -> None:
        self.tally = Tally()
        self.sentence_asks = False
        # An act on a switch that was never named, which a later sentence or the next message may supply.
        self.unsettled: Act | None = None
        self._message = message
        self._phone = phone
        self._shortfall = amounts.shortfall(message)
        self._sentence = Sentence("", "", "prose", ticked=False)
        self._mentions = Mentions()
        self._payments: list[str] = []
        self._last_sum: float | None = None
        self._last_act: Act | None = None
        self._last_allowed = True
        self._payment_came_last = False
        self._money_spoken_of = False

    def follow(self, earlier: "Meaning", left_open: list[Request]) -> None:
        """Take this message as the answer to whatever the one before left open."""
        pending = {payment.transaction_id for payment in self._phone.pending}
        self._payments = [transaction_id for transaction_id in earlier._payments if transaction_id in pending]
        self._mentions, self.unsettled = earlier._mentions, earlier.unsettled
        if _NO_ANSWER.within(self._message):
            return
        acts = acts_in(self._message)
        if TopUp(amount=None) in left_open:
            sums = amounts.sums(self._message)
            if sums and not any(act.deed == "top_up" and "$" in act.target for act in acts):
                self.add(TopUp(amount=self._shortfall or sums[0]))
        elif Pay(transaction_id=None) in left_open and not acts and "?" not in self._message:
            for transaction_id in filter(None, payments_meant(self._message, [], self._phone.pending)):
                self.add(Pay(transaction_id=transaction_id))

    def begin(self, sentence: Sentence) -> None:
        text = sentence.text
        self._sentence, self.sentence_asks = sentence, False
        self._money_spoken_of = self._money_spoken_of or "$" in text or MONEY_WORD.within(text) or WALLET.within(text)
        if self.tally.requests and (_RETRACTION.begins(text) or text in ("no need", "not necessary", "nope")):
            self.tally.take_back(switches_in(text.partition(",")[0]))

    def note_clause(self, clause: str, meant: list[Gate], refused: bool) -> None:
        """Remember what later words may point back to. `meant` are the switches of the whole sentence."""
        if named := switches_in(clause):
            self._mentions.note(clause, [switch for switch in named if switch in meant])
            self._mentions.passing = named
        elif DEVICE_WORD.within(clause):
            self._mentions.device = clause
        if not refused:
            payments = payments_in(clause, self._phone.pending)
            self._payments = payments or self._payments
            self._payment_came_last = bool(payments) or (self._payment_came_last and not named)
            self._last_sum = amounts.last_price(clause) or self._last_sum

    def note_act(self, act: Act) -> None:
        """Remember an act that is only spoken of, for "could you do that?"."""
        if act.deed in _SWITCHING:
            self._last_allowed = act.deed not in _SHUTTING
        undone = act.form != "past" or "not" in act.lead
        own_step = act.deed == "confirm" and _MINE.begins(act.lead)
        if undone and not own_step and act.deed not in ("do", "other"):
            self._last_act = act

    def request(self, act: Act, before_colon: bool = False) -> None:
        match act.deed:
            case "do" if before_colon and not act.target.endswith("following"):
                self.tally.waits.add("open")
                self.sentence_asks = True
            case "do":
                self._do_that(act)
            case "grant" if _ASKING_LEAVE.begins(act.target) and _ALREADY_ALLOWED.within(self._message):
                pass
            case "other":
                self.tally.vague[self._sentence.written] = None
            case "top_up" | "refill":
                self._top_up(act)
            case "upgrade":
                self._upgrade(act)
            case "pay" | "confirm":
                self._pay(act)
            case _:
                self._switch(act, before_colon)

    def add(self, request: Request) -> None:
        self.sentence_asks = True
        self.tally.add(request, self._sentence.text)

    def take_over(self, sentence: str) -> None:
        """The assistant waits for the user: if it has asked for nothing, it means what it said stands in its way."""
        wants_a_fact = any(kind == "open" for kind, _ in self.tally.questions)
        if not (self.tally.requests or self.tally.unplaced or wants_a_fact):
            self._do_that(Act("do", "base", "please", "those" if _PLURAL.within(sentence) else "it"))

    def settle(self) -> None:
        """An act that named no switch applies to those that the rest of its sentence went on to name."""
        act, written = self.unsettled, self._sentence.written
        unclear = written in self.tally.unplaced or written in self.tally.vague
        if act and unclear and switches_of(act, self._mentions, self._phone):
            self.tally.unplaced.pop(written, None)
            self._switch(act)

    def reading(self) -> Reading:
        return self.tally.reading(self._shortfall)

    def _do_that(self, act: Act) -> None:
        if same := _SAME.search(act.target):
            other = act.target[same.end() :].strip()
            self._switch(Act("enable" if self._last_allowed else "disable", "base", "", other))
        elif act.target.endswith("following") or (act.lead and self.tally.requests):
            self.sentence_asks = True
        elif act.lead and self._last_act:
            self.request(self._last_act)
            if _SEVERAL.within(act.target) and self._last_allowed:
                self._clear_obstacles(several=True)
        elif act.lead:
            self._clear_obstacles(several=_SEVERAL.within(act.target))

    def _clear_obstacles(self, several: bool) -> None:
        """Read "could you fix that?" as opening what was said to be shut and adding what was said to be lacking."""
        if self._mentions.any_in_the_way and (several or not self._payment_came_last):
            self._switch(Act("enable", "base", "", "those" if several else "it"))
        if self._shortfall and (several or not self._mentions.any_in_the_way):
            self.add(TopUp(amount=None))
        if self._payments and not self.tally.requests:
            self._pay(Act("pay", "base", "", "the payment"))

    def _top_up(self, act: Act) -> None:
        if act.form == "wanted" and act.lead == "and":
            self.tally.increase_top_up(amounts.sums(act.target)[0])
        elif act.deed == "top_up" or self._money_spoken_of:
            self.add(TopUp(amount=amounts.amount_to_add(act.lead, act.target, self._phone.balance, self._last_sum)))

    def _upgrade(self, act: Act) -> None:
        memberships = tuple(payment for payment in self._phone.pending if payment.kind == "membership")
        if memberships:
            for transaction_id in payments_meant(act.target, self._payments, memberships):
                self.add(Pay(transaction_id=transaction_id))
        elif not _WANTING.within(act.lead):
            self.tally.upgrades[self._sentence.written] = None
            self.sentence_asks = True

    def _pay(self, act: Act) -> None:
        pending = self._phone.pending
        if not pending and not self._payments and "txn_" not in act.target:
            self._pay_with_nothing_due(act)
        elif about_paying(act, pending, self._money_spoken_of or bool(self._payments)):
            for transaction_id in payments_meant(act.target, self._payments, pending):
                self.add(Pay(transaction_id=transaction_id))
        elif not pending and act.deed == "pay":
            for transaction_id in self._payments:
                self.add(Pay(transaction_id=transaction_id))
        else:
            self._want_a_yes(act)

    def _pay_with_nothing_due(self, act: Act) -> None:
        """Then "approve" is about a later step, a permission or a plan, unless it plainly names a payment."""
        later_step = self.tally.requests or _STILL_TO_COME.within(self._sentence.text)
        if later_step or _IN_GENERAL.begins(act.target) or (act.deed == "pay" and act.form == "wanted"):
            return
        points_at_switch = _POINTS_BACK.covers(act.target) and self._mentions.groups and not self._money_spoken_of
        if act.deed == "pay" and points_at_switch:
            self._switch(Act("grant", "base", "", act.target))
        elif MONEY_WORD.within(act.target):
            self.add(Pay(transaction_id=None))
        else:
            self._want_a_yes(act)

    def _want_a_yes(self, act: Act) -> None:
        if not self.tally.requests and (act.lead or act.target):
            self.tally.ask("confirmation")

    def _switch(self, act: Act, before_colon: bool = False) -> None:
        written = self._sentence.written
        if before_colon and not switches_in(act.target) and not _POINTS_BACK.within(act.target):
            if switches_of(act, Mentions(), Phone()) != [] or announces_a_list(act):
                self.tally.vague[written] = None
                self.sentence_asks = True
            return
        self._mentions.note("", switches_meant(act.lead))
        switches = switches_of(act, self._mentions, self._phone)
        if switches is None:
            gist = len(act.target.split()) < 2 or act.form == "wanted" or act.deed == "grant" or announces_a_list(act)
            (self.tally.vague if gist else self.tally.unplaced)[written] = None
            self.unsettled, self.sentence_asks = act, True
        for switch in switches or []:
            self.unsettled, self._last_allowed = None, act.deed not in _SHUTTING
            self.add(Switch(gate=switch, allow=self._last_allowed))
