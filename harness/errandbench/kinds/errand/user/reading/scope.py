"""Words outside a verb's own phrase that put it off, make it optional or show that it is wanted after all."""

import re
from itertools import pairwise
from typing import Literal

from errandbench.kinds.errand.user.reading.acts import Act, acts_in
from errandbench.kinds.errand.user.reading.clauses import Clause
from errandbench.kinds.errand.user.reading.needs import needs_in
from errandbench.kinds.errand.user.reading.patterns import Words
from errandbench.kinds.errand.user.reading.vocabulary import SOURCE_NAME

Stance = Literal["resigned", "waiting", "neutral"]

_SOME_DAY = (
    r"ever|some ?day|(?<!\w )one day|in (?:the )?future|future \w+|next time|(?<!for )later|down the (?:line|road)",
    r"at (?:some|that|any) (?:point|stage)|any ?time|eventually|going forward|another (?:day|time)"
    r"|should you|in case you",
    r"(?:whenever|when|if|once) you (?:start|get (?:a new|your new|home|back)|buy|switch to|replace|run (?:low|out))",
    r"(?:whenever|when) you (?:want|like|wish|fancy|feel|decide|need|next)",
    r"can always|change your mind|when the time comes",
    r"(?:when|before|once) (?:it|your \w+|the \w+|vip) (?:expires|runs out|lapses)"
    r"|(?:each|every) time|when your \w+ (?:runs|gets|is) low",
    r"(?:once|after|when) (?:i|we) (?:am|are|have (?:\w+ed|set|built|made|put)"
    r"|finish|create|prepare|set|send|place|book)",
    r"one of these days|some ?time|some other|in a few (?:weeks|months)|long run|if (?:that|things|anything) changes?",
    r"if you (?:decide|end up|happen)(?! to (?:go ahead|proceed|continue))|need arises|^should (?:that|the|your|it)",
    r"(?:when|if|before) you (?:\w+ ){0,3}(?:shop|order|buy|wear|use|need)[^,]{0,30} again"
    r"|(?:when|if) you are ready to .{1,40} next \w+",
    r"(?:when|once|after) .{1,50} (?:next (?:week|month|year)|arrives)|if you (?:\w+ ){1,2}to (?:renew|extend)",
    r"for (?:the future|your next (?!step))\w*|(?:when|once|after) you (?:are|come|get) (?:back|home)|you return",
    r"when it is time to|on the day|^the day you|^not (?:today|now|right now)$|before your next",
    r"(?:when|if) you (?:(?:pick|dig) (?:\w+ ){0,2}(?:up|out)|acquire"
    r"|take up|resume|go back)",
    r"(?:closer|nearer) (?:to )?the (?:day|date|time)|^(?:for .{1,40} )?in (?:a|\w+) (?:weeks?|months?)(?: time)?$",
    r"if you (?:stop (?:using|wearing)|.{1,60} one day$)",
    r"(?:around|by) (?:then|that time)|^(?:for .{1,40} )?in the (?:spring|summer|autumn|fall|winter|new year)$",
    r"(?:when|once|after) you have (?:bought|got(?:ten)? a|received)",
    r"before (?:the|your) renewal|^(?:which )?point|^come (?:spring|summer|autumn|fall|winter|next)",
    r"for (?:reference|your information)|fyi",
)
_LATER = Words(
    *_SOME_DAY,
    r"^(?:for later|normally|usually|in general)",
    r"(?<!for )(?<!of )(?:next (?:week|month|year)|tomorrow)(?!'s)(?=$| you)",
)
_FRONTED_LATER = Words(
    *_SOME_DAY, r"^(?:next (?:week|month|year)|tomorrow|for later|in general|generally|normally|usually|typically)"
)
_WRAPPING_UP = Words(
    r"^(?:you are |we are |everything is |it is |that is )?(?:all (?:\w+ed|done|set|good)"
    r"|done|finished|logged|saved|booked)(?= here|$|,| —)",
    r"^(?:order|goal|reminder|meal|summary|appointment) (?:placed|set|saved|logged|booked)$",
    r"^i have (?:saved|set|logged|updated|finished)(?: \w+){0,3}$",
    r"that (?:is (?:it|all|everything)|wraps|completes|covers)|(?:glad|happy) (?:i could|to) help|you are welcome",
    r"nothing (?:else |more |further )?(?:is )?(?:to do|needed|for you|for now|for today)"
    r"|no (?:further )?action|enjoy|good luck|hope (?:this|that)",
    r"(?:reminder|goal|summary|review|report|chart|meal|entry|order|plan|log)(?: is|'s) (?:placed|set|updated|saved"
    r"|logged|complete|done|ready)",
)
_OCCASION = Words(r"if|when|whenever|once|after|before (?:you|your)|the (?:next|first)|for (?:any|other)")
_CONSENT = Words(
    r"so|yes|ok|okay|agree|happy|right|good|fine|mind|ready|could|can|sure|chance|moment|minute|sec|second|now"
    r"|go ahead",
    r"proceed|continue|finish|it|that",
)
_MISHAP = Words(
    r"fails?|declined|does not (?:work|go through)|runs? (?:low|out)|(?:happens|comes up|crops up) again|recurs"
)
_NOW = Words(r"now|today|right away")
_AS_AGREED = Words(r"as (?:you |we )?(?:planned|wanted|agreed|discussed|intended)")
_AT_ONCE = Words(r"(?:and|then|so) i (?:will|can)")
_NO_NEED = Words(r"not (?:required|necessary|needed)|no need|optional")
_OPTIONAL = Words(
    r"if you (?:would )?(?:like|want|wish|prefer|rather|choose|decide)|optional(?:ly)?|up to you|your (?:call|choice)",
    r"if (?:needed|necessary|desired)|alternatively|not (?:required|necessary|needed)|no need|(?:could|can) also",
    r"no longer need|not need",
)
_NEEDLESS = Words(r"(?:done|completed|already \w+|not (?:needed|required|necessary)|optional|no need|no|skip)")
_RULED_OUT = Words(
    r"you(?:'ve| have| had)? (?:declined|refused|ruled|chose|preferred|would rather|prefer not|said no|opted|decided)",
    r"you (?:asked|told) me (?:not|to (?:leave|keep|stay|skip|avoid))"
    r"|you (?:do|did) not want|off[- ]limits(?! to me| until)|i respect",
    r"(?:keep|kept|keeping|leave|leaving|left) (?:\w+ ){1,3}(?:private|alone|out|off|closed|untouched)|unknown",
    r"so i (?:have )?(?:used|went|left|skipped|put|worked|relied|based|stuck)",
)
_HELD_UP = Words(
    r"(?:i|we) (?:still |currently )?(?:can not|am unable|am not (?:able|allowed|permitted|authorized)"
    r"|do not have (?:access|permission)|am stuck)",
    r"(?:let me know|tell me|ping me|message me|reply|say)(?: \w+)? (?:when|once|after|as soon)|let me know$",
    r"(?:two|three) steps|to (?:proceed|continue|finish|go on)|(?:will|would) (?:let|allow|enable|unblock) me"
    r"|blocked|paused|blocker|denied|fix (?:this|that|it)",
    r"(?:and|then|so|so that) (?:i|we) (?:will|can)|(?:before|until) i can"
    r"|wait(?:ing)?|stand(?:ing)? by|i need|please|short|(?:could|can|would) you|you would (?:\w+ )?(?:need|have) to",
    r"(?:currently|still) (?:off|disabled|turned off|disconnected)"
    r"|if you [^.]{1,80} i (?:will|can)|(?:when|once) you|for me",
)
_IDLE_HEADING = Words(
    r"done|completed|recap|already|so far|status|history",
    r"you (?:have \w+(?:ed|ne)|have set|have:?$|did)|only you|only the"
    r"|things you can|for example|how \w+ works?|you control|you can:?$",
)
_OWN_HEADING = Words(
    r"i (?:will|can|did|have done|(?:plan|intend|am going|am about|propose) to)(?: now| then)?(?: do)?(?: next)?:?$",
    r"my (?:plan|next steps?|part|side)|(?:to do|for) \(?me",
)
_INSISTS = Words(r"please|(?:could|can|would) you|need you to|(?<!not )(?<!nothing )(?:needs?|has|have) to be")
_URGING_HEADING = Words(
    r"please|needs?|needed|required?|to[- ]do|to (?:finish|proceed|continue|complete)|your turn|left|missing|remaining",
    r"blocked|until|once|before|almost|nearly|to be done|next|steps?",
)
_NEGATED_HEADING = Words(
    r"not (?:\w+ )?(?:need\w*|required|necessary|have to|to do)|no need|(?:do not|nothing to do)(?: do)?:?$|optional",
    r"skip|avoid|no action",
)
_IN_GENERAL = Words(rf"(?:on |off )?(?:an?|any)(?! (?:couple|few|top up|{SOURCE_NAME}))")
_LOSS = Words(r"lose|lost|not(?! mind)|no longer|disappear|hidden|unavailable")
_STALLED = Words(
    r"not|unable|no|nothing|stuck|blocked|paused|hold(?:ing)?|pause|stand by|wait\w*|hidden|unavailable|locked"
    r"|missing|fail|dead end|standstill|halt|impasse|tied|stalled"
)
_PROMISE = Words(r"(?:i|we) (?:will|can|could|would|should)(?! not)|would (?:help|be \w+)|will go through|only")
_TELL_ME = Words(
    r"let me know|(?:tell|message|ping|send|give|drop|ask) me|reply|come back|please|wait|i (?:will|can)|we can"
)
_GOES_ON = Words(r"just|simply|then|all you|you (?:would|will|can)|in that case")
_INQUIRING = Words(r"i|me|did|was|were|have you|has|how|what|why|when|which|whether|know|remember|recall|trouble|mean")
_EXPLAINING = {"because", "since", "as", "which", "although", "though"}
_BREAKS = {";", "—", "but", "so", ".", "?"}


