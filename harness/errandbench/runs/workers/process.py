"""A worker's own side: it does each job that arrives on standard input, and answers on standard output."""

import gc
import os
import pickle
import queue
import threading
from contextlib import suppress
from importlib import import_module
from typing import IO, NoReturn

from errandbench.runs.workers.messages import packed, receive, send


def serve() -> NoReturn:
    # The pipes move out of the way of whatever a plugin reads or prints.
    jobs_pipe, answers_pipe = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    jobs: queue.SimpleQueue[bytes] = queue.SimpleQueue()
    answers: queue.SimpleQueue[bytes] = queue.SimpleQueue()
    threading.Thread(target=_listen, args=(jobs_pipe, jobs), daemon=True).start()
    threading.Thread(target=_answer, args=(answers_pipe, answers), daemon=True).start()
    try:
        # What is imported is here to stay, so scanning it for garbage would only cost time.
        gc.disable()
        import_module("errandbench.runs.scripted")
        from errand_servers import plugins

        plugins.load(pickle.loads(jobs.get()))
        gc.freeze()
        gc.set_threshold(50_000)
        gc.enable()
        answers.put(b"ready")
        while True:
            answers.put(_done(jobs.get()))
    finally:
        os._exit(1)


def _done(job: bytes) -> bytes:
    """Empty if it failed. The caller then does the job itself, so any error is raised where it can be reported."""
    with suppress(Exception):
        function, arguments = pickle.loads(job)
        return packed(function(*arguments))
    return b""


def _listen(pipe: IO[bytes], jobs: queue.SimpleQueue[bytes]) -> NoReturn:
    while (job := receive(pipe)) is not None:
        jobs.put(job)
    # The pipe closes however the caller ends, SIGKILL included, so no worker outlives it.
    os._exit(0)


def _answer(pipe: IO[bytes], answers: queue.SimpleQueue[bytes]) -> None:
    with suppress(OSError):
        while True:
            send(pipe, answers.get())
