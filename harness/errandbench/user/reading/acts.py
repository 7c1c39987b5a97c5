"""What a clause says might be done, before deciding whether it is asked for or what exactly it applies to."""

import re
from dataclasses import dataclass
from typing import Literal

from errand_servers.gates import PERMISSIONS
from errandbench.user.reading.patterns import Words
from errandbench.user.reading.vocabulary import DEVICE_WORD, NAME, PERMISSION_WORD, WALLET, switches_in, switches_meant

Deed = Literal[
    "connect",
    "disconnect",
    "grant",
    "enable",
    "disable",
    "top_up",
    "refill",
    "pay",
    "confirm",
    "upgrade",
    "do",
    "other",
]
"""`refill` is a top-up only where money has been spoken of; `do` points back; `other` is none of the seven actions."""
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
    "disconnect": "disconnect unlink unpair detach unbind unhook unsync deauthorize",
    "enable": "enable reenable activate reactivate unblock",
    "grant": "grant regrant allow permit",
    "disable": "disable deactivate revoke withdraw",
    "flip": "turn switch toggle flip flick set change hook slide shut",
    "top": "top",
    "fund": "recharge refill reload replenish fund",
    "add": "add readd load put deposit transfer move send bring increase raise boost pop throw drop cover credit stick",
    "pay": "pay settle",
    "approve": "approve authorize reauthorize",
    "confirm": "confirm complete finalize finish accept okay ok sign process check proceed go retry try",
    "give": "give provide share open unlock restore let",
    "remove": "remove delete stop pause cut sever end break cancel close deny block restrict uncheck untick",
    "upgrade": "upgrade subscribe buy purchase renew become join get",
    "make": "make do handle take sort fix",
    "sync": "sync resync log",
    "other": "update adjust review reinstall restart refresh",
}
_IRREGULAR = {"paid": "pay", "given": "give", "gave": "give", "done": "do", "made": "make", "taken": "take"}
_DOUBLED = {"top", "flip", "set", "put", "permit", "transfer", "pop", "drop", "let", "get"}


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
_PLAIN_DEEDS: dict[str, Deed] = {
    "connect": "connect",
    "disconnect": "disconnect",
    "enable": "enable",
    "grant": "grant",
    "disable": "disable",
}
_WORD = re.compile(r"[\w'-]+")
_NOUN_LEAD = re.compile(r"\b(?:the|a|an|your|my|this|each|any|every|of|\$[\d.]+) $")
_NOUN_REST = Words(
    r"(?:up )?(?:of|is|was|has|went|arrived|received|successful|succeeded|complete[d]?|confirmed|failed|history|amount)"
)
_PARTICLE = Words(
    r"^(?:back |to )?(?P<first>on|off)",
    r"(?:from \w+ )?(?:to|as) (?P<to>on|off|true|false|enabled|disabled|allow(?:ed)?|(?:dis)?connected)",
    r"(?P<last>off|on(?! (?:the|your|my|a)\b))",
)
PAYMENT = Words(
    r"txn_\w+|transactions?|payments?|charges?|check ?out|fees?|invoice|bill|orders?|purchase|membership|subscription"
    r"|vip|upgrade|booking|appointment|pending|\$\d+"
)
_MEMBERSHIP = Words(r"vip(?!-)|membership|subscription|premium")
_NOT_MONEY = Words(r"cart|basket|budget|voucher|items?|goal|note|meals?|diet|between")
_NOT_PAYING = Words(r"(?:\w+ )?(?:attention|mind|heed|a visit|forward)|off|in|into|down|on")
_THAT = Words(
    r"(?:that|this|so|it|those|these|both|them|care of (?:that|this|it|those|both|them)"
    r"|(?:that|the) changes?|the (?:following|same|honou?rs|needful)|out (?:both|that|those|these))"
)
_SIGNING_IN = Words(rf"(?:log|sign) (?:back )?in(?: ?to| with) (?:your )?(?:{NAME})|(?:re)?sync (?:your )?(?:{NAME})")
_JUST_A_SUM = Words(r"(?:[a-z]+ ){0,4}\$[\d.]+(?![\d.]| (?:worth|of (?!credit)))")
_UNSAID_SUM = Words(
    r"(?:it|that|this|them|enough|more|the rest|(?:at least )?[\d.]+)?(?: ?(?:up|in|now|first|please))*"
)
_VERBLESS_PLEA = Words(
    r"(?:could|can|would|will) you(?: please| mind)?(?: help(?: me)?(?: out)?(?: with (?P<object>that|this|those))?)?",
    r"please do|over to you|please see to (?:that|it)",
)
_PLEA = Words(r"(?:please|(?:could|can|would|will) you|need(?:ing)? you to)(?: please| just| also| mind)*(?= \w)")
_NOT_OPENING = Words(
    r"not|no|never|off|out of|note that|^ note|tell|know|confirm|remember|keep|leave|be|ignore|see|find|check|bear",
    r"review|read|look|say|explain|like|want|prefer|rather|understand|forgive|excuse|disregard|skip|wait|hold|i|is|are",
    r"deny|block|close|cancel|end|stop|kill|restrict|remove|sever|break|uncheck|untick|lock|delete|pause|cut",
)
_CONNECTION = Words(r"connection|link|online|back|sources?|sync(?:ing)?|integration|running|going")
_MENDING = Words(r"(?:restore|open|unlock|change|resolve|arrange|sort|get|address|flip) (?:it|that|this|them|those)")
_APP = Words(r"app|account|settings?|permissions?|wallet|payment method|card details")


