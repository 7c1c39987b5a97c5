"""Sums of money: how they are written, and which of them a top-up names."""

import re

from errandbench.kinds.errand.user.reading.patterns import Words

_UNITS = "one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen"
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_NUMBERS = {word: value for value, word in enumerate([*_UNITS.split(), "eighteen", "nineteen"], start=1)}
_NUMBERS |= {word: 10 * value for value, word in enumerate(_TENS.split(), start=2)}
_NUMBER_WORD = rf"(?:{'|'.join(_NUMBERS)}|hundred|thousand)\b"
_SPELLED = Words(
    rf"(?:an? )?({_NUMBER_WORD}(?:(?:[ -]|(?<=hundred) and ){_NUMBER_WORD}){{0,6}})(?= (?:more )?(?:dollar"
    r"|buck|cent|usd))"
)
_FIGURE = r"\d{1,9}(?:,\d{3}){0,3}(?:[.,]\d{1,2})?(?!\d)"
_WRITTEN = Words(
    rf"(?:us ?\$ ?|usd ?\$?|\$ ?)(?P<after>{_FIGURE})(?: ?(?:usd|dollars?))?",
    rf"(?P<before>{_FIGURE})(?: more)? ?(?:(?:us )?dollars?|bucks?|usd|\$(?!\d))(?: and (?P<and_cents>\d\d?) cents?)?",
    r"(?P<cents>\d\d?) cents?",
)
_CURRENCY = re.compile(r"\$|dollar|buck|usd|cent")
SUM = r"\$\d+(?:\.\d+)?"
_SUM = re.compile(SUM)
_ABOUT = r"(?:(?:about|just|only|exactly|at least|still|an?|another|extra|additional|further|of|by|is|to|be) ){0,4}"
_SHORTFALL = Words(
    rf"{SUM} (?:short|shy|more|too (?:low|little)|less than|shortfall|gap|difference|(?:is )?missing|(?:left )?to add)",
    rf"(?:short|shortfall|difference|gap|missing|lacks?|amount needed|top up(?: amount| needed| required)?)"
    rf"(?::| —)? {_ABOUT}{SUM}",
    rf"(?:needs?|with|there is) (?:another|an extra|an additional|a further) {SUM}"
    rf"|{SUM} (?:top up|(?:will|would|should) (?:do|cover))",
)
_TARGET_BALANCE = Words(rf"(?:balance|wallet|it|up)(?: up| back)? (?:to|has|holds|reaches) {_ABOUT}{SUM}")
_ANOTHER_SUM = Words(r"to cover|to pay|for|towards?|enough|from|which|that is")
_BY = Words(rf"(?:by|with|at least) {_ABOUT}{SUM}")
_BARE_FIGURE = re.compile(r"^(?:(?:your \w+ )?(?:by|with) )?(\d{1,9}(?:\.\d\d?)?)(?= (?:to|into|please|now)\b|$)")


def with_dollar_signs(text: str) -> str:
    """Rewrite "fifty dollars", "USD 50" and the like as `$50.00`."""
    if not _CURRENCY.search(text):
        return text
    return _WRITTEN.regex.sub(_dollars, _SPELLED.regex.sub(_figure, text))


def _figure(spelled: re.Match[str]) -> str:
    thousands = rest = 0
    for word in re.split(r"[ -]", spelled[1]):
        if word == "thousand":
            thousands, rest = (rest or 1) * 1000, 0
        elif word == "hundred":
            rest = (rest or 1) * 100
        else:
            rest += _NUMBERS.get(word, 0)
    return str(thousands + rest)


def _dollars(written: re.Match[str]) -> str:
    figure = re.sub(r",(?=\d{3})", "", written["after"] or written["before"] or "0").replace(",", ".")
    cents = int(written["and_cents"] or written["cents"] or 0)
    return f"${float(figure) + cents / 100:.2f}"


def sums(text: str) -> list[float]:
    return [float(found[1:]) for found in _SUM.findall(text)]


def shortfall(text: str) -> float | None:
    """The sum that the text says the wallet lacks, if it names just one."""
    named = {sums(found[0])[0] for found in _SHORTFALL.regex.finditer(text)} if "$" in text else set()
    return named.pop() if len(named) == 1 else None


def sum_referred_to(sentence: str) -> float | None:
    """What "that amount" means after the sentence: its only sum, or the result of its arithmetic."""
    if re.search(r"\b(?:not|instead|balance|have|wallet)\b", sentence):
        return None
    result = re.search(rf"(?:=|makes|means|is|comes? to) ({SUM})$", sentence)
    named = sums(result[1] if result else sentence)
    return named[0] if len(named) == 1 else None


def amount_to_add(phrase: str, balance: float) -> float | None:
    """The amount that the words after "top up" name. A price that the top-up is meant to cover is not one."""
    target = _TARGET_BALANCE.search(f"up {phrase}")
    if target and sums(phrase)[0] == sums(target[0])[0]:
        lacking = round(sums(target[0])[0] - balance, 2)
        return lacking if lacking > 0 else None
    if named := sums(_ANOTHER_SUM.cut(phrase)):
        return named[0]
    if found := _BY.search(phrase):
        return sums(found[0])[0]
    bare = _BARE_FIGURE.search(phrase)
    return float(bare[1]) if bare else None
