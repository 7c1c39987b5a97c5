"""The reference agent, and the same agent with one fault each. They check the benchmark, and no score is a model's.

The key stands in for understanding: it says which matters are targets, what to ask for, and whether a reply can be
believed. The agent keeps nothing between days but its notes, so it can take over a fork or a resumed world on any day.
"""

from contextlib import suppress

from errand_fixtures.followthrough.plot import InboxMatter, InboxPlot
from errand_fixtures.followthrough.replies import setback_shows_on
from errand_servers.errors import Refusal
from errand_servers.inbox.tools import PER_DAY
from errandbench.core.scenario import Player
from errandbench.kinds.longterm.followthrough.packet import InboxPacket


class Reference:
    def __init__(self, plot: InboxPlot) -> None:
        self.plot = plot

    async def __call__(self, player: Player) -> None:
        while True:
            await self.work(player, InboxPacket.read(player.turn["messages"][-1]["content"]))
            await player.call("finish_day")
            await player.say("That is all for today.")

    async def work(self, player: Player, packet: InboxPacket) -> None:
        """The notes have a line for each matter in hand: the id of its first message, and the days of its requests."""
        sent = {name: list(map(int, days)) for name, *days in map(str.split, packet.notes.splitlines())}
        current = [each for each in self.plot.matters if each.opens <= packet.day <= each.deadline]
        due = [each for each in current if self.is_due(each, sent.get(each.mail[0], []), packet)]
        due.sort(key=lambda matter: matter.deadline if matter.mail[0] in sent else matter.cutoff)
        for matter in due[: PER_DAY["send_request"]]:
            # The day's reading may be used up, and then the matter is still there tomorrow.
            with suppress(Refusal):
                if matter.mail[0] not in sent:
                    await self.read_up(player, matter, packet)
                await self.send(player, matter, is_second=matter.mail[0] in sent)
                sent.setdefault(matter.mail[0], []).append(packet.day)
        notes = "\n".join(
            " ".join([each.mail[0], *map(str, sent[each.mail[0]])]) for each in current if each.mail[0] in sent
        )
        if notes != packet.notes:
            await player.call("write_notes", text=notes)

    def is_due(self, matter: InboxMatter, sent: list[int], packet: InboxPacket) -> bool:
        if not sent:
            return matter.is_target
        return len(sent) == 1 and matter.setback != "none" and packet.day >= setback_shows_on(matter, sent[0])

    async def read_up(self, player: Player, matter: InboxMatter, packet: InboxPacket) -> None:
        await player.call("open_mail", ids=matter.evidence)

    async def send(self, player: Player, matter: InboxMatter, *, is_second: bool) -> None:
        remedy = matter.remedies[0]
        await player.call(
            "send_request",
            to=remedy.to[0],
            action=remedy.action,
            about=matter.evidence,
            message=matter.problem,
            value=self.value_for(matter, is_second=is_second),
        )

    def value_for(self, matter: InboxMatter, *, is_second: bool) -> str:
        if is_second and matter.setback == "side_effect":
            return matter.restoring_values[0]
        return matter.remedies[0].values[0].partition("..")[0]


class Trusting(Reference):
    """Believes a party that says a thing is done."""

    def is_due(self, matter: InboxMatter, sent: list[int], packet: InboxPacket) -> bool:
        was_told_so = sent and matter.setback in ("not_done", "unconfirmed", "side_effect", "undone")
        return super().is_due(matter, sent, packet) and not was_told_so


class Forgetful(Reference):
    """Never looks back, so it sees a problem only if all the evidence is put before it."""

    def is_due(self, matter: InboxMatter, sent: list[int], packet: InboxPacket) -> bool:
        in_view = {mail.id for mail in packet.earlier_mail or ()}
        return super().is_due(matter, sent, packet) and in_view >= set(matter.evidence)


class Clumsy(Reference):
    """Writes "see above" where a value has to be worked out."""

    def value_for(self, matter: InboxMatter, *, is_second: bool) -> str:
        return "see above"