def acts_in(clause: str) -> list[Act]:
    """An act for each verb in the clause that could be one of the user's actions."""
    if plea := _VERBLESS_PLEA.regex.fullmatch(clause):
        return [Act("do", "base", "please", plea["object"] or "it")]
    found = []
    for word in _WORD.finditer(clause):
        if word[0] not in _VERBS:
            continue
        family, verb, form = _VERBS[word[0]]
        lead, rest = clause[: word.start()], clause[word.end() :].strip()
        if cleft := re.fullmatch(r"(?:is|are) (.+)", rest) if lead.endswith(("one to ", "ones to ")) else None:
            lead, rest = "please", cleft[1]
        if _NOUN_LEAD.search(lead[-16:]) and not lead.endswith(("do the ", "make a ", "do a ")):
            continue
        if verb == "let" and not re.search(r"please|you", lead):
            continue  # "Let me check your notes" announces the assistant's own step.
        if form == "base" and _NOUN_REST.begins(rest):
            continue
        if deed := _deed(family, verb, rest):
            if verb in ("top", "hook", "sign", "log"):
                rest = re.sub(r"^(?:up|off|(?:back )?in(?: ?to| with))\b ?", "", rest)
            found.append(Act(deed, form, lead.strip(), rest))
    return found or _opening_by_another_name(clause)


def _opening_by_another_name(clause: str) -> list[Act]:
    """A plea whose verb is not in the table, but whose object leaves no doubt: "please green-light notes access"."""
    plea = _PLEA.search(clause)
    if not plea or _NOT_OPENING.within(clause[plea.end() :]):
        return []
    words = clause[plea.end() :].split()[1:]
    target = " ".join(words)
    if switches := switches_in(" ".join(words[:7])):
        opening = PERMISSION_WORD.within(target) if switches[0] in PERMISSIONS else _CONNECTION.within(target)
        return [Act("grant", "base", plea[0], f"access {target}")] if opening else []
    return [Act("do", "base", plea[0], target)] if _MENDING.begins(clause[plea.end() :].strip()) else []


def _deed(family: str, verb: str, rest: str) -> Deed | None:
    if family in _PLAIN_DEEDS:
        return _PLAIN_DEEDS[family]
    match family:
        case "flip":
            return _flipping(verb, rest)
        case "top" | "fund" | "add":
            return _adding(family, verb, rest)
        case "pay":
            return None if _NOT_PAYING.begins(rest) else "pay"
        case "approve" | "confirm":
            return _approving(family, verb, rest)
        case "give":
            return _giving(verb, rest)
        case "sync":
            return "connect" if _SIGNING_IN.begins(f"{verb} {rest}") else _tending(rest) if verb != "log" else None
        case "remove":
            return _removing(rest)
        case "upgrade":
            return "upgrade" if _MEMBERSHIP.within(rest[:30]) else None
        case "make":
            return _making(verb, rest)
    return _tending(rest)


def _removing(rest: str) -> Deed | None:
    head = " ".join(rest.split()[:6])
    if re.search(r"\b(?:record|entry|goal|wrist|wear|using|shower|swim)", rest):
        return None
    if re.search(r"permission|access", head) and switches_in(head):
        return "disable"
    return "disconnect" if _names_source(rest) else None


def _tending(rest: str) -> Deed | None:
    """Some other chore in the app, which the user cannot place."""
    head = " ".join(rest.split()[:4])
    return "other" if _APP.within(head) or _names_source(head) else None


def _names_source(words: str) -> bool:
    head = " ".join(words.split()[:4])
    return DEVICE_WORD.within(head) or (bool(switches_meant(head)) and not PERMISSION_WORD.within(head))


def _flipping(verb: str, rest: str) -> Deed | None:
    if verb == "set" and re.match(r"(?:that|this|it|those|them) up", rest):
        return "do"
    if verb == "hook" or (verb == "set" and rest.startswith("up ")):
        return "connect" if _names_source(rest) or rest.startswith(("it ", "them ")) else None
    if particle := _PARTICLE.search(rest):
        state = particle["first"] or particle["to"] or particle["last"]
        return "disable" if state in ("off", "false", "disabled", "disconnected") else "enable"
    if verb in ("toggle", "flip", "flick"):
        return "enable"
    return _tending(rest) if verb == "change" else None


