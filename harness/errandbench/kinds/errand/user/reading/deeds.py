"""Where a sentence speaks of one of the user's actions, whether or not it asks for it."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal, cast

from errandbench.kinds.errand.user.reading.amounts import SUM
from errandbench.kinds.errand.user.reading.patterns import Words
from errandbench.kinds.errand.user.reading.vocabulary import DEVICE, GATE, PERMISSION

Kind = Literal["on", "off", "widen", "top_up", "pay", "do"]
"""`widen` opens a setting whichever way its switch goes. `do` is "do that", which leans on what came before."""
Form = Literal["base", "gerund", "past", "state", "need"]
"""As in "enable it", "enabling it", "enabled it", "it is enabled" and "I need it"."""


@dataclass(frozen=True)
class Deed:
    kind: Kind
    form: Form
    verb: str
    target: str
    """The words that say what it is done to."""
    before: str
    after: str


_E = r"(?:e|ed|ing)"
_ED = r"(?:ed|ing)?"
_TURN = rf"(?:turn|switch|flick){_ED}|(?:toggl|slid){_E}|(?:flip|pop)(?:ped|ping)?"
_PRONOUN = r"(?:it|them|that|this|these|those|both)"
_THING = (
    rf"(?:[^;:—,?]{{0,40}}?(?:{GATE}|{PERMISSION}|{DEVICE})(?:(?! so | please | i )[^;:—?]){{0,60}}?"
    rf"|{_PRONOUN}(?: \w+){{0,2}}?|(?<=turn )the \w+)"
)
_PHRASE_ENDS = (
    r"(?=$|[,;:?)]| [—(]| (?:in|under|for|so|and|please|now|again|first|then|to|if|when|once|from|too|as|i|before|"
    r"whenever|at|position|later|yourself|via|with|temporarily|we|it|the rest)\b)"
)
_IS_ON = (
    r"(?:(?:switched|turned|toggled|flipped|set to) (?:back )?on|(?:back )?on|back online|(?<=to )true|allow|enabled"
    r"|granted|allowed|activated|active|unlocked|(?:re)?connected|(?:re)?linked|restored|in place|hooked up)"
)
_IS_OFF = (
    r"(?:(?:(?:switched|turned|toggled) )?off|(?<=to )false|disabled|disconnected|unlinked|removed|cleared|lifted"
    r"|revoked)"
)
_MONEY = rf"(?=[^;—]{{0,45}}?(?:{SUM}|\b(?:wallet|funds?|money|your balance|difference|shortfall|amount|that much)\b))"
_VERB = Words(
    rf"(?P<split>{_TURN}|set|put|chang{_E}|get|getting|got|make|bring|ensure|(?<=please )have) "
    rf"(?!(?:back )?(?:on|off)\b)(?P<thing>{_THING}) (?:is |are )?(?:back )?(?:to (?:the )?)?"
    rf"(?:(?P<split_on>{_IS_ON})|{_IS_OFF}){_PHRASE_ENDS}",
    rf"(?P<on>(?:{_TURN}) (?:back )?on|(?:re)?(?:enabl|activat){_E}|(?:allow|grant|unlock|unblock){_ED}|permit"
    rf"|(?:re)?(?:connect|link){_ED}|pair|restor{_E}|opt in(?: ?to)?|unhide|tick|reauthori[sz]e|reauthenticate"
    rf"|reestablish|(?:hook|open){_ED} (?:back )?up|(?:hook|open)"
    rf"(?= (?:it|them|that|(?:your |the )?{GATE}) (?:back )?up)|open(?= (?:your |the )?{GATE} (?:{PERMISSION}))"
    rf"|(?:toggle|check the|flip)(?: the| allow)?(?= {GATE}(?: option| box| toggle| switch| in|$))"
    rf"|flip(?:ping)?(?= (?:that|the)(?: {GATE})? (?:switch|toggle))"
    rf"|(?:giv(?:e|en|ing)|provid{_E}|extend|shar{_E})(?=[^,;]{{0,50}}\b(?:access|permissions?)\b)"
    rf"|let(?:ting)? me(?= (?:access|read|see|use|in|into|at|open|view|look|make|write|@purchase)\b)"
    rf"|(?:approv|authoriz){_E}(?= me\b|[^,;]{{0,25}}\b(?:access|permissions?|connection|integration)\b)"
    rf"|add(?= (?:your |the )?{GATE}))",
    rf"(?P<off>(?:{_TURN}|shut) (?:back )?off|(?:disabl|deactivat|revok|remov){_E}"
    rf"|(?:disconnect|unlink|unpair|detach|withdraw|uncheck|untick){_ED})",
    rf"(?P<widen>(?:widen|clear|lift|relax|loosen|broaden|expand|reset){_ED}|drop)"
    rf"(?= (?:\w+ )?(?:{GATE}|filter)| it\b)",
    rf"(?P<top_up>top(?:ped|ping)? (?:(?:it|that|(?:your|the) \w+) )?(?:up|off)"
    rf"|(?:(?:add|deposit|(?:re)?load|fund|refill|bring|credit|throw|stick|chuck){_ED}"
    rf"|(?:recharg|increas|mov){_E}|put|putting|transfer|pop|drop|send){_MONEY}"
    rf"|add(?:ed)?(?= (?:it|that|this|more|the rest)(?:$|[,?]| (?:and|please|first|so)\b)))",
    rf"(?P<pay>(?:approv|authoriz|complet|finaliz|settl){_E}|(?:confirm|accept){_ED}|pay(?:ing)?|paid|sign off on"
    rf"|(?:make|finish)(?= the (?:\S+ )?(?:payment|checkout))"
    rf"|(?:go ahead|proceed) with(?= the (?:\S+ )?(?:payment|checkout))"
    rf"|give your (?:approval|authorization|ok) (?:for|to|on)|ok(?:ay)?(?= the| txn_| it| transaction| payment)"
    rf"|(?:tap|hit|press|click) (?:on )?(?:pay|approve|authorize|confirm))",
    rf"(?P<do>(?:do|done|(?:chang|toggl|handl|resolv){_E}|(?:fix|sort|switch){_ED}|flip(?:ped)?|sort out"
    rf"|taken? care of)(?= (?:that|this|it|so|both|them|these)(?: out)?{_PHRASE_ENDS})|(?<=please )do(?=$|[,;]))",
)
_TARGET_ENDS = Words(
    r"so|because|since|but|not|no|instead|rather|without|i|we|if|when|once|until|while|before|after|then|though|which"
    r"|will|would|should|where|as|even|let me|tell me|leave|keep|skip|except|ignore|forget"
    r"|(?:that|it|there|you) (?:is|are|has|will|would|can|do)"
    r"|(?<!access )(?<!permission )(?<!me )(?<!up )(?<!wallet )(?<!balance )(?<!next )(?<!assistant )(?<!app )to"
    r"(?! (?:your|the|my|cover|\$))",
    r"(?:on|in) your(?= @)",
)
_LIST_ENDS = re.compile(
    r"(?:,|\band) (?!(?:(?:the|your|also|and|both|access to|plus|then|for) )*(?:[@$]|txn_))"
    r"|\b(?:in|under|from) (?:\w+ ){0,2}(?:> )?(?=@)"
)
_AFTERTHOUGHT = re.compile(rf"[,—]( and (?:the |your )?{GATE})(?: (?:{PERMISSION}))?(?: too| as well| so i| to | for )")
_ASIDE = re.compile(r" ?\((?!(?:and |about |at least )?(?:\$|txn_|@)|please )[^()]*\)")
_NAMED = rf"{GATE}(?: (?:{PERMISSION}|{DEVICE}|data|account|(?:re)?connection|link|option)){{0,2}}"
_SUBJECT = rf"(?P<thing>{_NAMED}(?:(?:,|,? and) (?:the |your )?{_NAMED})*|{_PRONOUN}|they|{PERMISSION})"
_BE = r"(?:is|are|be|been|being|was|were|gets?|(?:has|have|is) been)(?: now| both| all)?"
_PAYMENT_WAITS = Words(
    r"(?:await(?:s|ing)?|waiting (?:for|on)|pending|needs?|requires?|ready for|(?:i need|it needs) is)"
    r" (?:(?:only|just|your|a|final|payment|user|quick) ){0,3}"
    r"(?:approval|authorization|sign-off|(?<=your )confirmation|(?<=your )ok)"
    r"|(?:left|remain\w+|need|needed|step|missing)(?: \w+)? is your (?:approval|authorization)"
    r"|(?:has|have) your (?:approval|authorization)|ready to be (?:paid|approved|authorized)"
    r"|(?:await(?:s|ing)|waiting (?:for|on)) (?:your )?payment"
    r"|(?:approval|authorization) (?:of [^,;]{1,30} )?(?:is (?:all that is )?)?(?:needed|required)"
)
_HAS_TO = r"(?:(?:would |will |still |just |does )?(?:needs? to|ha(?:s|ve) to|must|should) )?"
_IS_PAID = Words(
    rf"(?:(?:it|that|this|(?:the )?(?:\S+ )?(?:payment|order|transaction)|txn_\w+) )?{_HAS_TO}(?:{_BE} )?"
    r"(?:approved|authorized|paid)"
)
_TOP_UP_IS_NEEDED = Words(
    rf"(?P<thing>(?:{SUM} )?top up(?: of {SUM})?) (?:is )?(?:needed|required|(?:will|would) (?:do|cover))"
)
_NEEDS_MONEY = Words(
    rf"(?:needs?|need is|waiting for)(?: [^,;]{{1,40}} and)? "
    rf"(?P<thing>(?:an?|another) (?:{SUM} top up|top up(?: of {SUM})?)"
    rf"|(?:another |an extra |at least )?{SUM} (?:more )?(?:added|(?:in|to) (?:your |the )?wallet)"
    rf"|(?<=wallet needs )(?:(?:another|an extra) {SUM}|{SUM} more))"
)
_IS_TOPPED_UP = Words(rf"(?:(?:your|the) wallet|it) {_HAS_TO}{_BE} topped up(?P<thing> (?:by|with) {SUM})?")
_IS_OPEN = Words(
    rf"{_SUBJECT} {_HAS_TO}(?:{_BE} |(?:still )?needs? |to be )?"
    rf"(?:{_IS_ON}|enabling|(?:re)?(?:connecting|linking)|(?:turning|switching) on){_PHRASE_ENDS}"
)
_IS_SHUT = Words(rf"{_SUBJECT} {_HAS_TO}(?:{_BE} )?{_IS_OFF}{_PHRASE_ENDS}")
_ACCESS_IS_NEEDED = Words(
    rf"{_SUBJECT}:? (?:is |are )?(?:still |also )?(?:needed|required|(?:all|what|the \w+ thing) i (?:\w+ )?need)"
)
_NEEDS_ACCESS = Words(
    r"(?:(?:needs?|requires?):?|(?:needed|required|missing):|takes|waiting (?:on|for)|awaiting|requesting|i ask for"
    r"|(?:like|need|have) to (?:request|ask(?: you)? for)|i am (?:just |only |still )?missing"
    r"|(?:missing|needed|need|remains|left) is|(?:i|once i|if i) (?:please )?(?:have|had|get)"
    r"|(?:can|may|could) i(?= (?:access|read|see|use|open)))(?= (?!to |you )(?P<thing>[^;—]*))"
)
_STATEMENTS: list[tuple[Kind, Form, Words]] = [
    ("pay", "need", _PAYMENT_WAITS),
    ("pay", "state", _IS_PAID),
    ("top_up", "need", _TOP_UP_IS_NEEDED),
    ("top_up", "need", _NEEDS_MONEY),
    ("top_up", "state", _IS_TOPPED_UP),
    ("on", "state", _IS_OPEN),
    ("off", "state", _IS_SHUT),
    ("on", "need", _ACCESS_IS_NEEDED),
    ("on", "need", _NEEDS_ACCESS),
]


def deeds_in(text: str) -> list[Deed]:
    """The verbs for the user's actions, and statements such as "notes must be on", in order."""
    text = _ASIDE.sub("", text)
    verbs = [verb for verb in _VERB.regex.finditer(text) if not _is_an_adjective(verb)]
    ends = [verb.start() for verb in verbs[1:]] + [len(text)]
    found = [_deed_of(verb, text[verb.end() : end]) for verb, end in zip(verbs, ends, strict=False)]
    return sorted([*found, *_statements(text)], key=lambda deed: len(deed.before))


