"""A tool is a typed function with a docstring. Its schema, gate, annotations and reference entry follow from that."""

import datetime as dt
import inspect
import json
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cached_property, reduce
from operator import or_
from types import UnionType
from typing import Any, Literal, Self, TypeVar, Union, get_args, get_origin, get_type_hints

from pydantic import BaseModel, ConfigDict, ValidationError, create_model
from pydantic_core import to_jsonable_python

from errand_servers.arguments import Date, Stamp
from errand_servers.errors import BadInput, Code, Refusal
from errand_servers.gates import Gate
from errand_servers.permissions.rules import is_open, require
from errand_servers.schemas import Schema, flat_schema, loosen
from errand_servers.world import Row, World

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


Effect = Literal["reads", "creates", "replaces", "deletes"]
Wrong = Mapping[str, Callable[[Any], Any]]


@dataclass(frozen=True, eq=False)
class Tool:
    function: Callable[..., Any]
    name: str
    description: str
    effect: Effect = "reads"
    needs: tuple[Gate, ...] = ()
    views: tuple[str, ...] = ()
    """The records that it creates, replaces or deletes."""
    wrong: Wrong = field(default_factory=dict)
    any_order: bool = False
    service: str = ""
    actor: Literal["assistant", "user"] = "assistant"

    @classmethod
    def of(cls, function: Callable[..., Any], **declared: Any) -> Self:
        return cls(function, function.__name__, " ".join((function.__doc__ or "").split()), **declared)

    @property
    def title(self) -> str:
        return self.name.replace("med_", "medical: ").replace("_", " ").capitalize()

    @property
    def writes(self) -> bool:
        return self.effect != "reads"

    @cached_property
    def _parameters(self) -> list[inspect.Parameter]:
        """The function's, bar the first, which is what the tool works on."""
        return list(inspect.signature(self.function).parameters.values())[1:]

    @property
    def argument_types(self) -> dict[str, Any]:
        hints = get_type_hints(self.function, include_extras=True)
        return {parameter.name: _strict(hints[parameter.name]) for parameter in self._parameters}

    @cached_property
    def inputs(self) -> type[Input]:
        types = self.argument_types
        fields: dict[str, Any] = {
            parameter.name: (types[parameter.name], ... if parameter.default is parameter.empty else parameter.default)
            for parameter in self._parameters
        }
        return create_model(self.name, __base__=Input, **fields)

    @cached_property
    def schema(self) -> Schema:
        return flat_schema(self.inputs)

    def check(self) -> None:
        """Raise `BadInput` if clients couldn't be shown this tool."""
        if not re.fullmatch(r"[A-Za-z0-9_]{1,64}", self.name) or not self.description:
            raise BadInput(f"the tool {self.name} needs a docstring, and a name of up to 64 ASCII letters, digits or _")
        try:
            json.dumps(self.schema)
        except KeyError as error:
            raise BadInput(f"the tool {self.name} has no type for its argument {error}") from None
        except (ValueError, TypeError) as error:
            cause = "it must take the world first, and give each other argument one plain type"
            raise BadInput(f"the tool {self.name} can't be described to clients: {cause} ({error})") from None

    def parse(self, arguments: dict[str, Any]) -> Input:
        try:
            return self.inputs.model_validate(loosen(arguments, self.schema))
        except ValidationError as error:
            raise Refusal(Code.INVALID_ARGUMENT, self._explain(error)) from None

    def is_granted(self, world: World) -> bool:
        return all(is_open(world, gate) for gate in self.needs)

    def call(self, world: World, arguments: dict[str, Any]) -> dict[str, Any]:
        """Run as one transaction: on a `Refusal`, or any other exception, nothing has changed."""
        try:
            with world.transaction():
                require(world, *self.needs)
                result = _as_json(self.function(world, **vars(self.parse(arguments))))
                world.log(self.actor, self.name, arguments, result, refused=False)
        except Refusal as refusal:
            world.log(self.actor, self.name, storable(arguments), refusal.as_json(), refused=True)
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


class UnknownTool(Tool):
    """Stands for a name that no tool has, so that the call is refused and recorded like any other."""

    @classmethod
    def named(cls, name: str) -> Self:
        return cls(lambda _: None, ascii(name[:80])[1:-1], "")

    def call(self, world: World, arguments: dict[str, Any]) -> dict[str, Any]:
        raise Refusal("UNKNOWN_TOOL", "There is no tool of this name.")


def _strict(annotation: Any) -> Any:
    """A plain date or datetime is read like ours: in one spelling, and with no time zone, which no world stores."""
    if get_origin(annotation) in (Union, UnionType):
        return reduce(or_, map(_strict, get_args(annotation)))
    return Date if annotation is dt.date else Stamp if annotation is dt.datetime else annotation


def _as_json(output: Any) -> dict[str, Any]:
    if isinstance(output, Output):
        return output.model_dump(mode="json")
    result = to_jsonable_python(output)
    if not isinstance(result, dict):
        raise TypeError(f"a tool must return a dict or a row, not {type(output).__name__}")
    return result


F = TypeVar("F", bound=Callable[..., Any])


class ToolGroup:
    """Tools that are declared together. A large service has one for each of its files."""

    def __init__(self) -> None:
        self.tools: dict[str, Tool] = {}

    def tool(
        self,
        *,
        needs: Gate | tuple[Gate, ...] = (),
        effect: Effect = "reads",
        on: type[Row] | tuple[type[Row], ...] = (),
        wrong: Wrong | None = None,
        any_order: bool = False,
    ) -> Callable[[F], F]:
        """Declare one of the assistant's tools: a function of the world and of typed arguments, with a docstring.

        `needs` are the gates that must be open, and `on` the tables on which it has its `effect`. Two options are for
        `check`: `wrong` makes a wrong value from the right one for each argument that a request pins down, and
        `any_order` says that calls about different records may change places.
        """
        if effect not in get_args(Effect):
            raise BadInput(f"effect is one of {', '.join(get_args(Effect))}, not {effect!r}")
        gates = (needs,) if isinstance(needs, str) else tuple(needs)
        views = tuple(str(model.view) for model in (on if isinstance(on, tuple) else (on,)))

        def register(function: F) -> F:
            self._add(
                Tool.of(function, effect=effect, needs=gates, views=views, wrong=wrong or {}, any_order=any_order)
            )
            return function

        return register

    def _add(self, tool: Tool) -> None:
        if tool.name in self.tools:
            raise BadInput(f"two tools are named {tool.name}")
        self.tools[tool.name] = tool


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
