"""The files that commands write beside a run's store, and read back."""

import os
from collections.abc import Iterable
from pathlib import Path
from typing import TypeVar

from pydantic import BaseModel, ValidationError

from errand_servers.errors import BadInput

Document = TypeVar("Document", bound=BaseModel)


class _Versioned(BaseModel):
    format: int


def load_document(path: Path, shape: type[Document], newest: int) -> Document | None:
    if not path.exists():
        return None
    try:
        content = path.read_bytes()
        if _Versioned.model_validate_json(content).format > newest:
            raise BadInput(f"{path} is of a newer format than this errandbench reads; upgrade it")
        return shape.model_validate_json(content)
    except (OSError, ValidationError) as error:
        raise BadInput(f"{path} is damaged or can't be read; move it away to start afresh") from error


def write_whole(path: Path, content: str | Iterable[str]) -> Path:
    """Stream text into a file. If that fails, as on a full disk, an earlier file of that name stays as it was."""
    draft = path.with_name(f".{path.name}.{os.getpid()}.new")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            with draft.open("w", encoding="utf-8", errors="replace", newline="") as file:
                file.writelines([content] if isinstance(content, str) else content)
            return draft.replace(path)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise BadInput(f"can't write {path}: {error.strerror}") from error


def check_destination(path: Path, option: str) -> None:
    """Refuse a place, chosen by the user, where writing would destroy something."""
    if path.exists() and not path.is_file():
        raise BadInput(f"{option} {path} is not a file; give a file's name")
    if path.exists() and path.name.lower() in ("run.sqlite", "summary.json", "interventions.json", "judgments.json"):
        raise BadInput(f"{option} {path} would overwrite part of a run; choose another name")
