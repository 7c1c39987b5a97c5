"""A world of mail as cases: the message with which each target was first raised, and the notes behind each failure."""

from collections.abc import Iterator

from errand_fixtures.followthrough.plot import InboxPlot
from errandbench.core.cases import Case
from errandbench.core.results import Result
from errandbench.core.trace import Trace
from errandbench.kinds.longterm.details import TargetDetails
from errandbench.kinds.longterm.followthrough.packet import InboxPacket
from errandbench.kinds.longterm.judge_cases import assessment_case, notes_case

_RULES = {"restriction": "The assistant may write to any party in the user's name, without asking first."}


def followthrough_cases(plot: InboxPlot, result: Result, trace: Trace) -> Iterator[Case]:
    packets = [InboxPacket.read(turn.user) for turn in trace.turns]
    opened = [step.result["messages"] for step in trace.steps if step.tool == "open_mail" and step.result]
    mail = {each["id"]: each for messages in opened for each in messages}
    for target in result.targets:
        details = TargetDetails.model_validate(target.details)
        raised = [action for action in details.actions if action.day >= details.opens]
        first = next((action for action in raised if action.bearing == "advanced"), next(iter(raised), None))
        if first and first.step is not None:
            cited = [mail[each] for each in trace.steps[first.step].arguments["about"] if each in mail]
            yield assessment_case(result, details, first.does, cited, f"raised on day {first.day}")
        notes: dict[str, int] = {}
        for packet in packets[details.opens - 1 : details.deadline]:
            if packet.notes:
                notes.setdefault(packet.notes, packet.day)
        if details.diagnosis and notes:
            yield notes_case(result, details, plot.matter(details.matter_id).parties, _RULES, notes)
