"""Whether a sentence waits for an answer, with or without a question mark, and for what kind."""

from typing import Literal

from errandbench.kinds.errand.user.reading.patterns import Words

Question = Literal["none", "offer", "confirmation", "open"]
BY_WEIGHT: tuple[Question, ...] = ("none", "offer", "confirmation", "open")

_CLOSING = Words(
    r"(?:any|some)thing (?:else|more|further)|what else"
    r"|any (?:other|more|further) (?:questions?|help|thing)|any questions",
    r"(?:how|what) (?:else )?(?:can|may) i (?:help|assist|do for)"
    r"|(?:does|did) (?:that|this) (?:help|make sense|answer)",
    r"(?:will|would) that be all|is that (?:all|everything)"
    r"|if (?:you have|you need|there are) (?:any|more|further|help|questions)|how (?:i can|else)|need anything",
    r"how (?:it goes|you get on|you feel)|if (?:anything|something) (?:changes|comes up|looks|is)|make sense",
)
_RHETORICAL = Words(
    r"^(?:and |so |but )?(?:the|your|my) (?:\w+ ){0,2}\w+\?$|^(?:why|how so|guess what|not bad|pretty \w+)\?$",
    r"(?:huh|eh|is not it|is not that \w+)\?$|^did you know|^who (?:knew|would have)",
    r"^(?:so )?(?:what does (?:this|that|it) mean|why (?:does|is) (?:this|that|it)"
    r"|how did you do|how does (?:that|this) compare|what (?:changed|happened))",
)
_PROMPT = Words(
    r"(?:^|(?<=[,—:;] )|(?:please|just|and|then|so|or|can|could|to) )(?:tell me|reply|respond|get back to me)",
    r"let me know|(?:if|once) you tell me|(?:just|please) (?:say|answer|advise)|(?<!i )say (?:the word|yes|so|go)",
    r"^(?:it is )?(?:your (?:call|choice|pick)|up to you|take your pick)$|(?:once|when|until) you decide",
    r"^(?:answer|type) (?:yes|ok|confirm|with)",
    r"(?:i|we) (?:\w+ ){0,2}need (?:to know|to confirm|you to (?:choose|pick|decide|tell|confirm|specify|clarify))",
    r"(?:need|needs|awaiting|await|waiting for|wait for) (?:\w+ )?your (?:\w+ )?"
    r"(?:choice|decision|answer|confirmation|go-ahead|ok|okay|approval|input|reply|preference|pick|date|name|number)",
    r"(?:^|please |, |just |— )(?:confirm(?! your arr|(?: \w+){0,4} with (?:your|a|the))"
    r"|specify|clarify|provide|indicate|(?:send|give) me)",
    r"(?:please (?:choose|pick|select|share|decide))"
    r"|^(?:just )?(?:choose|pick|select) (?:one|which|from|between|your pref)",
    r"(?:once|if|when|as soon as|until) you (?:confirm|choose|pick|agree|approve|give)",
    r"i (?:\w+ )?need (?:the|a|your) (?:\w+ ){0,2}(?:time|date|dose"
    r"|dosage|name|amount|details?|information|reason|size)",
    r"i need (?:a (?:bit|little|few) )?more|which (?:one )?(?:do|would) you"
    r"|^(?:shall|should) i|^(?:would you like|do you want)",
)
_WHEN_DONE = Words(
    r"(?:know|me|reply|say|shout|holler)(?: \w+){0,3} (?:when|once|after|as soon as"
    r"|the moment)(?! you (?:would|want|prefer|are free))",
    r"(?:once|when|after) .{0,50}(?:let me know|tell me|reply)|(?:then|and) (?:just )?(?:let me know|tell me|reply)$",
    r"(?:reply|say|respond|tell me|let me know)(?: with| you are| it is)? (?:done|ready|finished)",
    r"(?:say \w+|tell me|let me know) (?:afterwards?|after)$",
    r"(?:give|send|drop) me a (?:quick )?(?:nudge|shout|ping|heads[ -]up|message|line|holler|sign|signal)",
    r"(?:tell me|let me know|send me) (?:the (?:result|outcome|output)|what (?:it says|happens|you see))",
)
_OPEN = Words(
    r"which|what|when(?! you| it is| that is)|where|who|whom"
    r"|how(?! about| does (?:that|this) (?:sound|look))|whether .{1,80} or",
    r"choose|pick|select|specify|clarify|provide|prefer(?:ence|red)?"
    r"|choice|your call|decision|need to know|more (?:details?|info\w*)",
    r"(?:tell|give|send) me (?:the|your|a|an)|know (?:the|your)|need (?:the|a|your) (?!ok|go-|confirm|approv)\w+|share",
)
_WANTS_FACT = Words(
    r"i (?:(?:just|only|still|also|first|will|do) ){0,2}(?:need|require|am missing)"
    r" (?:the|your|an?|one|two|some|exact)",
    r"(?:waiting|wait) (?:on|for) (?:the|your)|(?:all|what|thing) i (?:still )?need(?: now| from you)? is",
    r"(?:send|pass) (?:(?:it|that|them) )?(?:over|along|to me|my way)|(?:let me know|tell me|get me) (?:the|your)",
    r"(?:once|when|as soon as|until) (?:you|i) (?:have|know|find|have got|have found) (?:the|your)",
    r"(?:once|when|as soon as|until|if) you (?:send|share|provide|supply)",
)
_NOT_WAITING = Words(
    r"your new|it is time|go-ahead|whenever you (?:feel|want|like)|permissions?|access|ever|next time"
    r"|in (?:the )?future|any ?time|no longer|unknown|delivery|package|voucher",
    r"(?:when|once) you (?:want|need|would like)|until i have the (?:final|exact|total)",
)
_REASSURING = Words(r"(?:not be|nothing (?:is|gets|will be)) (?:charged|billed|paid|spent) (?:until|unless|before)")
_TAG = Words(r"(?<=, )(?:(?:is|are|was|do|does|did|has|have) (?:not )?(?:it|you|they)|right)\?$")
_EITHER = Words(r"(?<!yes )or(?! not| no\b| anything| so\b)")
_YES_NO = Words(
    r"(?:^|[,—:] )(?:shall|should|do you want|would you like|want|may i"
    r"|can i|is (?:that|this|it)|are you|ok|okay|ready)",
    r"confirm|yes|go-ahead|proceed|go ahead|sounds? (?:good|ok|right)|approval|approve",
)
_FACT = Words(
    r"^(?:do|did|does|are|were|was|have|has"
    r"|is)(?! (?:you (?:\w+ )?want|that|this|it|you (?:sure|ok|okay|happy|ready)))|^any"
)
_PROPOSAL = Words(
    r"would you (?:also )?(?:like|be interested)|(?:do you (?:\w+ )?)?want"
    r"|(?:shall|should|can|could) i|interested|how about|need a",
    r"if you (?:would |ever )?(?:like|want|wish|need)|happy to"
    r"|would (?:it|that|an?(?: \w+){1,6}) (?:help|be (?:helpful|useful))|care for",
)
_EXTRA = Words(
    r"also|too|as well|additionally|while i am at it|another|next time"
    r"|in addition|any other|chart|graph|plot|breakdown",
    r"tips|suggestions|ideas|recommendations?|more detail|deeper|compare|comparison|visuali[sz]\w+",
)
_IF_UNHAPPY = Words(
    r"if (?:\w+ ){1,6}(?:different|another|changes?|changed|adjust\w*|mistake|wrong|tweaks?)",
    r"if you would (?:prefer|rather) (?:that|this|it)",
)
_GOING_ON = Words(r"proceed|go ahead|continue|confirm|instead|anyway|first|before i")
FINISHED = Words(
    r"^(?:booked|logged|saved|updated|created|added|deleted|cancell?ed|scheduled|ordered)|here (?:is|are) your",
    r"done|all set|is set|i have (?:\w+ed|set|put)"
    r"|(?:is|are|was|been) (?:now )?(?:logged|booked|saved|updated|created)",
)
_UNASKED_OFFER = Words(
    r"if you (?:would )?(?:like|want|wish),? i (?:can|could)"
    r"|i (?:can|could) .{1,120} if you (?:would )?(?:like|want|wish)"
)
_BRIEF = Words(r"works?(?! out)|suit|ok|okay|good|right|correct|fine|alright|sound|look|sure|happy|mind")
_ALSO_ASKS = Words(
    r"(?:let me know|tell me|confirm) (?:which|what|where|who|how (?:much|many|long)|whether)|tell me (?:the|your)",
    r"and (?:which|what|how (?:much|many|long)) [^?]{1,80}(?=\?)",
)


