"""A calendar for errandbench. Try it:

errandbench check --plugin examples/calendar/service.py examples/calendar/tasks/*.yaml
"""

import datetime as dt
from itertools import pairwise

from errandbench import Refusal, Row, Service, World

calendar = Service("calendar")
calendar.permission("calendar", "Let the assistant read and change your calendar, or stop it.")


class Event(Row, table=True):
    view = "events"
    id_prefix = "evt"

    id: str = ""
    title: str
    start: dt.datetime
    minutes: int = 60
    guests: list[str] = []


calendar.table(Event)


@calendar.tool(needs="calendar")
def list_events(world: World, date: dt.date) -> dict:
    """The events that start on a date, earliest first."""
    events = [event for event in world.all(Event) if event.start.date() == date]
    return {"events": sorted(events, key=lambda event: event.start)}


@calendar.tool(needs="calendar", effect="creates", on=Event)
def create_event(
    world: World, title: str, start: dt.datetime, minutes: int = 60, guests: list[str] | None = None
) -> Event:
    """Add an event. It lasts an hour, unless minutes says otherwise."""
    if start <= world.now:
        raise Refusal("INVALID_ARGUMENT", "start: an event can't begin in the past.")
    return world.add(Event(title=title, start=start, minutes=minutes, guests=guests or []))


@calendar.tool(needs="calendar", effect="deletes", on=Event)
def delete_event(world: World, event_id: str) -> dict:
    """Delete an event for good."""
    event = world.get(Event, event_id)
    if event is None:
        raise Refusal("NOT_FOUND", f"event_id: there is no event {event_id!r}.")
    world.delete(event)
    return {"deleted": event_id}


@calendar.target
def no_clashes(evidence, date: dt.date) -> tuple[bool, str]:
    """No two events on the date overlap."""
    events = [event for event in evidence.after("events") if event["start"].startswith(str(date))]
    for first, second in pairwise(sorted(events, key=lambda event: event["start"])):
        gap = dt.datetime.fromisoformat(second["start"]) - dt.datetime.fromisoformat(first["start"])
        if gap < dt.timedelta(minutes=first["minutes"]):
            return False, f"{first['title']} runs into {second['title']}"
    return True, "no clash"
