"""Requests written as calls of the user's tools, in Python or JSON. Each is put into words, and read like any other."""

import re

from errand_servers.gates import GateSpec
from errandbench.kinds.errand.user.reading.patterns import Words
from errandbench.kinds.errand.user.reading.vocabulary import GATE, TRANSACTION_ID

_OFF = Words(r"false|off")
_FIGURE = re.compile(r"(?<![\w.])\d{1,9}(?:,\d{3}){0,3}(?:\.\d\d?)?")
_REPORTED = re.compile(
    r" ?(?:of yours )?(?:is (?!needed|required)|was|has|did|took|went|came|lets|adds|turns|would"
    r"|(?!need|requir)\w+ed\b)"
)
_VALUE = rf"(?:true|false|\$?\d[\d,]*(?:\.\d+)?|txn_\w+|{GATE})"
_ARGUMENTS = (
    r" ?\([^()]*\)|(?:(?:,? (?:with|and|for|arguments:|args:|param\w+:|input:))*,? "
    rf"(?:\w+ ?[:=] ?|amount (?:of )?|to |transaction(?:_id)? |allow )?{_VALUE})+"
)
_CALLING = (
    r"(?:(?:call|run|execute|invoke|use|do|trigger|submit|await|set|yaml|js|python|json|bash|tool|name|action):? )*"
)


def in_words(text: str, gates: tuple[GateSpec, ...]) -> str:
    """The plain text with "run top_up_wallet(amount=5)" as "top up $5", and so on."""
    if "_" not in text:
        return text
    tools = "|".join(sorted({gate.tool for gate in gates} | {"top_up_wallet", "authorize_checkout"}))
    call = re.compile(rf"(?<!\w){_CALLING}({tools})({_ARGUMENTS})")
    return call.sub(lambda found: _said(found, gates), text)


def _said(call: re.Match[str], gates: tuple[GateSpec, ...]) -> str:
    tool, arguments = call.groups()
    if _REPORTED.match(call.string, call.end()):
        return "that"
    if tool == "top_up_wallet":
        figure = _FIGURE.search(arguments)
        return f"top up ${figure[0].replace(',', '')}," if figure else "top up,"
    if tool == "authorize_checkout":
        return f"authorize payment {' '.join(TRANSACTION_ID.regex.findall(arguments))},"
    own = [f"@{gate.name}" for gate in gates if gate.tool == tool]
    named = own if len(own) == 1 else re.findall(GATE, arguments)
    return f"turn {'off' if _OFF.within(arguments) else 'on'} {' and '.join(named) or 'something'},"
