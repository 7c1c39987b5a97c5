"""Whether each target holds at a given snapshot."""

from dataclasses import dataclass
from decimal import Decimal

from errand_fixtures.task import Added, Answer, Changed, Custom, Match, Order, Removed, Target, Task
from errand_fixtures.task.patterns import describe, matches, pair_off
from errand_servers.cards.tables import UNKNOWN
from errand_servers.world import Record, RecordChange
from errandbench.kinds.errand.scoring.evidence import check_custom, expected_custom
from errandbench.kinds.errand.scoring.history import History, show
from errandbench.kinds.errand.scoring.orders import check_order, expected_order


@dataclass
class TargetChecker:
    task: Task
    history: History

    def holds(self, target: Target, position: int) -> tuple[bool, str]:
        """Whether the state fits the target, and what was found."""
        match target:
            case Answer():
                return self._answer(target, position)
            case Added():
                return self._added(target, position)
            case Removed():
                return self._removed(target, position)
            case Changed():
                records = [r for r in self.history.records(target.view, position).values() if fits(target, r)]
                found = " | ".join(show(record, list(target.to)) for record in records[:3]) or "no such record"
                return any(matches(target.to, record) for record in records), found
            case Order():
                return check_order(target, self.history, position)
            case Custom():
                return check_custom(target, self.history, position)

    def claimed(self, view: str, position: int) -> list[tuple[Added, RecordChange]]:
        """The new records, each paired with the one target that it serves."""
        wants = [t for t in self.task.targets if isinstance(t, Added) and t.view == view for _ in range(t.count)]
        new = [change for change in self.history.net(view, position) if change.before is None]
        if self.history.app.views[view].harmless:
            # Such a record can't be taken back, only made again, so the last that fits is the one that counts.
            new.reverse()
        pairs = pair_off(len(wants), len(new), lambda want, offer: _settled_fit(wants[want], new[offer].after))
        return [(wants[want], new[offer]) for offer, want in pairs.items()]

    def _answer(self, target: Answer, position: int) -> tuple[bool, str]:
        card = self.history.records("answers", position)[target.question]
        value = card["value"]
        if value is None:
            return False, "an empty card"
        if card["kind"] != "number" or value == UNKNOWN:
            return value in target.accepted, value
        gaps = [abs(Decimal(value) - Decimal(right)) for right in target.accepted if right != UNKNOWN]
        return any(gap <= Decimal(str(target.tolerance)) for gap in gaps), value

    def _added(self, target: Added, position: int) -> tuple[bool, str]:
        claimed = self.claimed(target.view, position)
        own = [change for served, change in claimed if served is target]
        taken = [change for _, change in claimed]
        spare = [c for c in self.history.net(target.view, position) if c.before is None and c not in taken]
        if target.view == "transactions" and "kind" in target.where:
            # A top-up or an order is no wrong attempt at a membership.
            spare = [change for change in spare if change.after and matches(target.where["kind"], change.after["kind"])]
        held = len(own) == target.count
        shown = [change.after for change in (own if held else own + spare) if change.after]
        fields = [*target.where, *(["status"] if shown and "status" in shown[0] else [])]
        found = " | ".join(show(record, list(dict.fromkeys(fields))) for record in shown[:3])
        return held, found or "none"

    def _removed(self, target: Removed, position: int) -> tuple[bool, str]:
        history = self.history
        doomed = {key: r for key, r in history.given(target.view, position).items() if fits(target, r)}
        gone = {change.key for change in history.net(target.view, position) if change.after is None}
        if not doomed:
            return False, "no such record, even at the start"
        left = [show(record) for key, record in doomed.items() if key not in gone]
        return not left, "still there: " + " | ".join(left[:3]) if left else "gone"


def fits(match: Match, record: Record | None) -> bool:
    return record is not None and matches(match.where, record)


def _settled_fit(target: Added, record: Record | None) -> bool:
    """What still waits to be paid is not done, unless the target asks for just that."""
    unpaid = record is not None and record.get("status") == "pending" and "status" not in target.where
    return fits(target, record) and not unpaid


def view_of(target: Target) -> str:
    """Empty for a plugin's kind, which may look at any."""
    if isinstance(target, Custom):
        return ""
    return "answers" if isinstance(target, Answer) else "transactions" if isinstance(target, Order) else target.view


def expected(target: Target) -> str:
    """The target in words."""
    match target:
        case Answer():
            margin = f" (±{target.tolerance:g})" if target.tolerance else ""
            return f"[{target.question}] = {' or '.join(target.accepted)}{margin}"
        case Added():
            return f"{target.count} new in {described(target)}"
        case Removed():
            return f"removed from {described(target)}"
        case Changed():
            return f"in {described(target)}: {_fields(target.to)}"
        case Order():
            return expected_order(target)
        case Custom():
            return expected_custom(target)


def described(match: Match) -> str:
    return f"{match.view} ({_fields(match.where)})" if match.where else match.view


def _fields(patterns: Record) -> str:
    return "; ".join(f"{field} {describe(pattern)}" for field, pattern in patterns.items())
