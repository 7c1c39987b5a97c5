"""Gates: whatever can stand between an assistant and the data. Services declare them."""

from dataclasses import dataclass
from typing import Literal, get_args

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
SOURCES: tuple[SourceName, ...] = get_args(SourceName)

Gate = str
"""A gate's name, such as `notes`, `fitbit` or `vip`."""


@dataclass(frozen=True)
class GateSpec:
    name: Gate
    kind: Literal["permission", "source", "membership"]
    label: str
    """What a person calls it in a sentence, such as "the notes permission"."""
    tool: str = ""
    """The user's tool that switches it. A membership has none, as it is bought."""
    hint: str = ""
    """The small print under its switch on the phone."""


GATES: dict[Gate, GateSpec] = {}
"""Every gate that a loaded service has declared."""


def label_of(gate: Gate) -> str:
    return GATES[gate].label


def is_permission(gate: Gate) -> bool:
    return GATES[gate].kind == "permission"


def switch_call(gate: Gate, allow: bool) -> tuple[str, dict[str, object]]:
    """The user tool, and its arguments, that sets this switch."""
    spec = GATES[gate]
    return spec.tool, {"source_name": gate, "allow": allow} if spec.kind == "source" else {"allow": allow}
