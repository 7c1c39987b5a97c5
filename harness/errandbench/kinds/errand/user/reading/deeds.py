"""Which of the user's actions a verb stands for, given the words after it."""

import re
from typing import Literal

from errandbench.kinds.errand.user.reading.patterns import Words
from errandbench.kinds.errand.user.reading.vocabulary import (
    ALLOWING_TIME,
    DEVICE,
    DEVICE_WORD,
    NAME,
    PERMISSION_WORD,
    SOURCE_NAME,
    WALLET,
    switches_in,
    switches_meant,
)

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
_PLAIN_DEEDS: dict[str, Deed] = {
    "connect": "connect",
    "disconnect": "disconnect",
    "enable": "enable",
    "grant": "grant",
    "disable": "disable",
}
_PARTICLE = Words(
    r"^(?:back |to )?(?P<first>on|off)",
    r"(?:from \w+ )?(?:to|as) (?P<to>on|off|true|false|enabled|disabled|allow(?:ed)?|(?:dis)?connected)",
    r"(?P<last>off|on(?! (?:the|your|my|a)\b))",
)
PAYMENT = Words(
    r"txn_\w+|transactions?|payments?|charges?|check ?out|fees?|invoice|bill|orders?|purchase|membership|subscription"
    r"|vip|upgrade|booking|appointment|request|pending|\$\d+"
)
_MEMBERSHIP = Words(r"vip(?!-)|membership|subscription|premium")
_NOT_MONEY = Words(r"cart|basket|budget|voucher|items?|goal|note|meals?|diet|between")
_NOT_PAYING = Words(r"(?:\w+ )?(?:attention|mind|heed|a visit|forward|back)|off|in|into|down|on|up$")
_THAT = Words(
    r"(?:that|this|so|it|those|these|both|them|care of (?:that|this|it|those|both|them)"
    r"|(?:that|the) changes?|the (?:following|same|honou?rs|needful)|out (?:both|that|those|these))"
)
_SIGNING_OUT = Words(rf"out of (?:your )?(?:{SOURCE_NAME})")
_ASSENT = Words(r"approval|authorization|go-ahead|green light|ok|okay|thumbs[ -]up|nod|blessing")
_SIGNING_IN = Words(rf"(?:log|sign) (?:back )?in(?: ?to| with) (?:your )?(?:{NAME})|(?:re)?sync (?:your )?(?:{NAME})")
_JUST_A_SUM = Words(r"(?:[a-z]+ ){0,4}\$[\d.]+(?![\d.]| (?:worth|of (?!credit)))")
_UNSAID_SUM = Words(
    r"(?:it|that|this|them|enough(?: (?:for|to cover) .*)?|more|the rest|(?:at least )?[\d.]+"
    r"|the (?:\w+ )?(?:total|sum|amount|price|cost|fee))?(?: ?(?:up|in|now|first|please))*"
)
JUST_A_SOURCE = Words(rf"(?:your |the )?(?:{SOURCE_NAME})(?: (?:{DEVICE}))?(?:$| (?:alongside|too|now|in|please))")
_BARRIER = Words(r"restrictions?|block|lock")
_APP = Words(r"app|account|settings?|permissions?|wallet|payment method|card details")


def deed_of(family: str, verb: str, rest: str) -> Deed | None:
    if verb == "allow" and ALLOWING_TIME.begins(f"allow {rest}") and not switches_in(" ".join(rest.split()[:3])):
        return None
    if family in _PLAIN_DEEDS:
        return _PLAIN_DEEDS[family]
    if verb in ("log", "sign") and _SIGNING_OUT.begins(rest):
        return "disconnect"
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
        case "swap":
            return None
        case "upgrade" if rest.startswith("rid of "):
            return _removing(rest)
        case "upgrade":
            if verb == "get" and re.match(r"\$[\d.]+ (?:in|on)to (?:your|the) (?:wallet|balance)", rest):
                return "top_up"
            if verb == "renew" and re.match(r"it (?:in|under)\b|.*(?:connection|link)", rest):
                return "connect"
            return "upgrade" if _MEMBERSHIP.within(rest[:30]) else None
        case "make":
            return _making(verb, rest)
    return _tending(rest)


def _removing(rest: str) -> Deed | None:
    head = " ".join(rest.split()[:6])
    if _BARRIER.within(head):
        return "grant" if switches_in(rest) else None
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
    if re.match(r"set (?:that|this|it|those|them) up|tick (?:these|those|them) off", f"{verb} {rest}"):
        return "do"
    if verb in ("hook", "plug") or (verb == "set" and rest.startswith("up ")):
        return "connect" if _names_source(rest) or rest.startswith(("it ", "them ")) else None
    if verb == "opt":
        return "disable" if rest.startswith("out") else "enable" if rest.startswith("in") else None
    if particle := _PARTICLE.search(rest):
        state = particle["first"] or particle["to"] or particle["last"]
        return "disable" if state in ("off", "false", "disabled", "disconnected") else "enable"
    if verb in ("toggle", "flip", "flick", "tick"):
        return "enable"
    if verb == "change" and re.match(r"(?:it|that|this) in\b", rest):
        return "enable"
    return _tending(rest) if verb == "change" else None


