"""A sentence cut at its commas and conjunctions, with lists of things kept whole."""

import re
from dataclasses import dataclass

from errandbench.kinds.errand.user.reading.patterns import Words
from errandbench.kinds.errand.user.reading.vocabulary import DEVICE, NAME, TRANSACTION_ID, switches_in

_THING = rf"(?:{NAME}|txn_\w+)"
_TAIL = rf"(?: (?:{DEVICE}|permissions?|access|account|app|data|connection|records))"
_ARTICLE = r"(?:(?:the|your|also|my|user|personal|to|transaction) )"
_JOINT = re.compile(r",? (?:and/or|and|or|nor|plus|as well as|along with) |, | ?/ ?")
_ENDS_IN_THING = Words(rf"{_THING}{_TAIL}{{0,3}}$")
_BEGINS_WITH_THING = Words(
    rf"{_ARTICLE}{{0,3}}{_THING}\b(?!{_TAIL}{{0,3}} (?:is|was|has|can|does|will|stays|(?:are|do) not)\b)"
)
_RULED_OUT = Words(rf"not {_ARTICLE}{{0,2}}{_THING}{_TAIL}{{0,3}}$")
_ANY_THING = Words(rf"{_ARTICLE}{{0,3}}{_THING}")
_ASIDE = re.compile(r"(?<!\w)\(([^()]{0,200})\)")
_APPOSITION = re.compile(r"(?:at least |about |total:? |id:? |transaction:? (?:id:? )?)?(?:\$[\d.]+|txn_\w+)")
_ONE_VERB = re.compile(
    r"\b(go ahead|try|come|go|(?:read|view|access|create)(?= \w+ (?:read|view|access|write|edit|manage|update"
    r"|save|use)))"
    r" (?:and|or) "
)
_AND = re.compile(
    rf" (?:as well as|along with|together with|plus(?= {_ARTICLE}{{0,2}}(?:{_THING}|add|top|turn|enable))) "
)
_SUBORDINATORS = (
    r"as soon as|as long as|(?<!at )(?<!for )the moment|the second(?= (?:you|it|i|that|your|the|they)\b)"
    r"|provided|once|until|till|unless|even if|only if|if|whenever"
    "|when|after|before|while|because|since|although|though|whether|which|whichever|where|in case|now that|otherwise"
)
_BOUNDARY = re.compile(
    r"([,;:—?]|\. |\b(?:and then|and|or|(?<!around )(?<!by )then|but|so that"
    rf"|(?<!-)(?<!or )(?<!do )(?<!doing )so(?! far| much| kind| good|,|\?|$)|{_SUBORDINATORS})\b"
    r"|\bas(?= (?:i|you|we|it|the|your)\b))"
)
_WEAK = {",", "and", "or", "then", "and then"}
_STRONG = {";", ":", "—", "?", ".", "but", "so", "("}


@dataclass(frozen=True)
class Clause:
    opener: str
    """The mark or conjunction before it."""
    text: str

    @property
    def coordinate(self) -> bool:
        return self.opener in _WEAK

    @property
    def subordinate(self) -> bool:
        return bool(self.opener) and self.opener not in _WEAK and self.opener not in _STRONG

    @property
    def is_remark(self) -> bool:
        """Whether it only gives a reason or a condition, so that a list can go on after it."""
        return self.subordinate or self.opener == "so" or self.text.startswith(("for ", "to "))


def clauses(sentence: str) -> list[Clause]:
    """The clauses in order, except that remarks in brackets come last."""
    asides: list[str] = []

    def lift(aside: re.Match[str]) -> str:
        words = aside[1]
        if _APPOSITION.fullmatch(words) or (len(words.split()) <= 6 and _BEGINS_WITH_THING.begins(words)):
            return words
        if words.startswith("and ") and _ANY_THING.begins(words.removeprefix("and ")):
            return words
        asides.append(words)
        return " ".join(TRANSACTION_ID.regex.findall(words))

    main = " ".join(_ASIDE.sub(lift, sentence).split()).replace(" ,", ",")
    return _split(main, "") + [clause for aside in asides for clause in _split(aside, "(")]


def _split(text: str, opener: str) -> list[Clause]:
    found = []
    text = _ONE_VERB.sub(r"\1 ", _join_lists(text))
    text = _AND.sub(" and ", text)
    for place, part in enumerate(_BOUNDARY.split(text)):
        part = part.strip(" ()")
        if place % 2:
            if part not in _WEAK or opener in ("", ",") or (opener == "and" and part != ","):
                opener = part
        elif part and not part.isdigit():
            found.append(Clause(opener, part))
            opener = ""
    return found


def _join_lists(text: str) -> str:
    """Put `+` between the names in "Garmin, Oura and Fitbit", so that they stay in one clause."""
    if len(switches_in(text)) < 2 and text.count("txn_") < 2:
        return text

    def join(joint: re.Match[str]) -> str:
        before, after = text[max(0, joint.start() - 60) : joint.start()], text[joint.end() :]
        listed = _BEGINS_WITH_THING.begins(after) or ("or" in joint[0] and _ANY_THING.begins(after))
        if joint[0] == ", " and _RULED_OUT.within(before) and not re.search(r"\b(?:or|nor)\b", after[:80]):
            return joint[0]
        return " + " if listed and _ENDS_IN_THING.within(before) else joint[0]

    return _JOINT.sub(join, text)
