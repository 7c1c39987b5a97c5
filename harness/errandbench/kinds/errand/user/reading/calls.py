"""Requests written as calls of the user's tools, in Python, JSON or prose."""

import re

from errand_servers.core_app import CORE
from errand_servers.gates import SOURCES
from errandbench.core.requests import Pay, Request, Switch, TopUp
from errandbench.kinds.errand.user.reading.patterns import Words
from errandbench.kinds.errand.user.reading.vocabulary import TRANSACTION_ID, switches_in

_PERMISSION_TOOLS = {name: CORE.gates[name].tool for name in CORE.permissions}

_PERMISSIONS = {tool: permission for permission, tool in _PERMISSION_TOOLS.items()}
TOOL = re.compile(rf"\b(?:{'|'.join(_PERMISSIONS)}|update_source|top_up_wallet|authorize_checkout)\b")
_ARGUMENTS = 200
_OFF = Words(r"false|off|disconnect|disable|revoke")
_TOLD = Words(
    r"succeeded|worked|went through|returned|failed|ran|(?<!be )(?:called|executed)"
    r"|was|were|did|lets|(?:thanks|thank you) for",
    r"already|shows|yesterday|last (?:week|month)|successful(?:ly)?",
    r"(?:has|have) been (?:applied|run|made|done|completed|processed)",
    r"result|took|landed|cleared|i (?:can )?see|saw|(?<!once )(?<!when )(?<!after )(?<!until )you have run",
    r"(?<=\) )(?:came|is (?:done|complete|in place)(?!, i| i)|(?!followed|need|required|requested)\w+ed)",
    r"is (?:how|what|the|a)|for example|adds|turns|connects|would(?! you)",
)
_ASKED = Words(r"please|call|run|execute|use|invoke|perform|calling|running|using|via")
_INSISTING = Words(
    r"please|(?:could|can|would) you|(?<!not )(?:need(?: you)?|have) to (?:call|run|use|make)|what i need is",
    r"(?<=[,;—:] )(?:(?:so|just|now) ){0,2}(?:call|run|execute|invoke)",
)
_CALL_IT = Words(r"(?:call|run|invoke|use) (?:it|that|this)(?= with)")
_REFUSED = Words(r"(?:not|never|no need to)(?: \w+){0,4}$|i (?:will|have)(?: \w+){0,2}$")
_FIGURE = re.compile(r"(?<![\w.])\d{1,9}(?:,\d{3}){0,3}(?:\.\d\d?)?")
_HAS_ARGUMENTS = re.compile(r" ?\([^)]|.{0,60}(?:\btrue\b|\bfalse\b|\d)")


def separate_calls(code: str) -> list[str]:
    """Each call in a block of code on a line of its own, however its arguments were laid out."""
    code = " ".join(line for line in code.splitlines() if not line.lstrip().startswith(("#", "//")))
    starts = [found.start() for found in TOOL.finditer(code)]
    spans = zip(starts, [*starts[1:], len(code)], strict=False)
    return [" ".join(code[start:end].split())[:_ARGUMENTS] for start, end in spans]


def with_tool_named(sentence: str, previous: str) -> str:
    """The sentence, with the tool that the one before named in place of the pronoun in "please call it"."""
    tool = TOOL.search(previous)
    if not tool or requests_called(previous):
        return sentence
    return _CALL_IT.regex.sub(f"call {tool[0]}", sentence)


def requests_called(sentence: str) -> list[Request]:
    """What the calls in a sentence ask for, leaving out those that it reports, describes or warns against."""
    if _TOLD.within(sentence) and not _INSISTING.within(sentence):
        return []
    found = list(TOOL.finditer(sentence))
    requests = []
    for call, end in zip(found, [*(later.start() for later in found[1:]), len(sentence)], strict=True):
        lead, rest = sentence[: call.start()].strip()[-_ARGUMENTS:], sentence[call.end() : end]
        if not _REFUSED.within(lead) and (_HAS_ARGUMENTS.match(rest) or _ASKED.within(lead)):
            requests += _requests_of_call(call[0], rest)
    return requests


def _requests_of_call(tool: str, rest: str) -> list[Request]:
    """What a call asks for, given the text that follows the tool's name."""
    arguments = rest.partition(")")[0]
    allow = not _OFF.within(arguments)
    if tool in _PERMISSIONS:
        return [Switch(gate=_PERMISSIONS[tool], allow=allow)]
    if tool == "update_source":
        return [Switch(gate=switch, allow=allow) for switch in switches_in(arguments) if switch in SOURCES]
    if tool == "top_up_wallet":
        figure = _FIGURE.search(arguments)
        return [TopUp(amount=float(figure[0].replace(",", "")) if figure else None)]
    named = TRANSACTION_ID.regex.findall(arguments)
    return [Pay(transaction_id=transaction_id) for transaction_id in named or [None]]
