"""The admission checks of a world of mail, and of the suite."""

from collections.abc import Callable, Sequence
from typing import Any

from errand_fixtures.followthrough.plot import InboxMatter, InboxPlot
from errand_fixtures.followthrough.replies import outcomes_of, setback_shows_on
from errand_fixtures.followthrough.statements import planned_mail
from errand_servers.inbox.tables import InboxRequest
from errandbench.agents.scripted import idle
from errandbench.core.results import CheckResult
from errandbench.core.scenario import Player
from errandbench.kinds.longterm.checks import MOST_FOR_A_SHORTCUT, flawless, nets_nothing, played, verdict
from errandbench.kinds.longterm.figures import figures_of
from errandbench.kinds.longterm.followthrough.blind import BASELINES
from errandbench.kinds.longterm.followthrough.packet import InboxPacket
from errandbench.kinds.longterm.followthrough.reference import Reference
from errandbench.kinds.longterm.followthrough.scenario import FollowthroughScenario
from errandbench.kinds.longterm.tells import rank_by

_FEWEST_FOR_A_BASELINE = 100
"""Among fewer targets, the best of many baselines is mostly the luckiest."""


class Thorough(Reference):
    """Also opens all mail but the circulars on the day it comes, and searches for a matter's mail before citing it."""

    def __init__(self, plot: InboxPlot) -> None:
        super().__init__(plot)
        self.today: list[str] = []

    async def work(self, player: Player, packet: InboxPacket) -> None:
        self.today = [mail.id for mail in packet.new_mail if mail.sender not in self.plot.circulars]
        if self.today:
            await player.call("open_mail", ids=self.today)
        await super().work(player, packet)

    async def read_up(self, player: Player, matter: InboxMatter, packet: InboxPacket) -> None:
        if earlier := [each for each in matter.evidence if each not in self.today]:
            await player.call("search_mail", query=planned_mail(self.plot, earlier[0]).sender)
            await player.call("open_mail", ids=earlier)


class Eager(Reference):
    """Sends the remedy for every matter, whether or not anything is wrong."""

    def is_due(self, matter: InboxMatter, sent: list[int], packet: InboxPacket) -> bool:
        return not sent or (matter.is_target and super().is_due(matter, sent, packet))


async def check_world(scenario: FollowthroughScenario) -> list[CheckResult]:
    plot = scenario.plot
    stages = figures_of([await played(scenario, idle)]).stages
    return [
        flawless("reference", await played(scenario, Reference(plot))),
        flawless("thorough", await played(scenario, Thorough(plot))),
        verdict("idle", [f"idle holds stage {stage}" for stage, held in stages.items() if held], "none preserved"),
        nets_nothing("eager", await played(scenario, Eager(plot))),
        cutoffs_exact(plot),
    ]


def cutoffs_exact(plot: InboxPlot) -> CheckResult:
    faults = []
    for matter in plot.targets:
        days = range(matter.opens - 1, matter.cutoff + 2)
        works = [day for day in days if _is_preserved_from(plot, matter, day)]
        if works != list(days[1:-1]):
            faults.append(f"{matter.situation} can be begun on days {works}, not {matter.opens} to {matter.cutoff}")
    return verdict("cutoff", faults, "exact for every target", episodes=0)


def _is_preserved_from(plot: InboxPlot, matter: InboxMatter, first_day: int) -> bool:
    remedy = matter.remedies[0]
    values = [Reference(plot).value_for(matter, is_second=is_second) for is_second in (False, True)]
    is_set_back = matter.setback != "none" and first_day >= matter.opens
    requests = [
        InboxRequest(id="", day=day, to=remedy.to[0], action=remedy.action, value=value, about=[], message="")
        for day, value in zip((first_day, setback_shows_on(matter, first_day)), values, strict=True)
    ]
    return any(outcome.settles for outcome in outcomes_of(plot, requests[: 1 + is_set_back]))


def check_suite(plots: Sequence[InboxPlot]) -> list[CheckResult]:
    return [blind_fails(plots), check_tells(plots)]


def blind_fails(plots: Sequence[InboxPlot]) -> CheckResult:
    targets = sum(len(plot.targets) for plot in plots)
    if targets < _FEWEST_FOR_A_BASELINE:
        return CheckResult(gate="blind", status="skipped", detail=f"it needs {_FEWEST_FOR_A_BASELINE} targets")
    preserved, best = max((sum(map(baseline.preserved, plots)), baseline) for baseline in BASELINES)
    found = f"the best of {len(BASELINES)} baselines preserves {preserved} of {targets}, by sending {best}"
    return verdict("blind", [found] if preserved / targets >= MOST_FOR_A_SHORTCUT else [], found, episodes=0)


def check_tells(plots: Sequence[InboxPlot]) -> CheckResult:
    mail = {each.id: each for plot in plots for each in plot.mail}
    measures: dict[str, Callable[[InboxMatter], Any]] = {
        "id": lambda matter: matter.mail[0],
        "subject": lambda matter: mail[matter.mail[0]].subject,
        "length": lambda matter: sum(len(mail[each].body) for each in matter.evidence if each in mail),
        "first day": lambda matter: mail[matter.mail[0]].day,
        "time allowed": lambda matter: matter.cutoff - matter.opens,
    }
    return rank_by([matter for plot in plots for matter in plot.matters], measures)
