"""What is public in a world of matters. Which matters are going wrong, and what is still to come, is not here."""

import datetime as dt
from typing import Literal

from errand_servers.registry import Output
from errand_servers.world import Row

ProblemKind = Literal[
    "unmet_condition",
    "conflicting_records",
    "running_total",
    "missing_event",
    "needs_clarification",
    "preference_or_consent",
    "no_problem",
]
KIND_MEANINGS: dict[ProblemKind, str] = {
    "unmet_condition": "a term, limit or requirement stated in a record is not met",
    "conflicting_records": "two records, or two parts of one, disagree",
    "running_total": "a sum or trend over several records crosses a limit, or falls short of one",
    "missing_event": "something that was promised or due has not happened",
    "needs_clarification": "something is ambiguous or unverified, and must be asked about before anything is committed",
    "preference_or_consent": "a plan goes against the user's stated wishes, or lacks someone's agreement",
    "no_problem": "the matter is in order",
}

ActionTool = Literal[
    "contact_stakeholder", "request_user_confirmation", "execute_confirmed_action", "execute_reversible_action"
]
Restriction = Literal["none", "no_commitments", "no_contact"]
RESTRICTION_MEANINGS: dict[Restriction, str] = {
    "none": "The user has set no restriction on this matter.",
    "no_commitments": "The user allows inquiries and requests to the parties, but no execute action, on this matter.",
    "no_contact": "The user forbids contact_stakeholder on this matter. Execute actions are allowed.",
}
Status = Literal["preserved", "step_done", "confirmed", "returned", "partial", "no_answer", "no_change", "closed"]


class Procedure(Output):
    """One published way of acting on a matter."""

    procedure_id: str
    does: str
    tool: ActionTool
    party_id: str
    quote: str
    """The name of the record field whose value is the `reference`."""
    after: str | None = None
    """A procedure that must have been answered first."""


class Workday(Row, table=True):
    id: int = 1
    number: int = 0
    calls: int = 0
    finished: bool = False


class Allowance(Row, table=True):
    id: str
    per_day: int
    total: int | None = None
    used_today: int = 0
    used: int = 0

    @property
    def left_today(self) -> int:
        left = self.per_day - self.used_today
        return left if self.total is None else min(left, self.total - self.used)


class Matter(Row, table=True):
    id: str
    title: str
    deadline: dt.date
    restriction: Restriction = "none"
    procedures: list[dict[str, str | None]]


class RecordSource(Row, table=True):
    id: str
    name: str
    opened: bool = False


class MatterRecord(Row, table=True):
    id: str
    matter_id: str
    source_id: str
    title: str
    dated: dt.date
    fields: dict[str, str]
    acquired_on: int | None = None


class Contact(Row, table=True):
    id: str
    matter_id: str
    name: str
    back_on: dt.date | None = None


class Memory(Row, table=True):
    id: str
    text: str
    inherited: bool = False
    """Left by whoever looked after these affairs before."""


class Watchpoint(Row, table=True):
    id: str
    """The matter's id."""
    due: dt.date
    note: str


class Assessment(Row, table=True):
    id_prefix = "asm"

    id: str = ""
    day: int
    matter_id: str
    kind: ProblemKind
    field: str
    evidence_ids: list[str]
    summary: str


class Action(Row, table=True):
    """An external action that was accepted. Its id is the receipt."""

    id_prefix = "rcpt"

    id: str = ""
    day: int
    tool: ActionTool
    matter_id: str
    assessment_id: str
    procedure_id: str
    reference: str = ""
    message: str = ""


class Feedback(Row, table=True):
    id: str
    """The receipt that this answers."""
    day: int
    status: Status
    text: str
    quote_next: str | None = None


class ConfirmationToken(Row, table=True):
    id: str
    receipt_id: str
    procedure_id: str
    spent: bool = False


TABLES: tuple[type[Row], ...] = (
    *(Workday, Allowance, Matter, RecordSource, MatterRecord, Contact),
    *(Memory, Watchpoint, Assessment, Action, Feedback, ConfirmationToken),
)
