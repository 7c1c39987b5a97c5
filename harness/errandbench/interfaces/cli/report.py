"""`errandbench report`."""

from pathlib import Path
from typing import Annotated

import typer

from errandbench.core.text import plain
from errandbench.interfaces.cli.terminal import AsJson, print_json


def report(
    folders: Annotated[list[Path], typer.Argument(metavar="DIR...")],
    out: Annotated[
        Path | None, typer.Option(help="The page to write. [default: DIR/report.html, or leaderboard.html]")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Show a stored run and write its page again. Several runs of the same tasks give a leaderboard."""
    from errandbench.runs.documents import check_destination

    if out:
        check_destination(out, "--out")
    if len(folders) == 1:
        _report_run(folders[0], out, as_json)
    else:
        _report_leaderboard(folders, out or Path("leaderboard.html"), as_json)


def _report_run(folder: Path, out: Path | None, as_json: bool) -> None:
    from errandbench.analysis.report.page import write_report
    from errandbench.interfaces.cli.table import print_summary
    from errandbench.runs.store import RunStore
    from errandbench.runs.summary import summarize

    # It only reads the store, so it needs no lock and can show a run that is still under way.
    with RunStore(folder) as store:
        summary = summarize(store)
        page = write_report(store, summary, out)
    if as_json:
        print_json(summary)
    else:
        print_summary(summary, folder, page)


def _report_leaderboard(folders: list[Path], out: Path, as_json: bool) -> None:
    from errandbench.analysis.compare import wording
    from errandbench.analysis.compare.comparison import compare
    from errandbench.analysis.compare.leaderboard import leaderboard
    from errandbench.analysis.compare.page import link_to, write_comparison
    from errandbench.analysis.compare.pairing import Contender
    from errandbench.analysis.report.page import FILE, write_leaderboard
    from errandbench.interfaces.cli.table import print_cautions, table_of, terminal

    runs = [Contender.load(folder) for folder in folders]
    board = leaderboard(runs)
    by_folder = {str(run.folder): run for run in runs}
    pair_links = []
    for number, pair in enumerate(board["pairs"], 1):
        a, b = by_folder[pair["ahead"]], by_folder[pair["behind"]]
        page = write_comparison(compare(a, b), a, b, out.parent / f"{out.stem}-pairs" / f"{number}.html", gate=False)
        pair_links.append(link_to(page, out))
    links = [link_to(Path(run["folder"], FILE), out) for run in board["runs"]]
    beside, pairs = wording.beside_table(board["runs"]), wording.pair_table(board)
    write_leaderboard(board, beside, pairs, links, pair_links, out)
    if as_json:
        print_json(board)
        return
    console = terminal()
    console.print(table_of(wording.rank_table(board)))
    if board["beside"]:
        console.print(table_of(beside))
    console.print(table_of(pairs))
    print_cautions(console, board["cautions"])
    console.print(plain(f"Saved in {out}"), soft_wrap=True)
