"""Clauses that borrow their verb: items under "Please enable:", or "and Oura for the sleep data"."""

from dataclasses import replace

from errandbench.kinds.errand.user.reading.acts import Act
from errandbench.kinds.errand.user.reading.clauses import Clause
from errandbench.kinds.errand.user.reading.deeds import PAYMENT
from errandbench.kinds.errand.user.reading.needs import needs_in
from errandbench.kinds.errand.user.reading.patterns import Words
from errandbench.kinds.errand.user.reading.vocabulary import NAME, switches_in

NEEDED = Act("grant", "wanted", "", "needed")
"""Governs the items under "I need two things:"."""
SET = Act("enable", "wanted", "", "set")
"""Governs the items under "Please change these settings:", each of which gives its own state."""

_NEEDS_HEADING = Words(
    r"(?:i|we) (?:\w+ ){0,2}(?:need|require|am missing|am waiting (?:for|on))(?! to\b)|waiting (?:for|on)|awaiting",
    r"^(?:please|need):?$|(?:things?|items?) from you:?$",
    r"(?:^|(?:switches|toggles) )to (?:enable|turn on|switch on|flip|grant|allow|(?:re)?connect|link):?$",
    r"^(?:\w+ ){0,2}(?:checklist|(?:to-dos?|to do)(?: list)?|asks|blockers?|missing):?$",
    r"^(?:\w+ ){0,4}(?:needed|required|requested)(?: from you| now| first| permissions?| access| to \w+)?:?$",
)
_SET_HEADING = Words(
    r"(?:please|you|^) ?(?:set|change|update|adjust|switch|make (?:the following|these|this) changes?)",
    r"^(?:required|needed) (?:settings|changes)|^(?:settings|changes) (?:required|needed)",
)
_PLACEHOLDER = Words(
    r"(?:two|three|four|[234]|couple(?: of)?|few|some|these|one|a|an)(?: \w+){0,2}"
    r" (?:things?|items?|permissions?|settings?|switch(?:es)?|toggles?|sources?|devices?)",
    r"the following|below|these(?: on| off)?$",
)
_NOT = Words(r"not|no|nothing")
_STATEMENT = Words(
    r"is|are|was|were|has|have|had|can|will|would|i|you|not|no|already|leave|keep|skip|stays?|remains?|optional"
    r"|covers?|covered|shows?|holds?|recorded|needs?|does|did|fine|costs?"
)
_REMARK = Words(r"so|to|for|that|which|where")
_OBJECT = Words(
    r"(?:(?:the|your|also|my|user|personal|a|an|access to|permission (?:for|to \w+)"
    rf"|one|with|for|access|read|view|use|make|see) ){{0,4}}(?:{NAME})"
)
_PAYABLE = Words(r"(?:the|your|also|transaction|txn_\w+|\$\d+)")
_FURTHER_SUM = Words(r"(?:another )?\$[\d.]+ (?:for|more)")
_APPOSED_SUM = Words(r"(?:about )?\$[\d.]+(?: in (?:all|total)| total| altogether)?")
_APPROVAL = Words(r"(?:your |the )?(?:authorization|approval)")
_LIKEWISE = Words(r"(?:please )?(?:do )?(?:the )?(?:same|likewise|ditto)(?: thing| goes)?(?: for| with)?")
_AS_WELL = Words(r"(?:too|as well)(?: please)?$")
_PROMISE_AFTER_PLEA = Words(r"(?<=please, )(?:and|so|then) (?:i|we)")
_WHICH_YOU_LACK = Words(r"(?:that )?you (?:are (?:missing|short)|need|lack)")
_PICKING = Words(r"(?:select|choose|pick|find|tap|click)(?: on)?")
_OFF = Words(r"(?:off|false|disabled|disconnected)$")
_ON = Words(r"(?:on|true|enabled|connected|allowed)$")


def governor_in(words: str) -> Act | None:
    """The act that words before a colon lend to what follows it, when they have no verb of the user's."""
    if _NOT.within(words):
        return None
    if _SET_HEADING.within(words):
        return SET
    return NEEDED if _NEEDS_HEADING.within(words) else None


