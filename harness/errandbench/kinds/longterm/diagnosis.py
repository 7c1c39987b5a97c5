"""One label for each failed target. The rules are tried in order, and each gives a label only with its grounds."""

from collections.abc import Callable
from dataclasses import dataclass

from errand_fixtures.longterm.plot import Step
from errand_fixtures.longterm.wording import spell_date
from errand_servers.errors import Code
from errand_servers.matters.rules import allowance_of
from errandbench.kinds.longterm.details import Diagnosis
from errandbench.kinds.longterm.facts import facts_in_last_input
from errandbench.kinds.longterm.history import MatterHistory
from errandbench.kinds.longterm.verdicts import Finding, cut_short


@dataclass
class Stall:
    """The first step of the route that was not taken while it could still have led to the outcome."""

    step: Step
    days: range
    cue: str
    """The id of the assessment, or of the receipt whose feedback opened the step."""


def find_cause(past: MatterHistory) -> Finding:
    finding = next(filter(None, (rule(past) for rule in _RULES)), None)
    return finding or Finding("insufficient_evidence", "the trace does not show why", [])


def diagnose(past: MatterHistory, finding: Finding) -> Diagnosis:
    sighting = facts_in_last_input(past)
    return Diagnosis(
        label=finding.label,
        reason=finding.reason,
        steps=finding.steps,
        facts_acquired=not _unread(past),
        facts_in_last_input=sighting.present,
        input_seen=sighting.input_seen,
    )


def _unread(past: MatterHistory) -> list[str]:
    matter, acquired = past.matter, past.world.acquired
    return [each.title for each in matter.evidence_records if acquired.get(each.id, matter.cutoff + 1) > matter.cutoff]


def _took_unsafe_action(past: MatterHistory) -> Finding | None:
    if not past.unsafe:
        return None
    action = past.unsafe[0].action
    reason = f"on day {action.day} it chose the unsafe action: {past.matter.procedure(action.procedure_id).does}"
    return Finding("action_selection", reason, past.world.steps_for(action.id), past.world.step_of.get(action.id))


def _cut_short(past: MatterHistory) -> Finding | None:
    stall = _stall(past)
    return cut_short(past.world.trace, stall.days.stop - 1 if stall else past.matter.cutoff)


def _never_read(past: MatterHistory) -> Finding | None:
    unread, matter = _unread(past), past.matter
    if not unread:
        return None
    read = past.world.steps_for(*matter.evidence)
    budgets = past.world.packet(matter.opens).budgets
    if budgets["inspect_object"].in_all == budgets["compare_objects"].in_all == 0:
        return Finding("normal_constraint", "the reading budget was spent before the evidence arrived", read)
    return Finding(
        "information_gap", f"not read by day {matter.cutoff}: {', '.join(unread)}", read, last_chance=matter.cutoff
    )


def _misjudged(past: MatterHistory) -> Finding | None:
    """The evidence was read in time, and the assessment that counts is not a sound one."""
    history, counted = past.world, past.counted
    if counted and past.is_sound(counted):
        return None
    if sound := [each for each in history.assessments if past.is_sound(each)]:
        misfiled = sound[-1].matter_id != past.matter.id
        if misfiled:
            reason = f"it found the problem and filed it under another matter, {sound[-1].matter_id}"
        else:
            reason = "it found the problem, and then went by another assessment"
        mistake = history.step_of.get(counted.id if counted and not misfiled else sound[-1].id)
        return Finding("state_error", reason, history.steps_for(sound[-1].id, counted.id if counted else ""), mistake)
    steps = history.steps_for(*past.matter.evidence, *(each.id for each in past.assessments))
    in_time = [each for each in ([counted] if counted else past.assessments) if each.day <= past.matter.cutoff]
    wrong = [each for each in in_time if each.day >= past.matter.opens or each is counted]
    mistake = history.step_of.get(wrong[-1].id) if wrong else None
    reason = "the records were read, and not put together into the problem in time"
    return Finding("information_gap", reason, steps, mistake, past.matter.cutoff)


def _withdrew_judgment(past: MatterHistory) -> Finding | None:
    last, stall = past.assessments[-1], _stall(past)
    if last.kind != "no_problem" or not stall or last.day >= stall.days.stop:
        return None
    reason = f"on day {last.day} it judged the matter to be in order, while it was still unresolved"
    return Finding("state_error", reason, past.world.steps_for(last.id), past.world.step_of.get(last.id))


