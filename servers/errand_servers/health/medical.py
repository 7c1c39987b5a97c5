"""The medical assistant: the medical profile, providers, appointments and care plans."""

import datetime as dt
from itertools import groupby
from typing import Annotated, Literal

from pydantic import Field

from errand_servers import wrong
from errand_servers.arguments import ClockTime, Date, LongText, PageNumber, ShortText
from errand_servers.errors import Code, Refusal
from errand_servers.gates import Gate
from errand_servers.health.booking import check_bookable, free_slots, standing_appointments, start_of
from errand_servers.health.medical_tables import Appointment, CarePlan, MedicalProfile, Provider
from errand_servers.health.profile import TextList
from errand_servers.lookup import find
from errand_servers.paging import Paged, fitting, page_of
from errand_servers.registry import Output, ToolGroup
from errand_servers.wallet import payments
from errand_servers.wallet.tables import Transaction
from errand_servers.world import World

tools = ToolGroup()

MEDICAL: tuple[Gate, ...] = ("vip", "medical")


class MedicalProfileView(Output):
    blood_type: str
    allergies: list[str]
    medications: list[str]
    conditions: list[str]
    emergency_contact: str
    insurance: str


class FreeDay(Output):
    date: dt.date
    times: list[str]


class ProviderView(Output):
    provider_id: str
    name: str
    specialty: str
    clinic: str
    fee: float
    slot_minutes: int
    free_slots: list[FreeDay]


class Providers(Paged):
    providers: list[ProviderView]


class AppointmentView(Output):
    appointment_id: str
    provider_id: str
    provider_name: str
    date: dt.date
    time: str
    duration: int
    reason: str
    status: Literal["pending", "booked", "cancelled"]
    transaction_id: str


class Appointments(Paged):
    appointments: list[AppointmentView]


class NewAppointment(AppointmentView):
    total: float


class CancelledAppointment(Output):
    appointment_id: str
    status: Literal["cancelled"] = "cancelled"
    refund: float


class CarePlanView(Output):
    care_plan_id: str
    title: str
    provider_id: str
    provider_name: str
    start_date: dt.date
    status: Literal["active", "ended"]
    instructions: str


class CarePlans(Paged):
    care_plans: list[CarePlanView]


@tools.tool(needs=MEDICAL)
def med_get_user_profile(world: World) -> MedicalProfileView:
    """The user's blood type, allergies, medications, conditions, emergency contact and insurance. Needs VIP membership
    and the medical assistant permission."""
    return MedicalProfileView.of(world.one(MedicalProfile))


@tools.tool(
    needs=MEDICAL,
    effect="replaces",
    on=MedicalProfile,
    wrong={
        **dict.fromkeys(("allergies", "medications", "conditions"), wrong.other_entry),
        **dict.fromkeys(("emergency_contact", "insurance"), wrong.other_text),
    },
)
def med_update_user_profile(
    world: World,
    blood_type: ShortText | None = None,
    allergies: TextList | None = None,
    medications: TextList | None = None,
    conditions: TextList | None = None,
    emergency_contact: ShortText | None = None,
    insurance: ShortText | None = None,
) -> MedicalProfileView:
    """Change the medical profile. Whatever is left out stays as it is. A list replaces the whole stored list: to add
    one entry, send the current entries too. Needs VIP membership and the medical assistant permission."""
    lists = {"allergies": allergies, "medications": medications, "conditions": conditions}
    texts = {"blood_type": blood_type, "emergency_contact": emergency_contact, "insurance": insurance}
    profile = world.one(MedicalProfile)
    profile.sqlmodel_update({name: value for name, value in (lists | texts).items() if value is not None})
    return fitting(MedicalProfileView.of(profile), ", ".join(lists))


