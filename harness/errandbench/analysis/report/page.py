"""The pages: each is one file that needs no network, written as a stream."""

import base64
import hashlib
from collections.abc import Iterator
from functools import cache
from importlib.resources import files
from pathlib import Path
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from errand_servers.gates import GATES
from errandbench.analysis.interventions.results import load_interventions
from errandbench.analysis.report import episodes, terms, wording
from errandbench.core import text
from errandbench.core.presentation import Summary, explained
from errandbench.runs.documents import write_whole
from errandbench.runs.store import RunStore

FILE = "report.html"
_SCRIPTS = ("elements.js", "conversation.js", "verdict.js", "days.js", "timeline.js", "address.js", "list.js")


def write_report(store: RunStore, summary: Summary, path: Path | None = None) -> Path:
    script = "\n".join(_asset(name) for name in _SCRIPTS)
    interventions = load_interventions(store.folder)
    page = render(
        "run.html",
        summary=summary,
        cards=store.kind.cards(summary),
        charts=store.kind.charts(summary),
        table=store.kind.table(summary),
        errand_is_called={"conversation": "errand", "days": "pattern"}[store.kind.layout],
        sections=store.kind.report_sections,
        interventions=interventions,
        glossary={
            "causes": explained(store.kind.causes),
            "stages": terms.stages_of(summary["suites"]),
            "arms": terms.ARMS,
            "gates": {name: gate.label for name, gate in GATES.items()},
            "filters": [name for name, gate in GATES.items() if not gate.opens_when],
            "trials": summary["trials"],
        },
        terms=terms.GENERAL | terms.BY_LAYOUT[store.kind.layout],
        episodes=episodes.listed(store, summary, interventions.continuations if interventions else ()),
        script=Markup(script),
        script_digest=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
    )
    return write_whole(path or store.folder / FILE, page)


def write_leaderboard(
    board: dict[str, Any],
    beside: list[list[str]],
    pairs: list[list[str]],
    links: list[str | None],
    pair_links: list[str | None],
    path: Path,
) -> Path:
    """The links are to each run's own page and to each pair's, in the board's order."""
    page = render("leaderboard.html", board=board, beside=beside, pairs=pairs, links=links, pair_links=pair_links)
    return write_whole(path, page)


def render(template: str, **values: Any) -> Iterator[str]:
    return _environment().get_template(template).generate(style=Markup(_asset("style.css")), **values)


def _asset(name: str) -> str:
    return files(__package__).joinpath("templates", name).read_text(encoding="utf-8")


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=PackageLoader(__package__), autoescape=True, undefined=StrictUndefined, trim_blocks=True
    )
    environment.globals |= {"wording": wording, "text": text}
    environment.filters |= {"percent": text.percent, "points": text.points, "words": text.words}
    return environment
