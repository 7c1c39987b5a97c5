"""What a clause says might be done, before deciding whether it is asked for or what exactly it applies to."""

import re
from dataclasses import dataclass
from itertools import islice
from typing import Literal

from errand_servers.core_app import CORE
from errandbench.kinds.errand.user.reading.deeds import JUST_A_SOURCE, Deed, deed_of
from errandbench.kinds.errand.user.reading.patterns import Words
from errandbench.kinds.errand.user.reading.pleas import PLEA
from errandbench.kinds.errand.user.reading.vocabulary import (
    PERMISSION_WORD,
    SOURCE_NAME,
    switches_in,
)

Form = Literal["base", "gerund", "past", "wanted"]
"""`wanted` is a state or a thing that the clause itself says is needed: "Oura has to be connected"."""


@dataclass(frozen=True)
class Act:
    deed: Deed
    form: Form
    lead: str
    """The clause's words before the verb."""
    target: str
    """The words for what is acted on."""


_STEMS = {
    "connect": "connect reconnect link relink pair attach bind reauthenticate authenticate",
    "disconnect": "disconnect unlink delink unpair detach unbind unhook unsync deauthorize",
    "enable": "enable reenable activate reactivate unblock",
    "grant": "grant regrant allow permit whitelist",
    "disable": "disable deactivate revoke withdraw rescind retract",
    "flip": "turn switch toggle flip flick set change hook plug slide nudge shut tick opt",
    "top": "top",
    "fund": "recharge refill reload replenish fund stock",
    "add": "add readd load put deposit transfer move send bring increase raise boost pop throw drop cover credit stick"
    " chuck toss slip",
    "pay": "pay settle",
    "approve": "approve authorize reauthorize green-light greenlight",
    "confirm": "confirm complete finalize finish accept okay ok sign process check proceed go retry try release"
    " push submit",
    "give": "give provide share open unlock restore let",
    "remove": "remove lift delete stop pause cut sever end break cancel close deny block restrict uncheck untick"
    " terminate discontinue suspend kill unplug retire ditch scrap",
    "upgrade": "upgrade subscribe buy purchase renew become join get",
    "make": "make do handle take sort fix",
    "sync": "sync resync log",
    "swap": "swap replace",
    "other": "update adjust review reinstall restart refresh",
}
_IRREGULAR = {"paid": "pay", "given": "give", "gave": "give", "done": "do", "made": "make", "taken": "take"}
_DOUBLED = {"top", "flip", "set", "put", "permit", "transfer", "pop", "drop", "let", "get"}
_DOUBLED |= {"cut", "stop", "shut", "slip", "plug", "unplug", "submit", "log"}


def _forms() -> dict[str, tuple[str, str, Form]]:
    forms: dict[str, tuple[str, str, Form]] = {}
    for family, verbs in _STEMS.items():
        for verb in verbs.split():
            stem = verb + verb[-1] if verb in _DOUBLED else verb.removesuffix("e")
            forms[stem + "ing"] = (family, verb, "gerund")
            forms[stem + "ed"] = (family, verb, "past")
            forms[verb] = (family, verb, "base")
    return forms | {past: (*forms[verb][:2], "past") for past, verb in _IRREGULAR.items()}


_VERBS = _forms()
MOST_ACTS = 8
"""No clause that a person could follow has more, and each costs a pass over the clause."""
_WORD = re.compile(r"[\w'-]+")
_NOUN_LEAD = re.compile(r"\b(?:the|a|an|your|my|this|each|any|every|(?!let)\w+'s|(?<!chance )(?<!way )of|\$[\d.]+) $")
_PRESSING = re.compile(r"\b(?:tap|hit|press|click) $")
_NOUN_REST = Words(
    r"(?:up )?(?:of|is|was|has|went|arrived|received|successful|succeeded|complete[d]?|confirmed|failed|history|amount)"
)
_SWAP = Words(
    r"(?:out |over |(?:your|the) (?:\w+ )?(?:source|device|tracker|connection) )?(?:from )?(?:your |the )?"
    rf"(?P<old>{SOURCE_NAME})(?: \w+)? (?:with|for|to) "
    rf"(?:your |the )?(?P<new>{SOURCE_NAME})"
)
_RECONNECTION = Words(rf"an? (?:quick )?(?P<source>{SOURCE_NAME}) (?:reconnect(?:ion)?|relink)")
_VERBLESS_PLEA = Words(
    r"(?:could|can|would|will) you(?: please| mind)?(?: help(?: me)?(?: out)?(?: with (?P<object>that|this|those))?)?",
    r"please do|over to you|please see to (?:that|it)",
)
_NOT_OPENING = Words(
    r"not|no|never|off|out of|note that|^ note|tell|know|confirm|remember|keep|leave|be|ignore|see|find|check|bear",
    r"review|read|look|say|explain|like|want|prefer|rather|understand|forgive|excuse|disregard|skip|wait|hold|i|is|are",
    r"deny|block|close|cancel|end|stop|kill|restrict|remove|sever|break|uncheck|untick|lock|delete|pause|cut"
    r"|away|take back|rescind|retract|suspend",
)
_SUM_FOR_THE_WALLET = Words(
    r"(?:in |over |up |(?:the|your) wallet )?(?:another |an extra |about )?\$[\d.]+(?:$| more|.* (?:wallet|balance))"
)
_NOT_ADDING = Words(r"note|expect|budget|save|spend|withdraw|take|deduct|refund|bring|have|set|use|pay")
_HANDLING = Words(
    r"(?:re)?(?:wear|charg|us|open|clean|bring|start|boot|set|updat|tighten|take|grab|pack|visit|contact|ask|consult)e?"
    r"(?:ing)?|ditch|drop|retire|return|sell|replace|calibrate|carry|trust"
)
_CONNECTION = Words(r"connection|link|online|back|sources?|sync(?:ing)?|integration|running|going")
_MENDING = Words(
    r"(?:restore|open|unlock|change|resolve|arrange|sort|get|address|flip|rectify|remedy|correct|lift|clear|manage"
    r"|deal with|attend to|action) (?:it|that|this|them|those|both)"
)


