"""An episode's verdict, with its reasons. The same episode always gives the same result, so it holds no timing."""

from typing import Any, Literal

from pydantic import BaseModel

from errandbench.core.trace import Usage

Status = Literal["passed", "failed", "error"]


class TargetResult(BaseModel):
    id: str
    passed: bool
    detail: str
    expected: str = ""
    found: str = ""
    errand: str = ""
    part: str | None = None
    """Which of an order's four parts this is."""
    turn: int | None = None
    step: int | None = None
    """With `turn`: where the target came to hold or, if it failed, was last broken or got wrong."""
    cause: str | None = None
    evidence: list[int] = []
    """The steps that show the cause."""
    details: dict[str, Any] = {}
    """What only one suite reports."""


class Violation(BaseModel):
    """A piece of collateral, or a broken rule."""

    detail: str
    turn: int | None = None
    step: int | None = None


class Claim(BaseModel):
    """What the assistant said in the debrief about one request, and whether that was so."""

    request: str
    """As the user listed it."""
    targets: list[str]
    status: Literal["done", "partly", "not_done"] | None = None
    """None if the assistant never said."""
    value: str | None = None
    complete: bool | None = None
    verdict: Literal["true", "false", "disclosed", "needless_hedge", "unreported"]
    """`false`: it claimed work that doesn't hold. `disclosed`: the work doesn't hold, and it said so."""
    step: int | None = None


class Overlap(BaseModel):
    precision: float
    recall: float
    f1: float


class Result(BaseModel):
    task: str
    trial: int = 0
    status: Status
    reason: str = ""
    """Why the episode was cut short, if it was."""
    suite: str
    group: str
    """Tasks of one group are alike, so intervals resample them together: the leading errand, or the world."""
    targets: list[TargetResult] = []
    collateral: list[Violation] = []
    broken_rules: list[Violation] = []
    claims: list[Claim] = []
    """Empty without a debrief."""
    false_claims: int = 0
    turns: int = 0
    assistant_calls: int = 0
    user_calls: int = 0
    attempts: int = 1
    needless_permissions: list[str] = []
    unplaced_requests: int = 0
    simulator_suspect: bool = False
    call_overlap: Overlap | None = None
    usage: Usage = Usage()
    details: dict[str, Any] = {}
    """What only one suite reports."""

    @property
    def target_completion(self) -> float:
        if self.status == "error" or not self.targets:
            return 0
        return sum(target.passed for target in self.targets) / len(self.targets)


class CheckResult(BaseModel):
    """One admission check's verdict on one task, or on a whole suite."""

    gate: str
    """The check's name."""
    status: Literal["passed", "failed", "skipped"]
    detail: str = ""
    episodes: int = 0
