"""`errandbench compare`."""

from itertools import combinations
from pathlib import Path
from typing import Annotated, Any

import typer
from typer import Argument, Option

from errand_servers.errors import BadInput
from errandbench.core.text import plain
from errandbench.interfaces.cli.terminal import FAILED, NO_VERDICT, AsJson, print_json

_EXIT_STATUS = {"pass": 0, "regression": FAILED, "inconclusive": NO_VERDICT}
_COLOURS = {"pass": "green", "regression": "red", "inconclusive": "yellow"}
_MOST_FLIPS = 30


def compare(
    a: Annotated[Path, Argument(metavar="DIR_A", help="The baseline.")],
    b: Annotated[Path, Argument(metavar="DIR_B", help="The candidate.")],
    margin: Annotated[float | None, Option(help="Pass only if a drop this large, 0 to 1, is ruled out.")] = None,
    common: Annotated[bool, Option("--common", help="Compare the tasks that both runs have; list the rest.")] = False,
    html: Annotated[Path | None, Option(help="Also write a page with the changed conversations side by side.")] = None,
    junit: Annotated[Path | None, Option(help="Also write the verdict to this file, as JUnit XML.")] = None,
    markdown: Annotated[Path | None, Option(help="Also write a summary to this file, as Markdown.")] = None,
    as_json: AsJson = False,
) -> None:
    """Say whether run B is worse than run A. Exit 1 on a regression, 3 if it can't be told."""
    if margin is not None and not 0 <= margin < 1:
        raise BadInput(f"--margin is a share from 0 to under 1, such as 0.05 for five points, not {margin:g}")
    files = {option: path for option, path in (("--junit", junit), ("--markdown", markdown), ("--html", html)) if path}
    for first, second in combinations(files, 2):
        if files[first].resolve() == files[second].resolve():
            raise BadInput(f"{first} and {second} name the same file")

    from errandbench.analysis.compare import comparison
    from errandbench.analysis.compare.page import write_comparison
    from errandbench.analysis.compare.pairing import Contender
    from errandbench.analysis.export.junit import junit_of_comparison
    from errandbench.analysis.export.markdown import markdown_of_comparison
    from errandbench.runs.documents import check_destination, write_whole

    for option, path in files.items():
        check_destination(path, option)
    runs = Contender.load(a), Contender.load(b)
    found = comparison.compare(*runs, margin, common)
    if html:
        write_comparison(found, *runs, html)
    if junit:
        write_whole(junit, [junit_of_comparison(found)])
    if markdown:
        write_whole(markdown, [markdown_of_comparison(found)])
    if as_json:
        print_json(found)
    else:
        _print(found)
    raise typer.Exit(_EXIT_STATUS[found["verdict"]])


def _print(found: dict[str, Any]) -> None:
    from errandbench.analysis.compare import wording
    from errandbench.interfaces.cli.table import print_cautions, table_of, terminal

    console = terminal()
    if found["flipped"]:
        console.print(table_of(wording.flip_table(found, _MOST_FLIPS)))
    console.print(table_of(wording.side_table(found)))
    console.print("\n".join(map(plain, wording.findings(found))), soft_wrap=True)
    print_cautions(console, found["cautions"])
    console.print(wording.verdict(found), style=f"bold {_COLOURS[found['verdict']]}", soft_wrap=True)
