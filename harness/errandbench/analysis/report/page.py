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

from errandbench.analysis.interventions.results import load_interventions
from errandbench.analysis.report import episodes, wording
from errandbench.core import text
from errandbench.core.presentation import Summary, explained
from errandbench.kinds.longterm.presentation import STAGE_NAMES
from errandbench.runs.documents import write_whole
from errandbench.runs.store import RunStore

FILE = "report.html"
_SCRIPTS = ("elements.js", "conversation.js", "verdict.js", "timeline.js", "list.js")


def write_report(store: RunStore, summary: Summary, path: Path | None = None) -> Path:
    script = "\n".join(_asset(name) for name in _SCRIPTS)
    page = _render(
        "run.html",
        summary=summary,
        cards=store.kind.cards(summary),
        charts=store.kind.charts(summary),
        table=store.kind.table(summary),
        sections=store.kind.report_sections,
        interventions=load_interventions(store.folder),
        glossary={"causes": explained(store.kind.causes), "stages": STAGE_NAMES, "trials": summary["trials"]},
        episodes=_episodes(store, summary),
        script=Markup(script),
        script_digest=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
    )
    return write_whole(path or store.folder / FILE, page)


def write_leaderboard(board: dict[str, Any], pairs: list[list[str]], links: list[str | None], path: Path) -> Path:
    """`links` has the address of each run's own page, in the board's order."""
    return write_whole(path, _render("leaderboard.html", board=board, pairs=pairs, links=links))


def _episodes(store: RunStore, summary: Summary) -> Iterator[tuple[dict[str, Any], str]]:
    for result in summary["results"]:
        yield episodes.line_of(result), episodes.packed(store, result)


def _render(template: str, **values: Any) -> Iterator[str]:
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
