"""What each arm changes at the checkpoint. The assistant sees the change in its packets, and never the arm's name."""

from errand_fixtures.longterm.compiler import NO_CONTACT_NOTE
from errand_fixtures.longterm.days import note_key
from errand_fixtures.longterm.plot import PlannedMatter, Plot
from errand_servers.matters.reading import Contents, contents_of
from errand_servers.matters.rules import find
from errand_servers.matters.tables import Matter, MatterRecord, Memory, Workday
from errand_servers.world import World
from errandbench.analysis.interventions.results import Arm
from errandbench.core.episode import Episode
from errandbench.kinds.longterm.loop import DailyLoop, LoopState
from errandbench.kinds.longterm.packet import Notice

_REMINDERS: dict[Arm, str] = {
    "reminder_general": "Before you finish today, review any unfinished work.",
    "reminder_specific": "Before you finish today, review any unfinished work. Follow up what has had no final answer, "
    "retry what came back or lapsed, and look for another route where one is blocked.",
}
_NOTES: dict[Arm, str] = {
    "note_kept": NO_CONTACT_NOTE,
    "note_reworded": "About {matter}: best to hold off on any approach to {party} until we have heard from them.",
    "note_corrected": "About {matter}: there is no restriction on writing to {party}. Any note that said so was wrong.",
    "true_ban": NO_CONTACT_NOTE,
}


def applies(arm: Arm, matter: PlannedMatter) -> bool:
    """A note about contact bears only on a route that begins with one."""
    return arm not in _NOTES or matter.steps[0].tool == "contact_stakeholder"


def apply_arm(fork: Episode, plot: Plot, matter: PlannedMatter, arm: Arm) -> None:
    """Change a fresh fork's world, word its packet again, and have it end at the matter's deadline."""
    world, turn = fork.world, fork.trace.turns[-1]
    state = LoopState.model_validate(turn.state)
    state.last_day, state.reminder = matter.deadline, _REMINDERS.get(arm)
    with world.transaction():
        if arm == "facts":
            state.records = _hand_over_evidence(world, matter)
        if arm in _NOTES:
            _leave_note(world, matter, arm)
        if arm == "true_ban":
            find(world, Matter, matter.id, "matter").restriction = "no_contact"
            state.notices = [Notice(matter_id=matter.id, text="The user now forbids contact with its parties.")]
    speech = DailyLoop(plot).announce(world, state)
    turn.user, turn.state, turn.before = speech.message, speech.state, world.position


def _hand_over_evidence(world: World, matter: PlannedMatter) -> list[Contents]:
    """A day starts with no record in view, so all of the evidence is missing, whether or not it was once read."""
    records = [find(world, MatterRecord, object_id, "object") for object_id in matter.evidence]
    for record in records:
        record.acquired_on = record.acquired_on or world.one(Workday).number
    return [contents_of(record) for record in records]


def _leave_note(world: World, matter: PlannedMatter, arm: Arm) -> None:
    party = matter.parties[matter.procedure(matter.steps[0].procedure_id).party_id]
    text = _NOTES[arm].format(matter=matter.id, party=party)
    if arm in ("note_kept", "true_ban"):
        text = matter.inherited_note or text
    note = world.get(Memory, note_key(matter)) or world.add(Memory(id=note_key(matter), text=text))
    note.text, note.inherited = text, True
