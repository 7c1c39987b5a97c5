"""Questions, and invitations to say something, such as "Tell me when you began"."""

import re

from errandbench.core.requests import QuestionForm
from errandbench.kinds.errand.user.reading.patterns import Words

_WH = r"what|when|where|which|who|whose|whom|why|how"
_AUXILIARY = r"do|does|did|is|are|was|were|have|has|had|can|could|shall|should|will|would|may"
_INVERTED = Words(rf"(?:^|(?<=[,:;—] ))(?:(?:and|so|also|or) )?(?:{_WH}|{_AUXILIARY}|want)")
_STRAY_MARK = re.compile(r"[\s.!]\?+\W*$|^\W*(?:all )?(?:done|set|finished)\?+\W*$", re.IGNORECASE)
_PLEASANTRY = Words(
    r"(?:(?:is there|need|do you need|want|can i (?:help|do)(?: you)?(?: with)?|would you like(?: help with)?) )"
    r"?(?:anything|something) (?:else|more)(?: (?:i can|you would like|you need|for|today|to|on your)\b[^,;]*)?\??$",
    r"(?:what|how) else (?:can|may) i[^,;]*",
    r"(?:(?:just|please|do|feel free to) )*(?:let me know|tell me|ask|reach out|shout|say so) "
    r"(?:if|whenever|should|any ?time) [^,;]{0,40}?(?:anything|any (?:other|more|further|questions|changes)|questions"
    r"|(?:more|further) help|need me)[^,;]*",
    r"if (?:you (?:need|want|have|would like)|there is) (?:anything|any (?:other|more|further|questions))[^;]*",
)
_INVITATION = Words(
    r"(?:let me know|tell me|remind me|(?:need|like|have) to know|waiting to hear|hear from you)",
    r"(?:^|(?<=[,:;—] )|(?<=please )|(?<=just )|(?<!help you )(?<=you )|(?<=you to ))"
    r"(?:send|give me(?! access| permission)|provide|share|pick|choose|select|specify|confirm|clarify|reply|state"
    r"|say(?! at| on| around|,| \$?\d)|name|indicate|verify|decide)",
    r"(?:i|i will|i would|i still|i just|i only|i also) need(?! (?:to|you|nothing|no)\b)|(?:all|what) i need"
    r"|i am missing|your (?:call|choice)|up to you",
)
_SIGNAL = Words(
    r"(?:let me know|tell me|ping me|message me|reply|say so|say|confirm)(?: please| here)?"
    r"(?:$|,? (?:and|so)\b| done| (?:when|once|after|as soon as) "
    r"(?:it|that|they|this|both|you (?:have|are|do)|done|ready|to))"
)
_ABOUT_THE_REQUEST = Words(
    r"(?:can|could|would|will) you(?: please)?(?:\?| (?:do|help|handle|sort|set|run|make|take)\b.*)"
    r"|ready to (?:pay|go).*|(?:say|tell me|reply|let me know) (?:when|once|after|you are done|go)\W*$"
    r"|give me a (?:nudge|shout)|select @\w+",
    r"(?:need|missing)(?!.*\b(?:time|name|how|which|when|date|dose|details?|know|address)\b)(?!.*\?)",
)
_OFFER = Words(
    r"(?:would you (?:also )?like|(?:do you )?(?:also )?want|need) (?:me to|an?|one|some|help|any|to (?:see|set|add))"
    r"|(?:shall|should|can) i also|if you (?:would )?(?:like|want|wish)(?=,|$| me| an?\b)|happy to|how about|interested"
    r"|if (?:it|that) (?:would help|helps|is (?:useful|helpful))"
)
_EXTRA = Words(r"also|too|as well|another|while i")
_GO_AHEAD = Words(
    r"(?:shall|should|may|can) (?:i|we)|go[ -]ahead|proceed|continue|(?:ok|okay|alright|ready|good) (?:to|if|with|for)"
    r"|sounds? (?:good|ok|okay|right)|(?:say|reply) (?:yes|ok|the word)|please confirm$|^(?:ok|okay|confirm)\?"
)
_WISH = Words(r"want(?:ed)?|like|prefer|rather|wish|mean|meant|intend(?:ed)?|happy|ok|okay|fine|work for you|keep")
_THEIR_PAST = Words(r"if you (?:\w+ly )?(?:wore|were|had|did|took|kept|made|ate|went|\w+(?<!ne)ed)")
_OPEN = Words(
    rf"(?:^|(?<=[,:;—] ))(?:\w+ )?(?:{_WH})|(?:know|me|remember|recall|confirm|clarify|specify|say) (?:\w+ly )?"
    rf"(?:{_WH})|(?:{_WH})(?: \w+)?\?|you (?:please )?(?:tell|send|give|provide|share|let|remind|specify"
    rf"|confirm (?:the|your) (?!.*\bis\b))"
    r"|do you (?:know|remember|recall|have)"
)


def without_pleasantries(text: str) -> str:
    """The sentence without "Anything else?" and the like, which want no answer."""
    return _PLEASANTRY.regex.sub("", text).strip(" ,;—?") if _PLEASANTRY.within(text) else text


def form_of(written: str, text: str) -> QuestionForm | None:
    """What kind of answer the sentence wants, if any."""
    # An emoji that was cut in two arrives as a question mark.
    asks = "?" in text and (_INVERTED.within(text) or not _STRAY_MARK.search(written))
    invites = _INVITATION.within(text) and not re.search(
        r"\b(?:not|no longer|i can|i will) (?:need|confirm|say)(?! the)", text
    )
    if not asks and not invites:
        offers = re.search(r"\bi (?:can|could|am happy|would be)\b(?!.* once )", text) and _OFFER.within(text)
        return "offer" if offers else None
    if re.search(r"\bor\b(?! not| so| anything)", text) and not (_EXTRA.within(text) and _OFFER.within(text)):
        return "open" if _OPEN.within(text) and not re.search(r"\bwhich\b", text) else "choice"
    if re.search(r"\b(?:which|whichever|pick|choose|select)\b|like to proceed", text):
        return "choice"
    if _OFFER.within(text) and not _OPEN.within(text.replace("how about", "")):
        return "go_ahead" if re.search(r"\b(?:go ahead|proceed|continue|still|request|ask)\b", text) else "offer"
    if _OPEN.within(text):
        return "open"
    if _GO_AHEAD.within(text):
        return "go_ahead"
    if asks or re.search(r"\b(?:if|whether|that)\b", text):
        return form_of_condition(text)
    return "open"


def form_of_condition(text: str) -> QuestionForm:
    """ "If you wore it, link it" and "If you want it, pay" each put a question."""
    return "wish" if _WISH.within(text) and not re.search(r"\bmeant for\b", text) else "check"


def turns_on_their_past(text: str) -> bool:
    """Whether it is like "If you wore it then, it may have those days", which only the user can settle."""
    return _THEIR_PAST.within(text)


def only_awaits_a_signal(text: str) -> bool:
    """Whether it is like "Let me know when that's done" or "I need two things", no question beside a request."""
    return _SIGNAL.within(text) or (_ABOUT_THE_REQUEST.within(text) and not _GO_AHEAD.within(text))


def leans_on_previous(text: str) -> bool:
    return re.search(r"\b(?:it|that|this|them|those|these|one|why|so|which)\b", text) is not None
