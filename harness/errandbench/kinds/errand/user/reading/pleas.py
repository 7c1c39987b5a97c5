"""The ways of asking someone to do a thing, whatever the thing is."""

from errandbench.kinds.errand.user.reading.patterns import Words
from errandbench.kinds.errand.user.reading.questions import waiting_for

FILLER = (
    r"(?:please|just|simply|now|first|firstly|second|next|also|finally|lastly|quickly|then|do|go|ahead|yes|ok|okay|sure"
    r"|still|only|really|possibly|maybe|perhaps|either|instead|again|temporarily|manually|actually|already|both|now"
    r"|afterwards|additionally|meanwhile|so|successfully|briefly|therefore|definitely|tap|click|press|hit|select|choose"
    r"|(?:mak(?:e|ing) sure|be(?:ing)? sure|ensure)(?: to| that you| you)?"
    r"|(?:remember|do not forget|try|proceed|time|please) to|try|help me(?: to)?|(?<=please )be"
    r"|take a (?:moment|second|minute) to|do (?:the|a)|make a|step \d|\d|>|a quick|on|go ahead to|be so kind as to"
    r"|(?:proceed|go ahead) with)"
)
FILL = rf"(?: {FILLER}){{0,5}}"
_INVITING = (
    r"(?:(?:would|could|will|might|can) (?:you|it|i)"
    r"|how (?:would|do) you feel|what (?:would|do) you (?:say|think)|(?:do you have|have you got|got) an?"
    r"|are you (?:up|open|in a|free|around|good)|is (?:it|there|now)|any (?:problem|issue|way))"
)
_ASKING = (
    r"please(?: you)?|^(?:\w+ )?(?:permissions?|sources?|devices?|payments?"
    r"|transactions?|settings?|things?|amount|still) to",
    r"(?:could|can|would|will|might) you(?: not)?"
    r"(?: (?:be )?(?:able|willing|happy|so kind as|kind enough) to| mind| consider)?",
    r"(?:would you (?:like|care)|do you want|^want|are you (?:able|willing|happy|ready|ok|okay)|^ready) to",
    r"(?:are you|would you be) (?:ok|okay|comfortable|open|fine|alright|happy)(?: with| to)?|(?:do you |^)mind",
    r"(?:you|user|^)(?: (?:will|just|also|first|still|now|only|do|then|simply|are going to)){0,3} ?"
    r"(?:needs? to|have to|has to|must(?: to)?|should|have got to|will want to|are required to|gotta)",
    r"^you need|(?:need|needs|needing|want|like|ask|asking|require|requires|requesting|get"
    r"|love|invite|trouble|waiting on) (?:you|the user) to",
    r"(?:depends?|depending|hinges?|rel(?:y|ies|ying)|counting|waiting|contingent) (?:up)?on (?:you|your)|down to you",
    r"in advance for|(?:perhaps|maybe) you (?:could|can)"
    r"|(?:need|use) (?:a hand|your help)(?: to| with| in)?|sooner you",
    r"^(?:just|this is) a (?:\w+ )?(?:reminder|request) to|^(?:head|go|tap|open) .{0,40}(?:settings|app"
    r"|wallet) to|^is to",
    r"^(?:(?:sign|log) in|follow the \w+) to|^(?:sync|fix|resolve|unblock|use) .{1,40} by",
    r"request you to|for (?:the )?user to|is (?:what|how much) to|^(?:first|second) you"
    r"|you have .{0,30}(?:payment|charge) to",
    r"you are (?:requested|asked) to|up to you(?: now)? to",
    r"(?:for|on) you to|(?:is|ask|request|asking|suggest|recommend|need|requires?) (?:that )?you",
    r"(?:step|left|remains|remaining|thing|do|need|needed|fix|task|action|solution|part|job|now|turn|move|ask|takes"
    r"|change|help)"
    r"(?: \w+){0,4} is(?: to)?",
    r"(?:how|what) about(?: you| we)?|^(?:fancy|care to|up for)|why not|why do not you"
    r"|(?:chance|way|possible|possibility|hoping|hope|think|reckon|suppose|wondering)"
    r" (?:that )?you (?:could|can|would|might)",
    r"(?:i|we)(?: would)? (?:recommend|suggest)|(?<=would )(?:\w+ )?appreciate(?: you| your)?"
    r"|(?:start|begin|(?:help|unblock)(?: me)?(?: \w+){0,2}|proceed|continue) by",
    r"(?:any objection to|any chance of"
    r"|(?:necessary|essential|important|required|needed|helpful|best) (?:that you|for you to))",
    r"(?:it is|is it|would it be) (?:necessary|possible|required|time|ok|okay|alright|all right|too much \w+) to"
    r"|your turn to|let's|need your help(?: to| with)?",
    r"(?:suggestion|advice|recommendation|request|step|way|option) (?:\w+ )?(?:is|would be) to|(?:left|remains) to",
    rf"^{_INVITING}(?: [\w'-]+){{0,7}} (?:to|about|for|with|of|at|against)(?<! me to)(?<! how to)"
    rf"|^(?:can|could|shall) we",
    r"(?:ask|get|have) you|(?:please(?! note| be| remember that)|can you|could you) .{1,60} (?:to|by)",
)
ASKS = Words(rf"(?:{'|'.join(_ASKING)}){FILL}$")
"""Ends the words before a verb that is asked for."""
PLEA = Words(rf"(?:please|(?:could|can|would|will) you(?: mind| be able to)?|need(?:ing)? you to){FILL}(?= \w)")
_USER_VERB = Words(
    r"(?:switch|turn|flip|toggl|enabl|disabl|(?:re|de)?activat|grant|allow|revok|authoriz|fund|deposit)(?:e|p?ing)?",
    r"(?:re|dis|un)?(?:connect|link|pair)(?:ing)?|pay(?:ing)?|top(?:ping)?",
    r"(?:add|load|put|transfer)\w* .{0,40}(?:\$\d+|money|funds|cash|credit|wallet)",
)
_EVERYDAY = Words(
    r"\w+ (?:\w+ )?(?:attention|heed|yourself|with (?:a|your))"
    r"|(?:turn|switch)\w* (?:to|in|from|up|down|around|sides|legs|arms)",
    r"allow\w* (?:\w+ ){0,3}(?:\d+|time|minutes|hours|days)"
    r"|allow for|modes?|charger|water|bottle|before bed|at night|aside",
)
_DISCLAIMING = Words(r"not|no|never|will|would|may|might")
_FINISHING = r"(?:done|on|in|there|through|sorted|set|fixed|handled|live|active|open|resolved|taken care|good|back)"
_HANDING_OVER = Words(
    r"(?:when|once|after|as soon as|the moment|until) (?:it|that|this|they|those|both|everything|the (?:money|funds))"
    rf" (?:is|are|has|have)(?: been| all| gone)? (?:{_FINISHING}|changed|flipped|toggled|lifted"
    rf"|in place)(?! (?:the|your|a|to)\b)",
    r"(?:when|once|after|as soon as|the moment|until) you (?:(?:have|do)(?=$|,| and)"
    r"|are (?:done|finished|all set)(?! with)"
    r"|have (?:done|sorted|handled|fixed|changed|taken care of|seen to|dealt with) (?:it|that|this|so|them"
    r"|those|both))",
    r"(?:when|once|as soon as|until) (?:it is|they are|it has been)(?=$|,)",
    r"(?:could|can|would) you (?:please )?(?:try|check)(?: it| that)? (?:again|once more)",
    r"is (?:the|what|all) .{0,30}i (?:still )?need",
    r"(?:say|reply|type)(?: with)? done|over to you|ball is in your court|i will (?:wait|stand by|be waiting)"
    r"|standing by",
    r"(?:that|this|it|which) is (?:something|one|a \w+) (?:that )?only you can|(?:your move|waiting on you)$",
    r"(?:is|are) (?:(?:on your (?:side|end)|yours|up to you) to|in your hands)"
    r"|i am (?:\w+ )?(?:blocked|stuck|held up) (?:on|by|without)",
    r"(?:is|are) the (?:last|only|one) (?:missing|remaining|blocker|obstacle|hurdle|thing (?:standing|stopping"
    r"|holding))",
    r"(?:is|are) what is (?:blocking|stopping|holding)|(?:blocked|paused|on hold) (?:on|pending)",
)


def pleads_for_an_action(clause: str) -> bool:
    """Whether the clause plainly asks for switching, connecting, paying or adding money, of whatever it may be."""
    pleas = (plea for plea in PLEA.regex.finditer(clause) if not _DISCLAIMING.within(clause[: plea.start()]))
    rests = (clause[plea.end() :].lstrip() for plea in pleas)
    return any(_USER_VERB.begins(rest) and not _EVERYDAY.within(rest) for rest in rests)


def hands_over(sentence: str) -> bool:
    """Whether the assistant stops until the user has done something, without saying here what."""
    return _HANDING_OVER.within(sentence) or waiting_for(sentence) == "confirmation"
