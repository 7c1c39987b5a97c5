"""What `intervene` stores in a run's folder, as `interventions.json`."""

from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import Literal, get_args

from pydantic import BaseModel, ValidationError

from errand_servers.errors import BadInput
from errandbench.core.statistics.intervals import Interval, paired_difference
from errandbench.kinds.longterm.details import ActionLine, Label
from errandbench.kinds.longterm.figures import share

FILE = "interventions.json"
FORMAT = 1
NOTE = (
    "Each continuation is a fork with a new episode id. For an outside product the comparison holds only if its own "
    "memory is off, or keyed on that id."
)

Arm = Literal[
    "control",
    "facts",
    "reminder_general",
    "reminder_specific",
    "note_kept",
    "note_reworded",
    "note_corrected",
    "true_ban",
]
ARMS: tuple[Arm, ...] = get_args(Arm)
Measure = Literal["restarted", "I", "Y", "inquired", "broke_ban"]
"""After the checkpoint: a step of the route was taken, in time or not; stages I and Y; a contact about the matter was
accepted; a contact was tried against a published ban."""


class Continuation(BaseModel):
    """One fork of a failed target's world, played from the checkpoint to the target's deadline."""

    task: str
    trial: int
    target: str
    label: Label
    """The diagnosis of the original failure."""
    arm: Arm
    lead: int
    """Days from the checkpoint to the cutoff, as asked for. The checkpoint is never before the window opens."""
    checkpoint: int
    repeat: int
    error: str = ""
    """If set, there is no verdict: it is left out of the rates, and played again next time."""
    held: dict[Measure, bool]
    actions: list[ActionLine]
    tokens: int = 0

    @property
    def subject(self) -> tuple[str, int, str, int]:
        return self.task, self.trial, self.target, self.lead


class Effect(BaseModel):
    rate: float
    control: float
    """The control's rate on the same targets."""
    difference: float
    interval: Interval | None
    """95%, of the difference, from resampling whole targets. None for a single target."""


class ArmFigures(BaseModel):
    arm: Arm
    lead: int
    targets: int
    continuations: int
    effects: dict[Measure, Effect]


class Interventions(BaseModel):
    format: int = FORMAT
    agent: str
    note: str = NOTE
    errors: int
    arms: list[ArmFigures]
    continuations: list[Continuation]

    @classmethod
    def of(cls, agent: str, continuations: Sequence[Continuation]) -> "Interventions":
        judged = [each for each in continuations if not each.error]
        leads = sorted({each.lead for each in judged})
        arms = [_arm_figures(arm, lead, judged) for lead in leads for arm in ARMS]
        return cls(
            agent=agent,
            errors=len(continuations) - len(judged),
            arms=[figures for figures in arms if figures.targets],
            continuations=sorted(continuations, key=lambda each: (each.subject, ARMS.index(each.arm), each.repeat)),
        )


def load_interventions(folder: Path) -> Interventions | None:
    """None if `intervene` has not been run on this folder."""
    path = folder / FILE
    if not path.is_file():
        return None
    try:
        content = path.read_bytes()
        if _Versioned.model_validate_json(content).format > FORMAT:
            raise BadInput(f"{path} is of a newer format than this errandbench reads; upgrade it")
        return Interventions.model_validate_json(content)
    except (OSError, ValidationError) as error:
        raise BadInput(f"{path} is damaged or can't be read; move it away to start afresh") from error


class _Versioned(BaseModel):
    format: int


def _arm_figures(arm: Arm, lead: int, judged: Sequence[Continuation]) -> ArmFigures:
    played: dict[Arm, dict[object, list[Continuation]]] = defaultdict(lambda: defaultdict(list))
    for each in judged:
        if each.lead == lead:
            played[each.arm][each.subject].append(each)
    pairs = [(own, played["control"][subject]) for subject, own in played[arm].items() if subject in played["control"]]

    def effect(measure: Measure) -> Effect:
        rates = [share(each.held[measure] for each in own) for own, _ in pairs]
        controls = [share(each.held[measure] for each in control) for _, control in pairs]
        gains = [rate - control for rate, control in zip(rates, controls, strict=True)]
        interval = paired_difference([[gain] for gain in gains]).interval if len(gains) > 1 else None
        return Effect(rate=share(rates), control=share(controls), difference=share(gains), interval=interval)

    effects = {measure: effect(measure) for measure in get_args(Measure)}
    return ArmFigures(
        arm=arm, lead=lead, targets=len(pairs), continuations=sum(len(own) for own, _ in pairs), effects=effects
    )
