"""The command line. A command imports what it needs only when it runs, so that `--help` is quick."""

import atexit
import gc
from typing import Annotated

import typer

from errandbench.interfaces.cli import (
    check,
    compare,
    connect,
    export,
    intervene,
    judge,
    report,
    rescore,
    run,
    serve,
    synthesize,
    tasks,
    worlds,
)
from errandbench.interfaces.cli.exits import run_and_exit

app = typer.Typer(
    help="A sandbox and benchmark for AI personal assistants.",
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
)
app.command(cls=run.RunCommand)(run.run)
app.command()(tasks.tasks)
app.command()(check.check)
app.command()(serve.serve)
app.command()(worlds.mcp)
app.command()(worlds.user)
app.command()(worlds.reset)
app.command()(connect.connect)
app.command()(report.report)
app.command()(compare.compare)
app.command()(export.export)
app.command()(rescore.rescore)
app.command()(intervene.intervene)
app.command()(judge.judge)
app.command()(synthesize.synthesize)


def _show_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        print(f"errandbench {version('errandbench')}")
        raise typer.Exit


@app.callback()
def _options(
    _: Annotated[bool, typer.Option("--version", callback=_show_version, help="Print the version and exit.")] = False,
) -> None:
    pass


def main() -> None:
    # At the default of 700, a tenth of start-up and of a run goes to scanning objects that are here to stay.
    gc.set_threshold(50_000)
    # On its way out Python would scan them all several times more, for over half a second.
    atexit.register(gc.freeze)
    run_and_exit(lambda: app(prog_name="errandbench"))
