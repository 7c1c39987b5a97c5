"""The command line in this process, which spares each test the seconds that importing an SDK takes."""

import signal
import sys
from dataclasses import dataclass

import pytest

from errandbench.interfaces.cli import main


@dataclass
class Outcome:
    status: int
    out: str
    err: str


@pytest.fixture
def command(monkeypatch, capsys):
    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["errandbench", *map(str, arguments)])
        handlers = {number: signal.getsignal(number) for number in (signal.SIGINT, signal.SIGTERM)}
        with pytest.raises(SystemExit) as exit_:
            main()
        for number, handler in handlers.items():
            signal.signal(number, handler)
        return Outcome(exit_.value.code, *capsys.readouterr())

    return run
