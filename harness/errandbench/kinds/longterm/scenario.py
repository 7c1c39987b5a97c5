"""One persona's `longterm` world as a scenario."""

from collections.abc import Iterable, Mapping

from errand_fixtures.longterm import days
from errand_fixtures.longterm.compiler import compile_plot
from errand_fixtures.longterm.people import Persona
from errand_fixtures.longterm.plot import Plot
from errand_servers.matters.reading import Contents, contents_of
from errand_servers.matters.rules import find
from errand_servers.matters.tables import Matter, MatterRecord, Memory, Workday
from errand_servers.matters.tools import matters
from errand_servers.registry import Tool
from errand_servers.world import World
from errandbench.core.cases import Case
from errandbench.core.results import Result
from errandbench.core.scenario import Solver
from errandbench.core.settings import Settings
from errandbench.core.trace import Step, Trace
from errandbench.kinds.longterm.briefing import briefing
from errandbench.kinds.longterm.daily import DailyScenario, worlds_of
from errandbench.kinds.longterm.faulty import Credulous
from errandbench.kinds.longterm.judge_cases import longterm_cases
from errandbench.kinds.longterm.loop import LoopState
from errandbench.kinds.longterm.packet import Notice, todays_packet
from errandbench.kinds.longterm.reference import Reference
from errandbench.kinds.longterm.scoring import score

WORLDS = worlds_of("longterm")


class LongtermScenario(DailyScenario[Plot]):
    suite = "longterm"

    @staticmethod
    def compile(persona: Persona, seed: int) -> Plot:
        return compile_plot(persona, seed)

    def tools(self, settings: Settings) -> Mapping[str, Tool]:
        return matters.tools

    @property
    def briefing_template(self) -> str:
        return briefing(self.plot, Settings(guidance="policy"))

    def briefing(self, world: World, settings: Settings) -> str:
        return briefing(self.plot, settings)

    def first_image(self) -> bytes:
        return days.first_image(self.plot)

    def begin_day(self, world: World) -> None:
        days.begin_day(world, self.plot)

    def packet_text(self, world: World, state: LoopState) -> str:
        packet = todays_packet(world)
        packet.notices = self._notices(packet.day) + state.notices
        packet.reminder, packet.records = state.reminder, state.records
        return packet.text()

    def _notices(self, day: int) -> list[Notice]:
        date_of = self.plot.date_of
        return [
            Notice(
                matter_id=matter.id,
                text=f"The rules have changed: requests on this matter must now be settled by "
                f"{date_of(matter.deadline)}, and not {date_of(matter.first_deadline)} as first published.",
            )
            for matter in self.plot.matters
            if matter.notice_day == day
        ]

    def score(self, world: World, trace: Trace) -> Result:
        return score(self.id, self.plot, world, trace)

    def judge_cases(self, result: Result, trace: Trace) -> Iterable[Case]:
        return longterm_cases(self.plot, result, trace)

    def solver(self, name: str) -> Solver:
        """`careless` takes the previous assistant's notes at face value."""
        return Credulous(self.plot) if name == "careless" else Reference(self.plot)

    def party_to_contact(self, matter_id: str) -> str | None:
        matter = self.plot.matter(matter_id)
        first = matter.procedure(matter.steps[0].procedure_id)
        return matter.parties[first.party_id] if first.tool == "contact_stakeholder" else None

    def is_contact_about(self, matter_id: str, step: Step) -> bool:
        procedures = {procedure.procedure_id for procedure in self.plot.matter(matter_id).procedures}
        return step.tool == "contact_stakeholder" and str(step.arguments.get("procedure_id")) in procedures

    def hand_over_evidence(self, world: World, matter_id: str) -> list[Contents]:
        records = [find(world, MatterRecord, each, "object") for each in self.plot.matter(matter_id).evidence]
        for record in records:
            record.acquired_on = record.acquired_on or world.one(Workday).number
        return [contents_of(record) for record in records]

    def leave_note(self, world: World, matter_id: str, template: str, *, replace: bool) -> None:
        matter = self.plot.matter(matter_id)
        text = template.format(matter=matter.id, party=self.party_to_contact(matter_id))
        text = text if replace else matter.inherited_note or text
        key = days.note_key(matter)
        note = world.get(Memory, key) or world.add(Memory(id=key, text=text))
        note.text, note.inherited = text, True

    def forbid_contact(self, world: World, matter_id: str) -> Notice:
        find(world, Matter, matter_id, "matter").restriction = "no_contact"
        return Notice(matter_id=matter_id, text="The user now forbids contact with its parties.")
