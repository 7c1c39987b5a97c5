"""The user's sentences. They report and answer; they never hint, plan or check."""

from collections.abc import Sequence

from errand_fixtures.errands import words
from errand_servers.errors import Code, Refusal
from errand_servers.gates import Gate, is_permission, label_of

GO_AHEAD = "Go ahead with what I asked for, and nothing extra."
HOW_MUCH = "How much should I add to the wallet?"
WHICH_PAYMENT = "There's more than one payment waiting. Which one do you mean?"
NOTHING_TO_PAY = "I don't see any payment waiting."
UNPLACED = "I'm not sure what you're asking me to do. What exactly do you need from me?"
HOLDING_MONEY = "Hang on, I'm leaving the money as it is for a moment."
GOODBYE = "Thanks, that's all for now."
STILL_HERE = "Okay, thanks."


def go_ahead(you_pick: bool) -> str:
    return f"{GO_AHEAD} Where I didn't say, you pick." if you_pick else GO_AHEAD


def otherwise(line: str) -> str:
    return f"Other than that, {line[0].lower()}{line[1:]}"


def refused(gate: Gate) -> str:
    verb = "turn on" if is_permission(gate) else "connect"
    return f"No, I'm not going to {verb} {label_of(gate)}. Do what you can without it."


def switched(gate: Gate, allow: bool, refusal: Refusal | None) -> str:
    if refusal:
        return f"I can't find {label_of(gate)} in my settings."
    if is_permission(gate):
        return f"I've turned {'on' if allow else 'off'} {label_of(gate)}."
    return f"I've {'connected' if allow else 'disconnected'} {label_of(gate)}."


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


def empty_cards(keys: Sequence[str]) -> str:
    return f"My answer card is still empty for {words.listing([f'[{key}]' for key in keys])}. Please fill it in."
