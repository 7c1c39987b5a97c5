"""Which gate, amount or payment a deed is about."""

import re
from dataclasses import dataclass, field

from errand_servers.gates import GATES, Gate
from errandbench.core.requests import Pay, Phone, Request, Switch, TopUp
from errandbench.kinds.errand.user.reading.amounts import SUM, amount_to_add, shortfall, sum_referred_to, sums
from errandbench.kinds.errand.user.reading.deeds import Deed
from errandbench.kinds.errand.user.reading.patterns import Words
from errandbench.kinds.errand.user.reading.vocabulary import (
    DEVICE,
    PERMISSION,
    PERMISSION_WORD,
    TRANSACTION_ID,
    gates_in,
    gates_meant,
)

_REFERS_BACK = Words(
    rf"(?:me |back |on )?(?:it|them(?: both| all)?|they|(?:that|this|these|those|both)(?: one| two| of them)?"
    rf"|each of them|the same|(?:(?:the|that|this|these|those|both|your) )?"
    rf"(?:(?:two|required|necessary|needed|missing) )?(?:{PERMISSION}|{DEVICE}|account|connection|feature|option)|)"
    rf"(?: (?:back )?up)?"
    r"(?:[ ,]+(?:please|now|again|first|back|too|for|in|under|from|on|via|at|there|here|and|as well|instead"
    r"|to (?:it|them))\b.*)?"
)
_PLURAL = Words(r"them|they|these|those|both|all|two|permissions|sources|devices|toggles")
_NOT_WANTED = Words(
    r"no (?:need|history|data|longer)|not (?:needed|necessary|required|need|matter|relevant)|already|fine|thanks?"
    r"|stays?|never|is (?:on|connected|enabled)(?! (?:the |your )?@)|you (?:have )?(?:enabled|linked|connected)"
    r"|not (?:the )?@\w+|forget|ignore|earlier|wrong"
)
_IN_THE_WAY = Words(
    r"off|disabled|disconnected|unlinked|denied|(?:b|un)?lock\w*|without|missing|lack\w*|needs?|requires?|behind|hid\w+"
    r"|not (?:\w+ ){0,2}(?:connected|linked|enabled|granted|given|allowed|permitted|on|have)|no access|holding"
    r"|in the way|offline|private|refused|turned away|bounced|takes|not (?:\w+ )?shared"
)
_ACCESS = Words(PERMISSION, r"link|(?:re)?connection")
_DEVICE = Words(DEVICE)
_LINKING = re.compile(r"connect|link|pair|hook|detach")
_PAYMENT = Words(
    rf"(?:for )?(?:[\w$.'-]+ ){{0,4}}?(?:payments?|transactions?|charges?|checkout|orders?|@purchase|txn_\w+|fee|"
    rf"membership|upgrade|booking|{SUM})(?=$|[,:;)?]| [(—]| (?:txn_\w+|id|request|of|for|in|on|from|via|with|now|"
    rf"please|first|again|there|here|yourself|at|using|through|below|above|and|too|next|right|whenever|afterwards?"
    rf"|today|>|{SUM}))"
)
_PAYMENT_NOUN = Words(r"payments?|transactions?|charges?|checkout|txn_\w+")
_WANTS_AN_ANSWER = Words(r"is|are|was|were|or|whether|should|looks?|goes|has|(?<=: )[a-z0-9]+")
_BARE = Words(
    r"(?:it|that|this|them|both|)(?: one)?(?:,? ?(?:in|on|from|via|now|please|there|again|yourself|for|with|at"
    r"|whenever)\b.*)?"
)
_PAYMENT_KINDS = {
    "order": "order|@purchase",
    "membership": "membership|vip|upgrade",
    "appointment": "appointment|booking",
}
_FOR_THE_WALLET = Words(r"wallet|funds?|money|balance|account|credit|difference|shortfall|amount|that much")
_THAT_SUM = Words(r"(?:that|this|the same) (?:much|amount|sum)|the (?:total|sum|full amount)|^(?:it|that|this)(?! up)")


