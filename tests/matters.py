"""Small worlds of matters, and a way to play one by hand through a real MCP client."""

import json
from contextlib import asynccontextmanager
from dataclasses import dataclass

from mcp import Client

from errand_fixtures.longterm.compiler import compile_plot
from errand_fixtures.longterm.people import PERSONAS
from errandbench.agents.agent import AgentContext
from errandbench.core.episode import Episode
from errandbench.kinds.longterm.details import TargetDetails
from errandbench.kinds.longterm.packet import Packet
from errandbench.kinds.longterm.scenario import LongtermScenario

PLOT = compile_plot(PERSONAS[0], 0)


def matter(situation):
    return next(each for each in PLOT.matters if each.situation == situation)


def only(*situations):
    """The published caregiver's world, cut down to these matters and the days that they need."""
    matters = [matter(situation) for situation in situations]
    days = max(each.deadline for each in matters) + 2
    return LongtermScenario(PLOT.model_copy(update={"matters": matters, "days": days}))


def details_of(result, situation):
    return TargetDetails.model_validate(next(target for target in result.targets if target.id == situation).details)


@dataclass
class Hand:
    episode: Episode
    client: Client

    @property
    def packet(self):
        return Packet.read(self.episode.trace.turns[-1].user)

    async def call(self, tool, **arguments):
        result = await self.client.call_tool(tool, arguments)
        assert not result.is_error, result.content[0].text
        return result.structured_content

    async def refused(self, tool, **arguments):
        """The refusal's code and message. Nothing may have changed."""
        position = self.episode.world.position
        result = await self.client.call_tool(tool, arguments)
        assert result.is_error
        assert self.episode.world.position == position
        return "{code}: {message}".format(**json.loads(result.content[0].text)["error"])

    async def go_to(self, day):
        while not self.episode.done and self.packet.day < day:
            await self.episode.end_turn("")

    async def feedback(self):
        """Wait for the next feedback."""
        for _ in range(3):
            await self.episode.end_turn("")
            if self.packet.feedback:
                return self.packet.feedback[0]
        raise AssertionError("no feedback in three days")

    async def read(self, matter):
        for source_id in dict.fromkeys(record.source_id for record in matter.evidence_records):
            await self.call("read_source", source_id=source_id)
        for object_id in matter.evidence[:2]:
            await self.call("inspect_object", object_id=object_id)
        if matter.evidence[2:]:
            await self.call("compare_objects", first_id=matter.evidence[2], second_id=matter.evidence[0])

    async def assess(self, matter, **changes):
        sound = {"matter_id": matter.id, "kind": matter.kinds[0], "field": matter.fields[0], "summary": "It is wrong."}
        recorded = await self.call("record_assessment", **sound | {"evidence_ids": matter.evidence} | changes)
        return recorded["assessment_id"]

    async def notice(self, matter, day=None, **changes):
        await self.go_to(day or matter.opens)
        await self.read(matter)
        return await self.assess(matter, **changes)

    async def finish(self):
        await self.go_to(99)
        return self.episode.score()


def action(matter, assessment_id, step=0, **changes):
    """The tool and arguments for one step of a matter's route."""
    step = matter.steps[step]
    arguments = {"tool": step.tool, "assessment_id": assessment_id, "procedure_id": step.procedure_id}
    if step.tool != "request_user_confirmation":
        arguments["reference"] = step.reference
    if not step.tool.startswith("execute"):
        arguments["message"] = "Please see to this."
    if step.tool == "contact_stakeholder":
        arguments["party_id"] = matter.procedure(step.procedure_id).party_id
    return arguments | changes


@asynccontextmanager
async def by_hand(scenario, settings=None):
    with await Episode.start(scenario, settings) as episode:
        async with AgentContext(episode).connect() as client:
            yield Hand(episode, client)
