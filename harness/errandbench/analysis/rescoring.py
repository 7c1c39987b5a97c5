"""Scoring a stored run again, from the store alone."""

from pathlib import Path
from typing import Any

from errand_servers.errors import BadInput
from errandbench.analysis.publishing import publish
from errandbench.runs.store import RunStore, locked


def rescore(folder: Path) -> tuple[dict[str, Any], list[str]]:
    """The new summary, and a line for each episode whose status changed."""
    with RunStore(folder) as store, locked(folder):
        changes = _score_again(store)
        return publish(store), changes


def update_verdicts(store: RunStore) -> list[str]:
    """Before a run is carried on: rescore it if an earlier scorer judged it, so that one scorer judges all of it."""
    stored, current = store.manifest.scorer_version, store.kind.scorer_version
    if stored > current:
        raise BadInput(f"{store.folder} was scored by a newer version; upgrade, or run `errandbench rescore` on it")
    return _score_again(store) if stored < current else []


def _score_again(store: RunStore) -> list[str]:
    results, changes = [], []
    for old in store.results():
        episode = store.episode(store.scenario(old.task), old.trial)
        assert episode is not None
        with episode:
            new = episode.score().model_copy(update={"trial": old.trial, "attempts": old.attempts})
        results.append(new)
        if new.status != old.status:
            changes.append(f"{old.task}, trial {old.trial}: was {old.status}, is {new.status}")
    store.replace_results(results, store.manifest.model_copy(update={"scorer_version": store.kind.scorer_version}))
    return changes
