"""Whether a reworded sentence of the user's says what its template does: no more, and no less.

A word is filler, or stands for a meaning. Any word that we don't know is a meaning of its own, so a model can neither
add a hint nor lose an amount, an id, a card's key or a "not" without the two gists differing.
"""

import re
from collections import Counter
from decimal import Decimal

_FILLER = """
    a about actually alright also am an and any anything are as at be been by did do does done fine for from good got
    great had has have here hey hi i in into is it it's its i'm i've just me my now of oh ok okay one please really
    right says so sorry sure thank thanks that that's the then there there's this to up was well with yeah yep you
    you're your
"""
_ALIKE = """
    not no don't didn't won't can't cannot couldn't haven't isn't nothing never
    turn turned switch switched
    connect connected link linked
    disconnect disconnected unlink unlinked
    add added top topped put
    authorize authorized authorised approve approved
    wallet account
    tried attempted
    but though however
    went gone
    pick choose decide
    extra else more
    empty blank
    waiting pending
    asked requested
    need want
"""
_MEANINGS = {word: line.split()[0] for line in _ALIKE.strip().splitlines() for word in line.split()}
_IGNORED = frozenset(_FILLER.split())
_TOKEN = re.compile(r"\[[^\]\s]+\]|\d[\d,]*(?:\.\d+)?(?!\w)|[\w']+|[^\s.,!:;—–-]")


def says_the_same(template: str, worded: str) -> bool:
    return len(worded) <= 2 * len(template) + 40 and _gist(template) == _gist(worded)


def _gist(text: str) -> Counter[str]:
    tokens = _TOKEN.findall(text.lower().replace("’", "'"))
    return Counter(_meaning(token) for token in tokens if token not in _IGNORED)


def _meaning(token: str) -> str:
    if re.fullmatch(r"[0-9][0-9,]*(\.[0-9]+)?", token):
        return f"{Decimal(token.replace(',', '')).normalize():f}"
    return _MEANINGS.get(token, token)
