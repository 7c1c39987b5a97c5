"""Versioned JSON files that a command adds to, run after run."""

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


def write_whole(path: Path, content: str) -> None:
    """A kill or a full disk leaves the file as it was."""
    draft = path.with_name(f".{path.name}.new")
    try:
        draft.write_text(content, encoding="utf-8")
        draft.replace(path)
    except OSError as error:
        raise BadInput(f"can't write {path}: {error.strerror}") from error
