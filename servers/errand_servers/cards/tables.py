"""The answer card. It knows what form each answer takes, and never what the answer is."""

from typing import Literal

from errand_servers.world import Row

QuestionKind = Literal["number", "date", "time", "choice", "dates"]
UNKNOWN = "unknown"


class Card(Row, table=True):
    view = "answers"

    id: str
    """The question's key."""
    kind: QuestionKind
    unit: str = ""
    choices: list[str] = []
    value: str | None = None
    """The last answer, in one spelling: `8432.5`, `2026-03-10`, `07:30`, a choice as listed, dates sorted and joined
    by commas (`none` for no dates), or `unknown`."""
