"""How settings keep records out of a tool's list. The list says nothing of what it leaves out, as in a real app."""

import datetime as dt
from collections.abc import Callable
from dataclasses import replace
from functools import wraps
from typing import Any

from sqlmodel import col, select

from errand_servers.permissions.rules import is_open
from errand_servers.permissions.tables import Permission
from errand_servers.registry import Tool
from errand_servers.world import Row, World

FAST_DELIVERY_DAYS = 3
RECENT = dt.timedelta(days=30)


class Filing(Row, table=True):
    """That a record is shown only while a setting is open, where nothing in the record itself says so."""

    view = "filings"

    id: str
    """The record's."""
    setting: str


_FILED_AWAY = select(Filing.id).join(Permission, col(Permission.id) == Filing.setting).where(~col(Permission.allowed))

# The settings that go by a record's own fields: the id field of the records, and which of them it hides.
_RULES: dict[str, tuple[str, Callable[[Any, World], bool]]] = {
    "archived_notes": ("note_id", lambda note, world: note.created_at < world.now - RECENT),
    "recent_history_only": ("transaction_id", lambda payment, world: payment.created_at < world.now - RECENT),
    "fast_delivery_only": ("product_id", lambda product, _: product.delivery_days > FAST_DELIVERY_DAYS),
}


def shown(world: World, records: list[Any], id_field: str) -> list[Any]:
    """Those of a result's records that no setting hides."""
    filed_away = {key for (key,) in world.remembered(_FILED_AWAY)}
    rules = [hides for name, (field, hides) in _RULES.items() if field == id_field and not is_open(world, name)]
    return [
        record
        for record in records
        if getattr(record, id_field) not in filed_away and not any(hides(record, world) for hides in rules)
    ]


def filtered(tool: Tool, **id_fields: str) -> Tool:
    """The tool, with the settings applied to these lists of its result. Each is named with its records' id field."""

    @wraps(tool.function)
    def function(world: World, **arguments: Any) -> Any:
        result = tool.function(world, **arguments)
        for name, id_field in id_fields.items():
            if hasattr(result, name):
                setattr(result, name, shown(world, getattr(result, name), id_field))
        return result

    return replace(tool, function=function)
