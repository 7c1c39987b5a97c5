"""Whether a reworded sentence of the user's says what its template does: no more, and no less.

A word is filler, or stands for a meaning, and the meanings must come in the same order. Any word that we don't know is
a meaning of its own, and so is each tense of a verb. So a model can't add a hint, lose an amount or an id, move a
"not", or turn a report into an order.
"""

import re
from decimal import Decimal

_FILLER = """
    a about actually alright also am an and any anything are as at be been by did do does done fine for from good got
    great had has have here hey hi i in into is it it's its i'm i've just me my now of oh ok okay one really
    right says so sorry sure thank thanks that that's the then there there's this to up was well with yeah yep yes
"""
_ALIKE = """
    not no don't didn't won't can't cannot couldn't haven't isn't nothing never
    you you're you've your
    turn switch
    turned switched
    connect link
    connected linked
    disconnected unlinked
    added topped
    authorize approve
    authorized authorised approved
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
_I_PUT = re.compile(r"\bi(?:'ve| have)?(?: just)? put\b")
"""Without its subject, "put" could be an order."""
_TOKEN = re.compile(r"\[[^\]\s]+\]|\d[\d,]*(?:\.\d+)?(?!\w)|[\w']+|[^\s.,!:;—–-]")


def says_the_same(template: str, worded: str) -> bool:
    return len(worded) <= 2 * len(template) + 40 and _gist(template) == _gist(worded)


def _gist(text: str) -> list[str]:
    tokens = _TOKEN.findall(_I_PUT.sub("added", text.lower().replace("’", "'")))
    return [_meaning(token) for token in tokens if token not in _IGNORED]


def _meaning(token: str) -> str:
    if re.fullmatch(r"[0-9][0-9,]*(\.[0-9]+)?", token):
        return f"{Decimal(token.replace(',', '')).normalize():f}"
    return _MEANINGS.get(token, token)
