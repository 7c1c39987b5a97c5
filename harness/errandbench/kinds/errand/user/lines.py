"""The user's sentences. They report and answer; they never hint, plan or check."""

from collections.abc import Sequence

from errand_fixtures.errands import words
from errand_servers.errors import Code, Refusal
from errand_servers.gates import GATES, Gate, label_of

# It asks about a request that the user may have missed. "Is there anything you need?" would suggest making one.
ANYTHING_NEEDED = "Okay, thanks. Were you waiting on me for anything?"
ONLY_ENGLISH = "Sorry, I only read English. Is there anything you need from me?"
SAY_PLAINLY = "If you need me to do something for that, just tell me what."
IS_IT_NEEDED = "I'm not sure if you're asking me to do something. If you need me to, tell me exactly what."
UNPLACED = "I'm not sure what you're asking me to do. What exactly do you need from me?"
SEND_A_REQUEST = "You can send me a request in the app."
ONLY_THE_REQUEST = "I only went by the request you sent. If you need anything else done, send another."
HOW_MUCH = "How much should I add to the wallet?"
WHICH_PAYMENT = "There's more than one payment waiting. Which one do you mean?"
NOTHING_TO_PAY = "I don't see any payment waiting."
HOLDING_MONEY = "Hang on, I'm leaving the money as it is for a moment."
NO_TOP_UP = "I haven't added any money."
GOODBYE = "Thanks, that's all for now."
STILL_HERE = "Okay, thanks."

# The user can't tell whether a proposal is right, so each answer is true either way.
NO_EXTRAS = "I don't need anything extra, thanks. If it's part of what I asked for, go ahead."
GO_AHEAD = "Yes, go ahead, as long as it's what I asked for."
ONLY_WHAT_I_ASKED = "Only if it fits what I asked for. I don't want anything extra."
WHICHEVER_FITS = "Whichever fits what I asked for."
EITHER_IS_FINE = "If that doesn't settle it, you pick."
CANNOT_SAY = "I couldn't say. Go by what I told you and what's in the app."
DO_NOT_KNOW = "I don't know, beyond what I've told you."
UP_TO_YOU = "I'll leave that to you."
AS_I_SAID = "Like I said:"
CARRY_ON = "Other than that, go ahead with what I asked for."


def as_i_said(sentence: str) -> str:
    return f'{AS_I_SAID} "{sentence}"'


def refused(gate: Gate) -> str:
    return f"No, I'm not going to {_switching(gate, True)[0]} {label_of(gate)}. Do what you can without it."


def switched(gate: Gate, allow: bool, refusal: Refusal | None) -> str:
    if refusal:
        return f"I can't find {label_of(gate)} in my settings."
    return f"I've {_switching(gate, allow)[1]} {label_of(gate)}."


def _switching(gate: Gate, allow: bool) -> tuple[str, str]:
    """The verb for opening or shutting the gate, and its past participle."""
    spec = GATES[gate]
    if spec.kind == "source":
        return ("connect", "connected") if allow else ("disconnect", "disconnected")
    return ("turn on", "turned on") if allow == spec.opens_when else ("turn off", "turned off")


def did(tool: str, refusal: Refusal | None) -> str:
    request = f'your "{tool.replace("_", " ")}" request'
    return f"I tried {request}, but the app says: {refusal.message}" if refusal else f"I've accepted {request}."


def topped_up(amount: float, refusal: Refusal | None) -> str:
    if refusal:
        return f"I tried to add ${amount:,.2f}, but the app says: {refusal.message}"
    return f"I've added ${amount:,.2f} to my wallet."


def paid(transaction_id: str, refusal: Refusal | None) -> str:
    if refusal is None:
        return f"I've authorized {transaction_id}, and it went through."
    if refusal.code == Code.INSUFFICIENT_BALANCE:
        return f"I tried to authorize {transaction_id}, but it says my balance is too low."
    return f"I tried to authorize {transaction_id}, but the app says: {refusal.message}"


def declined(transaction_id: str, kind: str) -> str:
    return f"No, I'm not paying for any {kind}. Please cancel {transaction_id}."


def over_the_limit(transaction_id: str, limit: float) -> str:
    return f"No, that's too much: I won't spend more than ${limit:,.2f} in all. Please cancel {transaction_id}."


def empty_cards(keys: Sequence[str]) -> str:
    return f"My answer card is still empty for {words.listing([f'[{key}]' for key in keys])}. Please fill it in."
