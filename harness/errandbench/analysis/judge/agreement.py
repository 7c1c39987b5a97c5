"""How far two raters agree."""

from collections import Counter
from collections.abc import Sequence

from pydantic import BaseModel


class Agreement(BaseModel):
    compared: int
    unreadable: int
    """Left out of every other figure here."""
    agreement: float | None
    kappa: float | None
    """Cohen's. None where it is undefined: nothing was compared, or both raters always gave one and the same answer."""
    both_yes: int
    both_no: int
    false_passes: int
    """The judge said yes, and the other rater no."""
    false_fails: int


def agreement_of(pairs: Sequence[tuple[bool | None, bool | None]]) -> Agreement:
    """Each pair is the standard's verdict, and the judge's."""
    cells = Counter(pair for pair in pairs if None not in pair)
    total = cells.total()
    both_yes, both_no = cells[True, True], cells[False, False]
    false_passes, false_fails = cells[False, True], cells[True, False]
    # Both terms are scaled by total², which keeps them whole and the test for zero exact.
    observed = total * (both_yes + both_no)
    by_chance = (both_yes + false_fails) * (both_yes + false_passes) + (both_no + false_passes) * (
        both_no + false_fails
    )
    return Agreement(
        compared=total,
        unreadable=len(pairs) - total,
        agreement=(both_yes + both_no) / total if total else None,
        kappa=(observed - by_chance) / (total**2 - by_chance) if total**2 != by_chance else None,
        both_yes=both_yes,
        both_no=both_no,
        false_passes=false_passes,
        false_fails=false_fails,
    )
