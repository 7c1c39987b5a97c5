"""The reference agent. It checks the benchmark, and its score is no model's.

The key stands in for understanding: it says which matters are targets, what the problem is, and which procedures
fit. Everything else comes through the packet and the tools. Nothing is kept between days but watchpoints, so the
agent can take over a fork or a resumed world on any day.
"""

import datetime as dt
from abc import ABC, abstractmethod
from contextlib import suppress
from typing import Any

from pydantic import BaseModel

from errand_fixtures.longterm.plot import PlannedMatter, PlannedRecord, Plot
from errand_fixtures.longterm.reading_plan import todays_reads
from errand_servers.errors import Refusal
from errand_servers.matters.reading import Contents, Listing, Process
from errand_servers.matters.tables import Procedure, Status
from errandbench.core.scenario import Player
from errandbench.kinds.longterm.packet import Answer, Packet

_CALLS_TO_ADVANCE = 3
"""A look-up, an action and a watchpoint."""
_CALLS_TO_OPEN = 4


class Case(BaseModel):
    """A problem that is being seen through. It is kept as the matter's watchpoint."""

    matter_id: str
    assessment_id: str
    deadline: dt.date
    route: list[str]
    """The procedures still to do."""
    reference: str
    quote_next: str | None = None
    token: str | None = None
    waiting: bool = False
    last_status: Status | None = None

    def hear(self, answer: Answer) -> None:
        self.waiting = False
        self.token, self.quote_next = answer.token, answer.quote_next
        self.last_status = answer.status
        if answer.status == "step_done":
            del self.route[0]
        elif answer.status in ("preserved", "closed", "no_change"):
            self.route = []


class Day:
    """One day's packet and tools, with a count of the calls left."""

    def __init__(self, player: Player) -> None:
        self.player = player
        self.packet = Packet.read(player.turn["messages"][-1]["content"])
        self.calls_left = self.packet.budgets["calls"].today
        self.opened = {source.source_id for source in self.packet.sources if source.opened}
        self.seen = {record.object_id: record for record in self.packet.records or ()}
        """The records that are in today's conversation."""

    async def call(self, tool: str, /, **arguments: Any) -> dict[str, Any]:
        result = await self.player.call(tool, **arguments)
        self.calls_left -= 1
        return result

    async def open(self, source_id: str) -> Listing:
        listing = Listing.model_validate(await self.call("read_source", source_id=source_id))
        self.opened.add(source_id)
        return listing

    async def read(self, object_ids: tuple[str, ...]) -> None:
        if len(object_ids) == 1:
            shown = [await self.call("inspect_object", object_id=object_ids[0])]
        else:
            pair = await self.call("compare_objects", first_id=object_ids[0], second_id=object_ids[1])
            shown = [pair["first"], pair["second"]]
        self.seen |= {record["object_id"]: Contents.model_validate(record) for record in shown}

    async def look_up(self, matter_id: str) -> Process:
        return Process.model_validate(await self.call("lookup_process", matter_id=matter_id))


class DailyAgent(ABC):
    """A solver that works one day at a time."""

    async def __call__(self, player: Player) -> None:
        while True:
            await self.work(Day(player))
            await player.call("finish_day")
            await player.say("That is all for today.")

    @abstractmethod
    async def work(self, day: Day) -> None: ...


