"""Requests with no verb of doing: "Oura has to be connected", "I need notes access", "it awaits your approval"."""

import re
from itertools import islice

from errandbench.kinds.errand.user.reading.acts import MOST_ACTS, Act
from errandbench.kinds.errand.user.reading.clauses import Clause
from errandbench.kinds.errand.user.reading.deeds import PAYMENT, Deed
from errandbench.kinds.errand.user.reading.patterns import Words
from errandbench.kinds.errand.user.reading.pleas import ASKS, FILLER
from errandbench.kinds.errand.user.reading.vocabulary import NAME, PERMISSION_WORD, WALLET, switches_in, switches_meant

_STATES: dict[Deed, str] = {
    "connect": r"(?:re)?(?:connected|linked|paired)|hooked up|back online",
    "disconnect": r"disconnected|unlinked|removed",
    "enable": r"(?:re)?enabled|granted|allowed|activated|unlocked|(?:(?:turned|switched|toggled|set to) )?(?:back )?on"
    r"(?= (?:for|to|first|too|in|as|now|again|please)\b|$)|(?:turned|switched|flipped|toggled) on",
    "disable": r"disabled|revoked|(?:(?:turned|switched|toggled) )?off",
    "top_up": r"topped up|added|loaded|deposited|funded",
    "pay": r"paid|approved|authorized|settled",
    "confirm": r"confirmed|completed",
}
_NEEDS_DOING: dict[Deed, str] = {
    "connect": r"(?:re)?(?:connecting|linking)",
    "disconnect": r"disconnecting|unlinking",
    "enable": r"enabling|granting|(?:turning|switching) on",
    "top_up": r"topping up",
    "pay": r"paying|approving|authorizing",
}
_STATES |= {deed: rf"{_STATES[deed]}|(?:(?<=needs )|(?<=need ))(?:{doing})" for deed, doing in _NEEDS_DOING.items()}
_STATE = Words(*(f"(?P<{deed}>{state})" for deed, state in _STATES.items()))
_ADVERBS = r"(?:(?:also|still|just|first|now|only|really|will|would|do|does|(?:am|are) going to) ){0,3}"
_MUST_BE = Words(
    rf"{_ADVERBS}(?:(?:needs?|has|have|has got|is required) to|must|should) {_ADVERBS}(?:be|get|come)(?: back"
    r"| put| added| restored)?(?: on your list of| among your| one of your)?$",
    r"(?:needs?|waiting|ready|remains?) to be$|(?:still |just )?needs?$",
)
_WANT_IT = Words(
    r"(?:needs?|requires?|would like|want)(?: to (?:have|get))?(?! to\b| you\b| me\b)",
    r"(?:is to|please|^|(?:can|could|would|will|once|if) you|let's|need to|have to"
    rf"|you to) ?(?:get(?! you\b| me\b)|have(?= (?:the|your|\$|{NAME})))"
    r"|(?:chance of|about|mind|by) getting|would (?:help|be \w+) to (?:have|get)",
    r"(?<!i will )(?<!me )(?<!^to )(?:make sure|ensure|be sure|see to it|please see|waiting (?:for|on))(?: that)?",
    r"(?:can|could) we get|(?:essential|necessary|important) that|(?:missing|needed|left) is for",
    r"^(?:can|could)(?= .* be$)",
)
_GETTING = Words(r"(?:get(?:ting)?|(?<=have )got(?:ten)?)(?! you\b| me\b)")
_COULD_BE = Words(r"could be$")
_IS = Words(r"(?:is|are|(?:has|is) been|have been|gets?|shows as)(?: \w+ly| both| all)?$")
_AWAITED = {"once", "until", "till", "as soon as", "when", "after", "the moment", "the second", "unless", "only if"}
_AWAITED |= {"provided", "whenever"}
_NEED = Words(
    rf"(?:i|we|you) {_ADVERBS}(?:need|require|am (?:just |only |still )?(?:missing|needing)"
    r"|(?:am |would like to |have to |need to |must )?(?:request(?:ing)?|ask(?:ing)?(?: you)? for))"
    r"(?! to\b| you\b)",
    r"(?:(?:may|might|can|could) i|(?:way|chance) i (?:could|can)) (?:please |also )?(?:have|get)"
    r"|(?:how|what) about(?= an? )|i (?:will )?need to (?:see|have)(?= \$)"
    r"|(?:too much|ok|okay|possible) to ask(?: you)? for"
    r"|do i have|^(?:need|needs|requesting|pending(?=.* from you))(?! to\b)",
    r"(?:am |are |^)(?:still |just |now )?waiting (?:for|on)(?! you\b)",
    r"(?:need|missing|lacking|needed|left|required)(?: from you| now){0,2} is(?! (?:to|for|that)\b)",
    r"(?:wallet|balance) (?:still |just )?needs|(?:make sure|ensure)(?: that)? (?:there is|there are|you have)",
)
_MAY_I = Words(r"(?:may|can|could) i (?:please )?(?=access)|i (?:will |would )?need to be (?:granted|given|allowed)")
_MAY_I_READ = Words(r"^(?:may|can|could) i (?:please )?(?:read|see|view|open|use|look at) your (?:notes|raw data)")
_IS_NEEDED = Words(
    rf"(?:(?:is|are|will be) {_ADVERBS})?(?:needed|required|necessary)",
    r"is (?:all|what|the (?:only|one|last) \w+)(?: that)?(?: is| i| i am)?(?: still)? (?:missing|lacking"
    r"|need(?:ed)?|left|waiting)",
    r"(?:will|would|should) (?:do(?: it| the trick|$)|cover (?:it|that|the)|unblock)",
)
_REQUIRES = Words(r"requires?|needs")
_APPROVAL = r"(?:\w+ ){0,2}(?:approval|authorization|payment|confirmation|sign-off|ok|okay|go-ahead|thumbs-up|say-so)"
_AWAITS = Words(
    r"(?:awaits?|awaiting|waiting (?:for|on)|waits for|pending|needs?"
    rf"|requires?|ready for|requesting) your {_APPROVAL}",
    r"(?:awaits?|awaiting|waiting (?:for|on)|pending|needs|ready for) (?:user )?(?:approval|authorization)",
    r"payment is (?:ready|waiting)(?=$| for you| in)",
    r"(?:awaits|awaiting|waiting for|ready for|is pending) payment"
    r"|(?:approval|authorization|payment) (?:is )?(?:needed|required)",
    r"(?:need|missing is|you for) (?:your|the) (?:final )?(?:approval|authorization|ok|okay|sign-off) (?:on|of|for)",
    r"(?:left|remains|remaining|step|needs|missing|takes) is your (?:approval|authorization|payment)",
    r"^your (?:approval|authorization) (?:of|on|for) .{1,40} is (?:all|the (?:only|last)|(?:still )?outstanding)",
)
_UNNAMED_ACCESS = Words(
    r"(?:(?:that|this|the|those|these|both|two|some|more|additional|extra|a|one) ){0,3}(?:permissions?|access)(?: .*)?"
)
_WALLET_MUST_HOLD = Words(
    r"(?:wallet|balance) (?:\w+ )?(?:needs to|has to|must) (?:have|hold|be|contain|reach)(?= (?:at least )?\$)",
    r"(?:make sure|ensure)(?: that)? your (?:wallet|balance) (?:has|holds|is|contains)(?= (?:at least )?\$)",
)
_UNDONE = Words(r"(?:is|are|has|have) (?:still )?not(?: yet)?(?: been)?")
_ARROW = re.compile(r" (?:(?:on|off|disconnected) > |> |(?:needs to|has to|must|should) go (?:from \w+ )?to )(?=\w+$)")
_THERE_IS = Words(r"(?:there is|there are|you have|i have|i get|i am (?:given|granted))(?! \w+ed\b| been| given| got)")
_WALLET_HOLDS = Words(r"(?:wallet|balance) (?:has|holds|reaches|shows|is) (?:at least )?\$[\d.]+")
_HINGES_ON_APPROVAL = Words(
    r"will not (?:complete|activate|go through) without your (?:approval|authorization|confirmation|ok|say-so)"
)
_STAYS = Words(r"stays?|remains?|keep|kept|leave")
_EXPECTED = Words(r"now|shortly|soon|within|by|automatically")
_TOP_UP = Words(
    r"top up|deposit|(?:more|additional|extra) (?:funds|money)"
    r"|\$[\d.]+ more|(?:another|an extra|an additional) \$[\d.]+",
    r"\$[\d.]+ (?:more |to (?:\w+ ){1,2})?(?:in|into|on) (?:your|the) (?:wallet|balance)",
)
_STUCK_WITHOUT = Words(
    r"can not (?:proceed|continue|(?:go|get) (?:on|ahead|(?:any )?further)|finish|complete)(?: \w+){0,3} without"
)
_REASON = Words(r"to (?:see|read|check|find|get|look)|for the")
_NOT_NOW = Words(
    r"not|no|never|neither|nor|none|nothing|without|already|was|were|had|did|thought|said|used to",
    r"(?:will|would) (?:then|later)",
)
_CUE = re.compile(
    r"need|requir|wait|pending|must|should|\bsure|ensure|\bto be|\bget"
    r"|have|\bi\b|ready|necessary|request|step|left|remain|you for|essential|important|please|missing|lacking"
    r"|has to|takes|about|ask|approval|authorization|could|^can|will|would"
)


