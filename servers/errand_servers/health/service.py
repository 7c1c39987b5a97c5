"""The health service: what it stores, and what the user must open."""

from errand_servers.gates import GateSpec, SourceName
from errand_servers.health import (
    activity,
    charts,
    hourly,
    meals,
    medical,
    notes,
    planting,
    plausibility,
    profile,
    raw_data,
    recommendations,
    reminders,
    summaries,
    tables,
)
from errand_servers.health.medical_tables import Appointment, CarePlan, MedicalProfile, Provider
from errand_servers.lookup import find
from errand_servers.permissions.tables import Source
from errand_servers.permissions.tools import SourceView
from errand_servers.service import Service
from errand_servers.world import World

health = Service("health")

for part in (profile, summaries, hourly, activity, meals, reminders, notes, charts, recommendations, raw_data, medical):
    health.include(part.tools)

health.private_tables(tables.Day, tables.Minutes, tables.Sleep, tables.Workout, tables.Food)
health.table(tables.Profile, clearable=False, on_phone=False, complete=planting.the_only_one)
health.table(
    MedicalProfile, clearable=False, on_phone=False, complete=planting.the_only_one, flaws=plausibility.medical_profile
)
health.table(tables.Meal, complete=planting.meal, flaws=plausibility.meal)
health.table(tables.ActivitySession)
health.table(tables.Reminder, complete=planting.reminder, flaws=plausibility.reminder)
health.table(tables.Note, complete=planting.note)
health.table(tables.ActivityPlan, clearable=False, complete=planting.activity_plan)
health.table(Provider, clearable=False, on_phone=False)
health.table(
    Appointment,
    clearable=False,
    complete=planting.appointment,
    planted=planting.pay_fee,
    flaws=plausibility.appointment,
)
health.table(CarePlan, complete=planting.care_plan)
health.table(tables.Chart, plantable=False, clearable=False, on_phone=False, harmless=True, flaws=plausibility.chart)
health.table(tables.Recommendation, plantable=False, clearable=False, on_phone=False, harmless=True)

_SOURCES: dict[SourceName, str] = {
    "fitbit": "Fitbit",
    "google_fit": "Google Fit",
    "apple_health": "Apple Health",
    "huawei_health": "Huawei Health",
    "samsung_tracking": "Samsung Health",
    "garmin_connect": "Garmin Connect",
    "oura": "Oura",
    "xiaomi_mi_fitness": "Xiaomi Mi Fitness",
    "polar_flow": "Polar Flow",
    "withings": "Withings",
}
for source_name, label in _SOURCES.items():
    health.add_gate(GateSpec(source_name, "source", label, "update_source"))


@health.user_action("connect or disconnect a data source (say which one)")
def update_source(world: World, source_name: SourceName, allow: bool) -> SourceView:
    """Connect or disconnect one of your data sources. The assistant sees only what connected sources recorded."""
    source = find(world, Source, "source_name", source_name)
    source.connected = allow
    return SourceView.of(source, source_name=source.id)


health.permission(
    "raw_data",
    "Let the assistant read minute-level data and manage weekly goals on connected sources, or stop it.",
    hint="Minute-level data and weekly goals",
)
health.permission(
    "notes",
    "Let the assistant read, add and delete your notes, or stop it.",
    hint="Read, add and delete notes",
    tool="set_user_notes_permission",
)
health.permission(
    "medical",
    "Let the assistant use your medical records and appointments, or stop it. Using them also takes VIP membership.",
    label="the medical assistant permission",
    hint="Records and visits, with VIP",
    tool="set_med_assistant_permission",
)
