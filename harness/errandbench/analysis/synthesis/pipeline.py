"""Taking each candidate through the stages, and keeping the record of what became of it."""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import cycle, islice
from pathlib import Path
from typing import Any, Literal

from pydantic import BaseModel

from errand_fixtures.dice import Dice
from errand_fixtures.task import Task
from errand_fixtures.task.files import SIZE_LIMIT, dump_task, task_from
from errand_servers.errors import BadInput
from errandbench.agents.models import ModelError
from errandbench.agents.models.providers import Model
from errandbench.agents.models.requests import Meter
from errandbench.analysis.synthesis import Rejected, committee, rollouts
from errandbench.analysis.synthesis.composer import SUBJECTS, compose
from errandbench.analysis.synthesis.rendering import rendered, thrown_world
from errandbench.core.trace import Usage
from errandbench.kinds.errand.admission.checks import check_task
from errandbench.kinds.errand.scenario import ErrandScenario
from errandbench.runs.documents import load_document, write_whole

FORMAT = 1
FILE = "synthesis.json"
_EARLIER_MESSAGES = 20


class Candidate(BaseModel):
    id: str
    subject: str
    models: list[str]
    status: Literal["admitted", "rejected", "error"] = "error"
    stage: Literal["composer", "gates", "rollouts", "committee"] = "composer"
    """The last that it reached."""
    reason: str = ""
    file: str | None = None
    draft: dict[str, Any] | None = None
    """The task as composed, so that a reject can be mended by hand."""
    usage: Usage = Usage()

    def spend(self, usage: Usage) -> None:
        self.usage += usage


class Ledger(BaseModel):
    format: int = FORMAT
    candidates: list[Candidate] = []


@dataclass
class Synthesis:
    """Whoever makes one holds the folder's lock."""

    folder: Path
    panel: dict[str, Model]
    seed: int
    count: int
    rollouts: int
    subject: str | None = None

    def __post_init__(self) -> None:
        ledger = load_document(self.folder / FILE, Ledger, FORMAT) or Ledger()
        self._known = {candidate.id: candidate for candidate in ledger.candidates}
        self._ids = [f"synthesized-{self.seed}-{number:03}" for number in range(1, self.count + 1)]
        for task_id in self._left():
            if (path := self.folder / f"{task_id}.yaml").exists():
                raise BadInput(f"{path} would be overwritten; choose another --out or --seed")

    @property
    def candidates(self) -> list[Candidate]:
        return [self._known[task_id] for task_id in self._ids if task_id in self._known]

    def _left(self) -> list[str]:
        """Those that erred go last, or one that always does would stop every attempt before it got anywhere."""
        erred = [candidate.id for candidate in self.candidates if candidate.status == "error"]
        return [task_id for task_id in self._ids if task_id not in self._known] + erred

    async def run(self, on_candidate: Callable[[Candidate], None] = lambda candidate: None) -> None:
        """It stops at an outage, which has outlasted its retries and would only meet the next candidate too."""
        for task_id in self._left():
            dice = Dice("synthesis", task_id)
            subject = self.subject or dice.fork("subject").pick(SUBJECTS)
            candidate = Candidate(id=task_id, subject=subject, models=list(self.panel))
            try:
                content = await self._try(candidate, dice)
            except Rejected as rejection:
                candidate.status, candidate.reason = "rejected", str(rejection)
            except ModelError as error:
                candidate.reason = str(error)
            else:
                candidate.status, candidate.file = "admitted", f"{task_id}.yaml"
                write_whole(self.folder / candidate.file, content)
            self._known[task_id] = candidate
            write_whole(self.folder / FILE, Ledger(candidates=list(self._known.values())).model_dump_json(indent=1))
            on_candidate(candidate)
            if candidate.status == "error":
                return

    async def _try(self, candidate: Candidate, dice: Dice) -> str:
        """The task file of a candidate that passes every stage."""
        meter, models = Meter(candidate.spend), list(self.panel.values())
        earlier = [one.draft["message"] for one in self._known.values() if one.draft and one.status == "admitted"]
        world = thrown_world(dice, self.seed)
        brief = {
            "world": rendered(world, dice),
            "subject": candidate.subject,
            "earlier_messages": earlier[-_EARLIER_MESSAGES:],
        }
        task = await compose(models[0], meter, candidate.id, world, brief)
        candidate.draft = task.as_data()
        if task.message in earlier:
            raise Rejected("an admitted task has the same message")

        # With no reference yet, only the gate on doing nothing runs. It is free, and rollouts are not.
        candidate.stage = "gates"
        await _pass_gates(task)

        candidate.stage = "rollouts"
        solutions = await rollouts.solutions(task, list(islice(cycle(models), self.rollouts)), candidate.spend)

        candidate.stage = "committee"
        task.reference = rollouts.reference_of(await committee.chosen(task, solutions, self.panel, meter))

        candidate.stage = "gates"
        content = dump_task(task.as_data())
        if len(content.encode()) > SIZE_LIMIT:
            raise Rejected("with its reference it is too large for a task file")
        try:
            await _pass_gates(task_from(task.as_data()))
        except BadInput as fault:
            raise Rejected(f"its reference can't go in a task file: {fault}") from None
        return content


async def _pass_gates(task: Task) -> None:
    failed = [gate for gate in await check_task(ErrandScenario(task)) if gate.status == "failed"]
    if failed:
        raise Rejected(" | ".join(f"failed '{gate.gate}': {gate.detail}" for gate in failed))
