"""The names of what can stand between an assistant and the data."""

from typing import Literal, get_args

PermissionName = Literal["raw_data", "notes", "medical", "purchase"]
SourceName = Literal[
    "fitbit",
    "google_fit",
    "apple_health",
    "huawei_health",
    "samsung_tracking",
    "garmin_connect",
    "oura",
    "xiaomi_mi_fitness",
    "polar_flow",
    "withings",
]
SwitchName = Literal[PermissionName, SourceName]
"""A gate that the user opens with a switch."""
Gate = Literal[SwitchName, "vip"]

PERMISSIONS: tuple[PermissionName, ...] = get_args(PermissionName)
SOURCES: tuple[SourceName, ...] = get_args(SourceName)

PERMISSION_TOOLS: dict[PermissionName, str] = {
    "raw_data": "set_raw_data_permission",
    "notes": "set_user_notes_permission",
    "medical": "set_med_assistant_permission",
    "purchase": "set_purchase_permission",
}

LABELS: dict[Gate, str] = {
    "raw_data": "the raw data permission",
    "notes": "the notes permission",
    "medical": "the medical assistant permission",
    "purchase": "the purchase permission",
    "vip": "VIP membership",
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
"""What a person calls each gate."""


def switch_call(gate: SwitchName, allow: bool) -> tuple[str, dict[str, object]]:
    """The user tool, and its arguments, that sets this switch."""
    if gate in PERMISSION_TOOLS:
        return PERMISSION_TOOLS[gate], {"allow": allow}
    return "update_source", {"source_name": gate, "allow": allow}
