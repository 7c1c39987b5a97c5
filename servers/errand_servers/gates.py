"""Gates: whatever can stand between an assistant and the data. Services declare them."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Literal, get_args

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
    kind: Literal["permission", "source", "membership", "setting"]
    label: str
    """What a person calls it in a sentence, such as "the notes permission"."""
    tool: str = ""
    """The user's tool that switches it. A membership has none, as it is bought."""
    hint: str = ""
    """The small print under its switch on the phone."""
    opens_when: bool = True
    """The position of its switch at which it is open. A setting that filters is open when it is off."""
    other_names: tuple[str, ...] = ()
    """What else people call it, in lower case."""


GATES: dict[Gate, GateSpec] = {}
"""Every gate that a loaded service has declared."""


def label_of(gate: Gate) -> str:
    return GATES[gate].label


def is_permission(gate: Gate) -> bool:
    return GATES[gate].kind == "permission"


def switched_by(tool: str, arguments: Mapping[str, Any]) -> tuple[Gate, bool] | None:
    """The gate that a call of the user's switches, if any, and whether it opens it. The arguments have been checked."""
    for spec in GATES.values():
        if spec.tool == tool and arguments.get("source_name", arguments.get("setting", spec.name)) == spec.name:
            return spec.name, arguments["on"] == spec.opens_when if spec.kind == "setting" else arguments["allow"]
    return None


def switch_call(gate: Gate, allow: bool) -> tuple[str, dict[str, object]]:
    """The user tool, and its arguments, that opens this gate or shuts it."""
    spec = GATES[gate]
    if spec.kind == "setting":
        return spec.tool, {"setting": gate, "on": allow == spec.opens_when}
    return spec.tool, {"source_name": gate, "allow": allow} if spec.kind == "source" else {"allow": allow}