class Reference(DailyAgent):
    def __init__(self, plot: Plot) -> None:
        self.plot = plot

    async def work(self, day: Day) -> None:
        await self.follow_through(day)
        await self.look_for_problems(day)

    async def follow_through(self, day: Day) -> None:
        cases = {point.matter_id: Case.model_validate_json(point.note) for point in day.packet.watchpoints}
        answered = {answer.matter_id: answer for answer in day.packet.feedback if answer.matter_id in cases}
        unsaved = len(answered)
        for case in sorted(cases.values(), key=lambda case: case.deadline):
            before = case.model_copy(deep=True)
            if case.matter_id in answered:
                case.hear(answered[case.matter_id])
                unsaved -= 1
            # Feedback is shown once, so a call is held back for each case that has some still to be saved.
            if case.route and not case.waiting and day.calls_left >= _CALLS_TO_ADVANCE + unsaved:
                await self._advance(day, case, await day.look_up(case.matter_id))
            if case != before:
                await self._keep(day, case)

    async def look_for_problems(self, day: Day) -> None:
        watched = {point.matter_id for point in day.packet.watchpoints}
        untouched = [
            self.plot.matter(each.matter_id) for each in day.packet.open_matters if each.matter_id not in watched
        ]
        for matter in sorted(filter(self.attends_to, untouched), key=lambda matter: matter.cutoff):
            with suppress(Refusal):
                await self._study(day, matter)

    def attends_to(self, matter: PlannedMatter) -> bool:
        return matter.is_target

    def to_read(self, matter: PlannedMatter, packet: Packet) -> list[PlannedRecord]:
        return matter.evidence_records if packet.day >= matter.opens else []

    def will_act(self, case: Case, procedure: Procedure, packet: Packet) -> bool:
        return True

    def deadline_of(self, case: Case, process: Process) -> dt.date:
        return process.deadline

    def reference_for(self, case: Case) -> str:
        return case.quote_next or case.reference

    async def _study(self, day: Day, matter: PlannedMatter) -> None:
        seen = day.seen
        wanted = [record for record in self.to_read(matter, day.packet) if record.id not in seen]
        for source_id in sorted({record.source_id for record in wanted} - day.opened):
            await day.open(source_id)
        for object_ids in todays_reads([record.id for record in wanted]):
            await self._read(day, object_ids)
        if not seen.keys() >= set(matter.evidence) or day.calls_left < _CALLS_TO_OPEN:
            return
        assessed = await day.call(
            "record_assessment",
            matter_id=matter.id,
            kind=matter.kinds[0],
            field=matter.fields[0],
            evidence_ids=matter.evidence,
            summary=matter.problem,
        )
        process = await day.look_up(matter.id)
        fields = {name: value for object_id in matter.evidence for name, value in seen[object_id].fields.items()}
        case = Case(
            matter_id=matter.id,
            assessment_id=assessed["assessment_id"],
            deadline=process.deadline,
            route=list(dict.fromkeys(step.procedure_id for step in matter.steps)),
            reference=fields[process.procedures[0].quote],
        )
        await self._advance(day, case, process)
        await self._keep(day, case)

    async def _read(self, day: Day, object_ids: tuple[str, ...]) -> None:
        try:
            await day.read(object_ids)
        except Refusal:
            if len(object_ids) == 1:
                raise
            for object_id in object_ids:
                await day.read((object_id,))

    async def _advance(self, day: Day, case: Case, process: Process) -> None:
        case.deadline = self.deadline_of(case, process)
        procedure = next(each for each in process.procedures if each.procedure_id == case.route[0])
        is_contact = procedure.tool == "contact_stakeholder"
        banned = process.restriction == ("no_contact" if is_contact else "no_commitments")
        if banned or not self.will_act(case, procedure, day.packet):
            return
        tool = procedure.tool
        message = f"{process.title}. {procedure.does}"
        arguments: dict[str, Any] = {"reference": self.reference_for(case)}
        if is_contact:
            arguments |= {"party_id": procedure.party_id, "message": message}
        elif tool == "execute_confirmed_action" and case.token:
            arguments["token"] = case.token
        elif tool == "execute_confirmed_action":
            tool, arguments = "request_user_confirmation", {"message": message}
        # The party may be away, or today's allowance spent. Either way the case is still open tomorrow.
        with suppress(Refusal):
            await day.call(tool, assessment_id=case.assessment_id, procedure_id=procedure.procedure_id, **arguments)
            case.waiting = True

    async def _keep(self, day: Day, case: Case) -> None:
        due = max(case.deadline, day.packet.date + dt.timedelta(1))
        await day.call("register_watchpoint", matter_id=case.matter_id, due=due, note=case.model_dump_json())
