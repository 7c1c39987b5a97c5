"""Worker processes that share a queue of jobs with the process that started them.

This isn't `multiprocessing`, whose workers either fork, which is unsafe with threads and missing on Windows, or import
the caller's script again, which runs it again. And here the caller works too, so it never waits for a worker to start.
"""

import os
import pickle
import subprocess
import sys
import threading
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any, Self, TypeVar

from errandbench.runs.workers.cores import cores
from errandbench.runs.workers.messages import packed, receive, send

Item = TypeVar("Item")
Outcome = TypeVar("Outcome")

_JOBS_EACH = 3
"""A worker holds a few, so that it has the next at hand while this process is busy with one of its own."""
_WORTH_SHARING = 3
"""Seconds of work. Less would be over by the time that a worker had imported the harness."""
_STARTED_AHEAD = 3
"""How many workers any whole suite is worth."""
_PROGRAM = "import sys; sys.path[:] = sys.argv[1:]; from errandbench.runs.workers.process import serve; serve()"


class NotDone(Exception):
    """The worker was lost, or the job failed there. Whoever submitted it does it instead."""


@dataclass
class _Job:
    function: Callable[..., Any]
    arguments: tuple[Any, ...]
    future: Future[Any] = field(default_factory=Future)


@dataclass(eq=False)
class _Worker:
    process: subprocess.Popen[bytes]
    threads: list[threading.Thread] = field(default_factory=list)
    held: deque[_Job] = field(default_factory=deque)
    ready: bool = False
    lost: bool = False


class Workers:
    """It starts with no worker. As long as it has none, `map` does every job in this process."""

    def __init__(self, most_cores: int | None = None) -> None:
        self._cores = most_cores or cores()
        self._workers: list[_Worker] = []
        self._queue: deque[_Job] = deque()
        self._changed = threading.Condition()

    def __len__(self) -> int:
        return len(self._workers)

    @property
    def capacity(self) -> int:
        """How many jobs under way keep every process busy, with some left over for whichever is free next."""
        return (_JOBS_EACH + 2) * len(self) + 2

    def start_ahead(self, plugins: Sequence[str]) -> None:
        """For work that is sure to be large, before its size is known."""
        self._start(_STARTED_AHEAD, plugins)

    def expect(self, jobs: int, seconds_each: float) -> None:
        """Have as many workers as this much work is worth."""
        from errand_servers import plugins

        if (seconds := jobs * seconds_each) >= _WORTH_SHARING:
            self._start(min(jobs - 1, int(seconds)), list(plugins.GIVEN))

    def submit(self, function: Callable[..., Outcome], *arguments: Any) -> Future[Outcome]:
        """Offer a job to the workers. Until one takes it, the caller can cancel it and do it itself."""
        job = _Job(function, arguments)
        with self._changed:
            self._drop_cancelled()
            self._queue.append(job)
            self._changed.notify_all()
        return job.future

    def map(self, function: Callable[[Item], Outcome], items: Sequence[Item]) -> Iterator[Outcome]:
        """As the built-in `map`, errors and their order included."""
        if not self._workers:
            yield from map(function, items)
            return
        futures = [self.submit(function, item) for item in items]
        untried = iter(enumerate(items))
        try:
            for place, item in enumerate(items):
                while not futures[place].done() and (further := next(untried, None)):
                    if futures[further[0]].cancel():
                        futures[further[0]] = _done_here(function, further[1])
                yield function(item) if isinstance(futures[place].exception(), NotDone) else futures[place].result()
        finally:
            for future in futures:
                future.cancel()

    def close(self) -> None:
        """At once: a worker holds nothing that needs saving."""
        workers, self._workers = self._workers, []
        for worker in workers:
            worker.process.kill()
        for worker in workers:
            for thread in worker.threads:
                thread.join()
            # Leaving the block closes its pipes and collects its exit status.
            with suppress(OSError), worker.process:
                pass

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _start(self, count: int, plugins: Sequence[str]) -> None:
        # If the system refuses another process, the work is only slower.
        with suppress(OSError):
            while len(self) < min(count, self._cores - 1):
                process = subprocess.Popen(
                    [sys.executable, "-P", "-c", _PROGRAM, *map(str, sys.path)],
                    stdin=subprocess.PIPE,
                    stdout=subprocess.PIPE,
                    env=os.environ | {"OPENBLAS_NUM_THREADS": "1"},
                    # Out of the reach of Ctrl-C, which is this process's to handle.
                    start_new_session=True,
                    creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
                )
                worker = _Worker(process)
                self._workers.append(worker)
                for target, arguments in ((self._feed, (worker, plugins)), (self._collect, (worker,))):
                    thread = threading.Thread(target=target, args=arguments, daemon=True)
                    thread.start()
                    worker.threads.append(thread)

    def _feed(self, worker: _Worker, plugins: Sequence[str]) -> None:
        pipe = worker.process.stdin
        assert pipe
        with suppress(OSError):
            send(pipe, packed(plugins))
            while job := self._next_job(worker):
                send(pipe, _packed_or_empty(job))

    def _next_job(self, worker: _Worker) -> _Job | None:
        with self._changed:
            while not worker.lost:
                self._drop_cancelled()
                # The last few jobs go only to whoever is idle, so that all finish at about the same time.
                room = _JOBS_EACH if len(self._queue) > len(self) else 1
                if not (worker.ready and self._queue and len(worker.held) < room):
                    self._changed.wait()
                elif (job := self._queue.popleft()).future.set_running_or_notify_cancel():
                    worker.held.append(job)
                    return job
        return None

    def _drop_cancelled(self) -> None:
        while self._queue and self._queue[0].future.cancelled():
            self._queue.popleft()

    def _collect(self, worker: _Worker) -> None:
        pipe = worker.process.stdout
        assert pipe
        while (answer := receive(pipe)) is not None:
            with self._changed:
                job = worker.held.popleft() if worker.ready else None
                worker.ready = True
                self._changed.notify_all()
            if job:
                _settle(job, answer)
        with self._changed:
            worker.lost = True
            self._changed.notify_all()
        for job in worker.held:
            job.future.set_exception(NotDone())


def _packed_or_empty(job: _Job) -> bytes:
    """A worker fails an empty job, as it does any that it can't read."""
    with suppress(Exception):
        return packed((job.function, job.arguments))
    return b""


def _settle(job: _Job, answer: bytes) -> None:
    try:
        outcome = pickle.loads(answer)
    except Exception:
        job.future.set_exception(NotDone())
    else:
        job.future.set_result(outcome)


def _done_here(function: Callable[[Item], Outcome], item: Item) -> Future[Outcome]:
    future: Future[Outcome] = Future()
    try:
        future.set_result(function(item))
    except Exception as error:
        future.set_exception(error)
    return future
