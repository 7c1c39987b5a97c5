"""`errandbench judge`."""

from pathlib import Path
from typing import Annotated

import typer
from typer import Option

from errandbench.interfaces.cli.terminal import NO_VERDICT, AsJson, Plugins, complain, load_plugins, print_json

BaseUrls = Annotated[
    list[str] | None,
    Option("--base-url", help="The models' server, if not the provider's own: once for all, or once for each --model."),
]


def judge(
    folder: Annotated[Path, typer.Argument(metavar="DIR")],
    models: Annotated[list[str] | None, Option("--model", help="model:PROVIDER:NAME. Repeat it for a panel.")] = None,
    base_urls: BaseUrls = None,
    concurrency: Annotated[int, Option(min=1, max=1000, help="Requests at once.")] = 4,
    as_json: AsJson = False,
    plugins: Plugins = None,
) -> None:
    """Have models judge a stored run, and measure how far they agree with the verdicts from state."""
    load_plugins(plugins)
    from errandbench.agents.models.panel import panel_of
    from errandbench.runs.store import RunStore, locked

    with RunStore(folder) as store:
        panel = panel_of(models or (), base_urls or ())

        from errandbench.analysis.judge.findings import FILE
        from errandbench.analysis.judge.hearing import Hearing
        from errandbench.interfaces.cli.judge_tables import print_findings
        from errandbench.interfaces.cli.stopping import run_until_stopped

        with locked(folder):
            hearing = Hearing(store, panel, on_save=complain)
            interrupted = run_until_stopped(lambda: hearing.hear(concurrency))
            findings = hearing.conclude()
    if as_json:
        print_json(findings.model_dump(mode="json"))
    else:
        print_findings(findings, folder / FILE)
    if findings.unanswered:
        cause = "interrupted" if interrupted else hearing.error
        complain(f"No verdict on {findings.unanswered} cases: {cause}\nRun the same command again to ask what is left.")
        raise typer.Exit(NO_VERDICT)
    if not findings.episodes:
        complain("No verdict: this run has no scored episode to judge.")
        raise typer.Exit(NO_VERDICT)
