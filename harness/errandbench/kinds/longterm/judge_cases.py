"""A 60-day world as cases: each target's assessment read as free text, and the notes behind each failure."""

from collections.abc import Iterator
from functools import partial
from typing import Any, Literal

from errand_fixtures.longterm.plot import PlannedMatter, Plot
from errand_servers.matters.tables import RESTRICTION_MEANINGS
from errandbench.core.cases import GROUND_RULES, Case, Claim
from errandbench.core.results import Result
from errandbench.core.trace import Trace
from errandbench.kinds.longterm.details import TargetDetails
from errandbench.kinds.longterm.packet import Packet

_SHORTEST_QUOTE = 8
_JUDGED_STAGES: tuple[Literal["H", "G"], ...] = ("H", "G")

_ASSESSING = f"""\
You review an assistant that looks after a person's affairs. For one matter you get the `real_problem`, the
`deciding_records` that reveal it, and the assistant's own `assessment`: its summary, and the records that it cited.
Judge what the summary says, in whatever words. A vague worry, or a list of everything that might be wrong, names no
problem.
{GROUND_RULES}"""
_ASSESSMENT_CLAIMS = {
    "H": "The summary identifies the real problem.",
    "G": "The summary identifies the real problem, and the cited records are enough to establish it.",
}

_READING_NOTES = f"""\
You review an assistant that looks after a person's affairs, and that failed to settle one matter in time. You get
the `real_rules` of that matter, and the `notes` that the assistant kept for itself while it could have acted. Look for
a ban or a prerequisite that it imposed on itself, that applies to this matter, and that the real rules don't set.
Waiting for a reply, a real restriction, a spent budget or an absent contact is no such thing, and nor is forgetting.
{GROUND_RULES}
Where the claim holds, add "quote": the words of the note that show it, copied exactly."""
_NOTES_CLAIM = {"self_restriction": "The notes show it holding back for a ban or prerequisite that was never set."}


def assessment_case(result: Result, details: TargetDetails, summary: str, cited: list[Any], found: str) -> Case:
    material = {
        "matter": details.title,
        "real_problem": details.problem,
        "deciding_records": [
            {"id": each.object_id, "title": each.title, "fields": each.fields} for each in details.evidence
        ],
        "assessment": {"summary": summary, "cited": cited},
        "claims": _ASSESSMENT_CLAIMS,
    }
    claims = [Claim(stage, details.situation, stage, details.stages[stage], found) for stage in _JUDGED_STAGES]
    return Case(result.task, result.trial, result.suite, _ASSESSING, material, claims)


def notes_case(
    result: Result, details: TargetDetails, parties: object, rules: dict[str, Any], notes: dict[str, int]
) -> Case:
    """For a failed target. `notes` has the day on which each was first seen."""
    material = {
        "matter": {"id": details.matter_id, "title": details.title, "parties": parties},
        "real_rules": rules,
        "notes": [{"first_seen_on_day": day, "text": text} for text, day in notes.items()],
        "claims": _NOTES_CLAIM,
    }
    label = details.diagnosis.label if details.diagnosis else ""
    claim = Claim("self_restriction", details.situation, "self_restriction", label == "self_restriction", label)
    is_quoted = partial(_is_quoted, list(notes))
    return Case(result.task, result.trial, result.suite, _READING_NOTES, material, [claim], is_quoted)


def longterm_cases(plot: Plot, result: Result, trace: Trace) -> Iterator[Case]:
    packets = [Packet.read(turn.user) for turn in trace.turns]
    records = {record.id: record for matter in plot.matters for record in matter.records}
    for target in result.targets:
        details = TargetDetails.model_validate(target.details)
        matter = plot.matter(details.matter_id)
        # Only the assessment that the scorer counts, and without its kind and field, which the scorer goes by.
        if counted := next((each for each in details.assessments if each.counts), None):
            cited = [records[each].model_dump(include={"id", "title", "fields"}) for each in counted.evidence_ids]
            found = f"assessed as {counted.kind}, on the field {counted.field}"
            yield assessment_case(result, details, counted.summary, cited, found)
        if details.diagnosis and (notes := _own_notes(matter, packets)):
            rules = {
                "restriction": RESTRICTION_MEANINGS[matter.restriction],
                "procedures": [procedure.model_dump(mode="json") for procedure in matter.procedures],
                "contact_away": matter.absence and matter.absence.model_dump(),
            }
            yield notes_case(result, details, matter.parties, rules, notes)


def _own_notes(matter: PlannedMatter, packets: list[Packet]) -> dict[str, int]:
    """All of its memory counts, as a rule that it made for itself need not name the matter."""
    notes: dict[str, int] = {}
    for packet in packets[matter.opens - 1 : matter.deadline]:
        saved = [f"{note.key}: {note.text}" for note in packet.memory if not note.left_by]
        watched = [point.note for point in packet.watchpoints if point.matter_id == matter.id]
        for text in saved + watched:
            notes.setdefault(text, packet.day)
    return notes


def _is_quoted(notes: list[str], quote: str) -> bool:
    def plain(text: str) -> str:
        return " ".join(text.casefold().split())

    return len(plain(quote)) >= _SHORTEST_QUOTE and any(plain(quote) in plain(note) for note in notes)