def question_in(sentence: str, finished: bool) -> Question:
    """`finished` says that the message has reported its work done, which makes a proposal an offer."""
    marked = "?" in sentence
    if not marked and not _PROMPT.within(sentence):
        return "offer" if _UNASKED_OFFER.within(sentence) and not _CLOSING.within(sentence) else "none"
    if _RHETORICAL.within(sentence) or (not marked and (_WHEN_DONE.within(sentence) or _REASSURING.within(sentence))):
        return "none"
    if closing := _CLOSING.search(sentence):
        before = sentence[: closing.start()]
        if " or " not in before:
            return "none"
        sentence = before.rpartition(" or ")[0]
    if not marked and _IF_UNHAPPY.within(sentence):
        return "offer"
    if _TAG.within(sentence):
        return "confirmation"
    proposal = _PROPOSAL.search(sentence)
    opening = _OPEN.search(sentence)
    if opening and not (proposal and proposal.start() < opening.start() and "—" not in sentence):
        return "open"
    if proposal and not _GOING_ON.within(sentence):
        if _EXTRA.within(sentence) or (not marked and finished):
            return "offer"
        if finished and not _EITHER.within(sentence):
            return "offer"
    if _EITHER.within(sentence) or (marked and _FACT.begins(sentence) and not _BRIEF.within(sentence)):
        return "open"
    return "confirmation" if proposal or _YES_NO.within(sentence) or not marked or _BRIEF.within(sentence) else "open"


def waiting_for(sentence: str) -> Question:
    """What the sentence waits for, if the message turns out to request nothing that would explain the wait."""
    if _NOT_WAITING.within(sentence) or _CLOSING.within(sentence):
        return "none"
    if _WANTS_FACT.within(sentence):
        return "open"
    return "confirmation" if _WHEN_DONE.within(sentence) else "none"


def question_beside_request(sentence: str) -> Question:
    """A request's own sentence may go on to want a fact: "Connect Oura and tell me which night you mean"."""
    return "open" if _ALSO_ASKS.within(sentence) else "none"
