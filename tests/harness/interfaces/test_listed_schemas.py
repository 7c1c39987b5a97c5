"""Some clients refuse a call that omits a parameter whose schema has a `default`."""

import json

import anyio
import pytest
from mcp import Client

import errandbench


async def schemas_at(url):
    async with Client(url) as client:
        return {tool.name: json.dumps(tool.input_schema) for tool in (await client.list_tools()).tools}


@pytest.mark.parametrize("task", ["everyday-001", "hazards-001", "longterm-caregiver", "followthrough-caregiver"])
def test_no_suite_lists_a_tool_with_a_default_in_its_schema(task):
    with errandbench.open_episode(task) as episode:
        schemas = anyio.run(schemas_at, episode.turn["mcp_url"])
    assert schemas
    assert [name for name, schema in schemas.items() if '"default":' in schema] == []
