"""Results that stay small enough for every client, however much is stored."""

from collections.abc import Iterable
from typing import TypeVar

from errand_servers.errors import Code, Refusal
from errand_servers.registry import Output

PAGE_BYTES = 16_000

V = TypeVar("V", bound=Output)


class Paged(Output):
    page: int
    pages: int


def page_of(views: Iterable[V], page: int) -> tuple[list[V], int]:
    """One page and the number of pages. Pages are cut by size, as a record may be a word or an essay."""
    pages: list[list[V]] = [[]]
    room = PAGE_BYTES
    for view in views:
        size = _size(view)
        if size > room and pages[-1]:
            pages.append([])
            room = PAGE_BYTES
        pages[-1].append(view)
        room -= size
    check_page(page, len(pages))
    return pages[page - 1], len(pages)


def check_page(page: int, pages: int) -> None:
    if page > pages:
        raise Refusal(Code.INVALID_ARGUMENT, f"page: the last page is {pages}.")


def fitting(view: V, argument: str) -> V:
    """Refuse to store a record that could never be read back in one result."""
    if _size(view) > PAGE_BYTES:
        raise Refusal(Code.INVALID_ARGUMENT, f"{argument}: too much text; a record holds up to {PAGE_BYTES:,} bytes.")
    return view


def _size(view: Output) -> int:
    return len(view.model_dump_json().encode()) + 1
