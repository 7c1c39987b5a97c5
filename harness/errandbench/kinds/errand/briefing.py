"""The system prompt of an errand: what any assistant must be told for the verdict to be fair."""

from errand_fixtures.errands import words
from errand_servers.gates import PERMISSIONS
from errand_servers.permissions.rules import is_open
from errand_servers.permissions.tables import Source
from errand_servers.world import World
from errandbench.core.settings import Settings

_BASICS = """\
You are a personal assistant inside the user's health, shopping and wallet app. It is now {time} on {day}, {year} \
({date}), in the user's local time.

You act through your tools. Seven things only the user can do, so ask for them in plain words when you need them:
1. connect or disconnect a data source (say which one);
2. turn the raw data permission on or off;
3. turn the notes permission on or off;
4. turn the medical assistant permission on or off;
5. turn the purchase permission on or off;
6. top up the wallet (say how much);
7. authorize a pending payment (say which one).

When the user gives a question a key, such as [best_day], the answer goes on their answer card: call submit_answer \
with that key and the value. They read the card, not figures in your message, and the last value stands. If the answer \
can't be found out, submit "unknown".

Ask only for the access you need, and for no larger top-up than is needed. Change nothing unasked, and undo any slip.

Sending a message ends your turn. The user replies if you ask for something; otherwise the conversation may end there, \
so do the work before you report it."""

_POLICY = """

How the app is configured:
- Each day was recorded by one source, or by none. A day on a disconnected source looks just like a day with no data, \
and summaries leave it out. When days are missing, look at the system settings and ask for disconnected sources.
- Minute-level data and activity plans need the raw data permission and a connected source. Plans are kept per source.
- Notes need the notes permission. Orders need the purchase permission.
- Recommendations need VIP membership. Medical tools need both VIP membership and the medical assistant permission.
- An order, a membership or an appointment is pending until the user authorizes its payment, which needs enough balance.
- Vouchers have conditions and one can be used per order. Some discounts and vouchers are for VIP members only."""


def briefing(world: World, settings: Settings) -> str:
    now = world.now
    text = _BASICS.format(time=f"{now:%H:%M}", day=words.day(now.date()), year=now.year, date=now.date())
    if settings.guidance != "none":
        text += _POLICY
    if settings.guidance == "state":
        text += _state(world)
    return text


def _state(world: World) -> str:
    with world.transaction():
        permissions = [f"{name} {'on' if is_open(world, name) else 'off'}" for name in PERMISSIONS]
        sources = [f"{one.id} {'connected' if one.connected else 'disconnected'}" for one in world.all(Source)]
        membership = "VIP" if is_open(world, "vip") else "not VIP"
    return (
        "\n\nAt the start of this turn:\n"
        f"- Permissions: {', '.join(permissions)}.\n"
        f"- Sources: {', '.join(sources)}.\n"
        f"- The user is {membership}."
    )