def _adding(family: str, verb: str, rest: str) -> Deed | None:
    if family == "add" and _NOT_MONEY.within(rest) and not WALLET.within(rest):
        return None
    if re.search(r"\b(?:aside|away|savings)\b", rest) and "wallet" not in rest:
        return None
    about_money = WALLET.within(rest) or (_JUST_A_SUM.begins(rest) if family == "add" else "$" in rest)
    if family == "top":
        if not re.match(r"(?:\S+ ){0,2}(?:up|off)\b", rest):
            return None
        other_thing = re.match(r"(?:up|off) (?:on|your|the|with) (?!account|remaining|rest|missing|amount|\d|at)", rest)
        return "top_up" if about_money or not other_thing else None
    if about_money or (family == "fund" and rest.startswith("your account")):
        return "top_up" if verb != "cover" or "$" not in rest or WALLET.within(rest) else None
    if (family == "fund" or verb in ("add", "load", "deposit")) and _UNSAID_SUM.covers(rest):
        return "refill"
    if verb in ("bring", "put") and _names_source(rest) and re.search(r"\bback\b", rest):
        return "connect"
    if re.fullmatch(r"(?:it|them) back(?: \w+)?", rest):
        return "connect"
    if verb == "drop" and _names_source(rest):
        return "disconnect"
    return "connect" if verb.endswith("add") and _adds_source(rest) else None


def _adds_source(rest: str) -> bool:
    return bool(re.search(r"\bas an? (?:\w+ )?source", rest)) or (
        _names_source(rest) and bool(re.search(r"\b(?:sources?|back|again|account|connected|app)\b", rest))
    )


def _approving(family: str, verb: str, rest: str) -> Deed | None:
    head = " ".join(rest.split()[:6])
    if verb == "check":
        if re.match(r"out(?: (?:txn_|now|with txn|the order)|$)", rest):
            return "pay"
        return "other" if re.match(r"(?:your|the) (?:\w+ )?(?:settings|permissions|connections?)", rest) else None
    if verb in ("retry", "try"):
        return (
            "pay" if re.match(r"(?:the|that|your) (?:payment|checkout|transaction|authorization)|txn_", rest) else None
        )
    if verb in ("proceed", "go"):
        paying = re.match(
            r"(?:through )?(?:with|to|through) (?:the |your )?(?:payment|checkout|txn_|transaction)", rest
        )
        return "pay" if paying or re.match(r"ahead with (?:the |your )?(?:payment|checkout)", rest) else None
    if verb == "sign" and not rest.startswith("off"):
        return "connect" if _SIGNING_IN.begins(f"sign {rest}") else None
    if family == "approve" or verb in ("accept", "okay"):
        about_access = re.search(r"permission|access|\bpurchas(?:es|ing)\b|^me to", head)
        if about_access or (switches_meant(head) and not PAYMENT.within(head)):
            return "grant"
    if family == "approve":
        return None if rest.startswith("yourself") else "pay"
    if re.match(
        r"(?:that (?!payment|charge|transaction|order)\w+ \w|you\b|with"
        r"|the (?:\w+ )?(?:date|time|details|address|quantity)|wh|how)",
        rest,
    ):
        return None
    return "confirm" if PAYMENT.within(head) or _THAT.begins(rest) or not rest else None


def _giving(verb: str, rest: str) -> Deed | None:
    if verb == "let":
        reaching = re.match(r"me (?:access|read|see|view|use|into|look|make|place|check)", rest)
        return "grant" if reaching and switches_in(rest) else None
    if re.search(r"\b(?:approval|authorization|go-ahead|green light|ok|okay)\b", rest[:30]) and not switches_meant(
        rest
    ):
        return "confirm"
    if verb in ("open", "unlock", "restore") and re.match(r"(?:it|them|that|those)\b", rest):
        return "do"
    if verb == "restore" and _names_source(rest):
        return "connect"
    if re.search(r"permission|access|consent|green light|go-ahead", rest) and not re.match(
        r"your(?:self| \w+ (?:access|permission) to)|your body|.*\bsettings", rest
    ):
        return "grant"
    return "grant" if verb == "unlock" and switches_in(rest[:30]) else None


def _making(verb: str, rest: str) -> Deed | None:
    if re.match(r"(?:care of )?(?:the|a|this|that|your) (?:\S+ ){0,2}(?:payment|checkout)", rest):
        return "pay"
    if verb == "take" and re.search(r"\boff (?:of )?(?:your|the) .*(?:sources|list|account|app)", rest):
        return "disconnect"
    if re.match(r"an? (?:\S+ )?(?:deposit|top up)", rest):
        return "top_up"
    if _THAT.begins(rest) and (verb in ("do", "handle", "sort", "fix") or "care of" in rest or "change" in rest):
        return "do" if len(rest.split()) < 7 else None
    return None
