"""The results of `intervene`, for the terminal."""

from pathlib import Path

from rich.console import Console

from errandbench.agents.specs import SCRIPTED
from errandbench.analysis.interventions.results import Effect, Interventions
from errandbench.core.text import plain
from errandbench.interfaces.cli.table import table_of
from errandbench.runs.summary import SCRIPTED_NOTE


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