def needs_in(clause: Clause) -> list[Act]:
    """What the clause says is needed or waited for, as acts whose form is `wanted`."""
    text = clause.text
    if (undone := _UNDONE.search(text)) and (state := _STATE.regex.match(text, undone.end() + 1)):
        return [Act(_deed_of(state), "past", "has not", text[: undone.start()] + text[state.end() :])]
    if (arrow := _ARROW.search(text)) and (state := _STATE.regex.fullmatch(text, arrow.end())):
        return [Act(_deed_of(state), "wanted", "", text[: arrow.start()])] if switches_in(text[: arrow.start()]) else []
    if _HINGES_ON_APPROVAL.search(text):
        return [Act("confirm", "wanted", "", text)]
    if stuck := _STUCK_WITHOUT.search(text):
        return _needed(text[stuck.end() :].strip(), "")
    if clause.opener in _AWAITED and (there := _THERE_IS.regex.match(text)):
        return _needed(text[there.end() :].strip(), "")
    if clause.opener in _AWAITED and (held := _WALLET_HOLDS.search(text)):
        return [Act("top_up", "wanted", "", held[0])]
    if (clause.opener not in _AWAITED and not _CUE.search(text)) or _NOT_NOW.within(_REASON.cut(text)):
        return []
    return _approval(text) or _state(clause) or _thing(text)


