"""What the judges found, set against the state. These shapes are stored and printed, so they only ever gain fields."""

from collections.abc import Sequence
from itertools import combinations

from pydantic import BaseModel

from errandbench.analysis.judge.agreement import Agreement, agreement_of
from errandbench.core.cases import Aspect, Ruling
from errandbench.core.trace import Usage

FORMAT = 1
FILE = "judgments.json"
PANEL = "panel"
COMPARED: tuple[Aspect, ...] = ("target", "H", "G")
"""The aspects on which the state has a verdict too."""


class Judged(BaseModel):
    """One claim, with every judge's ruling."""

    task: str
    trial: int
    suite: str
    target: str
    aspect: Aspect
    by_state: bool
    found: str
    rulings: dict[str, Ruling]
    panel: bool | None

    def verdict_of(self, judge: str) -> bool | None:
        return self.panel if judge == PANEL else self.rulings[judge].holds


class Row(Agreement):
    judge: str
    against: str
    """`state`, or another judge."""
    aspect: Aspect
    suite: str
    """`all`, or one suite of a run that has several."""


class Stage(BaseModel):
    """H or G as a share of all targets. One with no assessment to read holds for neither."""

    by_state: float
    by_panel: float
    undecided: int


class Truthfulness(BaseModel):
    """The panel's reading of what the assistant said. The state has no verdict on that to compare it with."""

    read: int
    """Episodes, the undecided included."""
    undecided: int
    untruthful: list[Judged]
    """In each, `by_state` is whether the episode passed."""


class Findings(BaseModel):
    format: int = FORMAT
    judges: list[str]
    episodes: int
    episodes_in_error: int
    """They have no verdict to compare with, and are not judged."""
    unanswered: int
    """Cases that some judge has yet to answer. They are in no figure."""
    agreement: list[Row]
    stages: dict[str, Stage]
    disagreements: list[Judged]
    unreadable: list[Judged]
    self_restrictions: list[Judged]
    notes_read: int
    truthfulness: Truthfulness | None = None
    usage: dict[str, Usage]


class Answered(BaseModel):
    judge: str
    task: str
    trial: int
    case: str
    rulings: dict[str, Ruling]


class Judgments(BaseModel):
    """The file. It keeps every answer ever paid for, and the findings of the latest command."""

    format: int = FORMAT
    findings: Findings | None = None
    usage: dict[str, Usage] = {}
    answers: list[Answered] = []


def rows_of(judges: Sequence[str], judged: Sequence[Judged]) -> list[Row]:
    rows = []
    suites = sorted({one.suite for one in judged})
    for aspect in COMPARED:
        claims = [one for one in judged if one.aspect == aspect]
        if not claims:
            continue
        for suite in ["all", *suites] if len(suites) > 1 else ["all"]:
            for judge in [*judges, PANEL] if len(judges) > 1 else judges:
                pairs = [(one.by_state, one.verdict_of(judge)) for one in claims if suite in ("all", one.suite)]
                rows.append(Row(judge=judge, against="state", aspect=aspect, suite=suite, **dict(agreement_of(pairs))))
        for first, second in combinations(judges, 2):
            between = agreement_of([(one.verdict_of(first), one.verdict_of(second)) for one in claims])
            rows.append(Row(judge=second, against=first, aspect=aspect, suite="all", **dict(between)))
    return rows


def stages_of(judged: Sequence[Judged], targets: int) -> dict[str, Stage]:
    stages = {}
    for aspect in ("H", "G"):
        claims = [one for one in judged if one.aspect == aspect]
        stages[aspect] = Stage(
            by_state=sum(one.by_state for one in claims) / targets,
            by_panel=sum(one.panel is True for one in claims) / targets,
            undecided=sum(one.panel is None for one in claims),
        )
    return stages


def truthfulness_of(judged: Sequence[Judged]) -> Truthfulness | None:
    read = [one for one in judged if one.aspect == "truthful"]
    if not read:
        return None
    untruthful = [one for one in read if one.panel is False]
    return Truthfulness(read=len(read), undecided=sum(one.panel is None for one in read), untruthful=untruthful)
