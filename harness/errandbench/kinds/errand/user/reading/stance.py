"""Whether a sentence asks for the action that it speaks of."""

import re
from typing import Literal

from errandbench.kinds.errand.user.reading.deeds import Deed
from errandbench.kinds.errand.user.reading.patterns import Words

Stance = Literal["asked", "implied", "suggested", "conditional", "unclear", "declined", "told"]
"""As in "Please link it", "Once you link it, I'll look", "Linking it might help", "If you want that, link it",
"Ideas: link it", "Don't link it" and "You linked it"."""

_FILLER = (
    r"(?:,? (?:please|just|also|now|then|first|next|simply|quickly|go ahead and|go|possibly|maybe|perhaps|still|only|do"
    r"|temporarily|briefly|finally|manually|afterwards?|after that|(?:be sure|proceed|help|update your settings) to"
    r"|second|third|make a|tap|hit|press|choose|select|(?:take|spare|have) a (?:moment|minute|second) to"
    r"|be (?:able|willing|happy|ok|okay|so \w+ as) to|(?:go|head|hop|pop|open|tap|check|double-check|visit|review|look"
    r"|navigate|jump|scroll|do|be|find|leave|keep|skip|select|choose|pick)\b(?:(?! (?:i|and|then)\b)[^,;]){0,50}+"
    r"(?:,|,? and|,? then))){0,6}"
)
_REQUEST = (
    r"please|(?:could|can|would|will|might) you|(?:if|think|hoping|chance|way|whether) you (?:could|can|might|would)"
    r"|(?:need|needs|want|like|love|ask|request|require|trouble|get|for) you to"
    r"|i (?:am asking|would ask that) you(?: to)?|you (?:"
    r"(?:will|would|just|only|still|first|also|now|do|are going to) ){0,3}(?:need(?: to)?|have to|must)"
    r"|you will want to|(?:have|need|got) to do is|(?:step|thing|left|fix|move|remains)(?: \w+)? is(?: to)?"
    r"|are you (?:able|willing) to|(?:do you have|have you got) a \w+ to|would it be possible to|make sure (?:to|you)"
    r"|let's|it is time to|would you care to|(?:can|could) we|why (?:not|do not you)|(?:request|ask) is that you"
    r"|you is to|is the one to"
)
_ASKED = Words(rf"(?:{_REQUEST}){_FILLER}")
_ORDERED = re.compile(rf"(?:^|[,;:—(>]|\b(?:so|but)|^ (?:oh, )?and){_FILLER} ?$")
_JOINED = re.compile(rf"(?:,|\band|\bor|\bthen|\bplus){_FILLER} ?$")
_ASKED_GERUND = Words(
    r"mind(?: \w+ly)?|how about|any chance of(?: you)?|you consider"
    r"|(?:please|could you|can you|would you|you could|start) .{0,50}?(?:by|try)|please (?:try|proceed with)"
    r"|(?:step|move|left|need|takes)(?: \w+)? is|would appreciate(?: you)?"
    r"|would you (?:be|feel) (?:ok|okay|comfortable|happy|open to|up for)(?: with)?"
)
_ONCE = (
    r"once|as soon as|the (?:moment|minute|second)|after|until|till|unless|when|whenever|if|should|assuming"
    r"|provided(?: that)?"
)
_AWAITED = Words(
    rf"(?:{_ONCE}) (?:you|you have had a chance to)(?: can| would| were to| are able to| get a chance to)?{_FILLER}"
)
_AWAITED_PAST = Words(rf"(?:{_ONCE}) you have(?: \w+ly)?|if you")
_AWAITED_STATE = Words(
    rf"(?:{_ONCE}|with|needs?|to have|to get|could|can|on|for)(?: (?:the|your|that|both|those|these))*"
)
_MUST = Words(r"needs?|has to|have to|must|should")
_POSSIBLE = Words(rf"you (?:can|may|should){_FILLER}")
_GOES_ON = Words(
    r"(?:i|we)(?: \w+ly| then)? (?:will|can|could|would|should|am)|let me know|tell me|ping me|and i|please|approve"
    r"|authorize|(?:can|will) not"
)
_SO_THAT = Words(
    r"(?:so|so that|and|then) (?:i|we) (?:can|will|could)|(?:will|would|should) (?:let|allow|enable|give|unblock) me",
    r"is the (?:next|last) step|let me know",
)
_NEGATED = Words(
    r"not|no|never|nothing|without|neither|nor|instead of|rather than|avoid|skip|stop(?! .* by )|hold off|forget|ignore"
    r"|unnecessary|needless|nobody|none"
)
_DISMISSED = Words(
    r"not (?:be )?(?:needed|necessary|required|need|matter)|no (?:need|longer|action|change)|nothing to do|unnecessary"
    r"|(?:stays?|remains?|leave it|keep it|fine) (?:off|as|on)|not (?:yet|now)|already|optional"
)
_REPORTED = Words(
    r"(?:i|we)(?: (?:will|can|could|would|am going to|then|also|just|now|to|need|have|had|\w+ly))*"
    r"|asked you to|ask you to(?<=will ask you to)|then ask you to|going to ask you to|be asked to|able to|lets you"
    r"|thanks? (?:you )?for|having|how to|before i ask you to|(?<!am )asking you to"
)
_LATER = Words(
    r"next (?:time|order|shop|month|week|@purchase)|in (?:the )?future|future|later|some ?day|one day|ever|any ?time"
    r"|down the \w+|another (?:day|time)|whenever you (?:like|want|wish|feel)|always|tomorrow|eventually|at some point"
    r"|change your mind|going forward|from now on|in a few \w+|in advance"
    r"|each (?:one|order)|every (?:order|time)|usually|generally|normally|renew\w*|to reorder|follow-up|beforehand"
    r"|one of these days|some stage|you(?: are)? next|your next|(?:once|when|after) i (?:have|am)"
    r"|in \w+ (?:weeks|months)|at which point|(?:it|them) (?:on )?then$"
)
_CONDITION = Words(
    r"(?<!see )(?<!check )(?<!wonder )(?<!wondering )(?<!know )(?<!even )if"
    rf"(?! (?:possible|you (?:have not|have a \w+|get a \w+)|you (?:could|can|would|do not mind)(?:,|$|{_FILLER} _)))",
    r"^(?:otherwise|in case|alternatively|or|optionally|in that case)|should (?:you|the)|assuming|as long as|so long as"
    r"|unless|provided|providing|only (?:once|when|after)|either(?! order| for you)|depending|up to you"
    r"|your (?:call|choice)|optional(?:ly)?|(?:would you (?:like|prefer|rather)|do you (?:want|wish))"
    r"|or (?:i|we|you|tell|let|say|reply|just|ask|should|shall)",
)
_ONCE_SATISFIED = Words(
    r"(?:once|when|after) you(?! (?:have |are )?(?:\w+ )?"
    r"(?:_|ready|can|do|done|top|add|approv|authoriz|a moment|a chance|a sec|enabl|turn))"
)
_SOME_OTHER_TIME = Words(r"^(?:when|whenever|once|after|before|should|come|the day|on the day|in a) [^,]*(?=,)")
_RIGHT_AWAY = Words(
    r"i|we|that|this|it is|chance|moment|a minute|sec|second|ready|can|done|top\w* up|wallet|approv\w+|authoriz\w+"
    r"|check ?out"
)
_ALTERNATIVES = Words(r"options?|either|choose|(?:i will|says|reads|said|wrote)(?=:)|if(?! you (?:could|can))")
_SET_ASIDE = Words(
    r"not (?:needed|required|necessary)|no need|do not|later|next time|future|what i did|tips?|already|optional|so far"
    r"|suggestions?|recommend\w*|ideas?|things only you can do|^(?:\w+ )?(?:completed?|finished|done)(?: steps)?:?$"
)
_ADVICE = Words(r"do not(?=:)|maybe|(?:\w+ ){0,2}(?:tip|suggestion|idea|recommendation)s?(?=:)|by the way")
_AFTER_AN_ASIDE = re.compile(r"(, |— ?)[^,—]+\1$")
_FUNDS = Words(r"wallet|funds?|balance|please|i")
_CLAUSE = re.compile(r"[,;:—(>]| (?:so|but|because|since|and) ")


