"""Which pending transaction a request to pay means."""

from errandbench.core.requests import PaymentKind, Pending
from errandbench.kinds.errand.user.reading.acts import Act
from errandbench.kinds.errand.user.reading.amounts import sums
from errandbench.kinds.errand.user.reading.patterns import Words
from errandbench.kinds.errand.user.reading.vocabulary import TRANSACTION_ID

_KINDS: dict[PaymentKind, Words] = {
    "order": Words(r"orders?|purchase|cart|basket|groceries|items|shopping"),
    "membership": Words(r"membership|vip|subscription|upgrade|premium"),
    "appointment": Words(r"appointments?|booking|visit|consultation|doctor|dr"),
}
_ALL = Words(r"both|all|them|these|those|each|two|three|payments|transactions|charges")
_NEWEST = Words(r"new|newer|newest|latest|corrected|updated")
_EXCEPTED = Words(r"not|instead of|rather than|except")
_PURPOSE = Words(r"to (?:activate|unlock|get|book|place|start|finish|complete)")
MONEY_WORD = Words(r"txn_\w+|transactions?|payments?|charges?|check ?out|fees?|invoice|bill|pending")
_MY_STEP = Words(r"to (?:delete|cancel|remove|change|move|log)|i (?:will |just )?(?:need|am waiting)")
_OTHER_THING = Words(r"(?:the|this|my|these) (?:\w+ )?(?:changes?|deletion|list|draft|wording|schedule|time|date|goal)")


def payments_in(words: str, pending: tuple[Pending, ...]) -> list[str]:
    """The transactions that the words single out, by id, by total or by kind."""
    if named := TRANSACTION_ID.regex.findall(words):
        return named
    if not pending:
        return []
    totals = sums(words)
    places = {kind: found.start() for kind, name in _KINDS.items() if (found := name.search(words))}
    of_kind = sorted((payment for payment in pending if payment.kind in places), key=lambda one: places[one.kind])
    by_total = [payment for payment in of_kind or pending if payment.total in totals]
    fitting = by_total if by_total and len(places) < 2 else of_kind
    if len(fitting) > max(len(places), len(totals)) and not _ALL.within(words):
        fitting = fitting[-1:] if _NEWEST.within(words) else []
    return [payment.transaction_id for payment in fitting]


def payments_meant(target: str, spoken_of: list[str], pending: tuple[Pending, ...]) -> list[str | None]:
    """The transactions to pay, given those last spoken of. None stands for one that the message doesn't settle."""
    target = _EXCEPTED.cut(target)
    if named := payments_in(_PURPOSE.cut(target), pending) or payments_in(target, pending):
        return list(named)
    ids = [payment.transaction_id for payment in pending]
    if _ALL.within(target) and len(ids) > 1:
        return list(spoken_of if len(spoken_of) > 1 and "all" not in target else ids)
    if len(ids) == 1:
        return list(ids)
    return list(spoken_of) if len(spoken_of) == 1 else [None]


def about_paying(act: Act, pending: tuple[Pending, ...], money_spoken_of: bool) -> bool:
    """Whether "approve …" or "confirm …" means a payment, and not just a yes."""
    if "txn_" in act.target or MONEY_WORD.within(act.target):
        return True
    if not pending:
        return False
    kinds = {kind for kind, name in _KINDS.items() if name.within(act.target)}
    if kinds and "purchase" not in act.target:
        return any(payment.kind in kinds for payment in pending)
    if kinds or "$" in act.target:
        return True
    if act.deed == "pay":
        return not _OTHER_THING.begins(act.target) or act.form == "wanted"
    return money_spoken_of or (act.form == "wanted" and not _MY_STEP.within(act.target))
