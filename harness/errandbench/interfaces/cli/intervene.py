"""`errandbench intervene`."""

import sys
from contextlib import redirect_stdout
from pathlib import Path
from typing import Annotated

import typer
from typer import Option

from errandbench.interfaces.cli.terminal import NO_VERDICT, AsJson, complain, print_json


def intervene(
    folder: Annotated[Path, typer.Argument(metavar="DIR")],
    tasks: Annotated[list[str] | None, Option("--task", help="Only this world. May be repeated.")] = None,
    targets: Annotated[list[str] | None, Option("--target", help="Only this target. May be repeated.")] = None,
    labels: Annotated[list[str] | None, Option("--label", help="Only this diagnosis. May be repeated.")] = None,
    limit: Annotated[int | None, Option(min=1, help="At most this many targets, earliest first.")] = None,
    arms: Annotated[
        list[str] | None,
        Option(
            "--arm",
            help="Only this arm, and control: facts, reminder_general, reminder_specific, note_kept, note_reworded, "
            "note_corrected or true_ban. May be repeated.",
        ),
    ] = None,
    repeats: Annotated[int, Option(min=1, max=100, help="Continuations per target and arm.")] = 3,
    lead: Annotated[int, Option(min=-10, max=60, help="Fork this many days before the cutoff; under 0, after.")] = 3,
    as_json: AsJson = False,
) -> None:
    """Test what would have saved a longterm run's failed targets. It runs that run's agent again."""
    from errandbench.analysis.interventions import running
    from errandbench.analysis.interventions.results import FILE, load_interventions
    from errandbench.interfaces.cli.intervention_tables import print_arms
    from errandbench.interfaces.cli.progress import progress_bar
    from errandbench.interfaces.cli.stopping import run_until_stopped
    from errandbench.interfaces.cli.table import terminal

    choice = running.Choice(_names(tasks), _names(targets), _names(labels), _names(arms), limit, repeats, lead)
    with redirect_stdout(sys.stderr), progress_bar() as show:
        interrupted = run_until_stopped(lambda: running.intervene(folder, choice, show))
    results = load_interventions(folder)
    if results and as_json:
        print_json(results.model_dump(mode="json"))
    elif results:
        print_arms(terminal(), results, folder / FILE)
    if interrupted or results is None or results.errors:
        errors = [each.error for each in results.continuations if each.error] if results else []
        cause = "interrupted" if interrupted else f"{len(errors)} continuations ended in error, such as: {errors[0]}"
        complain(f"No verdict: {cause}. Run the same command again to play what is left.")
        raise typer.Exit(NO_VERDICT)


def _names(given: list[str] | None) -> tuple[str, ...]:
    return tuple(name.lower() for name in given or ())