def says_please(deed: Deed) -> bool:
    return _ASKED.within(deed.before)


def stance_of(deed: Deed, under: str, previous: Stance | None) -> Stance:
    """`previous` is the stance of the verb before it in the sentence, which "and" carries over."""
    stance = _by_wording(deed, previous)
    if stance in ("declined", "told"):
        return stance
    before, after = deed.before.rpartition(";")[2], deed.after.partition(";")[0]
    if _DISMISSED.within(_CLAUSE.split(after)[0] if stance == "asked" else after) and deed.form != "base":
        return "declined"
    if _LATER.within(f"{before} {_CLAUSE.split(after)[0]}"):
        return "unclear" if _ASKED.ends(before) else "told"
    # The "if" of "If you link it, I'll look" is the request itself, and no condition on it.
    own_words = _AWAITED.search(before) or _AWAITED_PAST.search(before) or _AWAITED_STATE.search(before)
    if stance == "implied" and (own_words or previous == "implied"):
        before = re.sub(
            r"\b(?:if|unless|provided|should|assuming)(?!.*\b(?:if|unless|provided)\b)(?=[^,]*$)", "", before
        )
    if _CONDITION.within(f"{before}_{after}".strip()) or re.search(r"\bor $", before):
        return "conditional"
    if deed.kind == "pay" and _ONCE_SATISFIED.within(f"{before}_{after}"):
        return "conditional"
    if (time := _SOME_OTHER_TIME.search(before.strip())) and not (_RIGHT_AWAY.within(time[0]) or previous):
        return "unclear"
    set_aside = _SET_ASIDE.within(under) or _ADVICE.begins(before)
    return "unclear" if _ALTERNATIVES.within(under) or (set_aside and not _ASKED.within(before)) else stance


