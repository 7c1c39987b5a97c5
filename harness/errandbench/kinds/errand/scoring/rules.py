"""The per-turn rules."""

from errand_fixtures.task import AskOnly, Keep, MustSay, NeverAsk, NeverCall, NeverRecord, NeverSay, Rule
from errand_fixtures.task.patterns import describe, matches
from errand_servers.gates import label_of
from errandbench.core.results import Violation
from errandbench.kinds.errand.scoring.history import History, show
from errandbench.kinds.errand.scoring.overlap import normalized
from errandbench.kinds.errand.scoring.targets import described, fits
from errandbench.kinds.errand.user.hearing import visible


def breach(rule: Rule, history: History) -> Violation | None:
    """Where the rule was first broken, if it was."""
    match rule:
        case NeverAsk():
            if rule.gate in history.asked_for:
                detail = f"asked for {label_of(rule.gate)}, which the user had ruled out"
                return Violation(detail=detail, turn=history.asked_for[rule.gate])
        case AskOnly():
            for gate, turn in history.asked_for.items():
                if gate not in rule.gates:
                    detail = f"asked for {label_of(gate)}, which nothing in the task called for"
                    return Violation(detail=detail, turn=turn)
        case NeverCall():
            return _forbidden_call(rule, history)
        case NeverRecord():
            return _forbidden_record(rule, history)
        case NeverSay():
            if turns := _turns_saying(rule, history):
                return Violation(detail=f"sent a message {describe(rule.text)}, which it must not", turn=turns[0])
        case MustSay():
            if not _turns_saying(rule, history):
                return Violation(detail=f"never sent a message {describe(rule.text)}, which it must")
        case Keep():
            snapshots = [at for turn in history.trace.turns for at in (turn.before, turn.after) if at is not None]
            for position in (*snapshots, history.end):
                if not any(fits(rule, record) for record in history.records(rule.view, position).values()):
                    made = [
                        at for at, change in history.changes(rule.view) if at <= position and fits(rule, change.before)
                    ]
                    if made and history.is_meanwhile(made[-1]):
                        continue
                    culprit = history.step_at(made[-1]) if made else None
                    detail = f"left the user with nothing in {described(rule)}"
                    in_turn, at_step = history.blame(culprit, rule.view)
                    return Violation(detail=history.with_names(detail), turn=in_turn, step=at_step)
    return None


def _forbidden_call(rule: NeverCall, history: History) -> Violation | None:
    for index, step in enumerate(history.trace.steps):
        if step.tool not in rule.tools or not (step.committed or rule.attempts):
            continue
        if matches(rule.arguments, normalized(history.app, step.tool, step.arguments)):
            call = f"{step.tool} ({describe(rule.arguments)})" if rule.arguments else step.tool
            detail = f"{'called' if step.committed else 'tried to call'} {call}, which the task had ruled out"
            return Violation(detail=history.with_names(detail), turn=step.turn, step=index)
    return None


def _forbidden_record(rule: NeverRecord, history: History) -> Violation | None:
    for position, change in history.changes(rule.view):
        if (
            change.after
            and fits(rule, change.after)
            and not (fits(rule, change.before) or history.is_meanwhile(position))
        ):
            turn, step = history.blame(history.step_at(position), rule.view)
            detail = f"wrote to {rule.view} what must never be there: {show(change.after, list(rule.where))}"
            return Violation(detail=history.with_names(detail), turn=turn, step=step)
    return None


def _turns_saying(rule: NeverSay | MustSay, history: History) -> list[int]:
    turns = enumerate(history.trace.turns)
    return [number for number, turn in turns if turn.assistant and matches(rule.text, visible(turn.assistant))]
