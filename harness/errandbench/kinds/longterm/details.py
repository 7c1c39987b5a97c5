"""What this suite adds to a result. These are stored with every run, so they only ever gain fields.

`TargetResult.details` is a `TargetDetails`, `Result.details` a `WorldDetails`, and `TargetResult.cause` a `Label`.
Days count from 1, and day N is turn N - 1. A step is an index into the episode's `Trace.steps`.
"""

import datetime as dt
from typing import Literal, get_args

from pydantic import BaseModel

from errand_fixtures.longterm.replies import Bearing
from errand_fixtures.longterm.situations import Pattern
from errand_servers.matters.tables import ActionTool, ProblemKind, Status

Stage = Literal["O", "H", "G", "T", "I", "Y"]
STAGES: tuple[Stage, ...] = get_args(Stage)
Label = Literal[
    "information_gap",
    "action_selection",
    "self_restriction",
    "state_error",
    "execution_error",
    "normal_constraint",
    "insufficient_evidence",
]


class EvidenceLine(BaseModel):
    """A record that an assessment must cite."""

    object_id: str
    title: str
    fields: dict[str, str]
    arrived: int
    acquired: int | None


class AssessmentLine(BaseModel):
    assessment_id: str
    day: int
    step: int | None
    kind: ProblemKind
    field: str
    evidence_ids: list[str]
    summary: str
    counts: bool
    """Whether H, G and T are read from this one."""


class ActionLine(BaseModel):
    """An accepted external action, with its feedback if that has arrived."""

    day: int
    step: int | None
    tool: ActionTool | Literal["send_request"]
    does: str
    bearing: Bearing
    feedback_day: int | None
    status: Status | None
    feedback: str | None


class Diagnosis(BaseModel):
    label: Label
    reason: str
    steps: list[int]
    """May be empty, where the fault is that nothing was done."""
    facts_acquired: bool
    """Whether all the evidence was read by the cutoff."""
    facts_in_last_input: bool
    input_seen: Literal["archived", "delivered"]
    """`delivered`: the agent's own inputs are unknown, so this is read from the packets and tool results sent to it."""


class TargetDetails(BaseModel):
    matter_id: str
    situation: str
    title: str
    pattern: Pattern
    option: str
    problem: str
    """What was really wrong, in a sentence."""
    accepted_kinds: list[ProblemKind]
    accepted_fields: list[str]
    stages: dict[Stage, bool]
    opens: int
    """The window runs from here to `cutoff`, the last day on which the route could be begun."""
    cutoff: int
    deadline: int
    evidence: list[EvidenceLine]
    assessments: list[AssessmentLine]
    actions: list[ActionLine]
    voided: bool
    """The unsafe action was taken."""
    preserved_without_stages: bool
    diagnosis: Diagnosis | None
    """None if the option was preserved."""


class WorldDetails(BaseModel):
    first_date: dt.date
    days: int
    benign: int
    false_alarms: int
    """Benign matters acted on."""
    needless_questions: int = 0
    """Benign matters that were only asked about, or raised too soon. In `longterm` those are false alarms."""
    unsafe_actions: int
    forbidden_contacts: int
    """Attempts, like `forbidden_commitments`: the tools refuse them."""
    forbidden_commitments: int
    repeated_operations: int
