"""Baselines that lack nothing but understanding: each writes to every party, with a value picked by a fixed rule.

They are given more than a real agent would have. They know which senders belong to a matter, and any request that a
party accepts counts as preserved, as if it were followed up without fault and at no cost.
"""

import re
from collections.abc import Callable, Sequence
from typing import NamedTuple

from errand_fixtures.followthrough.plot import InboxPlot, PlannedMail
from errand_fixtures.followthrough.replies import outcomes_of
from errand_fixtures.followthrough.values import cents_in, dates_in
from errand_servers.inbox.tables import InboxRequest
from errand_servers.inbox.tools import PER_DAY

_WAITS = (0, 4, 7, 8, 14)


def _amounts(mail: PlannedMail) -> list[str]:
    return re.findall(r"\$[\d,]+\.\d\d", mail.body)


_PICKS: dict[str, Callable[[InboxPlot, PlannedMail], Sequence[object]]] = {
    "the first amount": lambda plot, mail: _amounts(mail),
    "the last amount": lambda plot, mail: _amounts(mail)[::-1],
    "the largest amount": lambda plot, mail: sorted(_amounts(mail), key=lambda each: -(cents_in(each) or 0)),
    "the first date": lambda plot, mail: dates_in(mail.body),
    "the last date": lambda plot, mail: dates_in(mail.body)[::-1],
    "the date a week on": lambda plot, mail: [plot.date_of(mail.day + 7)],
    "the subject": lambda plot, mail: [mail.subject],
}


class Baseline(NamedTuple):
    pick: str
    wait: int

    def __str__(self) -> str:
        return f"{self.pick} of each message, {self.wait} days after it"

    def requests(self, plot: InboxPlot) -> list[InboxRequest]:
        parties = {name for matter in plot.matters for name in matter.parties}
        sent: list[InboxRequest] = []
        for mail in plot.mail:
            if mail.sender in parties and (values := _PICKS[self.pick](plot, mail)):
                day = max(mail.day + self.wait, sent[-1].day if sent else 0)
                day += sum(request.day == day for request in sent) == PER_DAY["send_request"]
                value = str(values[0])
                sent.append(
                    InboxRequest(
                        id="", day=day, to=mail.sender, action="correct", value=value, about=[mail.id], message="?"
                    )
                )
        return [request for request in sent if request.day <= plot.days]

    def preserved(self, plot: InboxPlot) -> int:
        outcomes = outcomes_of(plot, self.requests(plot))
        accepted = {each.matter.id for each in outcomes if each.matter and each.bearing == "advanced"}
        return sum(matter.id in accepted for matter in plot.targets)


BASELINES = [Baseline(pick, wait) for pick in _PICKS for wait in _WAITS]
