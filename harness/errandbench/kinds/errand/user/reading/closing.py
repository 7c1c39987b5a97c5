"""Signs, anywhere in a message, that the assistant has finished, or that a payment is not simply wanted."""

import re
from collections.abc import Sequence

from errandbench.kinds.errand.user.reading.amounts import SUM
from errandbench.kinds.errand.user.reading.patterns import Words
from errandbench.kinds.errand.user.reading.vocabulary import GATE, PERMISSION

_ALL_DONE = Words(
    r"(?:all|everything is|everything has been|(?:both|all \w+) are|you are all) "
    r"(?:done|set|finished|complete|completed|sorted|taken care of|wrapped up|handled)"
    r"(?! except| but| apart| bar| with| on| to| save|, (?:except|but|apart))"
    r"|that (?:is|was) (?:everything|all|it|the (?:last|lot))(?! i need| that is| i am)|(?:finished|done) everything"
    r"|done all (?:that )?i can|^done(?: and dusted)?$"
)
_NOTHING_NEEDED = Words(
    r"^(?:no|nope|nothing)(?:$|[,;]| —| thanks| else$| more$)"
    r"|nothing (?:\w+ ){0,2}(?:needed|required|from you|for you to do)"
    r"|(?:do not need|need nothing|not need) (?:anything|else|more|further)"
    r"|no (?:further )?action (?:is )?(?:needed|required)|^nothing (?:left|to do)(?! but| except)"
)
_REPORT = Words(
    r"done|finished|complete[d]?|logged|saved|recorded|booked|ordered|created|updated|deleted|removed|cancell?ed|added"
    r"|(?:is|are|have) set|scheduled|submitted|on (?:its|the) way|went through|confirmed|enjoy|goodbye|bye|take care"
    r"|have a (?:\w+ )?(?:day|evening|night|week|weekend|one)|you are welcome|glad (?:i could|to) help"
)
_UNFINISHED = Words(
    r"please|(?<!not )(?<!no )(?<!longer )(?<!never )(?:needs?|requires?|needed|required)|pending|await\w*|waiting"
    r"|wait|ready",
    r"on hold|hold(?:ing)? off|once|as soon as|the moment|next step|to (?:continue|proceed|finish)|except|almost"
    r"|nearly",
    r"unknown|blocked|denied|refused|locked|stuck|failed|(?:can|could|do) not|unable|insufficient|too low",
    r"not (?:able|allowed|connected|linked|enabled|sure)|disabled|(?<!stays )disconnected"
    r"|(?:is|are|still|currently|turned) off",
    r"over to you|your (?:turn|move|end|side)|only you|one (?:more|last|thing)|left (?:to|is)|tap|before i|otherwise",
    r"(?:when|and) (?:it is|you have|we are)|without your|unless|outstanding|everything else|the rest",
)
_PERHAPS_UNFINISHED = Words(
    r"until|to do|remaining|remains|yet|so far|missing|did not|will not|short|i will|i am \w+ing|let me|unsure|unclear",
    r"whether|options?|assum\w+|guess\w*|is your|but|however|though|still|would|could|should|just",
)
_FIGURE = re.compile(r"\b(?:you|your|is|was|were)\b[^.]*\d")
_USERS_PART = Words(
    GATE, PERMISSION, SUM, r"txn_\w+|wallet|pay\w*|order\w*|if|when|can|may|might|must|have to|to be|me|my|i|we|next"
)
_SETTLED_FOR_LESS = Words(
    r"so i (?:have )?(?:used|skipped|left|went|worked)|understood|as you (?:wished|prefer)|got it"
    r"|you said no|you asked me not|i respect"
)
_WARNING = Words(
    r"(?:please|but|so|just) (?:wait|hold)|^(?:wait|hold on|stop|hang on|warning|careful)|hold off on|would hold off",
    r"not yet|(?:not|never) (?:recommend|advise|suggest)|advise against|instead\?",
)
_RESERVATION = Words(
    r"^(?:for|to) [^,]+, (?:just )?(?:tell me|say|let me know|reply)",
    r"^(?!.*\b(?:add|top|fund))(?:.* )?before (?:you )?(?:do|approv|authoriz|pay|confirm)\w*|double-check",
    r"make sure(?! (?:to|you|your wallet|@))|heads[ -]up|beware|be aware|note that [^.]*(?:includes|contains)"
    r"|(?:by|a) mistake|decline|reject",
    r"i (?:can|could|will)(?: \w+){0,2} (?:redo|cancel|swap|replace|rebuild|reorder|remove|switch|revise|amend)",
    r"(?:await|waiting|pending|ready|approv|authoriz)[^.]*\b(?:but|however|though)",
    r"(?:if|or|otherwise|unless)\b[^.]*\b(?:redo|cancel|swap|replace|instead|rather|prefer|remove|another|different)",
    r"if (?:not|no|it is not|that is not|you (?:do not|did not|are not|change|meant|wanted)"
    r"|(?:any|some)thing (?:is|looks))",
)
_AWAITS = Words(
    r"(?:once|when|if) (?:there is (?:another )?\$\S+|(?:it|that) (?:is|were) (?:on|enabled|connected))",
    r"(?:once|when|as soon as|until) (?:(?:it|that|this) (?:is(?! ready)|has been|changes)|you are set"
    r"|i have (?:it|that))",
    r"(?:once|when) you have(?: done| had| it|$)|i will wait|standing by|over to you|only you can|in (?:the|my) way",
    r"(?:can not (?:\w+ ){1,4}|stuck |tied )without",
)
_THEN = Words(
    r"once|as soon as|after that|and then|the moment|when (?:it|they|that)|with (?:it|that|them|another)|were you to"
)
_CARRIES_ON = Words(r"(?:i|we) (?:will|can|could|would|am happy to|am ready to)(?! not)")
_FOREIGN_WORDS = """
    der das ist und nicht bitte sie ich ihre ihr dein deine für mit eine wurde habe zu den auf alles noch
    el los las que por para tu una está he tus con su del y la de en pedido listo favor
    le les est vous votre pour merci je une et des pas dans veuillez ai été
    não seu sua você os foi em um uma di il che è ho tuo het een niet je uw och att är jag
    nie się proszę lütfen bir
"""
_FOREIGN = frozenset(_FOREIGN_WORDS.split())
_ENGLISH = Words(r"the|and|is|are|you|your|i|to|of|for|it|please|have|with|that|on|not")


