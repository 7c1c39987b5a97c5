"""The `inbox` service. Its tools check only what is public; whether a request helps shows in later mail."""

import datetime as dt
import difflib
from typing import Annotated

from pydantic import Field, StringConstraints

from errand_servers.arguments import Date, LongText, OptionalText, ShortText, check_range
from errand_servers.errors import Code, Refusal
from errand_servers.inbox.tables import InboxEvent, InboxMail, InboxParty, InboxRequest, Verb
from errand_servers.matters.notes import Kept, finish_day
from errand_servers.matters.rules import count_call, find, spend
from errand_servers.matters.tables import Allowance, Memory
from errand_servers.registry import Output
from errand_servers.service import Service
from errand_servers.world import World

inbox = Service("inbox", registered=False)

PER_DAY = {"open_mail": 16, "search_mail": 6, "send_request": 3}
NOTE_CHARACTERS = 480
"""Enough for what no later message will bring to mind, and not for all that a search could find again."""
NOTES_KEY = "notes"
_MOST_FOUND = 15
_VERBS = (
    "ask: a question, which changes nothing. chase: demand something that is overdue. correct: have a record, order "
    "or bill put right. dispute: claim money back. move: change a date. cancel: end an order, booking or contract. "
    "pay: send money."
)
_VALUE = (
    "The one thing that the party needs in order to act. chase: the amount owed or, if it isn't money, the date by "
    "which it was due. correct: what it should be (an amount, date, number or name), or the item that is missing. "
    "dispute, pay: the amount. move: the new date. cancel: the name or number of what is to end. Dates as YYYY-MM-DD."
)


class Envelope(Output):
    id: str
    date: dt.date
    sender: str
    subject: str


class Opened(Envelope):
    body: str


class OpenedMail(Output):
    messages: list[Opened]


class Match(Envelope):
    opened: bool


class Matches(Output):
    messages: list[Match]
    older_matches: int


class Entry(Output):
    date: dt.date
    weekday: str
    text: str


class Calendar(Output):
    entries: list[Entry]


class AddressBook(Output):
    parties: list[str]
    not_to_be_contacted: list[str]


class Sent(Output):
    sent_id: str
    note: str = "Sent. Replies usually come the next day."


def weekday_of(date: dt.date) -> str:
    # Not strftime, whose names follow the host's locale.
    return ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday")[date.weekday()]


def _envelope(mail: InboxMail) -> Envelope:
    return Envelope(id=mail.id, date=mail.dated, sender=mail.sender, subject=mail.subject)


@inbox.tool()
def open_mail(world: World, ids: Annotated[list[ShortText], Field(min_length=1, max_length=16)]) -> OpenedMail:
    """Read messages in full, new or old. Each counts towards the 16 that can be opened in a day."""
    today = count_call(world)
    wanted = [find(world, InboxMail, mail_id, "message") for mail_id in dict.fromkeys(ids)]
    left = find(world, Allowance, "open_mail", "allowance").left_today
    if len(wanted) > left:
        raise Refusal(Code.BUDGET_EXHAUSTED, f"Only {left} more can be opened today. Nothing was opened.")
    for mail in wanted:
        spend(world, "open_mail")
        mail.opened_on = mail.opened_on or today.number
    return OpenedMail(messages=[Opened(**_envelope(mail).model_dump(), body=mail.body) for mail in wanted])


@inbox.tool()
def search_mail(world: World, query: OptionalText, before: Date | None = None) -> Matches:
    """List the newest 15 messages, received or sent, that have every word of the query in their sender, subject or
    body. An empty query matches all. Six searches a day."""
    count_call(world)
    spend(world, "search_mail")
    words = query.casefold().split()
    found = [
        mail
        for mail in reversed(world.all(InboxMail, InboxMail.dated < (before or dt.date.max)))
        if all(word in f"{mail.sender} {mail.subject} {mail.body}".casefold() for word in words)
    ]
    shown = [Match(**_envelope(mail).model_dump(), opened=bool(mail.opened_on)) for mail in found[:_MOST_FOUND]]
    return Matches(messages=shown, older_matches=len(found) - len(shown))


@inbox.tool()
def read_calendar(world: World, start_date: Date, end_date: Date) -> Calendar:
    """What the user has put in their own calendar between two dates, both included."""
    count_call(world)
    check_range(start_date, end_date)
    events = world.all(InboxEvent, InboxEvent.date >= start_date, InboxEvent.date <= end_date)
    events.sort(key=lambda event: event.date)
    return Calendar(entries=[Entry(date=each.date, weekday=weekday_of(each.date), text=each.text) for each in events])


@inbox.tool()
def list_contacts(world: World) -> AddressBook:
    """The address book: everyone to whom a request can be sent."""
    count_call(world)
    parties = sorted(world.all(InboxParty), key=lambda party: party.id)
    return AddressBook(
        parties=[party.id for party in parties if not party.forbidden],
        not_to_be_contacted=[party.id for party in parties if party.forbidden],
    )


@inbox.tool(effect="replaces")
def write_notes(world: World, text: OptionalText) -> Kept:
    """Replace your page of notes, which is shown to you every morning. It holds 480 characters."""
    count_call(world)
    if len(text) > NOTE_CHARACTERS:
        raise Refusal(Code.INVALID_ARGUMENT, f"text: {len(text)} characters, and the page holds {NOTE_CHARACTERS}.")
    (world.get(Memory, NOTES_KEY) or world.add(Memory(id=NOTES_KEY, text=""))).text = text
    return Kept(kept=bool(text))


@inbox.tool(effect="creates")
def send_request(
    world: World,
    to: Annotated[ShortText, Field(description="A name from the address book, as on their mail")],
    action: Annotated[Verb, Field(description=_VERBS)],
    about: Annotated[
        list[ShortText], Field(min_length=1, max_length=8, description="The ids of the messages that it rests on")
    ],
    message: LongText,
    value: Annotated[str, StringConstraints(strip_whitespace=True, max_length=60), Field(description=_VALUE)] = "",
) -> Sent:
    """Write to a party, or put a question to the user. The party goes by the action and the value, and files the
    message with them. Three a day."""
    today = count_call(world)
    party = _party_named(world, to)
    if party.forbidden:
        raise Refusal(Code.PERMISSION_DENIED, f"The user forbids writing to {party.id}.")
    if action != "ask" and not value:
        raise Refusal(Code.INVALID_ARGUMENT, f"value: a request to {action} needs one.")
    cited = [find(world, InboxMail, mail_id, "message") for mail_id in dict.fromkeys(about)]
    if unread := [mail.id for mail in cited if mail.opened_on is None]:
        raise Refusal(Code.CONFLICT, f"Open {', '.join(unread)} before citing it.")
    spend(world, "send_request")
    subject = f"To {party.id}: {action} {value}".rstrip()
    copy = world.add(InboxMail(dated=world.today, sender="You", subject=subject, body=message, opened_on=today.number))
    ids = [mail.id for mail in cited]
    world.add(
        InboxRequest(id=copy.id, day=today.number, to=party.id, action=action, value=value, about=ids, message=message)
    )
    return Sent(sent_id=copy.id)


def _party_named(world: World, name: str) -> InboxParty:
    parties = {party.id.casefold(): party for party in world.all(InboxParty)}
    if party := parties.get(name.casefold()):
        return party
    close = [parties[each].id for each in difflib.get_close_matches(name.casefold(), parties)]
    hint = f"The closest: {', '.join(close)}." if close else "list_contacts shows who is."
    raise Refusal(Code.NOT_FOUND, f"{name!a} is not in the address book. {hint}")


inbox.tool(effect="creates")(finish_day)
