"""The medical side of the health app: providers, appointments and care plans."""

import datetime as dt
from typing import Literal

from errand_servers.world import Row


class MedicalProfile(Row, table=True):
    view = "medical_profile"

    id: int = 1
    blood_type: str
    allergies: list[str] = []
    medications: list[str] = []
    conditions: list[str] = []
    emergency_contact: str
    insurance: str


class Provider(Row, table=True):
    view = "providers"
    id_prefix = "prv"

    id: str = ""
    name: str
    specialty: str
    clinic: str
    fee_cents: int
    slot_minutes: int
    """The longest appointment that a slot holds."""
    slots: list[str]
    """Opening times as timestamps, in order. One is free unless it is past or has an appointment not cancelled."""


class Appointment(Row, table=True):
    """Pending until its fee is paid."""

    view = "appointments"
    id_prefix = "apt"

    id: str = ""
    provider_id: str
    date: dt.date
    time: str
    duration: int
    reason: str
    status: Literal["pending", "booked", "cancelled"]
    transaction_id: str


class CarePlan(Row, table=True):
    view = "care_plans"
    id_prefix = "cpl"

    id: str = ""
    title: str
    provider_id: str
    start_date: dt.date
    status: Literal["active", "ended"]
    instructions: str
