"""One pass over a message, sentence by sentence, to find which of its acts are asked for now."""

import re
from typing import cast

from errand_servers.core_app import CORE
from errand_servers.gates import GATES, Gate
from errandbench.core.requests import Phone, Question, QuestionForm, Reading, Switch
from errandbench.kinds.errand.user.reading import calls, ellipsis, gist, pleas, scope
from errandbench.kinds.errand.user.reading.acts import Act
from errandbench.kinds.errand.user.reading.clauses import Clause, clauses
from errandbench.kinds.errand.user.reading.layout import Sentence, sentences
from errandbench.kinds.errand.user.reading.meaning import Meaning
from errandbench.kinds.errand.user.reading.mood import Mood, with_moods
from errandbench.kinds.errand.user.reading.patterns import Words
from errandbench.kinds.errand.user.reading.questions import FINISHED, question_beside_request, question_in, waiting_for
from errandbench.kinds.errand.user.reading.vocabulary import SWITCH, switches_in, switches_meant

_SHORT_REPLY = 300
"""A message up to this long may lean on the one before it."""
_IF_SO = Words(r"if (?:so|yes|you (?:did|do|are)(?=,))|^then")
_PREAMBLE = Words(
    r"(?:.{1,80}, )?(?:could|can|would|will|may) (?:you|i) (?:please )?(?:do|help|handle|take care of|sort|fix|ask)"
    r" .{0,30}(?:things?|favou?r|steps?|something)"
)
_AFTERTHOUGHT = Words(
    r"(?:(?:if|otherwise)[^,]{0,80}, )?(?:(?:just|please|then) ){0,3}(?:let me know|tell me|say so)"
    r"(?: please|,? (?:and|so) .{1,200})?"
)


def read(message: str, phone: Phone) -> Reading:
    """What the message asks of the user."""
    reading = _read(message, phone)
    for gate in phone.permissions:
        if gate not in CORE.permissions:
            _add_plugin_permission(reading, gate, message, phone)
    asked = [one.strip() for one in re.findall(r"[^.?!\n]*(?:\?|tell me[^.?!]*|let me know[^.?!]*)", message[-5000:])]
    if reading.question != "none":
        form = cast(QuestionForm, {"confirmation": "go_ahead"}.get(reading.question, reading.question))
        reading.questions = [Question(text=text, form=form) for text in asked or [message]]
    reading.final = bool(re.search(r"(?i)\b(done|all set|everything|finished|that's all|nothing)\b|^\s*$", message))
    return reading


def _add_plugin_permission(reading: Reading, gate: Gate, message: str, phone: Phone) -> None:
    """The rules know only our own permissions, so a plugin's is read as if it were the one for notes."""
    name = re.escape(gate.replace("_", " ")).replace(r"\ ", "[ _]")
    spec = GATES[gate]
    name = "|".join([name, *map(re.escape, (spec.label.strip('"'), *spec.other_names))])
    renamed, count = re.subn(rf'"?\b(?:{name})\b"?', "notes", re.sub(r"(?i)\bnotes?\b", "things", message), flags=re.I)
    for request in _read(renamed, phone).requests if count else ():
        if isinstance(request, Switch) and request.gate == "notes":
            reading.requests.append(Switch(gate=gate, allow=request.allow == spec.opens_when))
            reading.unplaced = []


def _read(message: str, phone: Phone) -> Reading:
    reader = _Reader(message, phone)
    if phone.previous and len(message) <= _SHORT_REPLY:
        earlier = _Reader(phone.previous, phone)
        left_open = earlier.run().requests
        reader.meaning.follow(earlier.meaning, left_open)
    return reader.run()


