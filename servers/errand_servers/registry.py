"""A tool is a typed function with a docstring. Its schema, gate, annotations and reference entry follow from that."""

import inspect
import json
from collections.abc import Callable
from dataclasses import dataclass, field
from enum import Enum
from functools import cached_property
from typing import Any, Self, TypeVar, get_type_hints

from pydantic import BaseModel, ConfigDict, ValidationError, create_model

from errand_servers.errors import Code, Refusal
from errand_servers.gates import Gate
from errand_servers.permissions.rules import is_open, require
from errand_servers.schemas import Schema, flat_schema, loosen
from errand_servers.world import World

_KEPT_ARGUMENT_CHARACTERS = 20_000


class Input(BaseModel):
    """The base of a tool's arguments, and of any object among them."""

    model_config = ConfigDict(extra="forbid", allow_inf_nan=False, defer_build=True)


class Output(BaseModel):
    """The base of a tool's result, and of any object inside it."""

    model_config = ConfigDict(defer_build=True)

    @classmethod
    def of(cls, row: object, /, **fields: object) -> Self:
        """A view with these fields. Each of its others is the row's attribute of the same name."""
        for name in cls.__pydantic_fields__:
            if name not in fields:
                fields[name] = getattr(row, name)
        return cls.model_validate(fields)


class Effect(Enum):
    READS = "reads"
    CREATES = "creates"
    REPLACES = "replaces"
    DELETES = "deletes"


@dataclass(frozen=True, eq=False)
class Tool:
    function: Callable[..., Any]
    service: str
    effect: Effect
    needs: tuple[Gate, ...] = ()

    @property
    def name(self) -> str:
        return self.function.__name__

    @property
    def title(self) -> str:
        return self.name.replace("med_", "medical: ").replace("_", " ").capitalize()

    @property
    def description(self) -> str:
        return " ".join((self.function.__doc__ or "").split())

    @cached_property
    def inputs(self) -> type[Input]:
        """A model of the function's parameters, bar the first, which is what the tool works on."""
        hints = get_type_hints(self.function, include_extras=True)
        _, *parameters = inspect.signature(self.function).parameters.values()
        fields: dict[str, Any] = {
            parameter.name: (hints[parameter.name], ... if parameter.default is parameter.empty else parameter.default)
            for parameter in parameters
        }
        return create_model(self.name, __base__=Input, **fields)

    @cached_property
    def schema(self) -> Schema:
        return flat_schema(self.inputs)

    def parse(self, arguments: dict[str, Any]) -> Input:
        try:
            return self.inputs.model_validate(loosen(arguments, self.schema))
        except ValidationError as error:
            raise Refusal(Code.INVALID_ARGUMENT, self._explain(error)) from None

    def is_granted(self, world: World) -> bool:
        return all(is_open(world, gate) for gate in self.needs)

    def call(self, world: World, arguments: dict[str, Any]) -> dict[str, Any]:
        """Run as one transaction: on a `Refusal`, or any other exception, nothing has changed."""
        actor = "user" if self.service == "user" else "assistant"
        try:
            with world.transaction():
                require(world, *self.needs)
                output: Output = self.function(world, **vars(self.parse(arguments)))
                result = output.model_dump(mode="json")
                world.log(actor, self.name, arguments, result, refused=False)
        except Refusal as refusal:
            world.log(actor, self.name, storable(arguments), refusal.as_json(), refused=True)
            raise
        return result

    def _explain(self, error: ValidationError) -> str:
        faults = []
        for fault in error.errors(include_url=False)[:5]:
            place = ascii(".".join(map(str, fault["loc"]))[:80])[1:-1]
            if fault["type"] == "extra_forbidden" and len(fault["loc"]) == 1:
                known = ", ".join(self.inputs.model_fields) or "none"
                faults.append(f"{place}: no such argument (this tool takes: {known})")
            else:
                faults.append(f"{place or 'arguments'}: {fault['msg'].removeprefix('Value error, ')}")
        return "; ".join(faults) + "."


F = TypeVar("F", bound=Callable[..., Output])


@dataclass(eq=False)
class Service:
    name: str
    tools: dict[str, Tool] = field(default_factory=dict)

    def tool(self, *, needs: tuple[Gate, ...] = (), effect: Effect = Effect.READS) -> Callable[[F], F]:
        def register(function: F) -> F:
            self.tools[function.__name__] = Tool(function, self.name, effect, needs)
            return function

        return register


def storable(arguments: dict[str, Any]) -> dict[str, Any]:
    """Refused arguments can be anything. This is what is kept of them: bounded, valid JSON."""
    try:
        text = json.dumps(arguments, ensure_ascii=False, default=str).encode(errors="replace").decode()
    except (RecursionError, ValueError):
        return {"(cut short)": "nested too deeply, or holding too long a number"}
    if len(text) > _KEPT_ARGUMENT_CHARACTERS or text.count("[") + text.count("{") > 100:
        return {"(cut short)": text[:500]}
    kept: dict[str, Any] = json.loads(text, parse_constant=str)
    return kept
