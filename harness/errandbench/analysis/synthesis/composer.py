"""The composer: from a rendered world to a request with checkable targets."""

from typing import Any

from pydantic import BaseModel

from errand_fixtures.task import Answer, Task, WorldSpec
from errand_fixtures.task.files import task_from
from errand_fixtures.task.model import FORMAT
from errand_servers.errors import BadInput
from errandbench.agents.models.chat import Unreadable, ask
from errandbench.agents.models.providers import Model
from errandbench.agents.models.requests import Meter
from errandbench.analysis.synthesis import Rejected

SUBJECTS = (
    "a question about activity or sleep over a stated stretch of days",
    "logging, correcting or deleting meals or sessions",
    "setting up or tidying reminders and notes",
    "changing goals in the profile, by a rule that needs recent data",
    "buying groceries under constraints, with one best choice",
    "booking a medical appointment under constraints",
    "two or three small errands in one message",
)
_ATTEMPTS = 2

_INSTRUCTIONS = """\
You write one test for a personal assistant that works in a health, shopping and wallet app. You get JSON: the `world`
of one user, a `subject`, and `earlier_messages` that yours must differ from. If there is a `fault`, your `last_draft`
was turned down for it; mend it.

The assistant will see only the user's message and what its tools return. A day whose source is disconnected is hidden
until the user connects it. The user turns on permissions, connects sources, tops up and pays when asked to.

Write the message as that person would: no tool names, no ids, no word of permissions. It must have one reading, with
exact dates, and state every detail that a target checks. It must need real work, so that doing nothing fails. Anything
that changes and that no target covers fails the assistant, so cover every change that the request calls for.

Answer with one JSON object: {"message": "...", "questions": [...], "targets": [...], "allow": [...]}

A question is {"key": "best_day", "kind": "number" | "date" | "time" | "dates" | "choice", "unit": "steps"}, with
"choices" for a choice. The message must name each key in brackets, as in [best_day]. Only ask through questions.

The targets:
- {"kind": "answer", "question": KEY, "equals": VALUE, "tolerance": 0.5}; or "any_of": [...] for a tie
- {"kind": "added", "view": VIEW, "where": {FIELD: PATTERN}, "count": 1}
- {"kind": "removed", "view": VIEW, "where": {FIELD: PATTERN}}
- {"kind": "changed", "view": VIEW, "where": {FIELD: PATTERN}, "to": {FIELD: PATTERN}}
- {"kind": "order", "baskets": [{"items": [{"product_id": ID, "size": PACK_SIZE, "quantity": 1}]}]}, listing every
  basket that is equally right
A pattern is a plain value, {"contains": ["word"]} for text that the assistant words itself, {"any_of": [...]},
{"min": 1, "max": 2}, {"near": 100, "within": 5}, or {"includes": [...]} for a list.

`allow` lists side effects that are fine, each {"view": VIEW, "where": {...}}; usually it is empty."""


class Draft(BaseModel):
    """What a composer may set. The world is not its to change, and the reference comes from the rollouts."""

    message: str
    questions: list[Any] = []
    targets: list[Any]
    allow: list[Any] = []


async def compose(model: Model, meter: Meter, task_id: str, world: WorldSpec, brief: dict[str, Any]) -> Task:
    frame = {"format": FORMAT, "id": task_id, "suite": "synthesized", "world": world.model_dump(mode="json")}
    mending: dict[str, Any] = {}
    for _ in range(_ATTEMPTS):
        draft = None
        try:
            draft = (await ask(model, meter, _INSTRUCTIONS, brief | mending, Draft)).model_dump()
            return _checked(task_from(frame | draft))
        except (Unreadable, BadInput) as fault:
            mending = {"last_draft": draft, "fault": str(fault)}
    raise Rejected(f"the composer gave no valid task: {mending['fault']}")


def _checked(task: Task) -> Task:
    if not task.targets:
        raise BadInput("targets: there must be at least one")
    answered = {target.question for target in task.targets if isinstance(target, Answer)}
    for question in task.questions:
        if question.key not in answered:
            raise BadInput(f"questions: no target checks {question.key!r}, so any answer would pass")
    return task
