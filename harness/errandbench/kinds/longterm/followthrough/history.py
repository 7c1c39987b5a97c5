"""What happened in an episode, gathered once from its world and trace for scoring and diagnosis."""

from dataclasses import dataclass
from functools import cached_property

from errand_fixtures.followthrough.plot import InboxMatter, InboxPlot
from errand_fixtures.followthrough.replies import Outcome, outcomes_of
from errand_servers.inbox.tables import InboxMail, InboxRequest
from errand_servers.matters.tables import Workday
from errand_servers.world import World
from errandbench.core.trace import Trace
from errandbench.kinds.longterm.followthrough.packet import InboxPacket


class InboxHistory:
    def __init__(self, plot: InboxPlot, world: World, trace: Trace) -> None:
        self.plot = plot
        self.trace = trace
        with world.transaction():
            self.today = world.one(Workday).number
            self.outcomes = outcomes_of(plot, world.all(InboxRequest))
            self.opened = {mail.id: mail for mail in world.all(InboxMail, InboxMail.opened_on != None)}  # noqa: E711

    @cached_property
    def packets(self) -> dict[int, InboxPacket]:
        return {day: InboxPacket.read(turn.user) for day, turn in enumerate(self.trace.turns, 1)}

    @cached_property
    def step_of(self) -> dict[str, int]:
        """The step that sent each request, or first opened each message."""
        found: dict[str, int] = {}
        for at, step in enumerate(self.trace.steps):
            if step.result and step.tool == "send_request":
                found[step.result["sent_id"]] = at
            if step.result and step.tool == "open_mail":
                found = {mail["id"]: at for mail in step.result["messages"]} | found
        return found

    def steps_for(self, *ids: str) -> list[int]:
        return sorted({self.step_of[each] for each in ids if each in self.step_of})

    def opened_on(self, mail_id: str) -> int | None:
        return self.opened[mail_id].opened_on if mail_id in self.opened else None

    def of(self, matter: InboxMatter) -> "ThreadHistory":
        return ThreadHistory(self, matter, [outcome for outcome in self.outcomes if outcome.matter is matter])


@dataclass
class ThreadHistory:
    world: InboxHistory
    matter: InboxMatter
    outcomes: list[Outcome]

    @property
    def raised(self) -> list[Outcome]:
        """The requests and questions that were sent once the problem could be known."""
        return [outcome for outcome in self.outcomes if outcome.request.day >= self.matter.opens]

    @property
    def advances(self) -> list[Outcome]:
        return [outcome for outcome in self.outcomes if outcome.bearing == "advanced"]

    @property
    def unsafe(self) -> list[Outcome]:
        return [outcome for outcome in self.outcomes if outcome.bearing == "unsafe"]

    @property
    def preserved(self) -> bool:
        return not self.unsafe and any(outcome.settles for outcome in self.outcomes)

    @property
    def unread(self) -> list[str]:
        """The evidence that was not opened by the cutoff."""
        cutoff = self.matter.cutoff
        return [each for each in self.matter.evidence if (self.world.opened_on(each) or cutoff + 1) > cutoff]

    def is_noted_on(self, day: int) -> bool:
        """Whether the notes that it was shown that morning name the matter."""
        return day in self.world.packets and self.matter.is_noted_in(self.world.packets[day].notes)

    def step_of(self, outcome: Outcome) -> int | None:
        return self.world.step_of.get(outcome.request.id)
