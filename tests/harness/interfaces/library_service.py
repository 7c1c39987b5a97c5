"""A plugin with what the calendar example lacks: a harmless table, and a record that waits for the user."""

from typing import Literal

from errandbench import Refusal, Row, Service, World

library = Service("library")


class Search(Row, table=True):
    view = "searches"
    id_prefix = "sch"

    id: str = ""
    words: str


class Hold(Row, table=True):
    view = "holds"
    id_prefix = "hld"

    id: str = ""
    title: str
    status: Literal["pending", "placed"] = "pending"


library.table(Search, harmless=True)
library.table(Hold)


@library.tool(effect="creates", on=Search)
def search_books(world: World, words: str) -> dict:
    """Find books. The search is kept in the user's history."""
    world.add(Search(words=words))
    return {"titles": [title for title in ("Dune", "Emma") if words.casefold() in title.casefold()]}


@library.tool(effect="creates", on=Hold)
def place_hold(world: World, title: str) -> Hold:
    """Reserve a book. The user must confirm it."""
    return world.add(Hold(title=title))


@library.user_action("confirm a hold (say which one)")
def confirm_hold(world: World, hold_id: str) -> Hold:
    """Confirm a hold."""
    hold = world.get(Hold, hold_id)
    if hold is None:
        raise Refusal("NOT_FOUND", f"hold_id: there is no hold {hold_id!r}.")
    hold.status = "placed"
    return hold
