"""Loading other people's services: from `--plugin`, and from installed packages. A task or run never loads code."""

import importlib
import importlib.util
import sys
import traceback
from collections.abc import Callable, Iterable
from functools import cache, partial
from importlib.metadata import entry_points
from pathlib import Path

from errand_servers.core_app import CORE
from errand_servers.errors import BadInput
from errand_servers.service import SERVICES, Service

ENTRY_POINTS = "errandbench.services"
_RESERVED_TOOLS = {"request_user_action", "report_outcome", "start_task", "message_user"}
"""The harness lists these beside an app's tools: for exact requests, the debrief, and a client that plays by itself."""

GIVEN: dict[str, list[str]] = {}
"""Each `--plugin` that this process has loaded, as another process can load it, with the names of its services."""


def load(plugins: Iterable[str] = ()) -> None:
    """Load the installed plugins and these, each a Python file or a module's name."""
    _load_installed()
    for plugin in map(portable, plugins):
        if plugin not in GIVEN:
            module = _loaded(plugin, partial(_import, plugin))
            GIVEN[plugin] = [value.name for value in vars(module).values() if isinstance(value, Service)]
            if not GIVEN[plugin]:
                raise BadInput(f"the plugin {plugin} defines no errandbench.Service")


def portable(plugin: str) -> str:
    """The plugin's name for a process that runs in another folder."""
    return str(Path(plugin).resolve()) if _is_file(plugin) else plugin


def given_services() -> list[str]:
    return list(dict.fromkeys(name for names in GIVEN.values() for name in names))


def service_named(name: str) -> Service:
    if name not in SERVICES:
        _load_installed()
    if name not in SERVICES:
        raise BadInput(
            f"the service {name!r} is not loaded; give the file or module that defines it with --plugin, or install "
            f"its package. The loaded services are {', '.join(SERVICES)}"
        )
    return SERVICES[name]


@cache
def _load_installed() -> None:
    for entry in entry_points(group=ENTRY_POINTS):
        _loaded(entry.value, entry.load)


def _loaded(plugin: str, importing: Callable[[], object]) -> object:
    """Import a plugin and try out what it declares, so that a mistake shows now and not in the middle of a run."""
    known = set(SERVICES)
    try:
        module = importing()
        new = [service for name, service in SERVICES.items() if name not in known]
        CORE.with_services(SERVICES.values())
        for service in new:
            for tool in (*service.tools.values(), *service.user_tools.values()):
                tool.check()
            if taken := service.tools.keys() & _RESERVED_TOOLS:
                raise BadInput(f"there is already a tool named {min(taken)}")
    except (Exception, SystemExit) as error:
        raise BadInput(f"can't load the plugin {plugin}: {_cause(error)}") from None
    return module


def _is_file(plugin: str) -> bool:
    return plugin.lower().endswith(".py") or Path(plugin).name != plugin


def _import(plugin: str) -> object:
    if not _is_file(plugin):
        if str(Path.cwd()) not in sys.path:
            sys.path.append(str(Path.cwd()))
        return importlib.import_module(plugin)
    # It may be installed too, and its services can be declared only once.
    for module in list(sys.modules.values()):
        if getattr(module, "__dict__", {}).get("__file__") == plugin:
            return module
    # Not under the file's own name, which would hide a module such as the standard library's `calendar`.
    spec = importlib.util.spec_from_file_location(f"errandbench_plugin_{len(GIVEN)}", plugin)
    if spec is None or spec.loader is None or not Path(plugin).is_file():
        raise BadInput("there is no such Python file")
    module = sys.modules[spec.name] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


def _cause(error: BaseException) -> str:
    if isinstance(error, BadInput):
        return str(error)
    frames = [frame for frame in traceback.extract_tb(error.__traceback__) if frame.name == "<module>"]
    place = f" ({Path(frames[-1].filename).name}, line {frames[-1].lineno})" if frames else ""
    return f"{type(error).__name__}: {error}{place}"
