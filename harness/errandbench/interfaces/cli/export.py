"""`errandbench export`."""

import sys
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer
from typer import Option

from errand_servers.errors import BadInput
from errandbench.interfaces.cli.terminal import complain

if TYPE_CHECKING:
    from errandbench.runs.store import RunStore

_FORMATS = {".csv": "csv", ".jsonl": "jsonl", ".xml": "junit", ".md": "markdown"}


def export(
    folder: Annotated[Path, typer.Argument(metavar="DIR")],
    form: Annotated[
        str | None, Option("--format", help="csv, jsonl, junit or markdown. [default: by --out's ending, else csv]")
    ] = None,
    out: Annotated[Path | None, Option(help="The file to write. [default: standard output]")] = None,
) -> None:
    """Write a stored run as CSV, chat-format JSON Lines with rewards, JUnit XML or Markdown."""
    form = _chosen_format(form, out)

    from errandbench.analysis.report import wording
    from errandbench.runs.documents import check_destination, write_whole
    from errandbench.runs.store import RunStore
    from errandbench.runs.summary import summarize

    if out:
        check_destination(out, "--out")
    with RunStore(folder) as store:
        summary = summarize(store)
        pieces = _pieces(form, store, summary)
        if out:
            complain(f"Saved in {write_whole(out, pieces)}")
        else:
            sys.stdout.buffer.writelines(piece.encode() for piece in pieces)
    for caution in wording.cautions(summary):
        complain(caution)
    if form == "jsonl" and summary["errors"]:
        complain("An episode in error has no reward, so it was left out.")


def _chosen_format(form: str | None, out: Path | None) -> str:
    known = ", ".join(_FORMATS.values())
    if form is not None:
        if form.lower() not in _FORMATS.values():
            raise BadInput(f"unknown --format {form!r}; use one of {known}")
        return form.lower()
    if out and out.suffix.lower() not in _FORMATS:
        raise BadInput(f"the name {out} doesn't say which format to write; add --format with one of {known}")
    return _FORMATS[out.suffix.lower()] if out else "csv"


def _pieces(form: str, store: "RunStore", summary: dict[str, Any]) -> Iterable[str]:
    from errandbench.analysis.export import chats, junit, markdown, spreadsheet

    if form == "csv":
        return spreadsheet.csv_of(store, summary)
    if form == "jsonl":
        return chats.chats_of(store, summary)
    return [junit.junit_of_run(summary, store.durations()) if form == "junit" else markdown.markdown_of_run(summary)]
