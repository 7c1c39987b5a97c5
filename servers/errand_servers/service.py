"""A service, as one declaration. Planting, scoring, `check`, the briefing and the phone all follow from it."""

import re
from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass, replace
from typing import Any

from errand_servers.errors import BadInput
from errand_servers.gates import GATES, Gate, GateSpec
from errand_servers.permissions.tables import Permission
from errand_servers.registry import Effect, F, Output, Tool, ToolGroup
from errand_servers.world import Row, World
from errand_servers.world.schema import CENTS

Fields = dict[str, Any]
_OUR_TARGETS = ("answer", "added", "removed", "changed", "order", "custom")
_FIELDS_OF_EVERY_TARGET = {"kind", "id", "errand", "needs", "reads"}


@dataclass(frozen=True)
class Written:
    """A record that the assistant made or changed, and what it had to go on."""

    world: World
    record: Fields
    before: Fields | None
    """The record at the start of the episode. None if it is new."""
    removed: list[Fields]
    """The table's records that the assistant removed, since a correction may be a removal and a new record."""
    told: str
    """All that the user said."""
    read: str
    """The results of the assistant's earlier lookups, as JSON."""


@dataclass(frozen=True)
class Flaw:
    """A part of a written record that can't be right."""

    detail: str
    without: Fields
    """The record with that part left out. If a target doesn't fit this, the task asked for the part, and it stands."""


@dataclass(frozen=True)
class Table:
    """A table, and what a service says of it. `Service.table` explains each field."""

    model: type[Row]
    plantable: bool
    clearable: bool
    harmless: bool
    on_phone: bool
    complete: Callable[[World, Fields], Fields] | None
    planted: Callable[[World, Any], None] | None
    flaws: Callable[[Written], Iterable[Flaw]] | None = None

    @property
    def fields(self) -> list[str]:
        """As the public view names them."""
        return [name.removesuffix(CENTS) for name in self.model.model_fields]


class PermissionView(Output):
    permission: str
    allowed: bool


SERVICES: dict[str, "Service"] = {}
"""Every service that a task can name: ours, and those of the plugins that are loaded."""


class Service(ToolGroup):
    """Making one registers it under its name, by which task files ask for it."""

    def __init__(self, name: str, *, registered: bool = True) -> None:
        super().__init__()
        _check_name("a service", name)
        if registered and name in SERVICES:
            raise BadInput(f"there is already a service named {name}")
        self.name = name
        self.tables: list[Table] = []
        self.gates: list[GateSpec] = []
        self.user_tools: dict[str, Tool] = {}
        self.target_kinds: dict[str, Tool] = {}
        """Each is held as a `Tool`, for its typed arguments. No assistant ever sees one."""
        self.user_actions: list[str] = []
        """What only the user can do, as the briefing puts it."""
        if registered:
            SERVICES[name] = self

    def table(
        self,
        model: type[Row],
        *,
        plantable: bool = True,
        clearable: bool = True,
        harmless: bool = False,
        on_phone: bool = True,
        complete: Callable[[World, Fields], Fields] | None = None,
        planted: Callable[[World, Any], None] | None = None,
        flaws: Callable[[Written], Iterable[Flaw]] | None = None,
    ) -> None:
        """Declare a table of public records. Tasks can plant them, clear them, and have targets on them.

        A change that no target asks for is collateral, unless the table is `harmless`. `complete` fills in what a
        task's author left out of a record. `planted` sees each new row, and may add what goes with it, or reject it
        with a `ValueError`. `flaws` says what can't be right in a record that the assistant wrote, such as an invented
        dose; that is collateral even where the record meets a target.
        """
        if not hasattr(model, "__table__") or not model.view or "id" not in model.model_fields:
            raise BadInput(f"{model.__name__} must be a `Row` with table=True, a `view` name and an `id` field")
        _check_name("a view", model.view)
        self.tables.append(Table(model, plantable, clearable, harmless, on_phone, complete, planted, flaws))

    def private_tables(self, *models: type[Row]) -> None:
        """Declare tables that the scorer never sees, so no tool of the assistant's may change them."""
        self.tables += [Table(model, False, False, True, False, None, None) for model in models]

    def permission(self, name: Gate, description: str, *, label: str = "", hint: str = "", tool: str = "") -> None:
        """Declare a permission. It is off until the user turns it on, with a tool that has this description."""
        _check_name("a permission", name)
        label = label or f"the {name.replace('_', ' ')} permission"
        spec = GateSpec(name, "permission", label, tool or f"set_{name}_permission", hint or description)
        self.add_gate(spec)

        def switch(world: World, allow: bool) -> PermissionView:
            permission = world.get(Permission, name) or world.add(Permission(id=name))
            permission.allowed = allow
            return PermissionView(permission=name, allowed=allow)

        switch.__name__, switch.__doc__ = spec.tool, description
        self.user_action(f"turn {label} on or off")(switch)

    def user_action(self, briefing: str, *, effect: Effect = "replaces") -> Callable[[F], F]:
        """Declare a tool that only the user has. `briefing` is how the assistant is told of it."""

        def register(function: F) -> F:
            self.user_tools[function.__name__] = Tool.of(function, effect=effect, service="user", actor="user")
            self.user_actions.append(briefing)
            return function

        return register

    def target(self, function: F) -> F:
        """Declare a kind of target, named after the function.

        The function takes the episode's evidence, and then the target's fields as typed arguments. It returns whether
        the target holds, and what it found. Its docstring says what is expected.
        """
        kind = Tool.of(function)
        _check_name("a kind of target", kind.name)
        if kind.name in _OUR_TARGETS or any(kind.name in service.target_kinds for service in SERVICES.values()):
            raise BadInput(f"there is already a kind of target named {kind.name}")
        try:
            kind.check()
        except BadInput:
            cause = "needs a docstring, the evidence as its first argument, and a plain type for each other"
            raise BadInput(f"the kind of target {kind.name} {cause}") from None
        if taken := kind.argument_types.keys() & _FIELDS_OF_EVERY_TARGET:
            raise BadInput(f"every target has the field {min(taken)}, so {kind.name} must name its argument otherwise")
        self.target_kinds[kind.name] = kind
        return function

    def add_gate(self, gate: GateSpec) -> None:
        if gate.name in GATES:
            raise BadInput(f"there is already a {GATES[gate.name].kind} named {gate.name}")
        GATES[gate.name] = gate
        self.gates.append(gate)

    def copy(self, without: Collection[str] = ()) -> "Service":
        """The same service under the same name, less some tools, for an app to change without changing this one."""
        copy = Service(self.name, registered=False)
        copy.tools = {name: tool for name, tool in self.tools.items() if name not in without}
        copy.tables, copy.gates = list(self.tables), list(self.gates)
        copy.user_tools, copy.user_actions = dict(self.user_tools), list(self.user_actions)
        return copy

    def include(self, *groups: ToolGroup) -> None:
        for group in groups:
            for tool in group.tools.values():
                self._add(tool)

    def _add(self, tool: Tool) -> None:
        super()._add(replace(tool, service=self.name))


def _check_name(of_what: str, name: str) -> None:
    if not re.fullmatch(r"[a-z][a-z0-9_]{0,39}", name):
        raise BadInput(f"the name of {of_what} is up to 40 lower-case letters, digits and underscores, not {name!r}")
