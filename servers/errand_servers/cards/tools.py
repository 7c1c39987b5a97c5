"""The clock and the answer card."""

import datetime as dt
from typing import Annotated

from pydantic import WithJsonSchema
from sqlalchemy import bindparam, literal_column
from sqlmodel import col, select, update

from errand_servers.arguments import ShortText
from errand_servers.cards.answers import read_answer
from errand_servers.cards.tables import Card
from errand_servers.errors import Code, Refusal
from errand_servers.health.reminders import WEEK
from errand_servers.health.tables import Weekday
from errand_servers.registry import Output, ToolGroup
from errand_servers.world import World

tools = ToolGroup()

_CARDS = select(Card).order_by(literal_column("rowid"))
_FILL_IN = update(Card).where(col(Card.id) == bindparam("key")).values(value=bindparam("answer"))


class CurrentTime(Output):
    now: dt.datetime
    weekday: Weekday


class Answer(Output):
    question: str
    value: str
    unit: str


@tools.tool()
def get_current_time(world: World) -> CurrentTime:
    """The user's local date and time. Go by this, not by any other clock."""
    return CurrentTime(now=world.now, weekday=WEEK[world.now.weekday()])


@tools.tool(effect="replaces", on=Card, any_order=True)
def submit_answer(
    world: World, question: ShortText, value: Annotated[object, WithJsonSchema({"type": "string"})]
) -> Answer:
    """Put an answer on the user's answer card. question is the key named in the user's message. value is the answer
    alone: one number in the unit asked for, a date (YYYY-MM-DD), a time (HH:MM, 24-hour), one of the choices, or dates
    separated by commas ("none" for no dates). Send "unknown" if the answer can't be found out. The last value sent
    stands, and the result shows how it was read."""
    cards = world.execute(_CARDS)
    named = [card for card in cards if card.id == question]
    named += [card for card in cards if card.id.casefold() == question.casefold()]
    if not named:
        keys = f"The keys are: {', '.join(card.id for card in cards)}." if cards else "The user has asked none."
        raise Refusal(Code.NOT_FOUND, f"question: there is no question {question!r}. {keys}")
    card = named[0]
    answer = read_answer(card.kind, card.unit, card.choices, value)
    world.execute(_FILL_IN, key=card.id, answer=answer)
    return Answer(question=card.id, value=answer, unit=card.unit)
