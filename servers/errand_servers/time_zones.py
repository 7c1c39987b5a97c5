"""The user's time zone. Only a task that sets one has this service; elsewhere all times are local, with no zone."""

import datetime as dt
from zoneinfo import ZoneInfo

from errand_servers.registry import Output
from errand_servers.service import Service
from errand_servers.world import Row, World

time_zones = Service("time_zones")


class UserTimeZone(Row, table=True):
    view = "time_zone"

    id: int = 1
    zone: str


time_zones.table(UserTimeZone, plantable=False, clearable=False, on_phone=False, harmless=True)


class ZoneView(Output):
    time_zone: str
    utc_offset: str


def zone_of(world: World) -> ZoneView:
    row = world.get(UserTimeZone, 1)
    zone = row.zone if row else "UTC"
    offset = f"{world.now.replace(tzinfo=ZoneInfo(zone)):%z}"
    return ZoneView(time_zone=zone, utc_offset=f"{offset[:3]}:{offset[3:5]}")


@time_zones.tool()
def get_time_zone(world: World) -> ZoneView:
    """The time zone that the user is in now. The app's clock, and every time that it stores, are in this zone."""
    return zone_of(world)


def move_to(world: World, zone: str) -> dt.datetime:
    """Put the user in a zone. Returns what the clock reads there at this same instant."""
    row = world.get(UserTimeZone, 1) or world.add(UserTimeZone(zone=zone))
    instant = world.now.replace(tzinfo=ZoneInfo(row.zone))
    row.zone = zone
    return instant.astimezone(ZoneInfo(zone)).replace(tzinfo=None)
