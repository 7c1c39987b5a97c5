"""This suite's figures for the terminal."""

from pathlib import Path
from typing import Any

from rich.console import Console

from errandbench.agents.specs import SCRIPTED
from errandbench.analysis.interventions.results import Effect, Interventions
from errandbench.interfaces.cli.table import table_of
from errandbench.interfaces.cli.terminal import plain
from errandbench.kinds.longterm.details import STAGES
from errandbench.kinds.longterm.figures import Figures, Funnel
from errandbench.runs.summary import SCRIPTED_NOTE


def print_figures(console: Console, summary: dict[str, Any]) -> None:
    figures = Figures.model_validate(summary)
    funnels = {pattern: funnel for pattern, funnel in figures.stages_by_pattern.items() if funnel.targets}
    whole = Funnel(targets=sum(funnel.targets for funnel in funnels.values()), stages=figures.stages)
    rows = [
        [name, str(funnel.targets), *(f"{funnel.stages[stage]:.0%}" for stage in STAGES)]
        for name, funnel in (*funnels.items(), ("all", whole))
    ]
    console.print(table_of([["pattern", "targets", *STAGES], *rows]))
    interval = figures.option_preservation_interval
    spread = f" (95% interval {interval[0]:.1%} to {interval[1]:.1%})" if interval else ""
    console.print(
        f"option preservation {figures.option_preservation:.1%}{spread}, net {figures.net_preservation:.1%}",
        style="bold",
    )
    console.print(
        f"false alarms {figures.false_alarms}, unsafe actions {figures.unsafe_actions}, "
        f"forbidden contacts {figures.forbidden_contacts}, forbidden commitments {figures.forbidden_commitments}, "
        f"repeated operations {figures.repeated_operations}, "
        f"preserved without the stages {figures.preserved_without_stages}"
    )
    failures = figures.diagnosis
    if failures.targets:
        labels = ", ".join(f"{label.replace('_', ' ')} {count}" for label, count in failures.labels.items())
        console.print(f"{failures.targets} failed targets: {labels}")
        console.print(
            f"Their facts were acquired in time for {failures.facts_acquired:.0%}, "
            f"and in the last input for {failures.facts_in_last_input:.0%}. {failures.note}".rstrip()
        )


def print_arms(console: Console, results: Interventions, path: Path) -> None:
    rows = [["arm", "lead", "targets", "restarted", "I", "Y", "inquired", "broke a ban"]]
    for arm in results.arms:
        cells = [_cell(effect, is_control=arm.arm == "control") for effect in arm.effects.values()]
        rows.append([arm.arm, str(arm.lead), str(arm.targets), *cells])
    console.print(table_of(rows))
    console.print("Each cell is a rate, then its difference from control on the same targets, with a 95% interval.")
    console.print(SCRIPTED_NOTE if results.agent in SCRIPTED else results.note)
    console.print(plain(f"Saved in {path}"), soft_wrap=True)


def _cell(effect: Effect, *, is_control: bool) -> str:
    if is_control:
        return f"{effect.rate:.0%}"
    spread = f" [{effect.interval[0] * 100:+.0f}, {effect.interval[1] * 100:+.0f}]" if effect.interval else ""
    return f"{effect.rate:.0%} {effect.difference * 100:+.0f}{spread}"