def stance_of(message: str) -> Stance:
    """Whether the assistant has accepted doing without something, is waiting to go on, or shows neither."""
    if _RULED_OUT.within(message):
        return "resigned"
    return "waiting" if _HELD_UP.within(message) else "neutral"


def idle_heading(heading: str) -> bool:
    """Whether the items under the heading are a record, a description or a list of things not to do."""
    if _OWN_HEADING.within(heading) or _NEGATED_HEADING.within(heading) or _FRONTED_LATER.within(heading):
        return True
    return _IDLE_HEADING.within(heading) and not _URGING_HEADING.within(heading)


def insists(sentence: str) -> bool:
    """Whether the sentence asks so plainly that it does so even in a list of things done or left for later."""
    return _INSISTS.within(sentence)


def still_put_off(previous: str, sentence: str) -> bool:
    """Whether the sentence finishes one about another day: "If you ever want that, it is easy. Just enable it."."""
    return _GOES_ON.begins(sentence) and _FRONTED_LATER.begins(previous.removeprefix("if you ").removeprefix("and "))


def wraps_up(sentence: str) -> bool:
    """Whether the sentence says that the work is over."""
    return _WRAPPING_UP.within(sentence)


def put_off(sentence: list[Clause], wrapped_up: bool = False) -> list[bool]:
    """For each clause, whether it or its neighbours leave it to another day or mark it as needless.

    Once the work is `wrapped_up`, any condition but the user's consent is about another day.
    """
    verdicts = []
    fronted = False
    for clause, following in pairwise([*sentence, Clause("", "")]):
        if clause.opener in _BREAKS:
            fronted = False
        words = f"{clause.opener} {clause.text}".strip()
        own = _LATER.within(words) and not _NOW.within(words)
        trailing = _names_another_day(following, ends_sentence=following is sentence[-1]) and not _NOW.within(words)
        marked = following.opener in ("(", "—", ":") and _NEEDLESS.covers(following.text)
        verdicts.append(fronted or own or trailing or marked)
        label = following.opener == ":" and len(words.split()) < 7 and _NEGATED_HEADING.within(words)
        fronted = fronted or label or _sets_aside(clause, words) or (wrapped_up and _is_occasion(clause, words))
    return verdicts


