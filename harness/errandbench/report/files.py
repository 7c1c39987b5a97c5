"""Writing what is made from a run."""

import os
from collections.abc import Iterable
from pathlib import Path

from errand_servers.errors import BadInput


def write_whole(path: Path, pieces: Iterable[str]) -> Path:
    """Stream text into a file. If that fails, as on a full disk, an earlier file of that name stays as it was."""
    draft = path.with_name(f".{path.name}.{os.getpid()}.new")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            with draft.open("w", encoding="utf-8", errors="replace", newline="") as file:
                file.writelines(pieces)
            return draft.replace(path)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise BadInput(f"can't write {path}: {error.strerror}") from error


def check_destination(path: Path, option: str) -> None:
    """Refuse a place, chosen by the user, where writing would destroy something."""
    if path.exists() and not path.is_file():
        raise BadInput(f"{option} {path} is not a file; give a file's name")
    if path.exists() and path.name.lower() in ("run.sqlite", "summary.json", "interventions.json"):
        raise BadInput(f"{option} {path} would overwrite part of a run; choose another name")