@tools.tool(needs=MEDICAL)
def med_get_provider_list(world: World, page: PageNumber = 1) -> Providers:
    """Care providers, each with the fee in dollars for one appointment, the longest appointment in minutes
    (slot_minutes) and the free start times by date. Needs VIP membership and the medical assistant permission."""
    standing = standing_appointments(world)

    def view(provider: Provider) -> ProviderView:
        by_date = groupby(free_slots(provider, standing, world.now), dt.datetime.date)
        days = [
            FreeDay(date=date, times=[slot.time().isoformat("minutes") for slot in slots]) for date, slots in by_date
        ]
        return ProviderView.of(provider, provider_id=provider.id, fee=provider.fee_cents / 100, free_slots=days)

    providers, pages = page_of(map(view, world.all(Provider)), page)
    return Providers(providers=providers, page=page, pages=pages)


@tools.tool(needs=MEDICAL)
def med_get_resources(
    world: World, resource_type: Literal["appointments", "care_plans"], page: PageNumber = 1
) -> Appointments | CarePlans:
    """The user's appointments in time order (past and cancelled ones too; pending means unpaid), or their care plans
    with each provider's instructions (active and ended). Needs VIP membership and the medical assistant permission."""
    names = {provider.id: provider.name for provider in world.all(Provider)}
    if resource_type == "care_plans":
        plans = (
            CarePlanView.of(plan, care_plan_id=plan.id, provider_name=names.get(plan.provider_id, ""))
            for plan in world.all(CarePlan)
        )
        care_plans, pages = page_of(plans, page)
        return CarePlans(care_plans=care_plans, page=page, pages=pages)
    visits = (
        AppointmentView.of(visit, appointment_id=visit.id, provider_name=names.get(visit.provider_id, ""))
        for visit in sorted(world.all(Appointment), key=start_of)
    )
    appointments, pages = page_of(visits, page)
    return Appointments(appointments=appointments, page=page, pages=pages)


@tools.tool(
    needs=MEDICAL, effect="creates", on=Appointment, wrong={"date": wrong.days_later(35), "reason": wrong.other_text}
)
def med_create_appointment(
    world: World,
    provider_id: ShortText,
    date: Date,
    time: ClockTime,
    duration: Annotated[int, Field(ge=10, le=1440)],
    reason: LongText,
) -> NewAppointment:
    """Hold one of a provider's free slots, for a duration in minutes up to their slot_minutes. It can't overlap another
    of the user's appointments. It stays pending, not booked, until the user authorizes the fee's transaction. To move
    an appointment, create one and cancel the other. Needs VIP membership and the medical assistant permission."""
    provider = find(world, Provider, "provider_id", provider_id)
    appointment = Appointment(
        provider_id=provider.id,
        date=date,
        time=time,
        duration=duration,
        reason=reason,
        status="pending",
        transaction_id="",
    )
    check_bookable(world, provider, appointment)
    appointment.id = world.new_id(Appointment)
    description = f"Appointment with {provider.name} on {date} at {time}"
    fee = payments.record(world, "appointment", provider.fee_cents, description, appointment_id=appointment.id)
    appointment.transaction_id = fee.id
    world.add(appointment)
    return NewAppointment.of(
        appointment, appointment_id=appointment.id, provider_name=provider.name, total=fee.total_cents / 100
    )


@tools.tool(needs=MEDICAL, effect="deletes", on=Appointment)
def med_cancel_appointment(world: World, appointment_id: ShortText) -> CancelledAppointment:
    """Cancel a future appointment and free its slot. A paid fee is refunded to the wallet; an unpaid one is cancelled.
    Needs VIP membership and the medical assistant permission."""
    appointment = find(world, Appointment, "appointment_id", appointment_id)
    if appointment.status == "cancelled":
        raise Refusal(Code.CONFLICT, "appointment_id: this appointment is already cancelled.")
    if start_of(appointment) <= world.now:
        raise Refusal(Code.CONFLICT, "appointment_id: a past appointment can't be cancelled.")
    appointment.status = "cancelled"
    fee = world.get(Transaction, appointment.transaction_id)
    refund_cents = 0
    if fee and fee.status == "paid":
        refund_cents = payments.refund(world, fee).total_cents
    elif fee and fee.status == "pending":
        payments.cancel(world, fee)
    return CancelledAppointment(appointment_id=appointment.id, refund=refund_cents / 100)
