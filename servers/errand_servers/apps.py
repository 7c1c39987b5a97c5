"""Finding an app: by the names that a task gives, or from a world that was made for it."""

import json
from collections.abc import Iterator, Sequence
from functools import cache

from errand_servers import plugins
from errand_servers.app import App
from errand_servers.core_app import CORE
from errand_servers.errors import BadInput
from errand_servers.everyday.app import EVERYDAY
from errand_servers.hazards.app import HAZARDS
from errand_servers.permissions.tables import Permission
from errand_servers.service import SERVICES, Service
from errand_servers.time_zones import time_zones
from errand_servers.world import World
from errand_servers.world.schema import creation, table_of

APPS = {app.name: app for app in (CORE, EVERYDAY, HAZARDS)}


def app_named(name: str, services: Sequence[str] = (), *, zoned: bool = False) -> App:
    return _app(name, tuple(dict.fromkeys([*services, time_zones.name] if zoned else services)))


@cache
def _app(name: str, services: tuple[str, ...]) -> App:
    if name not in APPS:
        raise BadInput(f"there is no app named {name!r}; the apps are {', '.join(APPS)}")
    return APPS[name].with_services(map(plugins.service_named, services)) if services else APPS[name]


def known_services() -> Iterator[Service]:
    """Those of every app, and of the plugins that are loaded."""
    yield from SERVICES.values()
    for app in APPS.values():
        yield from app.services


def install(app: App, world: World) -> None:
    """Give a world what it lacks for this app, and note the app in it. Permissions start shut, and settings open."""
    connection = world.connection
    with world.transaction():
        present = {name for (name,) in connection.execute("SELECT name FROM sqlite_master")}
        for table in app.tables:
            for statement in creation(table.model) if table_of(table.model).name not in present else ():
                connection.execute(statement)
        stored = {row.id for row in world.all(Permission)}
        for gate in app.gates.values():
            if gate.kind in ("permission", "setting") and gate.name not in stored:
                world.add(Permission(id=gate.name, allowed=gate.kind == "setting"))
        connection.execute("DROP TABLE IF EXISTS _app")
        connection.execute("CREATE TABLE _app AS SELECT ? AS name, ? AS services", (app.name, json.dumps(app.added)))


def app_of(world: World) -> App:
    """The app that was installed in a world. A base has none, and is `core`'s."""
    if not world.connection.execute("SELECT 1 FROM sqlite_master WHERE name = '_app'").fetchone():
        return CORE
    name, services = world.connection.execute("SELECT * FROM _app").fetchone()
    return app_named(name, json.loads(services))
