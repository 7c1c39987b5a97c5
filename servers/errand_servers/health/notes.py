"""The user's private notes."""

import datetime as dt

from sqlalchemy import bindparam, literal_column
from sqlmodel import col, select

from errand_servers import wrong
from errand_servers.arguments import Date, LongText, PageNumber, ShortText, moments_of
from errand_servers.health.tables import Note
from errand_servers.lookup import find
from errand_servers.paging import Paged, page_of
from errand_servers.registry import Output, ToolGroup
from errand_servers.world import World

tools = ToolGroup()

_NOTES = (
    select(Note)
    .where(col(Note.created_at).between(bindparam("first"), bindparam("last")))
    .order_by(col(Note.created_at).desc(), literal_column("rowid").desc())
)


class NoteView(Output):
    note_id: str
    text: str
    created_at: dt.datetime


class Notes(Paged):
    notes: list[NoteView]


class DeletedNote(Output):
    note_id: str
    deleted: bool = True


def _view(note: Note) -> NoteView:
    return NoteView.of(note, note_id=note.id)


@tools.tool(needs="notes")
def list_notes(
    world: World, start_date: Date | None = None, end_date: Date | None = None, page: PageNumber = 1
) -> Notes:
    """The user's notes, newest first: all of them, or those written on these dates (both included). Needs the notes
    permission."""
    found = world.query(_NOTES, **moments_of(start_date or dt.date.min, end_date or dt.date.max))
    notes, pages = page_of(map(_view, found), page)
    return Notes(notes=notes, page=page, pages=pages)


@tools.tool(needs="notes", effect="creates", on=Note, any_order=True, wrong={"note": wrong.other_text})
def add_note(world: World, note: LongText) -> NoteView:
    """Save a note, stamped with the current time. Needs the notes permission."""
    return _view(world.add(Note(text=note, created_at=world.now)))


@tools.tool(needs="notes", effect="deletes", on=Note, any_order=True)
def delete_note(world: World, note_id: ShortText) -> DeletedNote:
    """Delete a note for good. Needs the notes permission."""
    world.delete(find(world, Note, "note_id", note_id))
    return DeletedNote(note_id=note_id)
