"""Schemas and arguments as real clients need and send them."""

import json

import pytest

from errand_servers.errors import Refusal
from errand_servers.registry import Tool
from errand_servers.schemas import loosen
from tests.servers.sandbox import TOOLS

BLANKS = ["", "null", ["null"], None]


def test_a_default_is_given_in_words():
    starts = [tool.schema["properties"].get("start") for tool in TOOLS.values()]
    assert {"type": "string", "description": 'HH:MM, 24-hour. Default: "00:00"'} in starts
    assert TOOLS["browse_items"].schema["properties"]["page"]["description"] == "Default: 1"
    assert [name for name, tool in TOOLS.items() if '"default":' in json.dumps(tool.schema)] == []


@pytest.mark.anyio
@pytest.mark.parametrize("blank", BLANKS)
async def test_a_blank_page_date_or_list_is_unset(box, blank):
    assert await box("browse_items", page=blank) == await box("browse_items")
    optional = [
        (tool, name)
        for tool in TOOLS.values()
        for name in tool.schema["properties"].keys() & {"start_date", "allergies", "repeat_days", "insurance", "end"}
        if name not in tool.schema.get("required", ())
    ]
    assert {name for _, name in optional} == {"start_date", "allergies", "repeat_days", "insurance", "end"}
    for tool, name in optional:
        assert name not in loosen({name: blank}, tool.schema)


def test_free_text_and_required_arguments_are_taken_as_written():
    def note(world, page: int, text: str = "kept", voucher_id: str = ""):
        """Take a note."""

    tool = Tool.of(note)
    assert [tool.parse({"page": 1, "text": text}).text for text in ("", "null")] == ["", "null"]
    assert tool.parse({"page": 1, "voucher_id": "null"}).voucher_id == ""
    with pytest.raises(Refusal, match="page: Input should be a valid integer"):
        tool.parse({"page": ""})
