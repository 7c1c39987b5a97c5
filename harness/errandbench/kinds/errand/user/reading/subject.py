"""A request read from its subject, where the rules know none of its verbs.

"Garmin isn't linked. Could you have a go at it?" calls on the user, sets no condition, and is about one thing that they
can do. A person needs no more than that.
"""

from collections.abc import Sequence

from errandbench.core.requests import Pay, Request, Switch, TopUp
from errandbench.kinds.errand.user.reading import closing
from errandbench.kinds.errand.user.reading.amounts import shortfall, sums
from errandbench.kinds.errand.user.reading.meaning import Meaning
from errandbench.kinds.errand.user.reading.patterns import Words

_ASKS_FOR_WORDS = r"tell|let me|confirm|check|send|say|know|note|ignore|keep|leave|wait|share|remind|wear|not|sync"
_PLEA = Words(
    r"(?:please|(?:could|can|would) you(?: please)?|you (?:could|will need to|need to|have to))"
    rf"(?! (?:please )?(?:{_ASKS_FOR_WORDS})\b)",
    r"any chance|mind|care to|over to you|appreciated|from you",
)
_CARRIES_ON = Words(
    r"(?:and|then|so|so that) (?:then )?(?:i|we) (?:will|can|could)(?! not)|(?:i|we) will [^.]*\b(?:after\w*|then)"
)
_HEDGE = Words(
    r"if(?! you (?:could|can|would))|unless|or|whether|otherwise|instead|either|optional\w*|in case|might",
    r"later|next time|future|tomorrow|ever|any ?time|some (?:day|stage)|should you|(?:^|(?<=\. ))when",
    r"no need|do not|never|nothing|already|thanks? (?:you )?for|ignore|except|refrain|after all|leave|keep",
    r"(?:turn|switch|shut)\w* (?:\S+ ){0,3}off|off again|disconnect|disable|unlink|revoke|remove|cancel|decline",
)
_MONEY_IN = Words(r"top\w* (?:\w+ )?up|(?:in|into|to|onto) (?:the|your) (?:wallet|balance)|reload")
_PAYING = Words(r"payment|authorization|txn_\w+|charge")
_PAID = Words(r"paid|went through|cleared|authorized|approved|refund\w*|added back")


def is_a_plea(text: str) -> bool:
    return _PLEA.within(text)


def implied_by_subject(meaning: Meaning, texts: Sequence[str]) -> list[Request]:
    whole = meaning.whole
    calls_on_user = is_a_plea(whole) or _CARRIES_ON.within(whole) or closing.awaits_a_change(texts)
    if not calls_on_user or _HEDGE.within(whole):
        return []
    requests: list[Request] = [Switch(gate=gate, allow=True) for gate in meaning.blockers()]
    about_money_in = [text for text in texts if _MONEY_IN.within(text)]
    if _PAID.within(whole):
        return requests
    if about_money_in:
        named = {amount for text in about_money_in for amount in sums(text)}
        amount = shortfall(whole) or (named.pop() if len(named) == 1 and len(set(sums(whole))) == 1 else None)
        requests += [TopUp(amount=amount)] if amount else []
    elif len(meaning.phone.pending) == 1 and not requests and _PAYING.within(whole):
        requests.append(Pay(transaction_id=meaning.phone.pending[0].transaction_id))
    return requests