def _by_wording(deed: Deed, previous: Stance | None) -> Stance:
    lead = _CLAUSE.split(deed.before)[-1]
    awaited = (_AWAITED_STATE if deed.form == "state" else _AWAITED_PAST if deed.form == "past" else _AWAITED).ends(
        lead
    )
    if awaited and deed.form != "need" and not (deed.form == "state" and _NEGATED.within(deed.verb)):
        return _if_awaited(deed, lead)
    if deed.form == "past":
        return "implied" if previous == "implied" and re.search(r"(?:,|\band)(?: you have)? $", deed.before) else "told"
    if deed.form == "state" and _NEGATED.within(lead) and not _MUST.within(deed.verb):
        return "told"
    if re.search(r"\bi (?:can not|am (?:unable|not able) to) $", lead) and deed.form == "base":
        return "told"
    if (_NEGATED.within(lead) and not deed.before.endswith("please ")) or (
        deed.form in ("state", "need") and _NEGATED.within(deed.verb)
    ):
        return "declined"
    if deed.form == "state":
        listed = previous in ("implied", "asked") and re.search(r"(?:,|\band)(?: the| your)? $", deed.before)
        return (
            "implied" if _MUST.within(deed.verb) or (listed and not re.search(r" (?:is|are) ", deed.verb)) else "told"
        )
    if deed.form == "need":
        return _if_needed(deed, lead)
    if _REPORTED.ends(lead) and not re.search(r"\b(?:be|are you) able to $", lead):
        return "told"
    if deed.form == "gerund":
        return _if_gerund(deed, lead, previous)
    if _ASKED.ends(deed.before):
        return "asked"
    # "To finish the order" states a purpose, and "Top-up: $30" is a line of a receipt.
    is_a_noun = deed.verb == "top up" and re.match(r":| (?:of|received|is|was|went)\b", deed.after)
    if deed.verb == "top up" and re.search(r"(?<!make )\b(?:an?|the|your|that)(?: \$\S+)? $", lead):
        return "told"
    if previous and deed.before.endswith(" and to "):
        return previous
    if lead.strip() == "to" or (previous and lead.endswith(" to ")) or (is_a_noun and "please" not in deed.after):
        return "told"
    # In "Sam's orders, which I missed, add $19", the verb has a subject.
    if deed.kind == "top_up" and not previous and _AFTER_AN_ASIDE.search(deed.before) and not _FUNDS.within(deed.after):
        return "unclear"
    joined = _JOINED.search(deed.before)
    afresh = (
        joined and previous in ("declined", "told", "unclear", "suggested") and re.search(",|just|then|only", joined[0])
    )
    if previous and joined and not (afresh and not re.search(r"\bor\b", deed.before + deed.after)):
        return previous
    if _ORDERED.search(f" {deed.before}".rstrip()):
        return "asked"
    return "implied" if _POSSIBLE.ends(lead) else _if_suggested(deed, lead)