def announces_a_list(act: Act) -> bool:
    """Whether the act's object only stands in for things still to be named: "switch on two things"."""
    return _PLACEHOLDER.within(act.target) and not switches_in(act.target)


def governor_of_plea(sentence: str) -> Act | None:
    """The act understood in a plea with no verb: "Oura on, please", "notes access, please"."""
    sentence = _PROMISE_AFTER_PLEA.cut(sentence).rstrip(", ")
    plea = sentence.removesuffix("please").rstrip(", ").rpartition(", just ")[2]
    if not sentence.endswith("please") or _STATEMENT.within(plea):
        return None
    return SET if _ON.within(plea) or _OFF.within(plea) else NEEDED


def governed(governor: Act, clause: Clause, sentence: str) -> list[Act]:
    """The governor's act applied to a clause that is only a thing."""
    text = clause.text.removesuffix(" please").removeprefix("just ")
    if picking := _PICKING.regex.match(text):
        text = text[picking.end() :].strip()
    if clause.subordinate or clause.opener == "(" or _STATEMENT.within(_REMARK.cut(text)):
        return []
    if governor is SET:
        stated = text if _OFF.within(text) or _ON.within(text) else sentence
        if not _OBJECT.begins(text) or not (_OFF.within(stated) or _ON.within(stated)):
            return []
        return [Act("disable" if _OFF.within(stated) else "enable", "wanted", "", text)]
    if governor is NEEDED and (needs := needs_in(Clause("", f"i need {text}"))):
        return needs
    if governor.deed in ("pay", "confirm"):
        fits = PAYMENT.within(text)
    elif governor.deed == "top_up":
        same_line = clause.opener == ":" and governor.target in sentence and "total" not in sentence
        fits = text.startswith(("$", "at least $")) and (same_line or sentence.startswith(("$", "amount")))
    else:
        fits = _OBJECT.begins(text)
    return [replace(governor, form="wanted", lead="", target=text)] if fits else []


def narrowed(refused: Act, clause: Clause) -> list[Act]:
    """The act that was just ruled out, applied to less: "don't add the whole $60, only $21"."""
    word, _, thing = clause.text.partition(" ")
    thing = _WHICH_YOU_LACK.cut(thing)
    fits = thing.startswith(("$", "the $")) if refused.deed == "top_up" else _OBJECT.begins(thing)
    if word not in ("only", "just") or not fits or _STATEMENT.within(thing):
        return []
    return [replace(refused, form="wanted", lead="", target=thing)]


def continued(last: Act, clause: Clause, adjacent: bool) -> list[Act]:
    """The last act asked for, applied to a further thing. `adjacent` says that it was in the clause before."""
    text = clause.text.removeprefix("do ")
    if likewise := _LIKEWISE.regex.match(text):
        text = text[likewise.end() :].strip()
    elif not (adjacent and clause.coordinate) and not _AS_WELL.within(text):
        return []
    if last.deed == "top_up" and clause.opener == "and" and _FURTHER_SUM.begins(text):
        return [Act("top_up", "wanted", "and", text)]
    if _STATEMENT.within(_REMARK.cut(text)):
        return []
    if last.deed in ("top_up", "refill") and "$" not in last.target and _APPOSED_SUM.covers(text):
        return [Act("top_up", "wanted", "", text)]
    if last.deed == "top_up" and _APPROVAL.begins(text):
        return [Act("pay", "wanted", "", text)]
    if last.form == "wanted" and not likewise and (needs := needs_in(Clause("", f"i need {text}"))):
        return needs
    if last.deed in ("top_up", "refill", "other", "do", "upgrade"):
        return []
    if last.deed in ("pay", "confirm"):
        payable = _PAYABLE.begins(text) and PAYMENT.within(text)
        return [replace(last, form="wanted", lead="", target=text)] if payable else []
    if last.deed in ("disconnect", "disable") and text.startswith("use "):
        return []
    deed = "disable" if _OFF.within(text) else "enable" if _ON.within(text) else last.deed
    return [Act(deed, "wanted", "", text)] if _OBJECT.begins(text) else []