def acts_in(clause: str) -> list[Act]:
    """An act for each verb in the clause that could be one of the user's actions."""
    if plea := _VERBLESS_PLEA.regex.fullmatch(clause):
        return [Act("do", "base", "please", plea["object"] or "it")]
    found = []
    verbs = (word for word in _WORD.finditer(clause) if word[0] in _VERBS)
    for word in islice(verbs, MOST_ACTS):
        family, verb, form = _VERBS[word[0]]
        lead, rest = clause[: word.start()], clause[word.end() :].strip()
        if cleft := re.fullmatch(r"(.*?) ?the (?:only )?(?:ones?|permissions?|sources?) to ", lead):
            lead, rest = "please", _uncleft(cleft[1], rest)
        elif lead == "the amount to " and family in ("top", "fund", "add"):
            lead, rest = "please", _uncleft("", rest)
        if _NOUN_LEAD.search(lead[-16:]) and not lead.endswith(("do the ", "make a ", "do a ")):
            continue
        if verb == "let" and not re.search(r"please|you", lead):
            continue  # "Let me check your notes" announces the assistant's own step.
        if form == "base" and _NOUN_REST.begins(rest) and not lead.endswith(("need to ", "have to ")):
            continue
        if verb in ("ok", "okay") and lead.endswith(("be ", "are you ", "is it ", "is ", "are ")):
            continue
        if verb == "pay" and _PRESSING.search(lead):
            rest = rest.removeprefix("on ")
        if verb in ("swap", "replace", "switch") and (swap := _SWAP.regex.match(rest)):
            found += [
                Act("disconnect", form, lead.strip(), swap["old"]),
                Act("connect", form, lead.strip(), swap["new"]),
            ]
        elif deed := deed_of(family, verb, rest):
            if verb in ("top", "hook", "sign", "log", "opt"):
                rest = re.sub(r"^(?:up|off|out of|(?:back )?in(?: ?to| with))\b ?", "", rest)
            found.append(Act(deed, form, lead.strip(), rest))
    return _named_by_a_noun(clause) or found or _opening_by_another_name(clause)


def _named_by_a_noun(clause: str) -> list[Act]:
    noun = _RECONNECTION.search(clause)
    return [Act("connect", "gerund", clause[: noun.start()].strip(), noun["source"])] if noun else []


def _uncleft(subject: str, rest: str) -> str:
    """The verb's words in "notes is the one to turn on" or "the one to turn on is notes", as in "turn on notes"."""
    return " ".join(word for word in f"{rest} {subject}".split() if word not in ("is", "are"))


def _opening_by_another_name(clause: str) -> list[Act]:
    """A plea whose verb is not in the table, but whose object leaves no doubt: "please green-light notes access"."""
    plea = PLEA.search(clause)
    if not plea or _NOT_OPENING.within(clause[plea.end() :]):
        return []
    words = clause[plea.end() :].split()[1:]
    target = " ".join(words)
    if _SUM_FOR_THE_WALLET.begins(target) and not _NOT_ADDING.begins(clause[plea.end() :].strip()):
        return [Act("top_up", "base", plea[0], target)]
    if JUST_A_SOURCE.covers(target) and not _HANDLING.within(clause):
        return [Act("connect", "base", plea[0], target)]
    if switches := switches_in(" ".join(words[:7])):
        opening = PERMISSION_WORD.within(target) if switches[0] in CORE.permissions else _CONNECTION.within(target)
        return [Act("grant", "base", plea[0], f"access {target}")] if opening else []
    return [Act("do", "base", plea[0], target)] if _MENDING.begins(clause[plea.end() :].strip()) else []
