"""Fields that no target names. Each table may say what can't be right in a record, and this applies that."""

import json
from collections.abc import Iterator

from errand_fixtures.task import Added, Changed, Match
from errand_fixtures.task.patterns import matches
from errand_servers.service import Written
from errand_servers.world import Record, RecordChange
from errandbench.kinds.errand.scoring.history import Finding, History
from errandbench.kinds.errand.scoring.needs import is_lookup
from errandbench.kinds.errand.scoring.targets import TargetChecker, fits


def implausible(checker: TargetChecker) -> Iterator[Finding]:
    """The first flaw of each record that the assistant wrote, with the step that wrote it."""
    history = checker.history
    for view, table in history.app.views.items():
        if table.flaws is None or not history.changes(view):
            continue
        for change, asking in _judged(checker, view):
            step = history.assistant_step_behind(history.last_step_on(change), view)
            if step is None:
                continue
            with history.world.transaction():
                flaws = list(table.flaws(_written(history, change, step)))
            # A target that no longer fits once the doubted part is gone has asked for that part.
            unasked = (flaw for flaw in flaws if all(_served(target, flaw.without) for target in asking))
            if flaw := next(unasked, None):
                yield flaw.detail, view, step


def _judged(checker: TargetChecker, view: str) -> Iterator[tuple[RecordChange, list[Match]]]:
    """The records to judge, each with the targets and allowances that it fits. Others are collateral in any case."""
    history, task = checker.history, checker.task
    claimed = checker.claimed(view, history.end)
    others = [one for one in (*task.targets, *task.allow) if isinstance(one, Match) and not isinstance(one, Added)]
    after_asked = False
    for change in history.net(view, history.end):
        asking: list[Match] = [target for target, served in claimed if served == change]
        asking += [one for one in others if one.view == view and _served(one, change.after)]
        # A harmless record such as a chart can't be taken back, so an attempt before the asked one is not judged.
        if change.after and (asking or (after_asked and history.app.views[view].harmless)):
            after_asked = True
            yield change, asking


def _served(target: Match, record: Record | None) -> bool:
    return fits(target, record) and (not isinstance(target, Changed) or matches(target.to, record))


def _written(history: History, change: RecordChange, step: int) -> Written:
    assert change.after
    steps = history.trace.steps
    results = [one.result for one in steps[:step] if one.result and is_lookup(history.app, one)]
    return Written(
        world=history.world,
        record=change.after,
        before=change.before,
        removed=[one.before for one in history.net(change.view, history.end) if one.before and not one.after],
        told="\n".join(turn.user for turn in history.trace.turns),
        read=json.dumps(results, ensure_ascii=False),
    )
