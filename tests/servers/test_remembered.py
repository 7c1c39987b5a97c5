"""What a world remembers between calls must never be stale."""

from contextlib import suppress

from errand_fixtures.playground import playground_image
from errand_servers.core_app import CORE
from errand_servers.permissions.rules import is_open
from errand_servers.permissions.tables import Permission
from errand_servers.world import World
from errand_servers.world.files import FileWorld


def allow_notes(world):
    CORE.user_tools["set_user_notes_permission"].call(world, {"allow": True})


def test_a_change_and_a_reset_are_seen():
    with World.from_image(playground_image()) as world:
        assert not is_open(world, "notes")
        allow_notes(world)
        assert is_open(world, "notes")
        world.reset(playground_image())
        assert not is_open(world, "notes")


def test_a_change_that_was_rolled_back_is_forgotten():
    with World.from_image(playground_image()) as world:
        with suppress(RuntimeError), world.transaction():
            world.get(Permission, "notes").allowed = True
            assert is_open(world, "notes")
            raise RuntimeError
        assert not is_open(world, "notes")


def test_another_connections_change_and_reset_are_seen(tmp_path):
    path = tmp_path / "world.sqlite"
    with FileWorld.open(path, playground_image) as mine, FileWorld.open(path, playground_image) as other:
        assert not is_open(mine, "notes")
        allow_notes(other)
        assert is_open(mine, "notes")
        other.reset(playground_image())
        assert not is_open(mine, "notes")
