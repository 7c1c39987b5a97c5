"""An app: all that an assistant is shown of the sandbox. Each suite has one, so no suite's changes reach another."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Self, TypeVar

from errand_servers.errors import BadInput
from errand_servers.gates import Gate, GateSpec
from errand_servers.registry import Tool
from errand_servers.service import Service, Table

T = TypeVar("T")


@dataclass(frozen=True, eq=False)
class App:
    name: str
    services: tuple[Service, ...]
    briefing: str
    """The system prompt. `{now}` and `{user_actions}` are filled in."""
    policy: str
    """What `--guidance policy` adds to it."""
    descriptions: Mapping[str, str] = field(default_factory=dict)
    """Tool descriptions that take the place of the tools' own."""
    takes_requests: bool = False
    """Whether `request_user_action` is among its tools, without `--requests tool`."""
    added: tuple[str, ...] = ()
    """The services that a task has added."""

    def with_services(self, services: Iterable[Service]) -> Self:
        """This app with more services, or `BadInput` if they don't fit together."""
        new = [service for service in services if service.name not in [one.name for one in self.services]]
        # The user understands words that ask for a switch. Any other action of a plugin's needs an exact request.
        own_actions = any(one.user_tools.keys() - {gate.tool for gate in one.gates} for one in new)
        app = replace(
            self,
            services=(*self.services, *new),
            added=(*self.added, *(one.name for one in new)),
            takes_requests=self.takes_requests or own_actions,
        )
        for tool in (*app.tools.values(), *app.user_tools.values()):
            if missing := [gate for gate in tool.needs if gate not in app.gates]:
                raise BadInput(f"the tool {tool.name} needs {missing[0]!r}, which no service declares")
            if missing := [view for view in tool.views if view not in app.views]:
                raise BadInput(f"the tool {tool.name} changes {missing[0]}, which no service declares as a table")
        app._by_name(
            "a table or view", lambda service: [(str(one.model.view or one.model), one) for one in service.tables]
        )
        return app

    @cached_property
    def tools(self) -> dict[str, Tool]:
        return self._described(self._by_name("a tool", lambda service: service.tools.items()))

    @cached_property
    def user_tools(self) -> dict[str, Tool]:
        return self._described(self._by_name("a user action", lambda service: service.user_tools.items()))

    @cached_property
    def target_kinds(self) -> dict[str, Tool]:
        return self._by_name("a kind of target", lambda service: service.target_kinds.items())

    @cached_property
    def tables(self) -> list[Table]:
        """In planting order: a record comes after those that it may refer to."""
        return [table for service in self.services for table in service.tables]

    @cached_property
    def views(self) -> dict[str, Table]:
        return {table.model.view: table for table in self.tables if table.model.view}

    @cached_property
    def gates(self) -> dict[Gate, GateSpec]:
        return {gate.name: gate for service in self.services for gate in service.gates}

    @cached_property
    def permissions(self) -> tuple[Gate, ...]:
        return tuple(gate.name for gate in self.gates.values() if gate.kind == "permission")

    @property
    def user_actions(self) -> list[str]:
        return [action for service in self.services for action in service.user_actions]

    def _described(self, tools: dict[str, Tool]) -> dict[str, Tool]:
        described = tools.keys() & self.descriptions.keys()
        return tools | {name: replace(tools[name], description=self.descriptions[name]) for name in described}

    def _by_name(self, what: str, entries_of: Callable[[Service], Iterable[tuple[str, T]]]) -> dict[str, T]:
        found: dict[str, tuple[Service, T]] = {}
        for service in self.services:
            for name, entry in entries_of(service):
                if name in found:
                    raise BadInput(
                        f"the services {found[name][0].name} and {service.name} both have {what} named {name}"
                    )
                found[name] = service, entry
        return {name: entry for name, (_, entry) in found.items()}