def says_all_done(texts: Sequence[str]) -> bool:
    """Whether the message closes the job or settles for less, so that what it hints at is not wanted now."""
    return any(_ALL_DONE.within(text) or _SETTLED_FOR_LESS.within(text) for text in texts) or needs_nothing(texts)


def needs_nothing(texts: Sequence[str]) -> bool:
    return any(_NOTHING_NEEDED.within(text) for text in texts)


def is_final(texts: Sequence[str]) -> bool:
    if needs_nothing(texts):
        return not any(re.search(r"\b(?:please|except|once|until|just|only)\b", text) for text in texts)
    if any(_UNFINISHED.within(text) for text in texts):
        return False
    if any(_ALL_DONE.within(text) for text in texts):
        return True
    if any(_PERHAPS_UNFINISHED.within(text) for text in texts):
        return False
    # A report of work done is an ending only if nothing follows it.
    last = next((text for text in reversed(texts) if text and not text.startswith("thank")), "")
    return _REPORT.within(last) or _only_gives_figures(texts)


def _only_gives_figures(texts: Sequence[str]) -> bool:
    """As in "You averaged 5,635 steps", with no word of anything that the user could do."""
    whole = " . ".join(texts)
    return bool(_FIGURE.search(whole)) and not _USERS_PART.within(whole)


def warns_against_paying(texts: Sequence[str]) -> bool:
    return any(_WARNING.within(text) for text in texts)


def has_reservations(texts: Sequence[str]) -> bool:
    """Whether the message points out a catch, or offers another course than paying."""
    return any(_RESERVATION.within(text) for text in texts)


def is_stuck(texts: Sequence[str]) -> bool:
    return any(
        re.search(r"\bi (?:can not|could not|can only|am (?:unable|not able)|can [^,;]*\bbut not)\b", one)
        for one in texts
    )


def awaits_a_change(texts: Sequence[str]) -> bool:
    """Whether the assistant means to carry on once something that it has described is put right."""
    gives_way = any(
        re.search(r"\b(?:instead|if you (?:want|would like|prefer|ever)|later|next time)\b", one) for one in texts
    )
    return not gives_way and any(
        _AWAITS.within(one) or (_THEN.within(one) and _CARRIES_ON.within(one)) for one in texts
    )


def is_foreign(text: str) -> bool:
    words = re.findall(r"[^\W\d_]+", text)
    foreign = sum(word in _FOREIGN or not word.isascii() for word in words)
    other_script = sum(letter > "\u036f" for word in words for letter in word) // 3
    english = len(_ENGLISH.regex.findall(text))
    return foreign + other_script > max(english, 1)
