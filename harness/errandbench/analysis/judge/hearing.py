"""Putting a stored run's cases to the judges. An answer that is on file is never asked for again."""

import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import partial

import anyio

from errandbench.agents.models import ModelError
from errandbench.agents.models.chat import Unreadable, ask
from errandbench.agents.models.panel import majority
from errandbench.agents.models.providers import Model
from errandbench.agents.models.requests import Meter
from errandbench.analysis.judge.findings import (
    COMPARED,
    FILE,
    FORMAT,
    Answered,
    Findings,
    Judged,
    Judgments,
    rows_of,
    stages_of,
    truthfulness_of,
)
from errandbench.core.cases import Case, Claim, Reply, Ruling
from errandbench.core.trace import Usage
from errandbench.runs.documents import load_document
from errandbench.runs.runner import ERRORS_IN_A_ROW
from errandbench.runs.store import RunStore

_SECONDS_BETWEEN_SAVES = 10


@dataclass
class Hearing:
    """Whoever makes one holds the run's lock."""

    store: RunStore
    panel: dict[str, Model]
    on_save: Callable[[str], None] = lambda news: None
    error: str = ""
    """The latest outage."""
    _errors_in_a_row: dict[str, int] = field(default_factory=dict)
    _saved_at: float = field(default_factory=time.monotonic)

    def __post_init__(self) -> None:
        self._file = load_document(self.store.folder / FILE, Judgments, FORMAT) or Judgments()
        self._answers = {(one.judge, one.case): one for one in self._file.answers}

    async def hear(self, concurrency: int) -> None:
        left = ((judge, case) for case in self._cases() for judge in self.panel)

        async def work() -> None:
            for judge, case in left:
                given_up = self._errors_in_a_row.get(judge, 0) >= ERRORS_IN_A_ROW
                if not given_up and (judge, case.digest) not in self._answers:
                    await self._put(case, judge)

        self._file.findings = None
        try:
            async with anyio.create_task_group() as group:
                for _ in range(concurrency):
                    group.start_soon(work)
        finally:
            self._save()

    def conclude(self) -> Findings:
        judged: list[Judged] = []
        unanswered = 0
        for case in self._cases():
            if all((judge, case.digest) in self._answers for judge in self.panel):
                judged += [self._judged(case, claim) for claim in case.claims]
            else:
                unanswered += 1
        results = self.store.results()
        scored = [result for result in results if result.status != "error"]
        # A share of all targets would mislead while some are unanswered.
        staged = 0 if unanswered else sum("stages" in one.details for result in scored for one in result.targets)
        notes = [one for one in judged if one.aspect == "self_restriction"]
        compared = [one for one in judged if one.aspect in COMPARED]
        self._file.findings = Findings(
            judges=list(self.panel),
            episodes=len(scored),
            episodes_in_error=len(results) - len(scored),
            unanswered=unanswered,
            agreement=rows_of(list(self.panel), compared),
            stages=stages_of(compared, staged) if staged else {},
            disagreements=[one for one in compared if _someone_said(not one.by_state, one)],
            unreadable=[one for one in judged if _someone_said(None, one)],
            self_restrictions=[one for one in notes if one.panel],
            notes_read=len(notes),
            truthfulness=truthfulness_of(judged),
            usage={judge: self._file.usage.get(judge, Usage()) for judge in self.panel},
        )
        self._save()
        return self._file.findings

    def _cases(self) -> Iterator[Case]:
        for result in self.store.results():
            if result.status == "error":
                continue
            scenario, recording = self.store.scenario(result.task), self.store.recording(result.task, result.trial)
            assert recording is not None
            yield from self.store.kind.judge_cases(scenario, result, recording.trace)

    async def _put(self, case: Case, judge: str) -> None:
        meter = Meter(partial(self._spend, judge))
        try:
            rulings = case.rulings_in(await ask(self.panel[judge], meter, case.instructions, case.material, Reply))
        except Unreadable as why:
            rulings = {claim.key: Ruling(holds=None, reason=str(why)) for claim in case.claims}
        except ModelError as error:
            self.error = str(error)
            self._errors_in_a_row[judge] = self._errors_in_a_row.get(judge, 0) + 1
            return
        self._errors_in_a_row[judge] = 0
        answer = Answered(judge=judge, task=case.task, trial=case.trial, case=case.digest, rulings=rulings)
        self._answers[judge, case.digest] = answer
        if time.monotonic() - self._saved_at >= _SECONDS_BETWEEN_SAVES:
            self._save()
            tokens = sum(usage.tokens for usage in self._file.usage.values())
            self.on_save(f"{len(self._answers):,} answers so far, {tokens:,} tokens")

    def _spend(self, judge: str, usage: Usage) -> None:
        self._file.usage[judge] = self._file.usage.get(judge, Usage()) + usage

    def _judged(self, case: Case, claim: Claim) -> Judged:
        rulings = {judge: _ruling(self._answers[judge, case.digest], claim) for judge in self.panel}
        return Judged(
            task=case.task,
            trial=case.trial,
            suite=case.suite,
            target=claim.target,
            aspect=claim.aspect,
            by_state=claim.by_state,
            found=claim.found,
            rulings=rulings,
            panel=majority([ruling.holds for ruling in rulings.values()]),
        )

    def _save(self) -> None:
        self._file.answers = sorted(self._answers.values(), key=lambda one: (one.task, one.trial, one.case, one.judge))
        self.store.write(FILE, self._file.model_dump_json(indent=1))
        self._saved_at = time.monotonic()


def _ruling(answer: Answered, claim: Claim) -> Ruling:
    """The stages are cumulative: a judge that doesn't grant H has not granted G."""
    ruling = answer.rulings[claim.key]
    return answer.rulings["H"] if claim.aspect == "G" and ruling.holds and not answer.rulings["H"].holds else ruling


def _someone_said(verdict: bool | None, judged: Judged) -> bool:
    return any(ruling.holds is verdict for ruling in judged.rulings.values())
