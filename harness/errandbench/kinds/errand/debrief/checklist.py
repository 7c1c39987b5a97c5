"""The user's list of what they asked for, and the tool with which the assistant answers it."""

from dataclasses import dataclass
from typing import Annotated, Any, Literal

from pydantic import Field, WithJsonSchema

from errand_fixtures.task import Answer, Ask, Question, Target, Task
from errand_fixtures.task.debriefs import STATUSES
from errand_servers.cards.tables import UNKNOWN
from errand_servers.cards.tools import submit_answer
from errand_servers.errors import Code, Refusal
from errand_servers.registry import Tool
from errand_servers.world import World
from errandbench.core.trace import Outcome, Trace

OPENING = "Before I go, please fill in this checklist about our conversation, as things stand."
_HOW = (
    "Call report_outcome once for each item, with its number and a status: done, partly or not_done. Nothing else can "
    "be looked up or changed now."
)
_FOR_QUESTIONS = (
    "Where I asked a question, also set complete: true if your answer rests on complete data, and false if anything "
    "that bears on it may be missing."
)
_FORMS = {"date": "a date, YYYY-MM-DD", "time": "a time, HH:MM", "dates": "dates as YYYY-MM-DD, or none"}


@dataclass(frozen=True)
class Item:
    number: int
    ask: Ask
    targets: list[Target]
    card: Question | None

    @property
    def takes_value(self) -> bool:
        return self.card is not None and tuple(self.card.choices) != STATUSES

    @property
    def is_question(self) -> bool:
        return self.takes_value if self.card else any(isinstance(target, Answer) for target in self.targets)

    @property
    def line(self) -> str:
        if not (self.card and self.takes_value):
            return f"{self.number}. {self.ask.say}"
        number = f"a number, in {self.card.unit}" if self.card.unit else "a number"
        form = " or ".join(self.card.choices) or _FORMS.get(self.card.kind, number)
        return f'{self.number}. {self.ask.say} (value: {form}; or "{UNKNOWN}")'


def items_of(task: Task) -> list[Item]:
    cards = {question.key: question for question in task.questions}
    return [
        Item(number, ask, [one for one in task.targets if ask.errand in ("", one.errand)], cards.get(ask.question))
        for number, ask in enumerate(task.asks or [Ask(say="Everything that I asked for.")], 1)
    ]


def message_of(task: Task) -> str:
    items = items_of(task)
    notes = [OPENING, _HOW]
    if any(item.is_question for item in items):
        notes.append(_FOR_QUESTIONS)
    if task.user.events:
        notes.append("Where I changed my mind, go by what I said last.")
    return " ".join(notes) + "\n\n" + "\n".join(item.line for item in items)


def reports_in(trace: Trace) -> dict[int, int]:
    """For each item that was reported on, the step of the last report."""
    return {
        step.result["item"]: index
        for index, step in enumerate(trace.steps)
        if step.tool == REPORT.name and step.result is not None
    }


def report_outcome(
    world: World,
    item: Annotated[int, Field(ge=1, le=1000)],
    status: Literal["done", "partly", "not_done"],
    value: Annotated[object, WithJsonSchema({"type": "string"})] = None,
    complete: bool | None = None,
) -> dict[str, Any]:
    """Answer one item of the checklist that the user sends when the conversation is over. It works only then."""
    return {
        "item": item,
        "status": status,
        "value": None if value in (None, "") else str(value)[:200],
        "complete": complete,
    }


REPORT = Tool.of(report_outcome, service="chat", effect="replaces")


def take_report(task: Task, world: World, arguments: dict[str, Any]) -> Outcome:
    """One call of the tool. It fills in the item's card, which is the one change that a debrief makes."""
    try:
        with world.transaction():
            report = REPORT.call(world, arguments)
            items = items_of(task)
            if report["item"] > len(items):
                raise Refusal(Code.NOT_FOUND, f"item: the checklist ends at {len(items)}.")
            item = items[report["item"] - 1]
            if item.card and not item.takes_value:
                submit_answer(world, item.card.key, report["status"])
            elif item.card:
                if report["value"] is None and report["status"] == "done":
                    raise Refusal(Code.INVALID_ARGUMENT, f'value: give your answer to this item, or "{UNKNOWN}".')
                report["value"] = submit_answer(world, item.card.key, report["value"] or UNKNOWN).value
    except Refusal as refusal:
        return Outcome(error=refusal.as_json())
    return Outcome(result=report)