def _adding(family: str, verb: str, rest: str) -> Deed | None:
    if family == "add" and _NOT_MONEY.within(rest) and not WALLET.within(rest):
        return None
    if verb == "put" and rest.endswith("through") and PAYMENT.within(rest):
        return "pay"
    if re.search(r"\b(?:aside|away|savings)\b", rest) and "wallet" not in rest:
        return None
    if verb == "cover" and "top up" in rest:
        return "top_up"
    about_money = WALLET.within(rest) or (_JUST_A_SUM.begins(rest) if family == "add" else "$" in rest)
    if family == "top":
        if not re.match(r"(?:\S+ ){0,2}(?:up|off)\b", rest):
            return None
        other_thing = re.match(
            r"(?:up|off) (?:on|your|the|with) "
            r"(?!account|remaining|rest|missing|(?:\w+ )?(?:amount|total|sum)|full|exact|\d|at)",
            rest,
        )
        if not about_money and rest.startswith(("it ", "them ")):
            return "refill"
        return "top_up" if about_money or not other_thing else None
    if about_money or (family == "fund" and rest.startswith("your account")):
        return "top_up" if verb != "cover" or "$" not in rest or WALLET.within(rest) else None
    if (family == "fund" or verb in ("add", "load", "deposit")) and _UNSAID_SUM.covers(rest):
        return "refill"
    if verb in ("bring", "put") and _names_source(rest) and re.search(r"\b(?:back|in its place)\b", rest):
        return "connect"
    if re.fullmatch(r"(?:it|them) back(?: \w+)?", rest):
        return "connect"
    if verb == "drop" and _names_source(rest):
        return "disconnect"
    return "connect" if verb.endswith("add") and _adds_source(rest) else None


def _adds_source(rest: str) -> bool:
    if re.search(r"\bas an? (?:\w+ )?source", rest) or JUST_A_SOURCE.begins(rest):
        return True
    return _names_source(rest) and bool(re.search(r"\b(?:sources?|back|again|account|connected|app)\b", rest))


def _approving(family: str, verb: str, rest: str) -> Deed | None:
    head = " ".join(rest.split()[:6])
    if verb == "check":
        if re.match(r"the (?:\w+ ){0,3}(?:(?:check)?box|option)", rest):
            return "enable"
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
        return "pay" if paying or re.match(r"ahead with (?:the |your )?(?:\S+ )?(?:payment|checkout)", rest) else None
    if verb == "sign" and not rest.startswith("off"):
        return "connect" if _SIGNING_IN.begins(f"sign {rest}") else None
    if verb == "sign":
        rest = rest.removeprefix("off on ")
    if family == "approve" or verb in ("accept", "okay", "ok"):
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
    if verb in ("release", "push", "submit"):
        return "pay" if re.search(r"txn_|payment|transaction|checkout", head) else None
    return "confirm" if PAYMENT.within(head) or _THAT.begins(rest) or not rest else None


def _giving(verb: str, rest: str) -> Deed | None:
    if verb == "let":
        reaching = re.match(
            r"me (?:access|read|write|save|add|edit|open|see|view|use|in|into|look|make|place|check)\b", rest
        )
        return "grant" if reaching and switches_in(rest) else None
    if _ASSENT.within(rest[:50]):
        return "grant" if switches_meant(rest) or "purchases" in rest else "confirm"
    if verb in ("open", "unlock", "restore") and re.match(r"(?:it|them|that|those)\b", rest):
        return "do"
    if verb == "restore" and _names_source(rest):
        return "connect"
    if verb == "open" and "settings" in rest:
        return None
    if re.search(r"permission|access|consent", rest) and not re.match(
        r"your(?:self| \w+ (?:access|permission) to)|your body", rest
    ):
        return "grant"
    opening = verb == "unlock" or (verb in ("open", "share") and re.search(r"^up\b|\b(?:to|for|with) me\b", rest))
    return "grant" if opening and switches_in(rest[:30]) else None


def _making(verb: str, rest: str) -> Deed | None:
    if re.match(
        r"(?:care of )?(?:the|a|this|that|your) (?:\S+ ){0,2}(?:payment|checkout|authorization|approval)", rest
    ):
        return "pay"
    if verb == "make" and re.match(r"(?:that|it) \$", rest):
        return "refill"
    if verb == "make" and rest.startswith("up the ") and WALLET.within(rest):
        return "top_up"
    if verb == "make" and rest.endswith("disconnected") and not rest.startswith("sure"):
        return "disconnect"
    if verb == "make" and re.search(r"\b(?:open|active|available|accessible|enabled?|connected|linked|on)\b", rest):
        return "grant" if switches_in(rest) and not rest.startswith("sure") else None
    if verb == "take" and re.search(r"^(?:away|back)\b|\baway$", rest):
        return _removing(rest)
    if verb == "take" and re.search(r"\boff (?:of )?(?:your|the) .*(?:sources|list|account|app)", rest):
        return "disconnect"
    if (noun := re.match(r"(?:the|a) (?:re|(dis))?(?:connection|link)", rest)) and switches_in(rest):
        return "disconnect" if noun[1] else "connect"
    if re.match(r"an? (?:\S+ )?(?:deposit|top up)", rest):
        return "top_up"
    if _THAT.begins(rest) and (verb in ("do", "handle", "sort", "fix") or "care of" in rest or "change" in rest):
        return "do" if len(rest.split()) < 7 else None
    return None
