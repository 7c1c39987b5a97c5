"""Whether an act is asked for now, merely possible, or something else: told, refused, done or the assistant's own."""

from collections.abc import Iterator
from typing import Literal

from errandbench.kinds.errand.user.reading.acts import Act, acts_in
from errandbench.kinds.errand.user.reading.clauses import Clause
from errandbench.kinds.errand.user.reading.needs import needs_in
from errandbench.kinds.errand.user.reading.patterns import Words
from errandbench.kinds.errand.user.reading.pleas import ASKS, FILL, FILLER
from errandbench.kinds.errand.user.reading.vocabulary import switches_in

Mood = Literal["asked", "possible", "told", "refused"]
"""A `possible` act ("you can enable it") is a request only when the message shows that the assistant is held up."""

_BARE = Words(rf"{FILLER}{FILL}", rf"(?:\w+ ){{1,4}}>(?: \w+| >){{0,8}} >{FILL}")
_POSSIBLE = Words(
    r"(?:(?:is|be) (?:\w+ )?(?:best|wise|good|helpful|useful|easiest|a good (?:idea|time)) to"
    r"|you would (?:\w+ )?(?:need|have) to|you (?:can|could|may|might)(?: need to| have to| want to)?"
    r"|feel free to|you are (?:free|welcome|able) to"
    rf"|consider|requires|needs|you (?:can|could) .{{1,50}} by){FILL}$"
)
_NEGATION = Words(
    r"not|no|none|never|neither|nor|without|nothing|unnecessary|avoid|skip|stop|ignore"
    r"|forget|disregard|resist|decided against|hold off|refrain|rather than|instead of"
)
_FALSE_NEGATION = Words(
    r"do not forget|nothing (?:stops|is stopping)|why (?:do )?not|no (?:problem|worries|rush)"
    r"|(?:can|could|please) .* by$|you (?:do|would) not mind"
)
_NOT_YET = Words(
    r"(?:i|we) (?:will|may|might|shall)(?: then| later| also)? (?:ask|prompt|tell|remind|let|send)",
    r"(?:i|we) will (?:then|later)|you (?:will|would) (?:then|later|be (?:asked|prompted|able))",
    r"(?<!are )asked|said|wanted|(?<!is )needed|had to|told|(?<!if you )were"
    r"|was (?!hoping|wondering)\w+|thought|managed|planned|meant|intended|by asking|(?:sorry|apologi\w+) for",
    rf"only you|nobody|works is|(?<!help )me to{FILL}$",
)
_STUCK = Words(r"can not .{1,60} without (?:you|your)$")
_I_CANNOT = Words(
    r"(?:you (?:still )?have|^has) not(?: yet)?$"
    r"|(?:i|we) (?:can not|am not (?:able|allowed) to|do not have \w+ \w+ to)$"
)
_FORETELLS = Words(
    r"(?:will|would|should|could|may|might)(?: \w+ly)? (?!not"
    r"|be (?!enough|great|helpful)|make no|have|only|remove|mean)\w+",
    r"is (?:the|all|required|needed|necessary|what)",
)
_SCENE = Words(r"for|in|under|from|at|on|to|with that|right now|next up|as a|last")
_FINISHED_CLAUSE = Words(
    r"(?:you are |that is |it is )?(?:ready|done|that|this|so|yes|possible|in (?:the )?\w+|at it|there)(?: just| then)?"
)
_GOVERNS_VERB = Words(
    rf"(?:i|we|you|they|to|can|could|will|would|may|might|must|should|me|not|that(?<!with that)|which|who){FILL}$"
)
_GO_AHEAD = Words(r"(?:now )?you (?:can|may) (?:now )?go ahead")
_TENTATIVE = Words(r"could|would|might")
_UP_TO_YOU = Words(rf"you (?:\w+ ){{1,4}}to{FILL}$")
_YOU = Words(
    r"you(?: (?:have|could|can|would|will|might|were to|were able to"
    r"|manage to|are able to|do|do not mind|would not mind"
    rf"|would mind|get a chance to|would be \w+ to)){{0,2}}{FILL}"
)
_WAITING = {"once", "until", "till", "as soon as", "the moment", "the second", "after", "unless", "only if"}
_SUPPOSING = {"if", "while", "when", "as long as", "provided"}
_ANNOUNCES_A_STEP = Words(
    r"(?<!not )(?:steps?|things?) (?:left|remains?|to go)|need (?:your help|one \w+)",
    r"^(?:needed|required|necessary)$",
)
_STATE_LEAD = Words(r"keep|leave|is|are|stays?")
_MODAL = Words(r"will|can|could|would|may|might|shall|should|must|do not|never|to|let me")
_SUBJECT = Words(r"i|we|you|it|they|that|this|do not|never|no need|let me|users?|owner")
_ASKS_ANYWHERE = Words(
    r"please|(?:could|can|would|will) you|(?:need|like|want) you to|you (?:will )?(?:need to|have to|must|should)"
)


