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
_ABOUT = r"(?:(?:about|just|only|exactly|at least|still|an?|another|extra|additional|further|of|by|is|to|be|comes) )"
_SHORTFALL = Words(
    rf"{SUM} (?:short|shy|away|under(?![ ]\w)|owing|owed|more|too (?:low|little)"
    rf"|less than|below|shortfall|gap|difference|(?:is )?missing)",
    rf"(?:short|shortfall|difference|gap|missing|deficit|lacks?|lacking|(?:top up|add)(?: amount| needed| required)?"
    rf"|amount (?:needed|required)|still (?:needed|need|owe))(?: you)?:? {_ABOUT}{{0,4}}{SUM}",
    rf"you (?:will |just |only |still )?need {_ABOUT}{{0,2}}{SUM}(?! but| and| for| in total)|{SUM} (?:left )?to add",
    rf"needs? (?:another|an extra|an additional|a further) {SUM}",
    rf"(?:enter|type in) {SUM}|{SUM} (?:top up"
    r"|(?:in (?:the|your) wallet )?(?:will|would|should) (?:do|cover|be enough)|is (?:enough|all)|covers)",
)
_TARGET_BALANCE = Words(
    rf"(?:balance|wallet|it|up|account)(?: up| back)? (?:to|reaches|holds|has|is|shows|contains) {_ABOUT}{{0,3}}{SUM}"
)
_NO_PRICE = Words(
    rf"(?:not|instead of|rather than|i said|i quoted|away from|short of) (?:the )?{SUM}",
    rf"(?:you (?:\w+ )?have|(?:balance|wallet):?(?: \w+ly)?(?: is| has| holds| of| shows)?(?: at)?) {_ABOUT}?{SUM}",
)
_ANOTHER_SUM = Words(r"to cover|to pay|for|toward|towards|enough|not|instead of|rather than|because|since|from")
_BY = Words(rf"(?:by|with|at least) {_ABOUT}{{0,3}}{SUM}")
_BARE_FIGURE = re.compile(
    rf"(?:^|\b(?:by|with|of|least|amount) ){_ABOUT}{{0,2}}(\d{{1,9}}(?:\.\d\d?)?)(?= (?:to"
    r"|into|in|on|onto|please|now)\b|$)"
)
_THAT_SUM = Words(
    r"(?:that|this|the same|the exact|the full) (?:exact )?(?:much|amount|sum)"
    r"|is (?:what|how much|the amount)|^(?:it|that|this)(?: (?:to|into|onto|on|up|with|first|now|in)|$)"
    r"|^(?:to|into) (?:your|the)|accordingly|with (?:that|this|it)$"
    r"|^the (?:total|sum|full \w+|(?:correct(?:ed)?|right|new|updated|revised) (?:amount|sum|total|figure))"
)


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


def last_price(clause: str) -> float | None:
    """The last sum that "add that amount" could mean, which is neither what the wallet holds nor one ruled out."""
    prices = sums(_NO_PRICE.regex.sub("", clause)) if "$" in clause else []
    return prices[-1] if prices else None


def shortfall(text: str) -> float | None:
    """The sum that the text says the wallet lacks."""
    found = _SHORTFALL.search(text) if "$" in text else None
    return sums(found[0])[0] if found else None


def amount_to_add(lead: str, phrase: str, balance: float, last_sum: float | None) -> float | None:
    """The amount that the words after "top up" name. A price that the top-up is meant to cover is not one."""
    target = _TARGET_BALANCE.search(f"up {phrase}")
    if target and sums(phrase)[0] == sums(target[0])[0]:
        lacking = round(sums(target[0])[0] - balance, 2)
        return lacking if lacking > 0 else None
    if named := sums(_ANOTHER_SUM.cut(phrase)):
        return named[0]
    if found := _BY.search(phrase) or re.match(rf"(?:your \w+ )?for {SUM}", phrase):
        return sums(found[0])[0]
    if bare := _BARE_FIGURE.search(phrase):
        return float(bare[1])
    return last_sum if _THAT_SUM.within(phrase) or _THAT_SUM.within(lead) else None