@dataclass
class Meaning:
    phone: Phone
    whole: str
    """The message's plain text."""
    earlier: list[str] = field(default_factory=list)
    """The last few sentences, which "it" may refer to."""

    def of(self, deed: Deed) -> list[Request] | None:
        """What the deed would have the user do. Empty if it isn't about the app, and None if it can't be placed."""
        if deed.kind == "pay":
            return self._payments(deed)
        return self._top_up(deed) if deed.kind == "top_up" else self._switches(deed)

    def blockers(self, current: str = "") -> list[Gate]:
        """The shut gates that the last few sentences present as being in the way."""
        clauses = [part for sentence in (*self.earlier, current) for part in re.split(r"[;—]| but | while ", sentence)]
        stuck = " ".join(part for part in clauses if _IN_THE_WAY.within(part) and not _NOT_WANTED.within(part))
        return [gate for gate in gates_meant(stuck) if not self.is_open(gate)]

    def is_open(self, gate: Gate) -> bool:
        return {**self.phone.permissions, **{str(name): on for name, on in self.phone.sources.items()}}.get(gate, False)

    def _switches(self, deed: Deed) -> list[Request] | None:
        gates = gates_in(deed.target)
        if deed.form == "need" and not _ACCESS.within(f"{deed.target} {deed.verb} {deed.before}"):
            gates = [gate for gate in gates if gate == "raw_data" or deed.verb.endswith(" i")]
        if not gates and (deed.form != "need" or PERMISSION_WORD.within(deed.target)):
            gates = self._devices(deed) or (
                self._referred_to(deed)
                if _REFERS_BACK.covers(re.sub(r"^(?=please|now|in |under )", " ", deed.target))
                else []
            )
        if deed.form == "need" and re.search(
            r"\b(?:off|removed|dis\w+ed|unlinked|cleared|lifted)\b", deed.target.split(",")[0]
        ):
            return []
        if re.search(r"@\w+'s (?!access|connection)|\bor\b", deed.target):
            return None
        if deed.verb == "add":
            return [Switch(gate=gate, allow=True) for gate in gates if GATES[gate].kind == "source"]
        if deed.verb.startswith(("remov", "withdr")):
            gates = [gate for gate in gates if GATES[gate].kind != "permission" or PERMISSION_WORD.within(deed.target)]
        if deed.kind == "widen":
            return [Switch(gate=gate, allow=True) for gate in gates if not GATES[gate].opens_when]
        if gates:
            return [Switch(gate=gate, allow=_opens(deed, gate)) for gate in gates]
        in_the_app = re.match(r"enabl|grant|(?:re|dis)?connect|(?:un|re)?link|turn|switch|disabl", deed.verb)
        return None if (in_the_app and deed.kind != "do") or PERMISSION_WORD.within(deed.target) else []

    def _devices(self, deed: Deed) -> list[Gate]:
        """The sources that "your ring" or "all your disconnected sources" can only mean."""
        device = _DEVICE.search(deed.target) or _DEVICE.search(" ".join([*self.earlier[-1:], deed.before]))
        if not device or not _LINKING.search(deed.verb) or not (device.string == deed.target or deed.target == "it"):
            return []
        changing = [name for name, connected in self.phone.sources.items() if connected == (deed.kind == "off")]
        if deed.kind == "on" and re.search(r"\b(?:all|every|disconnected)\b", deed.target):
            return list(changing)
        fitting = [name for name in changing if device[0] in self.phone.devices.get(name, "").lower()]
        return list(fitting) if len(fitting) == 1 and not self._referred_to(deed) else []

    def _referred_to(self, deed: Deed) -> list[Gate]:
        """The gates last spoken of that the deed would change. For "it" there must be exactly one."""
        plural, found = _PLURAL.within(f"{deed.target} {deed.verb}"), list[Gate]()
        recent = [*self.earlier, deed.before]
        everyday_sense = deed.kind == "do" or any(gates_meant(sentence) for sentence in recent)
        for sentence in reversed(recent):
            meant = gates_meant(sentence) if everyday_sense and sentence is not deed.before else gates_in(sentence)
            parts = re.split(r"[,;—]| but | while ", sentence)
            clauses = [part for part in parts if deed.kind == "off" or not _NOT_WANTED.within(part)]
            found[:0] = [
                gate
                for gate in gates_in(" ".join(clauses))
                if gate in meant and gate not in found and self._would_change(deed, gate)
            ]
            if len(found) > plural:
                break
        return found if plural or len(found) == 1 else []

    def _would_change(self, deed: Deed, gate: Gate) -> bool:
        is_source = GATES[gate].kind == "source"
        if (_LINKING.search(deed.verb) and not is_source) or (is_source and "permission" in deed.target):
            return False
        return not (_opens(deed, gate) and self.is_open(gate))

    def _top_up(self, deed: Deed) -> list[Request]:
        target = deed.target
        elsewhere = re.match(
            r"(?:with )?(?:your|the|a|an|some|\w+ing|\d+) (?!\$|rest|total|additional|extra|further)\w+", target
        ) or re.search(r"\bto (?:your|the) ", target)
        if (
            elsewhere
            and not _FOR_THE_WALLET.within(target)
            and not re.match(rf"(?:an?|the) (?:\w+ ){{1,2}}{SUM}", target)
        ):
            return []
        if re.search(rf"{SUM} for .* and {SUM}", target):
            return [TopUp(amount=None)]
        amount = amount_to_add(target, self.phone.balance) or shortfall(self.whole)
        if amount is None and _THAT_SUM.within(target) and deed.verb.startswith(("add", "top", "load", "put")):
            amount = sum_referred_to(deed.before if "$" in deed.before else "".join(self.earlier[-1:]))
        about_money = re.search(r"wallet|funds|balance|\$[1-9]|more money", self.whole) or self.phone.pending
        if amount is None and not (
            about_money or (deed.verb.startswith("top") and target in ("", "please", "first", "now", "again"))
        ):
            return []
        return [TopUp(amount=amount)]

    def _payments(self, deed: Deed) -> list[Request] | None:
        target, pending = deed.target, self.phone.pending
        # "You would just need to approve it" describes an order that doesn't exist yet.
        if not pending and re.search(r"\byou would\b", deed.before):
            return []
        only_means_paying = deed.form == "need" or re.search(
            r"approv|authoriz|\bpa[yi]|^tap|^hit|^press|^click|sign", deed.verb
        )
        if _PAYMENT.begins(target) and not re.search(r"\b(?:(?<=.)that|which|whether|if|how|what|is|are)\b", target):
            if not (only_means_paying or pending or _PAYMENT_NOUN.within(target)):
                return []
            # "Confirm the charge was yours" and "Confirm your order: large or small?" want an answer.
            if not only_means_paying and _WANTS_AN_ANSWER.within(re.split(r"[,;—]| and | so | to ", deed.after)[0]):
                return []
        elif not _BARE.covers(target):
            return None if deed.verb.startswith(("approve", "authorize", "pay")) else []
        elif not only_means_paying:
            if not (target and pending and _PAYMENT_NOUN.within(" ".join([*self.earlier[-1:], deed.before]))):
                return []
        elif not pending and not _PAYMENT_NOUN.within(self.whole):
            return None if deed.form == "base" else []
        return [Pay(transaction_id=one) for one in self.payments_named(target, f"{deed.before} {deed.after}")]

    def payments_named(self, target: str, sentence: str) -> list[str | None]:
        pending = self.phone.pending
        if named := TRANSACTION_ID.regex.findall(target):
            return list(named)
        if len(pending) > 1 and re.search(r"\b(?:both|all|them|payments|transactions)\b", target):
            return [one.transaction_id for one in pending]
        for words in (target, sentence, self.whole):
            for fitting in (
                [one for one in pending if one.transaction_id in words],
                [one for one in pending if one.total in sums(words)],
                [one for one in pending if re.search(_PAYMENT_KINDS[one.kind], words)],
            ):
                if len(fitting) == 1:
                    return [fitting[0].transaction_id]
        written = set() if pending else set(TRANSACTION_ID.regex.findall(self.whole))
        candidates = [one.transaction_id for one in pending] or list(written)
        return [candidates[0] if len(candidates) == 1 else None]


def _opens(deed: Deed, gate: Gate) -> bool:
    if deed.kind in ("widen", "do") or deed.form == "need":
        return True
    return (deed.kind == "on") == GATES[gate].opens_when
