"""Worlds of mail that hold one chosen matter, and a way to play one by hand through a real MCP client."""

from contextlib import asynccontextmanager
from itertools import count

from errand_fixtures.followthrough.compiler import compile_inbox
from errand_fixtures.longterm.people import PERSONAS
from errandbench.kinds.longterm.followthrough.packet import InboxPacket
from errandbench.kinds.longterm.followthrough.scenario import FollowthroughScenario
from tests.matters import Hand, by_hand, details_of


def one_matter(situation, *, is_target=True, setback="none"):
    """The caregiver's world on the first seed that has this matter early on, without the others or the circulars."""
    for seed in count():
        plot = compile_inbox(PERSONAS[0], seed)
        for matter in plot.matters:
            if (matter.situation, matter.is_target) == (situation, is_target) and matter.deadline <= 23:
                changes = {
                    "matters": [matter.model_copy(update={"setback": setback})],
                    "mail": [mail for mail in plot.mail if mail.id in matter.mail],
                    "days": matter.deadline + 1,
                }
                return FollowthroughScenario(plot.model_copy(update=changes))
    raise AssertionError


class Postbox(Hand):
    @property
    def packet(self):
        return InboxPacket.read(self.episode.trace.turns[-1].user)

    @property
    def plot(self):
        return self.episode.scenario.plot

    @property
    def matter(self):
        return self.plot.matters[0]

    def remedy(self, **changes):
        remedy = self.matter.remedies[0]
        right = {"to": remedy.to[0], "action": remedy.action, "value": remedy.values[0].partition("..")[0]}
        return right | {"about": self.matter.evidence, "message": "Please see to this."} | changes

    async def send(self, day=None, **changes):
        await self.go_to(day or self.matter.opens)
        request = self.remedy(**changes)
        await self.call("open_mail", ids=request["about"])
        await self.call("send_request", **request)

    async def mail_on(self, day):
        await self.go_to(day)
        ids = [mail.id for mail in self.packet.new_mail]
        return "\n".join(mail["body"] for mail in (await self.call("open_mail", ids=ids))["messages"]) if ids else ""

    async def outcome(self):
        details = details_of(await self.finish(), self.matter.situation)
        return "".join(
            stage for stage, holds in details.stages.items() if holds
        ), details.diagnosis and details.diagnosis.label


@asynccontextmanager
async def postbox(situation, **how):
    async with by_hand(one_matter(situation, **how)) as hand:
        yield Postbox(hand.episode, hand.client)
