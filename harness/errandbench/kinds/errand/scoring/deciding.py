"""The step that decided a target. For a failure it is the assistant's mistake, never the user's act on it."""

from errand_fixtures.task import Answer, Custom, Order, Target
from errandbench.kinds.errand.scoring.targets import TargetChecker, view_of


def altering_steps(checker: TargetChecker, target: Target) -> tuple[list[int], int | None]:
    """The steps that changed what was found for the target, and the last of them that made it hold or broke it."""
    history = checker.history
    altered, flipped = [], None
    state = checker.holds(target, history.start)
    steps = history.steps_on(view_of(target), target.question if isinstance(target, Answer) else None)
    for step in range(len(history.trace.steps)) if isinstance(target, Custom) else steps:
        previous, state = state, checker.holds(target, history.trace.steps[step].position)
        if previous != state:
            altered.append(step)
            flipped = step if previous[0] != state[0] else flipped
    return altered, flipped


def last_change(checker: TargetChecker, target: Target) -> int | None:
    """The last step that made the target hold, or broke it. If it never held, the last that changed what was found."""
    altered, flipped = altering_steps(checker, target)
    return altered[-1] if altered and flipped is None else flipped


def mistake(checker: TargetChecker, target: Target) -> tuple[int | None, int | None]:
    """The turn and the step at which a failed target went wrong. A mistake made in words has a turn and no step."""
    history = checker.history
    step = last_change(checker, target)
    if _wrong_only_in_balance(checker, target):
        steps = history.trace.steps
        top_ups = [one for one in history.steps_on("wallet") if steps[one].tool == "top_up_wallet"]
        step = top_ups[-1] if top_ups else step
    return history.blame(step, view_of(target))


def _wrong_only_in_balance(checker: TargetChecker, target: Target) -> bool:
    """Then the order was right, and the amount of the top-up was not."""
    if not isinstance(target, Order) or target.balance is None:
        return False
    return checker.holds(target.model_copy(update={"balance": None}), checker.history.end)[0]
