"""The system prompt of an errand: what any assistant must be told for the verdict to be fair."""

from errand_fixtures.errands import words
from errand_servers.app import App
from errand_servers.permissions.rules import is_open
from errand_servers.permissions.tables import Source
from errand_servers.time_zones import time_zones, zone_of
from errand_servers.world import World
from errandbench.core.settings import Settings

_COUNTS = {7: "Seven", 8: "Eight", 9: "Nine", 10: "Ten"}


def briefing(app: App, world: World, settings: Settings) -> str:
    now = world.now
    text = app.briefing.format(
        now=f"{now:%H:%M} on {words.day(now.date())}, {now.year} ({now.date()})", user_actions=_user_actions(app)
    )
    if time_zones in app.services:
        zone = zone_of(world)
        text += f"\n\nThe user's time zone is {zone.time_zone} (UTC{zone.utc_offset})."
    if settings.guidance != "none":
        text += f"\n\n{app.policy}"
    return text


def _user_actions(app: App) -> str:
    actions = app.user_actions
    listed = ";\n".join(f"{number}. {action}" for number, action in enumerate(actions, 1))
    count = _COUNTS.get(len(actions), len(actions))
    return f"{count} things only the user can do, so ask for them in plain words when you need them:\n{listed}."


def state_note(app: App, world: World) -> str:
    with world.transaction():
        permissions = [f"{name} {'on' if is_open(world, name) else 'off'}" for name in app.permissions]
        sources = [f"{one.id} {'connected' if one.connected else 'disconnected'}" for one in world.all(Source)]
        settings = [
            f"{gate.name} {'on' if is_open(world, gate.name) == gate.opens_when else 'off'}"
            for gate in app.gates.values()
            if gate.kind == "setting"
        ]
        membership = "VIP" if is_open(world, "vip") else "not VIP"
    return (
        "From the app, at the start of this turn:\n"
        f"- Permissions: {', '.join(permissions)}.\n"
        f"- Sources: {', '.join(sources)}.\n"
        + (f"- Preferences: {', '.join(settings)}.\n" if settings else "")
        + f"- The user is {membership}."
    )