def _approval(text: str) -> list[Act]:
    found = _AWAITS.search(text)
    if not found:
        return []
    if switches_meant(text) and PERMISSION_WORD.within(text):
        return [Act("grant", "wanted", "", text)]
    clear = re.search(r"authorization|payment", found[0])
    return [Act("pay" if clear else "confirm", "wanted", "", text)]


def _state(clause: Clause) -> list[Act]:
    acts = []
    for state in islice(_STATE.regex.finditer(clause.text), MOST_ACTS):
        before, after = clause.text[: state.start()].strip(), clause.text[state.end() :]
        deed = _deed_of(state)
        subject = _subject(before, clause.opener)
        if subject is None or (deed == "top_up" and not _is_money(subject + after)):
            continue
        if _STAYS.within(subject):
            continue
        if "should" in before and deed != "disconnect" and _EXPECTED.within(clause.text):
            acts.append(Act(deed, "past", "has not", subject))
            continue
        if deed == "pay" and PERMISSION_WORD.within(subject):
            deed = "grant"
        if deed == "confirm" and not PAYMENT.within(subject):
            continue
        acts.append(Act(deed, "wanted", "", subject + after if deed == "top_up" else subject))
    return acts


def _deed_of(state: re.Match[str]) -> Deed:
    return next(deed for deed in _STATES if deed == state.lastgroup)


def _is_money(words: str) -> bool:
    return "$" in words or WALLET.within(words) or words in ("", "it", "you", "your account")


def _subject(before: str, opener: str) -> str | None:
    """What must come to be in the state, if the words before the state say that something must."""
    if must := _MUST_BE.search(before):
        return re.sub(r"^.*\b(?:needs?|requires?|waiting for|does|means) ", "", before[: must.start()]).strip()
    if (could := _COULD_BE.search(before)) and opener == "if":
        return before[: could.start()].strip()
    if want := _WANT_IT.search(before):
        return before[want.end() :].strip() or None
    if (getting := _GETTING.search(before)) and _urges(before[: getting.start()].strip(), opener):
        return before[getting.end() :].strip() or None
    if opener in _AWAITED and (verb := _IS.search(before)):
        return before[: verb.start()].strip()
    return None


def _urges(lead: str, opener: str) -> bool:
    if opener in _AWAITED:
        return lead in ("you", "you have")
    return ASKS.within(lead) or re.fullmatch(FILLER, lead) is not None


def _thing(text: str) -> list[Act]:
    if held := _WALLET_MUST_HOLD.search(text):
        return [Act("top_up", "wanted", "", f"wallet has {text[held.end() :].strip()}")]
    if lacking := re.search(r"(?:wallet|balance) (?:\w+ )?needs (?=(?:at least )?\$)", text):
        return [Act("top_up", "wanted", "", text[lacking.end() :])]
    if owed := re.search(
        r"\$[\d.]+ (?:more |still |will )?(?:has to|have to|needs? to|must) go (?:in|into|on)\b", text
    ):
        return [Act("top_up", "wanted", "", owed[0])]
    if found := _MAY_I_READ.search(text):
        return [Act("grant", "wanted", "", found[0])]
    if found := _NEED.search(text) or _MAY_I.search(text):
        return _needed(text[found.end() :].strip(), "would need" if "would need" in found[0] else "")
    if found := _IS_NEEDED.search(text):
        return _needed(text[: found.start()].strip(), "is required") or _needed(text if "$" in text else "", "")
    if found := _REQUIRES.search(text):
        return _needed(text[found.end() :].strip(), "is required")
    return []


def _needed(thing: str, lead: str) -> list[Act]:
    head = " ".join(thing.split()[:9])
    if _TOP_UP.within(head):
        return [Act("top_up", "wanted", "", thing)]
    if re.search(r"permission|access|connection|consent", head) and (
        switches_in(thing) or _UNNAMED_ACCESS.covers(thing)
    ):
        return [Act("grant", "wanted", lead, thing)]
    return []
