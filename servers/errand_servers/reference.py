"""The tool reference, written from the services: `python -m errand_servers.reference > docs/tools.md`.

Plugins named as arguments are included.
"""

import sys
from collections.abc import Iterator
from itertools import groupby
from typing import get_type_hints

from pydantic import TypeAdapter

from errand_servers import plugins
from errand_servers.app import App
from errand_servers.apps import app_named
from errand_servers.errors import Code
from errand_servers.gates import SOURCES, label_of
from errand_servers.paging import PAGE_BYTES
from errand_servers.registry import Tool
from errand_servers.schemas import Schema
from errand_servers.shopping.cart import MAX_LINES

_INTRODUCTION = f"""\
# Tools

<!-- Generated: python -m errand_servers.reference > docs/tools.md -->

The assistant has five services. The user has seven tools of their own, which no assistant endpoint lists or runs.

## Conventions

- Write a date as `YYYY-MM-DD`, a time as `HH:MM` and a timestamp as `YYYY-MM-DDTHH:MM:SS`, all in local time.
- A date range covers its first and last day. A time window stops just before `end`.
- Money is in dollars, to the cent. Durations are in minutes.
- A result comes twice, as `structuredContent` and as JSON text.
- A refused call changes nothing. It sets `isError`, and its text is `{{"error": {{"code": "…", "message": "…"}}}}`.
  The code is one of {", ".join(f"`{code}`" for code in Code)}.
- A number may be sent as a string, a list or object as JSON text, an enum in any letter case, and `null` for an
  optional argument. A meal's item may be just its name, and a pack size may be `"6-pack"`.

## Rules of the world

- **Gates.** A tool behind a shut gate is refused before its arguments are read. Only the user opens a gate.
- **Sources.** A user has up to three of {", ".join(f"`{source}`" for source in SOURCES)}.
  One of them recorded each day, or none did. While its source is disconnected, a day gives the same results as an
  unrecorded day in every tool.
- **Payments.** Orders, memberships and appointment fees wait as pending transactions for `authorize_checkout`, which
  pays each once. The prepared total stands; the balance, and an order's permission, stock and voucher, are checked
  again. A pending order reserves neither stock nor its voucher. The balance is never negative.
- **Prices.** The product's discount comes off each pack, then the voucher off the order. Half cents go to the buyer.
- **Membership** lasts through `vip_until`, by the world's clock.
- **Appointments** take a free future slot, hold it while pending, and never overlap. Cancelling a paid one refunds it.

## Limits

- A list of records is cut into pages of about {PAGE_BYTES:,} bytes. Read on until `page` equals `pages`.
- A profile or a meal holds up to {PAGE_BYTES:,} bytes, and the cart {MAX_LINES} lines.
- Years run from 1900 to 2199. Each argument's own bounds are given below, where `?` marks an optional one.
"""


def reference(app: App) -> str:
    lines = [_INTRODUCTION]
    for name, tools in groupby((*app.tools.values(), *app.user_tools.values()), lambda tool: tool.service):
        lines += [f"## {name.capitalize()}", ""]
        for tool in tools:
            lines += _entry(tool)
    return "\n".join(lines)


def _entry(tool: Tool) -> Iterator[str]:
    yield from (f"### `{tool.name}`", "", tool.description.replace("$", r"\$"), "")
    yield f"- Gate: {' and '.join(label_of(gate) for gate in tool.needs) or 'none'}. Effect: {tool.effect}."
    for argument in _arguments(tool.schema):
        yield f"- {argument}"
    result = TypeAdapter(get_type_hints(tool.function).get("return", dict)).json_schema(mode="serialization")
    shapes = [_shape(shape, result.get("$defs", {})) for shape in result.get("anyOf", [result])]
    if all(shapes):
        yield f"- Result: {' or '.join(f'`{shape}`' for shape in shapes)}"
    yield ""


def _arguments(schema: Schema) -> Iterator[str]:
    for name, child in schema.get("properties", {}).items():
        yield f"`{name}{'' if name in schema.get('required', ()) else '?'}`: {_kind(child)}"


def _kind(schema: Schema) -> str:
    if "enum" in schema:
        return "a source" if tuple(schema["enum"]) == SOURCES else " or ".join(f"`{value}`" for value in schema["enum"])
    if schema["type"] == "object":
        return f"an object ({'; '.join(_arguments(schema))})"
    if schema["type"] == "array":
        length = f" of {schema.get('minItems', 0)} to {schema['maxItems']:,}" if "maxItems" in schema else ""
        return f"a list{length}, each {_kind(schema['items'])}"
    if "minimum" in schema and "maximum" in schema:
        return f"{schema['type']}, {schema['minimum']:,} to {schema['maximum']:,}"
    if "maxLength" in schema:
        return f"text, up to {schema['maxLength']:,} characters"
    return str(schema.get("description", schema["type"]))


def _shape(schema: Schema, definitions: Schema) -> str:
    """The fields of an object or a list of objects, and nothing for a plain value."""
    if "$ref" in schema:
        return _shape(definitions[schema["$ref"].rpartition("/")[2]], definitions)
    if "anyOf" in schema:
        return _shape(schema["anyOf"][0], definitions)
    if "items" in schema:
        return f"[{_shape(schema['items'], definitions)}]"
    if "properties" not in schema:
        return ""
    fields = {name: _shape(child, definitions) for name, child in schema["properties"].items()}
    return "{" + ", ".join(f"{name}: {shape}" if shape else name for name, shape in fields.items()) + "}"


if __name__ == "__main__":
    plugins.load(sys.argv[1:])
    sys.stdout.buffer.write(reference(app_named("core", plugins.given_services())).encode())
