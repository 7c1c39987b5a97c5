"""The medical side of the health app: providers, appointments and care plans."""

import datetime as dt
from typing import Literal

from sqlmodel import Field

from errand_servers.world import Row, json_column, text_column


class MedicalProfile(Row, table=True):
    view = "medical_profile"

    id: int = Field(default=1, primary_key=True)
    blood_type: str
    allergies: list[str] = json_column(default_factory=list)
    medications: list[str] = json_column(default_factory=list)
    conditions: list[str] = json_column(default_factory=list)
    emergency_contact: str
    insurance: str


class Provider(Row, table=True):
    view = "providers"
    id_prefix = "prv"

    id: str = Field(default="", primary_key=True)
    name: str
    specialty: str
    clinic: str
    fee_cents: int
    slot_minutes: int
    """The longest appointment that a slot holds."""
    slots: list[str] = json_column()
    """Opening times as timestamps, in order. One is free unless it is past or has an appointment not cancelled."""


class Appointment(Row, table=True):
    """Pending until its fee is paid."""

    view = "appointments"
    id_prefix = "apt"

    id: str = Field(default="", primary_key=True)
    provider_id: str
    date: dt.date
    time: str
    duration: int
    reason: str
    status: Literal["pending", "booked", "cancelled"] = text_column()
    transaction_id: str


class CarePlan(Row, table=True):
    view = "care_plans"
    id_prefix = "cpl"

    id: str = Field(default="", primary_key=True)
    title: str
    provider_id: str
    start_date: dt.date
    status: Literal["active", "ended"] = text_column()
    instructions: str
