"""`errandbench synthesize`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from typer import Option

from errandbench.core.text import plain
from errandbench.interfaces.cli.judge import BaseUrls
from errandbench.interfaces.cli.terminal import NO_VERDICT, AsJson, complain, print_json

if TYPE_CHECKING:
    from errandbench.analysis.synthesis.pipeline import Candidate


def synthesize(
    models: Annotated[
        list[str] | None,
        Option("--model", help="model:PROVIDER:NAME. May be repeated: the first composes, and all play and vote."),
    ] = None,
    out: Annotated[Path, Option(help="The folder for the task files.")] = Path("synthesized"),
    count: Annotated[int, Option(min=1, max=999, help="Candidates to compose; fewer may be admitted.")] = 5,
    rollouts: Annotated[int, Option(min=1, max=20, help="Guided attempts at each candidate.")] = 3,
    subject: Annotated[str | None, Option(help="What the tasks should be about. [default: a mix]")] = None,
    seed: Annotated[int, Option(min=0, max=2**63 - 1, help="Chooses the worlds, and is part of each task's id.")] = 0,
    base_urls: BaseUrls = None,
    as_json: AsJson = False,
) -> None:
    """Have models write new tasks, and keep those that pass the admission checks."""
    from errandbench.agents.models.panel import panel_of

    panel = panel_of(models or (), base_urls or ())

    from errandbench.analysis.synthesis.pipeline import FILE, FORMAT, Synthesis
    from errandbench.interfaces.cli.stopping import run_until_stopped
    from errandbench.runs.store import locked

    with locked(out):
        synthesis = Synthesis(out, panel, seed, count, rollouts, subject)
        interrupted = run_until_stopped(lambda: synthesis.run(lambda one: complain(f"{one.id}: {one.status}")))
    candidates = synthesis.candidates
    admitted, rejected = (sum(one.status == status for one in candidates) for status in ("admitted", "rejected"))
    left = count - admitted - rejected
    if as_json:
        counts = {"admitted": admitted, "rejected": rejected, "left": left}
        print_json({"format": FORMAT, **counts, "candidates": [one.model_dump(mode="json") for one in candidates]})
    else:
        for candidate in candidates:
            print(plain(_line(candidate, out)))
        tokens = sum(candidate.usage.tokens for candidate in candidates)
        print(plain(f"{admitted} of {count} admitted, for {tokens:,} tokens. The record is {out / FILE}"))
    if left:
        cause = "interrupted" if interrupted else next(one.reason for one in candidates if one.status == "error")
        complain(f"No verdict on {left} candidates: {cause}\nRun the same command again to carry on.")
        raise typer.Exit(NO_VERDICT)


def _line(candidate: "Candidate", out: Path) -> str:
    if candidate.file:
        return f"{candidate.id}: admitted, as {out / candidate.file}"
    return f"{candidate.id}: {candidate.status} at the {candidate.stage}: {candidate.reason}"
