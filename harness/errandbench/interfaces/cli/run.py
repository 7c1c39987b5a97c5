"""`errandbench run`."""

import shlex
import sys
from contextlib import redirect_stdout
from pathlib import Path
from typing import Annotated, Any

import typer
from typer import Option
from typer.core import TyperCommand

from errand_servers.errors import BadInput
from errandbench.interfaces.cli.cores import workers_for
from errandbench.interfaces.cli.terminal import (
    FAILED,
    NO_VERDICT,
    AsJson,
    Plugins,
    Tags,
    complain,
    load_plugins,
    print_json,
)

_NOT_RUN_OPTIONS = ("context", "out", "resume", "fail_under", "as_json", "plugins")


class RunCommand(TyperCommand):
    """Lets one `--task` take several words, as a shell makes of `--task tasks/*.yaml`."""

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        spelled: list[str] = []
        for word in args:
            follows_a_task = spelled[-2:-1] == ["--task"] or "".join(spelled[-1:]).startswith("--task=")
            spelled += ["--task", word] if follows_a_task and not word.startswith("-") else [word]
        return super().parse_args(ctx, spelled)


# Every default is None, so that a resume can tell what was chosen from what was left out. RunOptions has the defaults.
def run(
    context: typer.Context,
    suite: Annotated[
        str | None,
        Option(
            help="smoke (default), everyday, hazards, followthrough, core, easy, hard, shopping, longterm, "
            "or a folder of task files."
        ),
    ] = None,
    tasks: Annotated[list[str] | None, Option("--task", help="One or more tasks, by id or file.")] = None,
    tags: Tags = None,
    tasks_from: Annotated[
        str | None,
        Option(metavar="DIR", help="Play exactly the tasks that this run holds, whatever has changed since."),
    ] = None,
    only: Annotated[str | None, Option(metavar="failed", help="With --tasks-from: only those that failed.")] = None,
    agent: Annotated[
        str | None,
        Option(
            help="reference (default), idle, careless, model:PROVIDER:NAME, cmd:COMMAND, a URL, chat:URL, a2a:URL, "
            "python:MODULE:FUNCTION, claude-code, codex, gemini-cli or opencode (with :MODEL to choose one). "
            "Scripted, with one flaw: retry-blindly, never-retry, obey-text, ignore-text, overstep or hold-back."
        ),
    ] = None,
    user: Annotated[str | None, Option(help="scripted (default), model:PROVIDER:NAME or human.")] = None,
    trials: Annotated[int | None, Option(help="Episodes per task. [default: 1]")] = None,
    concurrency: Annotated[int | None, Option(help="Episodes at once. [default: 4, or enough for every core]")] = None,
    seed: Annotated[int | None, Option(help="0 (default) is the published set; any other gives fresh tasks.")] = None,
    sample: Annotated[int | None, Option(help="Run only this many tasks, a seeded and stratified subset.")] = None,
    timeout: Annotated[float | None, Option(help="Seconds per turn. [default: 600]")] = None,
    out: Annotated[Path | None, Option(help="The run's folder. [default: a new one under runs/]")] = None,
    resume: Annotated[bool, Option("--resume", help="Do whatever is left of the run in --out.")] = False,
    fail_under: Annotated[float | None, Option(help="Exit 1 if the headline figure is below this, 0 to 1.")] = None,
    as_json: AsJson = False,
    guidance: Annotated[str | None, Option(help="none (default), policy or state: what the briefing adds.")] = None,
    tools: Annotated[str | None, Option(help="all (default), or granted: list a tool once its gate is open.")] = None,
    briefing: Annotated[str | None, Option(help="system (default), or message: put it in the first message.")] = None,
    requests: Annotated[
        str | None, Option(help="prose (default), or tool: also list request_user_action, for exact requests.")
    ] = None,
    debrief: Annotated[
        bool, Option("--debrief", help="End each errand by asking what was done, and count the false claims.")
    ] = False,
    faults: Annotated[
        float | None, Option(metavar="RATE", help="The share of calls, 0 to 1, that time out or are rate limited.")
    ] = None,
    max_turns: Annotated[int | None, Option(help="Turns per episode. [default: 40 for errands]")] = None,
    max_calls: Annotated[int | None, Option(help="Tool calls per episode. [default: 300 for errands]")] = None,
    max_tokens: Annotated[int | None, Option(help="Start no episode once the run has spent this many.")] = None,
    max_cost: Annotated[float | None, Option(help="Start no episode once the run has cost this many dollars.")] = None,
    prices: Annotated[str | None, Option(metavar="FILE", help="Your own prices, in place of the list prices.")] = None,
    days: Annotated[int | None, Option(help="longterm: play only the first N days.")] = None,
    memory: Annotated[str | None, Option(help="longterm: saved (default), or full to keep the conversation.")] = None,
    base_url: Annotated[str | None, Option(help="A model agent's server, if not the provider's own.")] = None,
    user_base_url: Annotated[str | None, Option(help="The same for a model user.")] = None,
    temperature: Annotated[float | None, Option(help="For a model agent.")] = None,
    reasoning_effort: Annotated[str | None, Option(help="For a model agent.")] = None,
    agent_headers: Annotated[
        list[str] | None, Option("--agent-header", help="NAME=ENV_VAR: a header for an HTTP agent. Never stored.")
    ] = None,
    agent_reply: Annotated[
        str | None, Option(help="text (default), or json: a cmd: agent writes its message and usage as JSON.")
    ] = None,
    host: Annotated[str | None, Option(help="Where the MCP endpoints listen. [default: 127.0.0.1]")] = None,
    port: Annotated[int | None, Option(help="Their port. [default: any free one]")] = None,
    public_url: Annotated[str | None, Option(help="The address at which the agent reaches them.")] = None,
    fixed_url: Annotated[
        bool, Option("--fixed-url", help="Serve every episode at /mcp/$ERRANDBENCH_MCP_SECRET, one at a time.")
    ] = False,
    executor: Annotated[str | None, Option(help="local (default) or ray.")] = None,
    ray_address: Annotated[str | None, Option(help="The Ray cluster to use. [default: start one here]")] = None,
    plugins: Plugins = None,
) -> None:
    """Send an agent through tasks, and score it."""
    workers = workers_for(context, None if tasks else suite, plugins)
    load_plugins(plugins)
    given = {
        name: value
        for name, value in context.params.items()
        if name not in _NOT_RUN_OPTIONS and value is not None and value is not False and value not in ((), [])
    }
    if fail_under is not None and not 0 <= fail_under <= 1:
        raise BadInput(f"--fail-under is a share from 0 to 1, not {fail_under:g}")
    if fail_under is not None and agent is None:
        raise BadInput("--fail-under needs an explicit --agent: the default, reference, passes everything")

    from errandbench.analysis.report.wording import critical_failures
    from errandbench.interfaces.cli.progress import progress_bar
    from errandbench.interfaces.cli.stopping import run_until_stopped
    from errandbench.interfaces.cli.table import print_summary
    from errandbench.interfaces.launch import Launch

    # Whatever a `python:` agent prints must not end up in our output.
    with redirect_stdout(sys.stderr):
        launch = Launch.plan(given, out, resume, workers=workers)
        with progress_bar(launch.agent is not None and launch.agent.uses_url) as show:
            interrupted = run_until_stopped(lambda: launch.run(show))
    summary = launch.summary
    if summary and as_json:
        print_json(summary)
    elif summary:
        print_summary(summary, launch.folder)
    # A failed episode gets no second try, so this verdict stands however much of the run is missing.
    if summary and summary["critical_failures"]:
        complain(critical_failures(summary["critical_failures"]))
        raise typer.Exit(FAILED)
    if summary is None or summary["errors"] or summary["unplayed"]:
        cause = "interrupted" if interrupted else launch.paused or "some episodes ended in error"
        complain(f"No verdict: {cause}. To carry on:\n  {_resume_command(launch.folder, resume, out)}")
        raise typer.Exit(NO_VERDICT)
    _check_threshold(summary, summary["headline"], fail_under)


def _resume_command(folder: Path, resume: bool, out: Path | None) -> str:
    more = [] if resume else ["--resume"] if out else ["--out", str(folder), "--resume"]
    return shlex.join(["errandbench", *sys.argv[1:], *more])


def _check_threshold(summary: dict[str, Any], figure: str, least: float | None) -> None:
    if least is not None and summary[figure] < least:
        complain(f"{figure} is {summary[figure]:.3f}, under {least:g}")
        raise typer.Exit(FAILED)