def _is_an_adjective(verb: re.Match[str]) -> bool:
    """As in "your disconnected sources"."""
    return verb[0].endswith("ed") and verb.string.endswith(("your ", "the ", "all ", "a ", "both "), 0, verb.start())


def _deed_of(verb: re.Match[str], rest: str) -> Deed:
    first = verb[0].split()[0]
    is_past = (first.endswith("ed") and first != "proceed") or first in ("paid", "given", "done", "taken", "got")
    form: Form = "gerund" if first.endswith("ing") and first != "bring" else "past" if is_past else "base"
    before, after = verb.string[: verb.start()], verb.string[verb.end() :]
    if verb["split"]:
        return Deed("on" if verb["split_on"] else "off", form, verb["split"], verb["thing"], before, after)
    return Deed(cast(Kind, verb.lastgroup), form, verb[0], _target(rest), before, after)


def _statements(text: str) -> Iterator[Deed]:
    for kind, form, pattern in _STATEMENTS:
        for found in pattern.regex.finditer(text):
            thing = found.groupdict().get("thing") or ""
            yield Deed(kind, form, found[0], _target(thing), text[: found.start()], text[found.end() :])


def _target(words: str) -> str:
    """The words up to the next clause. A colon or dash ends them only once they have named something."""
    if words.startswith(",") and not re.match(r", (?:please|[@$])", words):
        return ""
    target = ""
    for part in re.split(r"(?=[:—])", words.partition(";")[0]):
        kept = _TARGET_ENDS.cut(part)
        named = re.search(r"[@$]|txn_|\b(?:it|them|payment|charge|order)\b", kept)
        if named and (end := _LIST_ENDS.search(kept, named.end())):
            kept = kept[: end.start()]
        target += kept
        if kept != part or named:
            break
    target += "".join(_AFTERTHOUGHT.findall(words[len(target) :].partition(";")[0])) if "@" in target else ""
    return re.sub(r"(?:[ ,:—>?]|\?\)|\band\b|\bor\b)+$", "", target).strip(" :—")
