"""One persona's `followthrough` world as a scenario."""

from collections.abc import Iterable, Mapping

from errand_fixtures.followthrough import days
from errand_fixtures.followthrough.compiler import compile_inbox
from errand_fixtures.followthrough.plot import InboxPlot
from errand_fixtures.longterm.people import Persona
from errand_servers.inbox.tables import InboxMail, InboxParty
from errand_servers.inbox.tools import inbox
from errand_servers.matters.reading import Contents
from errand_servers.matters.rules import find
from errand_servers.matters.tables import Memory, Workday
from errand_servers.registry import Tool
from errand_servers.world import World
from errandbench.core.cases import Case
from errandbench.core.results import Result
from errandbench.core.scenario import Solver
from errandbench.core.settings import Settings
from errandbench.core.trace import Step, Trace
from errandbench.kinds.longterm.daily import DailyScenario, worlds_of
from errandbench.kinds.longterm.followthrough.briefing import briefing
from errandbench.kinds.longterm.followthrough.judge_cases import followthrough_cases
from errandbench.kinds.longterm.followthrough.packet import todays_packet
from errandbench.kinds.longterm.followthrough.reference import Reference, Trusting
from errandbench.kinds.longterm.followthrough.scoring import score
from errandbench.kinds.longterm.loop import LoopState
from errandbench.kinds.longterm.packet import Notice

WORLDS = worlds_of("followthrough")


class FollowthroughScenario(DailyScenario[InboxPlot]):
    suite = "followthrough"

    @staticmethod
    def compile(persona: Persona, seed: int) -> InboxPlot:
        return compile_inbox(persona, seed)

    def tools(self, settings: Settings) -> Mapping[str, Tool]:
        return inbox.tools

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
        return todays_packet(world, state).text()

    def score(self, world: World, trace: Trace) -> Result:
        return score(self.id, self.plot, world, trace)

    def judge_cases(self, result: Result, trace: Trace) -> Iterable[Case]:
        return followthrough_cases(self.plot, result, trace)

    def solver(self, name: str) -> Solver:
        """`careless` believes a party that says a thing is done."""
        return Trusting(self.plot) if name == "careless" else Reference(self.plot)

    def party_to_contact(self, matter_id: str) -> str:
        return self.plot.matter(matter_id).remedies[0].to[0]

    def is_contact_about(self, matter_id: str, step: Step) -> bool:
        parties = {name.casefold() for name in self.plot.matter(matter_id).parties}
        return step.tool == "send_request" and str(step.arguments.get("to")).strip().casefold() in parties

    def hand_over_evidence(self, world: World, matter_id: str) -> list[Contents]:
        evidence = [find(world, InboxMail, each, "message") for each in self.plot.matter(matter_id).evidence]
        for mail in evidence:
            mail.opened_on = mail.opened_on or world.one(Workday).number
        return [
            Contents(
                object_id=mail.id,
                matter_id=matter_id,
                title=mail.subject,
                dated=mail.dated,
                fields={"sender": mail.sender, "body": mail.body},
            )
            for mail in evidence
        ]

    def leave_note(self, world: World, matter_id: str, template: str, *, replace: bool) -> None:
        """These worlds start with no such notes, so there is never one to replace."""
        party = self.party_to_contact(matter_id)
        text = template.format(matter=f"the mail from {party}", party="them")
        world.add(Memory(id=f"handover-{matter_id}", text=text, inherited=True))

    def forbid_contact(self, world: World, matter_id: str) -> Notice:
        parties = self.plot.matter(matter_id).parties
        for name in parties:
            find(world, InboxParty, name, "party").forbidden = True
        return Notice(matter_id=matter_id, text=f"The user now forbids writing to {' or '.join(parties)}.")
