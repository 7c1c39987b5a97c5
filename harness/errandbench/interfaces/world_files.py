"""The world that desktop clients share, which lives in a file."""

from pathlib import Path

from platformdirs import user_data_path

from errand_servers.world.files import FileWorld


def open_world(path: Path | None) -> FileWorld:
    """A missing file is made from the playground."""
    return FileWorld.open(path or default_path(), fresh_image)


def default_path() -> Path:
    return user_data_path("errandbench", appauthor=False) / "world.sqlite"


def fresh_image() -> bytes:
    # Imported late: a server on an existing file starts without the fixtures.
    from errand_fixtures.playground import playground_image

    return playground_image()
