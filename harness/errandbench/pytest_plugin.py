"""The pytest fixture. pytest finds it by itself wherever errandbench is installed."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack
from typing import Any

import pytest

import errandbench


@pytest.fixture
def errandbench_episode() -> Iterator[Callable[..., "errandbench.Episode"]]:
    """Call it as you would `errandbench.open_episode`. Whatever it opens is closed after the test."""
    with ExitStack() as stack:

        def open_episode(task: Any, **options: Any) -> "errandbench.Episode":
            return stack.enter_context(errandbench.open_episode(task, **options))

        yield open_episode