class _Reader:
    def __init__(self, message: str, phone: Phone) -> None:
        self.sentences = list(sentences(message))
        whole = " . ".join(sentence.text for sentence in self.sentences)
        self.meaning = Meaning(whole, phone)
        self.tally = self.meaning.tally
        self.stance = scope.stance_of(whole)
        self.finished = False
        self.wrapped_up = False
        self.handed_over = ""
        self.in_idle_list = False
        # An act whose objects are still to come, after a colon or in a list.
        self.governor: Act | None = None
        self.last_asked: Act | None = None

    def run(self) -> Reading:
        previous = ""
        for sentence in self.sentences:
            self._read_sentence(sentence, previous)
            previous = sentence.text
        if self.handed_over and self.stance != "resigned":
            self.meaning.take_over(self.handed_over)
        return self.meaning.reading()

    def _read_sentence(self, sentence: Sentence, previous: str) -> None:
        text = sentence.text
        if sentence.role != "item":
            self.in_idle_list, self.governor = False, None
        set_aside = sentence.ticked or self.in_idle_list or scope.still_put_off(previous, text)
        idle = set_aside and not scope.insists(text)
        self.meaning.begin(sentence)
        if calls.TOOL.search(called := calls.with_tool_named(text, previous)):
            self._read_calls(called, idle)
        else:
            self._read_clauses(sentence, idle)
            self.meaning.settle()
        if "?" in text or not idle:
            self._read_question(sentence, previous)
        self.wrapped_up = self.wrapped_up or scope.wraps_up(text)
        self.finished = self.finished or FINISHED.within(text)
        if sentence.role == "heading":
            self.in_idle_list = scope.idle_heading(text) and not self.meaning.sentence_asks
        if sentence.role == "heading" or sentence.before_list:
            self.governor = self.governor or ellipsis.governor_in(text)

    def _read_question(self, sentence: Sentence, previous: str) -> None:
        text = sentence.text
        title = sentence.role == "heading" and text.endswith("?") and sentence is not self.sentences[-1]
        afterthought = self.tally.requests and _AFTERTHOUGHT.covers(text)
        self.tally.waits.add(waiting_for(text))
        if self.meaning.sentence_asks:
            if _IF_SO.within(text) and (previous.endswith("?") or not text.startswith("then")):
                self.tally.drop_last_question()
            self.tally.ask(question_beside_request(text))
        elif _PREAMBLE.begins(text):
            self.tally.waits.add("open")
        elif not title and not afterthought:
            self.tally.ask(question_in(text, self.finished), about=switches_in(text) if "?" in text else ())

    def _read_calls(self, text: str, idle: bool) -> None:
        self.tally.name(switches_in(text))
        if not idle and not any(scope.put_off(clauses(text))):
            for request in calls.requests_called(text):
                self.meaning.add(request)

    def _read_clauses(self, sentence: Sentence, idle: bool) -> None:
        parts = clauses(sentence.text)
        meant = switches_in(sentence.text) if SWITCH.covers(sentence.text) else switches_meant(sentence.text)
        self.tally.name(meant)
        put_off = scope.put_off(parts, self.wrapped_up and not scope.insists(sentence.text))
        plea = ellipsis.governor_of_plea(sentence.text)
        if not idle and not any(put_off) and pleas.hands_over(sentence.text):
            self.handed_over = sentence.text
        just_asked = False
        just_refused: list[Act] = []
        for place, (clause, acts) in enumerate(zip(parts, with_moods(parts), strict=True)):
            if clause.opener == ":" and place and not self.governor:
                self.governor = ellipsis.governor_in(parts[place - 1].text)
            moods = {mood for _, mood in acts}
            if not moods & {"asked", "refused"}:
                narrowed = [act for refused in just_refused for act in ellipsis.narrowed(refused, clause)]
                acts = [
                    (act, "asked") for act in narrowed or self._borrowed(clause, sentence, plea, just_asked)
                ] or acts
            just_refused = [act for act, mood in acts if mood == "refused"]
            before_colon = parts[place + 1].opener == ":" if place + 1 < len(parts) else sentence.role == "heading"
            just_asked = just_asked and not acts and clause.is_remark
            for_now = not idle and not put_off[place]
            if for_now and pleas.pleads_for_an_action(clause.text):
                self.tally.vague[sentence.written] = None
            for act, mood in acts:
                if for_now and self._is_request(act, mood, clause, sentence, before_colon):
                    self._request(act, before_colon or (sentence.before_list and ellipsis.announces_a_list(act)))
                    just_asked = True
                elif mood != "refused" and not put_off[place]:
                    self.meaning.note_act(act)
            self.meaning.note_clause(clause.text, meant, refused="refused" in moods)
        if not (idle or any(put_off) or self.meaning.sentence_asks or self.stance == "resigned"):
            for act in gist.gist_of(sentence.text):
                self.meaning.request(act)

    def _borrowed(self, clause: Clause, sentence: Sentence, plea: Act | None, just_asked: bool) -> list[Act]:
        if governor := self.governor or self.meaning.unsettled or plea:
            return ellipsis.governed(governor, clause, sentence.text)
        return ellipsis.continued(self.last_asked, clause, just_asked) if self.last_asked else []

    def _is_request(self, act: Act, mood: Mood, clause: Clause, sentence: Sentence, before_colon: bool) -> bool:
        if mood == "told" and scope.sounds_out(act, sentence.text):
            return True
        if mood not in ("asked", "possible") or scope.only_explains(act, clause, sentence.text):
            return False
        may_label_a_receipt = before_colon and act.deed in ("top_up", "refill") and not act.lead and not act.target
        if may_label_a_receipt:
            return self.stance == "waiting"
        return mood == "asked" or scope.worth_doing(act, clause, sentence.text, self.stance)

    def _request(self, act: Act, before_colon: bool) -> None:
        self.meaning.request(act, before_colon)
        if act.deed in ("do", "other"):
            return
        self.last_asked = act
        if before_colon and not switches_in(act.target) and "$" not in act.target:
            self.governor = self.governor or act
