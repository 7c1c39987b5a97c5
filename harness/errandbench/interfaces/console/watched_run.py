"""A run with a person as its user. The page is given the very results that the run stores."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import anyio

from errand_servers.world import World
from errandbench.core.episode import Episode, new_id
from errandbench.core.results import Result
from errandbench.interfaces.console.watched import EndedEpisode, WatchedEpisode, errands_among
from errandbench.runs.local import Job, LocalExecutor
from errandbench.runs.store import Recording, RunStore

_LAST_LOOK_SECONDS = 3


@dataclass
class WatchedRun:
    """An executor that plays one episode at a time, and keeps each for the page once it has ended."""

    executor: LocalExecutor
    folder: Path
    _ended: dict[str, EndedEpisode] = field(default_factory=dict)
    _results: list[Result] = field(default_factory=list)
    _total: int = 0
    _playing: str = ""
    """The id under which the page has been shown the episode that is under way."""
    _has_page: bool = False
    _over: bool = False
    _seen_over: anyio.Event = field(default_factory=anyio.Event)

    async def play(self, job: Job) -> tuple[Result, Recording]:
        if not self._total:
            self._count_stored()
        result, recording = await self.executor.play(job)
        self._results.append(result)
        world = World.from_image(recording.origin, recording.changes)
        with Episode(job.scenario, self.executor.options, world, recording.trace) as episode:
            for watched in errands_among([episode]).values():
                self._ended[self._playing or new_id()] = watched.ended(result)
        self._playing = ""
        return result, recording

    def _count_stored(self) -> None:
        """A resumed run plays again the episodes that ended in error, so those don't count yet."""
        with RunStore(self.folder) as store:
            self._total = len(store.task_ids()) * store.manifest.options.trials
            self._results = [result for result in store.results() if result.status != "error"]

    def episodes(self) -> dict[str, WatchedEpisode | EndedEpisode]:
        playing = errands_among(self.executor.playing, scores_itself=False)
        self._playing = next(iter(playing), self._playing)
        return {**self._ended, **playing}

    def progress(self) -> dict[str, Any]:
        self._has_page = True
        if self._over:
            self._seen_over.set()
        return {
            "total": self._total,
            "results": [result.model_dump(include={"task", "status", "reason"}) for result in self._results],
            "earlier": len(self._results) - len(self._ended),
            "over": self._over,
            "folder": str(self.folder),
        }

    async def finish(self) -> None:
        """The server stops with the run, so an open page is first given time to fetch the totals."""
        self._over = True
        if self._has_page:
            with anyio.move_on_after(_LAST_LOOK_SECONDS):
                await self._seen_over.wait()
