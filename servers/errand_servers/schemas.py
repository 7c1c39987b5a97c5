"""Input schemas that every client can take, and arguments as models really send them."""

import json
from contextlib import suppress
from typing import Any

from pydantic import BaseModel

from errand_servers.errors import Code, Refusal

Schema = dict[str, Any]


def flat_schema(model: type[BaseModel]) -> Schema:
    """The model's JSON Schema without `$ref`, `anyOf`, titles or defaults, each of which breaks some client."""
    schema = model.model_json_schema()
    definitions = schema.pop("$defs", {})

    def flatten(node: Schema) -> Schema:
        node = dict(node)
        if "anyOf" in node:
            (only,) = [choice for choice in node.pop("anyOf") if choice.get("type") != "null"]
            return flatten(only | node)
        if "$ref" in node:
            return flatten(definitions[node.pop("$ref").rpartition("/")[2]] | node)
        node.pop("title", None)
        # Some clients refuse a call that leaves out an argument with a `default`, so it is given in words.
        if (default := node.pop("default", None)) not in (None, ""):
            told = f"Default: {json.dumps(default, ensure_ascii=False)}"
            node["description"] = f"{node['description'].rstrip('.')}. {told}" if "description" in node else told
        if "items" in node:
            node["items"] = flatten(node["items"])
        if "properties" in node:
            node["properties"] = {name: flatten(child) for name, child in node["properties"].items()}
        return node

    return flatten(schema)


def loosen(value: Any, schema: Schema, name: str = "") -> Any:
    """Undo the harmless liberties: JSON inside a string, a blank for "left out", an enum in another letter case."""
    kind = schema.get("type")
    if kind in ("array", "object") and isinstance(value, str):
        # What doesn't parse stays a string, and validation then names the argument.
        with suppress(ValueError, RecursionError):
            value = json.loads(value)
    if kind == "array" and isinstance(value, list):
        if len(value) > schema.get("maxItems", len(value)):
            raise Refusal(Code.INVALID_ARGUMENT, f"{name}: at most {schema['maxItems']} items are allowed.")
        return [loosen(item, schema["items"], name) for item in value]
    if kind == "object" and isinstance(value, dict):
        known = schema.get("properties", {})
        return {
            key: loosen(item, known[key], key) if key in known else item
            for key, item in value.items()
            if key not in known or key in schema.get("required", ()) or not _means_unset(item, known[key], key)
        }
    if "enum" in schema and isinstance(value, str):
        spelling = value.strip().casefold().replace(" ", "_")
        return next((choice for choice in schema["enum"] if choice.casefold() == spelling), value)
    if kind in ("integer", "number") and isinstance(value, bool):
        raise Refusal(Code.INVALID_ARGUMENT, f"{name}: expected a number, not true or false.")
    return value


def _means_unset(value: Any, schema: Schema, name: str) -> bool:
    """Clients fill in an unset argument with null, "", "null" or ["null"]. Only free text can mean one of those."""
    if value is None or value in (["null"], '["null"]'):
        return True
    spelled_one_way = "enum" in schema or schema.get("description", "").startswith(("YYYY-MM-DD", "HH:MM"))
    if schema.get("type") == "string" and not spelled_one_way and not schema.get("minLength"):
        return value == "null" and name.endswith("_id")
    return value in ("", "null")
