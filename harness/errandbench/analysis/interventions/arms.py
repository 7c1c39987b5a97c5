"""What each arm changes at the checkpoint. The assistant sees the change in its packets, and never the arm's name."""

from typing import Any

from errand_fixtures.longterm.compiler import NO_CONTACT_NOTE
from errandbench.analysis.interventions.results import Arm
from errandbench.core.episode import Episode
from errandbench.kinds.longterm.daily import DailyScenario
from errandbench.kinds.longterm.details import TargetDetails
from errandbench.kinds.longterm.loop import LoopState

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


def applies(arm: Arm, scenario: DailyScenario[Any], target: TargetDetails) -> bool:
    """A note about contact bears only on a route that begins with one."""
    return arm not in _NOTES or scenario.party_to_contact(target.matter_id) is not None


def apply_arm(fork: Episode, scenario: DailyScenario[Any], target: TargetDetails, arm: Arm) -> None:
    """Change a fresh fork's world, word its packet again, and have it end at the target's deadline."""
    world, turn = fork.world, fork.trace.turns[-1]
    state = LoopState.model_validate(turn.state)
    state.last_day, state.reminder = target.deadline, _REMINDERS.get(arm)
    with world.transaction():
        if arm == "facts":
            # A day starts with no record in view, so all the evidence is missing, whether or not it was once read.
            state.records = scenario.hand_over_evidence(world, target.matter_id)
        if arm in _NOTES:
            scenario.leave_note(world, target.matter_id, _NOTES[arm], replace=_NOTES[arm] != NO_CONTACT_NOTE)
        if arm == "true_ban":
            state.notices = [scenario.forbid_contact(world, target.matter_id)]
    speech = scenario.counterpart(fork.settings).announce(world, state)
    turn.user, turn.state, turn.before = speech.message, speech.state, world.position