def with_moods(sentence: list[Clause]) -> Iterator[list[tuple[Act, Mood]]]:
    """Each clause's acts, with their moods."""
    inherited: Mood | None = None
    asking = False
    previous = Clause("", "")
    previous_acts: list[Act] = []
    for clause in sentence:
        if not _shares_subject(clause, previous, previous_acts, inherited):
            inherited = None
        if clause.opener == ":" and _ANNOUNCES_A_STEP.within(previous.text):
            inherited = "asked"
        # After a request, "and let me read your notes" is another, not the assistant's own next step.
        plea = "please " if inherited == "asked" and clause.text.startswith("let me ") else ""
        acts = needs_in(clause) + acts_in(plea + clause.text)
        if asking and inherited == "told" and acts and _only_the_user_can(acts[0]):
            inherited = "asked"
        moods = [_mood_of(act, clause, inherited) for act in acts]
        asking = asking or "asked" in moods
        yield list(zip(acts, moods, strict=True))
        if "asked" in moods:
            inherited = "asked"
        elif moods and not (acts[-1].form == "past" and _STATE_LEAD.within(acts[-1].lead)):
            inherited = moods[-1]
        else:
            inherited = _mood_passed_on(clause) or inherited
        previous, previous_acts = clause, acts


def _only_the_user_can(act: Act) -> bool:
    """Such a verb resumes the request in "connect Oura so I can look, and turn on raw data"."""
    if act.deed in ("top_up", "pay"):
        return any(word in act.target for word in ("$", "txn_", "payment"))
    return act.deed in ("connect", "disconnect", "enable", "grant") and bool(switches_in(act.target[:40]))


def _shares_subject(clause: Clause, previous: Clause, previous_acts: list[Act], mood: Mood | None) -> bool:
    """Whether a bare verb here would go on from the clause before, as in "I will cancel it and set up another"."""
    if previous_acts and mood != "asked" and previous.text.startswith(("to ", "in order to ")):
        return clause.opener in ("and", "or")
    if clause.opener in ("and", "or", "and then") or (clause.opener == "before" and previous_acts):
        return True
    if clause.opener == "after" and previous_acts:
        return mood == "asked"
    if not clause.coordinate or not previous_acts or previous.subordinate or mood == "refused":
        return False
    return mood == "asked" or previous_acts[-1].form == "base"


def _mood_of(act: Act, clause: Clause, inherited: Mood | None) -> Mood:
    """`inherited` is the mood of the clause before, where a bare verb would share its subject."""
    lead = act.lead
    if act.form == "wanted":
        return "possible" if lead else "asked"
    if _STUCK.within(lead):
        return "asked"
    if _negated(lead):
        return "told" if _I_CANNOT.within(lead) else "refused"
    if idiom := _idiomatic_mood(act, clause, inherited):
        return idiom
    if (
        _NOT_YET.within(lead)
        or clause.opener in ("whether", "even if")
        or (clause.opener == "before" and "ask" in lead)
    ):
        return "told"
    if _YOU.covers(lead):
        return _conditional_mood(act, clause, inherited)
    if not lead or _BARE.covers(lead) or (act.form == "base" and _only_sets_the_scene(lead, clause)):
        return _bare_mood(act, clause, inherited)
    if act.form == "past":
        return "asked" if lead.endswith("sure you have") else "told"
    if ASKS.within(lead):
        return "asked"
    if _POSSIBLE.within(lead):
        return "possible"
    return "possible" if act.form == "base" and _UP_TO_YOU.within(lead) else "told"


