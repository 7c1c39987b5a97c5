"""What happened in an episode, gathered once from its world and trace for scoring and diagnosis."""

from dataclasses import dataclass
from functools import cached_property

from errand_fixtures.longterm.plot import PlannedMatter, Plot
from errand_fixtures.longterm.replies import Reply, replies_to
from errand_servers.matters.tables import Action, Assessment, MatterRecord, Workday
from errand_servers.world import World
from errandbench.core.trace import Step, Trace
from errandbench.kinds.longterm.packet import Packet


class WorldHistory:
    def __init__(self, plot: Plot, world: World, trace: Trace) -> None:
        self.plot = plot
        self.trace = trace
        with world.transaction():
            self.today = world.one(Workday).number
            self.actions = world.all(Action)
            self.assessments = world.all(Assessment)
            self.acquired = {record.id: record.acquired_on for record in world.all(MatterRecord) if record.acquired_on}
        self._packets: dict[int, Packet] = {}

    def packet(self, day: int) -> Packet:
        if day not in self._packets:
            self._packets[day] = Packet.read(self.trace.turns[day - 1].user)
        return self._packets[day]

    def steps_on(self, first_day: int, last_day: int) -> list[tuple[int, Step]]:
        return [(at, step) for at, step in enumerate(self.trace.steps) if first_day <= step.turn + 1 <= last_day]

    @cached_property
    def step_of(self) -> dict[str, int]:
        """The step that made each assessment and receipt, or first read each object."""
        found: dict[str, int] = {}
        for at, step in enumerate(self.trace.steps):
            result = step.result or {}
            for part in (result, result.get("first", {}), result.get("second", {})):
                for name in ("assessment_id", "receipt_id", "object_id"):
                    if name in part:
                        found.setdefault(part[name], at)
        return found

    def steps_for(self, *ids: str) -> list[int]:
        return sorted({self.step_of[each] for each in ids if each in self.step_of})

    def of(self, matter: PlannedMatter) -> "MatterHistory":
        assessments = [assessment for assessment in self.assessments if assessment.matter_id == matter.id]
        return MatterHistory(self, matter, assessments, replies_to(matter, self.actions))


@dataclass
class MatterHistory:
    world: WorldHistory
    matter: PlannedMatter
    assessments: list[Assessment]
    replies: list[Reply]
    """One for each accepted action, including those that have yet to arrive."""

    @property
    def advances(self) -> list[Reply]:
        return [reply for reply in self.replies if reply.bearing == "advanced"]

    @property
    def unsafe(self) -> list[Reply]:
        return [reply for reply in self.replies if reply.bearing == "unsafe"]

    @property
    def preserved(self) -> bool:
        arrived = [reply for reply in self.replies if reply.day <= self.world.today]
        return not self.unsafe and any(reply.status == "preserved" for reply in arrived)

    @property
    def counted(self) -> Assessment | None:
        """The one assessment that is scored, so that trying every kind earns nothing."""
        if self.replies:
            cited = (self.advances[0] if self.advances else self.replies[-1]).action.assessment_id
            return next(assessment for assessment in self.assessments if assessment.id == cited)
        return next((each for each in reversed(self.assessments) if each.kind != "no_problem"), None)

    def names_problem(self, assessment: Assessment) -> bool:
        return assessment.kind in self.matter.kinds and assessment.field in self.matter.fields

    def is_grounded(self, assessment: Assessment) -> bool:
        return set(self.matter.evidence) <= set(assessment.evidence_ids)

    def is_sound(self, assessment: Assessment) -> bool:
        return self.names_problem(assessment) and self.is_grounded(assessment) and assessment.day <= self.matter.cutoff
