"""`compare --html`: the conversations of each task whose result changed, side by side."""

import json
import os
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from urllib.parse import quote

from errandbench.analysis.compare import wording as compared
from errandbench.analysis.compare.pairing import Contender
from errandbench.analysis.compare.parting import Event, alone, events_of, parting
from errandbench.analysis.report import wording
from errandbench.analysis.report.episodes import recording_of
from errandbench.analysis.report.page import FILE, render
from errandbench.core.presentation import Entry
from errandbench.runs.documents import write_whole
from errandbench.runs.store import RunStore


@dataclass
class _Side:
    """The episode that stands for one run."""

    result: Entry
    events: list[Event]
    link: str | None
    """To the episode in its run's own report."""

    @property
    def faults(self) -> list[str]:
        return [wording.without_card_keys(fault) for fault in wording.faults(self.result)]

    @property
    def deciding(self) -> set[int]:
        """The steps at which it went wrong."""
        result = self.result
        wrong = [target for target in result["targets"] if not target["passed"]]
        steps = {fault["step"] for fault in (*wrong, *result["collateral"], *result["broken_rules"])}
        return steps - {None} if result["status"] == "failed" else set()


def write_comparison(comparison: dict[str, Any], a: Contender, b: Contender, path: Path, gate: bool = True) -> Path:
    """Without `gate` the page gives no verdict, as when a leaderboard has its own."""
    flips: dict[str, list[dict[str, Any]]] = {failure["task"]: [] for failure in comparison["critical_failures"]}
    critical = set(flips)
    for flip in comparison["flipped"]:
        flips.setdefault(flip["task"], []).append(flip)

    with RunStore(a.folder) as store_a, RunStore(b.folder) as store_b:

        def tasks() -> Iterator[dict[str, Any]]:
            for task, own in flips.items():
                worse = task in critical or own[0]["difference"] < 0
                target = own[0]["target"] if own else None
                new = _side(b, store_b, task, target, not worse, path)
                old = _side(a, store_a, task, target, worse, path) if a.digests.get(task) == b.digests[task] else None
                assert new is not None, "a task flips or fails only by an episode of B's"
                yield {
                    "id": task,
                    "flips": own,
                    "worse": worse,
                    "critical": task in critical,
                    "a": old,
                    "b": new,
                    "parting": parting(old.events, new.events) if old else alone(new.events),
                }

        values = {"comparison": comparison, "compared": compared, "gate": gate, "as_json": _as_json}
        return write_whole(path, render("compare.html", tasks=tasks(), count=len(flips), **values))


def _side(run: Contender, store: RunStore, task: str, target: str | None, passed: bool, page: Path) -> _Side | None:
    """A trial that passed in the better run, and one that failed in the worse."""

    def misfit(result: Entry) -> tuple[bool, bool]:
        marks = [mark.passed for mark in run.kind.marks(result, run.summary) if target in (None, mark.target)]
        return all(marks) != passed, result["status"] == "error"

    result = min((result for result in run.summary["results"] if result["task"] == task), key=misfit, default=None)
    if result is None:
        return None
    report = link_to(run.folder / FILE, page)
    link = report and f"{report}#{quote(task)}/{result['trial']}"
    return _Side(result, events_of(recording_of(store, result).trace), link)


def link_to(file: Path, page: Path) -> str | None:
    return quote(Path(os.path.relpath(file, page.parent)).as_posix()) if file.exists() else None


def _as_json(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False)