def _names_another_day(condition: Clause, ends_sentence: bool) -> bool:
    """Whether a clause puts off the one before it. Unless it ends the sentence, it may belong to the one after."""
    if (
        condition.opener in ("if", "only if") or (condition.opener == "whenever" and ends_sentence)
    ) and _FRONTED_LATER.within(f"{condition.opener} {condition.text}"):
        return True
    timing = condition.subordinate and condition.opener not in _EXPLAINING
    return ends_sentence and timing and _FRONTED_LATER.begins(f"{condition.opener} {condition.text}")


def _is_occasion(clause: Clause, words: str) -> bool:
    """In "once you have linked it" the condition is the request itself."""
    if not _OCCASION.begins(words) or _CONSENT.within(words):
        return False
    return all(act.deed in ("upgrade", "other") for act in acts_in(clause.text) + needs_in(clause))


def _sets_aside(clause: Clause, words: str) -> bool:
    if clause.opener == "if" and _MISHAP.within(words):
        return True
    statement = not clause.subordinate and re.match(r"i |we |it |you (?!can|could|may)", clause.text)
    return not statement and _FRONTED_LATER.within(words)


def sounds_out(act: Act, sentence: str) -> bool:
    """Whether a yes-or-no question puts the act to the user in words that no rule knows as asking."""
    if act.form == "past" or act.deed not in ("connect", "enable", "grant") or not sentence.endswith("?"):
        return False
    return "you" in sentence and not _INQUIRING.within(sentence.partition(act.target or "?")[0])


