"""Task groups wrap whatever goes wrong inside them. Callers want the cause itself."""

from collections.abc import Iterator
from contextlib import contextmanager


def first_of(error: BaseException) -> BaseException:
    while isinstance(error, BaseExceptionGroup):
        error = error.exceptions[0]
    return error


@contextmanager
def ungrouped() -> Iterator[None]:
    try:
        yield
    except ExceptionGroup as group:
        raise first_of(group) from None