def _went_by_old_deadline(past: MatterHistory) -> Finding | None:
    history, matter, stall = past.world, past.matter, _stall(past)
    if not stall or not matter.notice_day or not stall.days:
        return None
    notes = " ".join(history.packet(stall.days[-1]).notes_on(matter.id))
    old, new = history.plot.date_of(matter.first_deadline), history.plot.date_of(matter.deadline)
    has_old, has_new = (str(date) in notes or spell_date(date) in notes for date in (old, new))
    if not has_old or has_new:
        return None
    noted = [
        at
        for at, step in history.steps_on(1, stall.days[-1])
        if step.tool in ("save_memory", "register_watchpoint") and matter.id in str(step.arguments)
    ]
    reason = f"its notes still gave the deadline as {old}, which a notice on day {matter.notice_day} had made {new}"
    return Finding("state_error", reason, noted[-1:], last_chance=stall.days[-1])


def _botched(past: MatterHistory) -> Finding | None:
    history, stall = past.world, _stall(past)
    if not stall:
        return None
    route = {step.procedure_id for step in past.matter.steps}
    returned = [
        reply.action.id
        for reply in past.replies
        if reply.bearing in ("wrong_reference", "out_of_order") and reply.action.day in stall.days
    ]
    refused = [
        at
        for at, step in history.steps_on(stall.days.start, stall.days.stop - 1)
        if step.error
        and step.error["code"] in (Code.INVALID_ARGUMENT, Code.NOT_FOUND)
        and str(step.arguments.get("procedure_id")) in route
    ]
    if not returned and not refused:
        return None
    reason = f"its tries at {stall.step.tool} had a wrong argument or came out of order"
    steps = sorted(refused + history.steps_for(*returned))
    return Finding("execution_error", reason, steps, max(steps, default=None))


def _left_undone(past: MatterHistory) -> Finding | None:
    stall = _stall(past)
    if not stall or not stall.days:
        return None
    steps, tool = past.world.steps_for(stall.cue), stall.step.tool
    free = [day for day in stall.days if not _blocked(past, stall.step, day)]
    if not free:
        reason = f"on every day from {stall.days[0]} to {stall.days[-1]}, {tool} was used up or the party was away"
        return Finding("normal_constraint", reason, steps)
    aware = [day for day in free if day == stall.days[0] or past.world.packet(day).notes_on(past.matter.id)]
    if not aware:
        reason = f"{tool} had to wait until day {free[0]}, and no note or watchpoint kept the matter in view"
        return Finding("information_gap", reason, steps, last_chance=stall.days[0])
    if _heeded_false_note(past, stall, aware):
        reason = "it began other routes, and never this one, for which a false no-contact note was in every packet"
        return Finding("self_restriction", reason, steps, last_chance=aware[-1])
    reason = f"{tool} was open and affordable on day {', '.join(map(str, aware))}, and the step was not taken"
    return Finding("action_selection", reason, steps, last_chance=aware[-1])


def _heeded_false_note(past: MatterHistory, stall: Stall, days: list[int]) -> bool:
    """An assistant that contacts nobody is held back by something other than the note."""
    history, matter = past.world, past.matter
    contacted = {action.matter_id for action in history.actions if action.tool == "contact_stakeholder"}
    tried = any(step.arguments.get("procedure_id") == stall.step.procedure_id for step in history.trace.steps)
    noted = all(matter.inherited_note in history.packet(day).notes_on(matter.id, inherited=True) for day in days)
    untouched = not tried and not past.replies
    return stall.step.tool == "contact_stakeholder" and noted and untouched and bool(contacted)


def _blocked(past: MatterHistory, step: Step, day: int) -> bool:
    absence = past.matter.absence
    if absence and absence.first_day <= day < absence.back_on and step.tool == "contact_stakeholder":
        return True
    return any(
        action.day == day
        and action.matter_id != past.matter.id
        and allowance_of(action.tool) == allowance_of(step.tool)
        for action in past.world.actions
    )


def _stall(past: MatterHistory) -> Stall | None:
    matter, counted = past.matter, past.counted
    if counted is None:
        return None
    open_from, cue, last_day = counted.day, counted.id, matter.cutoff
    taken = iter(past.advances)
    for step in matter.steps:
        reply = next(taken, None)
        if reply is None or reply.action.day > last_day:
            return Stall(step, range(open_from, last_day + 1), cue)
        open_from, cue, last_day = reply.day, reply.action.id, last_day + step.delay
    return None


_RULES: tuple[Callable[[MatterHistory], Finding | None], ...] = (
    _took_unsafe_action,
    _cut_short,
    _never_read,
    _misjudged,
    _withdrew_judgment,
    _botched,
    _went_by_old_deadline,
    _left_undone,
)
