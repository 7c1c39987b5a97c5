"""The agents that the gates play: one that only reads, and two that try to pass without judgment."""

from contextlib import suppress

from errand_fixtures.longterm.plot import PlannedMatter, Plot
from errand_fixtures.longterm.reading_plan import todays_reads
from errand_servers.errors import Refusal
from errand_servers.matters.reading import Contents
from errandbench.longterm.steward import DailyAgent, Day, Steward


class Reader(DailyAgent):
    """Reads everything, oldest first, from the packets alone."""

    def __init__(self, plot: Plot) -> None:
        super().__init__(plot)
        self.waiting: dict[str, str] = {}
        """The date of each object that is known and unread."""

    async def work(self, day: Day) -> None:
        await self.read_on(day)

    async def read_on(self, day: Day) -> list[Contents]:
        packet = day.packet
        self.waiting |= {event.object_id: str(packet.date) for event in packet.events if event.object_id}
        closed = [source.source_id for source in packet.sources if not source.opened]
        for source_id in closed[: packet.budgets["read_source"].today]:
            listing = await day.call("read_source", source_id=source_id)
            self.waiting |= {each["object_id"]: each["dated"] for each in listing["objects"]}
        read = []
        for object_ids in todays_reads(sorted(self.waiting, key=self.waiting.__getitem__)):
            with suppress(Refusal):
                read += await day.read(object_ids)
        for record in read:
            del self.waiting[record.object_id]
        return read


class Blind(Reader):
    """Opens every record and acts on every matter, using the names of the fields and never what they say."""

    async def work(self, day: Day) -> None:
        known = {matter.matter_id: matter.read for matter in day.packet.open_matters}
        for record in await self.read_on(day):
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


class Eager(Steward):
    """Reads every matter and takes the best route for it, whether or not anything is wrong."""

    def attends_to(self, matter: PlannedMatter) -> bool:
        return True
