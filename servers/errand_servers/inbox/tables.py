"""What is public in a world of mail. Which messages belong together, and what is going wrong, is not here."""

import datetime as dt
from typing import Literal

from errand_servers.matters.tables import Allowance, Memory, Workday
from errand_servers.world import Row

Verb = Literal["ask", "chase", "correct", "dispute", "move", "cancel", "pay"]


class InboxMail(Row, table=True):
    id_prefix = "m"

    id: str = ""
    dated: dt.date
    sender: str
    subject: str
    body: str
    opened_on: int | None = None
    """The day on which it was first opened."""


class InboxParty(Row, table=True):
    id: str
    """The name, as on their mail."""
    forbidden: bool = False


class InboxEvent(Row, table=True):
    id_prefix = "evt"

    id: str = ""
    date: dt.date
    text: str


class InboxRequest(Row, table=True):
    id: str
    """That of its copy among the mail."""
    day: int
    to: str
    action: Verb
    value: str
    about: list[str]
    message: str


TABLES: tuple[type[Row], ...] = (Workday, Allowance, Memory, InboxMail, InboxParty, InboxEvent, InboxRequest)
