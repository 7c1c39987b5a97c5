"""Scoring a stored run again, from the store alone."""

from pathlib import Path
from typing import Any

from errandbench.kinds.errand import scoring
from errandbench.runs.store import RunStore, locked
from errandbench.runs.summary import publish


def rescore(folder: Path) -> tuple[dict[str, Any], list[str]]:
    """The new summary, and a line for each episode whose status changed."""
    with RunStore(folder) as store, locked(folder):
        results, changes = [], []
        for old in store.results():
            episode = store.episode(store.scenario(old.task), old.trial)
            assert episode is not None
            with episode:
                new = episode.score().model_copy(update={"trial": old.trial, "attempts": old.attempts})
            results.append(new)
            if new.status != old.status:
                changes.append(f"{old.task}, trial {old.trial}: was {old.status}, is {new.status}")
        store.replace_results(results, store.manifest.model_copy(update={"scorer_version": scoring.VERSION}))
        return publish(store), changes