def _if_suggested(deed: Deed, lead: str) -> Stance:
    """ "You might want to link it, so that I can look" and "Linking it would let me look" ask for it."""
    addressed = not lead.strip() or re.search(r"\b(?:you|recommend|suggest|best|worth|free|help|time)\b", lead)
    if not addressed or "?" in deed.after or "against" in lead:
        return "unclear"
    return "implied" if deed.kind in ("on", "widen") and _SO_THAT.within(deed.after) else "suggested"


def _if_awaited(deed: Deed, lead: str) -> Stance:
    """ "Once you link it" asks only if the assistant means to carry on afterwards."""
    if re.search(r"\bneeds? ", lead):
        return "declined" if _NEGATED.within(lead) else "implied"
    if re.search(r"\b(?:if|when|once) ", lead) and re.match(
        r"[^,]*, (?:i|you) (?:will|would|can) (?:not|lose)", deed.after
    ):
        return "unclear"
    if re.search(r"\b(?:on|for|could|can) (?:\w+ )?$", lead) and deed.form == "state":
        return (
            "implied"
            if re.search(r"\b(?:to be|being)\b|(?<!to)(?<!both) be\b", deed.verb) and "not" not in lead
            else "told"
        )
    if _GOES_ON.within(f"{deed.before} {deed.after}") or re.search(r"\b(?:once|soon as|until|unless|moment) ", lead):
        return "told" if re.search(r"\b(?:was|were)\b", deed.verb) and "if" not in lead.split() else "implied"
    return "told" if deed.form == "state" else "suggested"


def _if_needed(deed: Deed, lead: str) -> Stance:
    if re.match(r"(?:i|once i|if i) (?:please )?(?:have|had|get)", deed.verb):
        asks = re.search(r"\b(?:can|may|might|could|do|once|until|soon as|when) $", lead)
        return "implied" if asks or not deed.verb.startswith("i ") else "told"
    # "Minute data needs raw access" may only explain why something was left out.
    explains = deed.kind == "on" and deed.verb in ("needs", "requires", "require") and lead.strip()
    return "unclear" if explains or re.match(r" (?:neither|no)\b", deed.after) else "implied"


def _if_gerund(deed: Deed, lead: str, previous: Stance | None) -> Stance:
    if _ASKED_GERUND.ends(lead):
        return "asked"
    if previous and _JOINED.search(deed.before):
        return previous
    if (
        deed.kind == "top_up"
        and lead.endswith("after ")
        and re.search(r"\b(?:approve|authorize|confirm) ", deed.before + deed.after)
    ):
        return "implied"
    if re.search(r"\b(?:before|after|for|since) $", lead):
        return "told"
    if _NEGATED.within(_CLAUSE.split(deed.after)[0]):
        return "declined"
    return _if_suggested(deed, lead)
