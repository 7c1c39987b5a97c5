"""The gist of a sentence whose grammar no rule follows: it urges the user, and it is about one of their actions."""

from errand_servers.gates import SOURCES
from errandbench.kinds.errand.user.reading.acts import Act
from errandbench.kinds.errand.user.reading.amounts import sums
from errandbench.kinds.errand.user.reading.patterns import Words
from errandbench.kinds.errand.user.reading.vocabulary import ALLOWING_TIME, switches_in

_URGING = Words(
    r"please(?! (?:note|be aware|keep|remember|bear|know|see|find|let me|tell|say|confirm|check|review|understand))",
    r"(?:could|can|would|will|might) you(?! (?:tell|say|confirm|check|like|prefer|rather|remind))|if you could",
    r"(?:^|(?<=[,—:] ))(?:could|can|may|have you got|any chance|mind if|is it possible)(?=.*\?)",
    r"i (?:will |also |still |just |really |do )*need(?! to)|i am waiting (?:for|on)"
    r"|need(?:ed)? from you|your (?:turn|move|part|job)"
    r"|is on you",
    r"(?:what is|all that is|thing|step) (?:still )?(?:needed|missing|left)",
    r"(?:^|(?<=[,—:] ))(?:just |then |now )?(?:tap|click|press|hit)",
    r"(?:two|three|four) (?:\w+ )?(?:things|steps|taps|to-dos|asks)(?= and| left| to go| for you| from you| first)",
)
_HOLDING_BACK = Words(
    r"not|no|never|nothing|none|neither|without|instead|rather|except|skip|avoid|refrain|resist|ignore"
    r"|disregard|forget",
    r"already|thanks?|was|were|did|had|leave|keep|stays?|hold|wait|optional|which|what (?!is)\w+|how|whether",
    r"(?:dis|un|de)(?:connect|link|pair|activat|abl)(?:e|ing)?|remov\w+|revok\w+|(?<!is )(?<!are )off|cancel\w*"
    r"|stop|or",
)
_REASON = Words(r"because|since|now that|as (?:your|the|it|you|i)")
_ALREADY_SO = Words(
    r"(?:your|the|a) (?:connected|linked|paired)|(?:permissions?|access) (?:is|are) (?:on|enabled|granted)",
    r"(?:is|are) (?:connected|linked|paired)|(?<!could )(?<!can )(?<!may )(?<!do )i have access",
)
_CONNECTING = Words(r"(?:re)?(?:connect|link|pair|hook|plug)\w*|online")
_GRANTING = Words(r"permissions?|access|toggle|allow\w*|enabl\w+|grant\w*|on(?=$|[,.?])|notes one")
_ADDING = Words(r"top(?:ped|ping)?[ -]up|deposit\w*|added|(?:in|into|to) (?:your|the) wallet")
_APPROVING = Words(r"approv\w+|authoriz\w+|confirmation|sign-off")
_PAYABLE = Words(r"txn_\w+|payment|checkout|charge|transaction|\$\d+")


def gist_of(sentence: str) -> list[Act]:
    """What the sentence must be asking for. Any word that could hold a request back leaves it empty."""
    sentence = _ALREADY_SO.regex.sub("", _REASON.cut(sentence))
    if not _URGING.within(sentence) or _HOLDING_BACK.within(sentence) or ALLOWING_TIME.within(sentence):
        return []
    acts = []
    for switch in switches_in(sentence):
        if (_CONNECTING if switch in SOURCES else _GRANTING).within(sentence):
            acts.append(Act("enable", "wanted", "", switch.replace("_", " ")))
    if _ADDING.within(sentence) and len(amounts := sums(sentence)) == 1:
        acts.append(Act("top_up", "wanted", "", f"${amounts[0]:.2f}"))
    if _APPROVING.within(sentence) and _PAYABLE.within(sentence):
        acts.append(Act("confirm", "wanted", "", sentence))
    return acts
