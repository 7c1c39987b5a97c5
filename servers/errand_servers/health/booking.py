"""When an appointment can be had."""

import datetime as dt
from collections.abc import Iterable

from sqlmodel import select

from errand_servers.errors import Code, Refusal
from errand_servers.health.medical_tables import Appointment, Provider
from errand_servers.world import World

_STANDING = select(Appointment).where(Appointment.status != "cancelled")


def start_of(appointment: Appointment) -> dt.datetime:
    return dt.datetime.combine(appointment.date, dt.time.fromisoformat(appointment.time))


def end_of(appointment: Appointment) -> dt.datetime:
    return start_of(appointment) + dt.timedelta(minutes=appointment.duration)


def standing_appointments(world: World) -> list[Appointment]:
    return world.query(_STANDING)


def free_slots(provider: Provider, standing: Iterable[Appointment], now: dt.datetime) -> list[dt.datetime]:
    taken = {start_of(appointment) for appointment in standing if appointment.provider_id == provider.id}
    return [slot for slot in map(dt.datetime.fromisoformat, provider.slots) if slot > now and slot not in taken]


def check_bookable(world: World, provider: Provider, wanted: Appointment) -> None:
    start = start_of(wanted)
    if start <= world.now:
        raise Refusal(Code.INVALID_ARGUMENT, f"date, time: must be in the future; it is now {world.now.isoformat()}.")
    if wanted.duration > provider.slot_minutes:
        raise Refusal(Code.INVALID_ARGUMENT, f"duration: this provider's slots hold {provider.slot_minutes} minutes.")
    standing = standing_appointments(world)
    if start not in free_slots(provider, standing, world.now):
        raise Refusal(Code.CONFLICT, f"date, time: {provider.name} has no free slot on {wanted.date} at {wanted.time}.")
    for other in standing:
        if start < end_of(other) and start_of(other) < end_of(wanted):
            raise Refusal(Code.CONFLICT, f"date, time: this overlaps the user's appointment {other.id}.")