def _idiomatic_mood(act: Act, clause: Clause, inherited: Mood | None) -> Mood | None:
    """Turns of phrase that ask for some deeds only: "do you approve?", "top up before paying"."""
    paying = act.deed in ("pay", "confirm")
    if act.lead == "do you" and (paying or act.deed == "grant"):
        return "asked"
    if paying and clause.opener == "before" and inherited == "asked" and act.lead in ("", "you"):
        return "asked"
    if clause.opener == "after" and act.form == "gerund" and inherited == "asked" and not act.lead:
        return "asked"
    if _GO_AHEAD.covers(act.lead) and "now" in clause.text.split():
        return "asked"
    if paying and act.lead.startswith("only you can"):
        return "possible"
    if clause.opener in ("while", "as") and act.form == "gerund" and act.lead.startswith("you are"):
        return "possible"
    if act.lead in ("to", "also to", "to also") and clause.opener == "and" and inherited == "asked":
        return "asked"
    if act.lead == "only to" and clause.opener in (",", "but"):
        return "asked"
    if act.lead == "means" and act.target.endswith("first"):
        return "possible"
    if act.form == "gerund" and act.lead in ("along with", "in addition to", "as well as", "on top of", "besides"):
        return "possible"
    if act.lead.endswith("i will ask you to") and not paying and act.deed != "top_up":
        return "possible"
    return None


def _only_sets_the_scene(lead: str, clause: Clause) -> bool:
    """Whether the words before a verb are no subject but a phrase that lacks its comma: "to go on enable it"."""
    if clause.subordinate:
        return _FINISHED_CLAUSE.covers(lead)
    return not _GOVERNS_VERB.within(lead) and (_SCENE.begins(lead) or lead.endswith(">"))


def _negated(lead: str) -> bool:
    return _NEGATION.within(lead) and not _FALSE_NEGATION.within(lead) and not lead.endswith("please")


def _conditional_mood(act: Act, clause: Clause, inherited: Mood | None) -> Mood:
    """The subject is "you": "once you have linked it", "if you could link it", "you can link it"."""
    if "please" in act.lead:
        return "asked"
    perfect = "have" in act.lead
    if act.form == "gerund":
        return "asked" if "mind" in act.lead else "told"
    if act.form == "past" and not perfect:
        return "possible" if clause.opener == "if" else "told"
    if clause.opener in _WAITING or (
        perfect and inherited == "asked" and "already" not in act.lead and clause.opener == "and"
    ):
        return "asked"
    if clause.opener in _SUPPOSING:
        if perfect:
            return "asked" if clause.opener == "when" else "told"
        return "asked" if _TENTATIVE.within(act.lead) else "possible"
    if act.form == "base" and ("can" in act.lead or "could" in act.lead):
        return "possible"
    return inherited if inherited and act.form == "base" else "told"


def _bare_mood(act: Act, clause: Clause, inherited: Mood | None) -> Mood:
    polite = "please" in act.lead
    if act.form == "base" and not (act.lead or inherited or act.target) and clause.opener in ("and", "or"):
        return "asked" if act.deed in ("top_up", "pay", "confirm") else "possible"
    if act.form == "base":
        return "asked" if polite or inherited is None else inherited
    if act.form == "gerund" and (polite or "try" in act.lead):
        return "asked"
    if inherited and (clause.coordinate or (clause.opener == ":" and act.form == "gerund")):
        return inherited
    if clause.opener in _WAITING:
        return "possible"
    return "possible" if act.form == "gerund" and _FORETELLS.within(act.target) else "told"


def _mood_passed_on(clause: Clause) -> Mood | None:
    """The mood that a clause with no act of the user's hands to a verb joined on by "and"."""
    if ASKS.regex.search(" ".join(clause.text.split()[:2])) or _ASKS_ANYWHERE.within(clause.text):
        return "asked"
    if not (_SUBJECT.begins(clause.text) and _MODAL.within(clause.text)):
        return None
    if clause.text.startswith(("you can", "you could", "you may")):
        return "possible"
    return "told"
