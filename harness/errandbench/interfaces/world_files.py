"""The world that desktop clients share, which lives in a file."""

from pathlib import Path

from platformdirs import user_data_path

from errand_servers import plugins
from errand_servers.apps import app_named, app_of, install
from errand_servers.world.files import FileWorld


def open_world(path: Path | None) -> FileWorld:
    """A missing file is made from the playground. A playground is given the services of each `--plugin`."""
    world = FileWorld.open(path or default_path(), fresh_image)
    try:
        app = app_of(world)
        wanted = app_named(app.name, list(dict.fromkeys((*app.added, *plugins.given_services()))))
        if wanted.added != app.added and is_playground(world):
            install(wanted, world)
    except BaseException:
        world.close()
        raise
    return world


def is_playground(world: FileWorld) -> bool:
    """Otherwise a task was put into it, which the table `chosen_task` names."""
    return not world.connection.execute("SELECT 1 FROM sqlite_master WHERE name = 'chosen_task'").fetchone()


def default_path() -> Path:
    return user_data_path("errandbench", appauthor=False) / "world.sqlite"


def fresh_image() -> bytes:
    # Imported late: a server on an existing file starts without the fixtures.
    from errand_fixtures.playground import playground_image

    return playground_image()
