"""What a task's author may leave out of a health record, and what goes with one."""

from errand_servers.health.medical_tables import Appointment, Provider
from errand_servers.health.reminders import WEEK
from errand_servers.service import Fields
from errand_servers.wallet import payments
from errand_servers.world import World

_NO_FIGURES = dict.fromkeys(("grams", "calories", "protein_g", "carbs_g", "fat_g"))


def the_only_one(_: World, given: Fields) -> Fields:
    return given | {"id": 1}


def note(world: World, given: Fields) -> Fields:
    return {"created_at": world.now} | given


def reminder(_: World, given: Fields) -> Fields:
    return given | {"repeat_days": [day for day in WEEK if day in (given.get("repeat_days") or WEEK)]}


def meal(_: World, given: Fields) -> Fields:
    if not isinstance(given.get("items"), list):
        return given
    items = [item if isinstance(item, dict) else {"name": item} for item in given["items"]]
    return given | {"items": [_NO_FIGURES | item for item in items]}


def activity_plan(_: World, given: Fields) -> Fields:
    return given | {"id": f"{given.get('source_name')}/{given.get('goal_type')}"}


def appointment(_: World, given: Fields) -> Fields:
    return {"status": "booked", "transaction_id": ""} | given


def care_plan(world: World, given: Fields) -> Fields:
    return {"status": "active", "start_date": world.today} | given


def pay_fee(world: World, booked: Appointment) -> None:
    """Its fee is in the ledger, after a top-up that covered it, so that cancelling refunds something real."""
    provider = world.get(Provider, booked.provider_id)
    if provider is None or booked.status != "booked":
        raise ValueError("a planted appointment is booked, with one of the base's providers")
    payments.enter_past(world, "top_up", provider.fee_cents, "Wallet top-up")
    description = f"Appointment with {provider.name}"
    fee = payments.enter_past(world, "appointment", provider.fee_cents, description, appointment_id=booked.id)
    booked.transaction_id = fee.id
