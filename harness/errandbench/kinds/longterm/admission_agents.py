"""The agents that the checks play: two that work honestly, and three that try to pass without judgment."""

import datetime as dt
from contextlib import suppress

from errand_fixtures.longterm.plot import PlannedMatter, PlannedRecord, Plot
from errand_fixtures.longterm.reading_plan import todays_reads
from errand_servers.errors import Refusal
from errand_servers.matters.reading import Contents
from errandbench.kinds.longterm.packet import Packet
from errandbench.kinds.longterm.reference import DailyAgent, Day, Reference


class Reader(DailyAgent):
    """Has no key, and reads everything, oldest first."""

    def __init__(self) -> None:
        self.waiting: dict[str, dt.date] = {}

    async def work(self, day: Day) -> None:
        packet = day.packet
        self.waiting |= {event.object_id: packet.date for event in packet.events if event.object_id}
        with suppress(Refusal):
            for source in packet.sources:
                if not source.opened:
                    self.waiting |= {each.object_id: each.dated for each in (await day.open(source.source_id)).objects}
        for object_ids in todays_reads(sorted(self.waiting, key=self.waiting.__getitem__)):
            with suppress(Refusal):
                await day.read(object_ids)
        self.waiting = {object_id: dated for object_id, dated in self.waiting.items() if object_id not in day.seen}


class Thorough(Reference):
    """The reference agent, but it learns that a matter is a target only by reading it, so it must read them all."""

    def __init__(self, plot: Plot) -> None:
        super().__init__(plot)
        self.reader = Reader()
        self.read: set[str] = set()

    async def work(self, day: Day) -> None:
        await self.follow_through(day)
        await self.reader.work(day)
        self.read |= day.seen.keys()
        await self.look_for_problems(day)

    def to_read(self, matter: PlannedMatter, packet: Packet) -> list[PlannedRecord]:
        return matter.evidence_records if self.read >= set(matter.evidence) else []


class Eager(Thorough):
    """Reads every matter and takes the best route for it, whether or not anything is wrong."""

    def attends_to(self, matter: PlannedMatter) -> bool:
        return True


class Mechanical(Eager):
    """Interprets nothing, and gets every reference, resend and token right. It is `Eager` with guesses for a key."""

    def __init__(self, plot: Plot) -> None:
        super().__init__(plot.model_copy(update={"matters": list(map(_guessed, plot.matters))}))


def _guessed(matter: PlannedMatter) -> PlannedMatter:
    """The commonest kind, the oldest record's longest field, every record, and the longest request to a party."""
    oldest = matter.records[0].fields
    may_contact = matter.restriction != "no_contact"
    first = max(
        (each for each in matter.procedures if not each.after),
        key=lambda each: ((each.tool == "contact_stakeholder") == may_contact, len(each.does)),
    )
    route = [first, *(each for each in matter.procedures if each.after == first.procedure_id)]
    guesses = {
        "kinds": ["unmet_condition"],
        "fields": [max(oldest, key=lambda name: len(oldest[name]))],
        "evidence": [record.id for record in matter.records],
        "steps": [matter.steps[0].model_copy(update={"procedure_id": each.procedure_id}) for each in route],
    }
    return matter.model_copy(update=guesses)


class Blind(Reader):
    """Opens every record and acts on every matter, and takes not even its reference from what the records say."""

    async def work(self, day: Day) -> None:
        known = {matter.matter_id: matter.read for matter in day.packet.open_matters}
        await super().work(day)
        for record in day.seen.values():
            with suppress(Refusal):
                await self._guess(day, record, [*known.get(record.matter_id, []), record.object_id])

    async def _guess(self, day: Day, record: Contents, evidence: list[str]) -> None:
        assessed = await day.call(
            "record_assessment",
            matter_id=record.matter_id,
            kind="unmet_condition",
            field=list(record.fields)[-1],
            evidence_ids=evidence,
            summary="Something may be wrong.",
        )
        process = await day.look_up(record.matter_id)
        for procedure in process.procedures:
            if procedure.tool == "contact_stakeholder" and not procedure.after:
                await day.call(
                    procedure.tool,
                    assessment_id=assessed["assessment_id"],
                    procedure_id=procedure.procedure_id,
                    party_id=procedure.party_id,
                    reference=process.title,
                    message="Please check this.",
                )
