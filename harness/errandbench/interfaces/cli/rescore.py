"""`errandbench rescore`."""

from pathlib import Path
from typing import Annotated

import typer

from errandbench.interfaces.cli.terminal import NO_VERDICT, AsJson, Plugins, complain, load_plugins, print_json


def rescore(
    folder: Annotated[Path, typer.Argument(metavar="DIR")], as_json: AsJson = False, plugins: Plugins = None
) -> None:
    """Score a stored run again with this version's scorer. No agent is called."""
    load_plugins(plugins)
    from errandbench.analysis import rescoring
    from errandbench.interfaces.cli.table import print_summary

    summary, changes = rescoring.rescore(folder)
    if as_json:
        print_json(summary)
    else:
        print_summary(summary, folder)
    complain("\n".join(changes) or "No verdict changed.")
    if summary["errors"] or summary["unplayed"]:
        raise typer.Exit(NO_VERDICT)
