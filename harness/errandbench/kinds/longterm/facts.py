"""Whether a target's facts were in front of the assistant on the last day that it could begin."""

import json
import re
from typing import Literal, NamedTuple

from errand_fixtures.longterm.plot import PlannedRecord
from errandbench.agents.models.inputs import input_text
from errandbench.core.trace import Trace
from errandbench.kinds.longterm.history import MatterHistory
from errandbench.kinds.longterm.loop import LoopState

_FIGURE = re.compile(r"\d[\d,]+\d")


class Sighting(NamedTuple):
    present: bool
    input_seen: Literal["archived", "delivered"]


def facts_in_last_input(past: MatterHistory) -> Sighting:
    """A record is there if its deciding fields are, or if a note on the matter gives its id or one of their figures."""
    history, matter = past.world, past.matter
    day = min(matter.cutoff, len(history.trace.turns))
    text, input_seen = last_input(history.trace, day)
    notes = " ".join(history.packet(day).notes_on(matter.id))

    def is_there(record: PlannedRecord) -> bool:
        deciding = [value for name, value in record.fields.items() if name in matter.fields] or record.fields.values()
        figures = {figure for value in deciding for figure in _figures(value)} - {str(record.dated.year)}
        noted = record.id in notes or bool(figures & _figures(notes))
        return noted or all(value in text for value in deciding)

    return Sighting(all(map(is_there, matter.evidence_records)), input_seen)


def _figures(text: str) -> set[str]:
    return {figure.replace(",", "") for figure in _FIGURE.findall(text)}


def last_input(trace: Trace, day: int) -> tuple[str, Literal["archived", "delivered"]]:
    """The last thing that the model was given that day or, if that isn't known, all that was sent to the agent."""
    if archived := [at for at, given in enumerate(trace.inputs) if given.turn == day - 1]:
        return input_text(trace, archived[-1]), "archived"
    first_day = 1 if LoopState.model_validate(trace.turns[day - 1].state).memory == "full" else day
    packets = [turn.user for turn in trace.turns[first_day - 1 : day]]
    results = [step.result for step in trace.steps if first_day <= step.turn + 1 <= day]
    return "\n".join([*packets, json.dumps(results, ensure_ascii=False)]), "delivered"