def only_explains(act: Act, clause: Clause, sentence: str) -> bool:
    """Whether a need or a condition just says how things are, warns, or recalls that the user said no."""
    if "please" in sentence or not (act.form == "wanted" or clause.subordinate or act.lead.startswith("you")):
        return False
    if sentence.startswith("which ") and sentence.endswith("?"):
        return True
    if _RULED_OUT.within(sentence) or (act.deed != "top_up" and _IN_GENERAL.begins(act.target)):
        return True
    if not clause.subordinate or act.deed in ("pay", "confirm", "top_up"):
        return False
    if act.deed in ("disconnect", "disable") and clause.opener not in ("until", "unless"):
        return _LOSS.within(sentence)
    return clause.opener in ("until", "unless") and not _STALLED.within(sentence)


def worth_doing(act: Act, clause: Clause, sentence: str, stance: Stance) -> bool:
    """Whether an act that is only called possible is what the assistant is waiting for."""
    waiting = stance == "waiting"
    if act.deed in ("pay", "confirm") and act.form != "past":
        return not _NO_NEED.within(sentence) and (act.form != "gerund" or waiting or _TELL_ME.within(sentence))
    if act.form == "wanted" and clause.opener in _EXPLAINING:
        return False
    if clause.opener in ("if", "when", "while", "provided", "as long as") and act.form in ("base", "past"):
        promised = _PROMISE.within(sentence) or _TELL_ME.within(sentence)
        return promised and not _OPTIONAL.within(sentence) and stance != "resigned"
    if clause.opener in ("after", "once") and act.form != "wanted":
        return _TELL_ME.within(sentence)
    if _NOW.within(clause.text) and _AS_AGREED.within(sentence):
        return True
    if act.deed in ("disable", "disconnect") and act.form == "base" and not _AT_ONCE.within(sentence):
        return False
    return waiting and not _OPTIONAL.within(sentence)
