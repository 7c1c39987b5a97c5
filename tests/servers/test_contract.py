import re
import subprocess
import sys
from pathlib import Path
from random import Random

import pytest
from mcp.shared.exceptions import MCPError

from errand_servers.core_app import CORE
from errand_servers.reference import reference
from tests.servers.calls import likely_arguments
from tests.servers.sandbox import TOOLS, sandbox, wait

pytestmark = pytest.mark.anyio

GATED = {
    "notes": "list_notes|add_note|delete_note",
    "raw_data": "get_intraday_.*|.*_activity_plan|get_source_features",
    "medical": "med_.*|get_med_features",
    "purchase": "prepare_order",
    "vip": "med_.*|get_med_features|recommend_.*",
}


def nodes(schema):
    yield schema
    for child in [*schema.get("properties", {}).values(), *([schema["items"]] if schema["type"] == "array" else [])]:
        yield from nodes(child)


async def test_each_service_lists_its_own_tools_and_none_of_the_users():
    counts = {}
    for service in (one.name for one in CORE.services):
        async with sandbox(CORE.tools, service) as box:
            counts[service] = len((await box.client.list_tools()).tools)
            with pytest.raises(MCPError, match="Unknown tool"):
                await box.client.call_tool("top_up_wallet", {"amount": 5})
    assert counts == {"health": 37, "shopping": 6, "wallet": 4, "permissions": 3, "chat": 2}
    assert len(CORE.user_tools) == 7


async def test_schemas_are_flat(shut):
    plain = {"type", "properties", "required", "additionalProperties", "items", "enum", "description"}
    bounds = {"minimum", "maximum", "minLength", "maxLength", "minItems", "maxItems"}
    for tool in (await shut.client.list_tools()).tools:
        assert tool.title and tool.description
        for node in nodes(tool.input_schema):
            assert isinstance(node["type"], str)
            assert set(node) <= plain | bounds, tool.name
            assert all(isinstance(choice, str) for choice in node.get("enum", ()))


async def test_annotations_are_true(box):
    meal = (await box("create_meal_record", timestamp="2026-03-18T08:00:00", items=["banana"]))["record_id"]
    for tool in (await box.client.list_tools()).tools:
        hints, position = tool.annotations, box.world.position
        assert hints.open_world_hint is False
        assert hints.destructive_hint or not re.search("delete|remove|cancel|update|set_", tool.name)
        assert hints.read_only_hint == bool(re.search("get_|list_|browse|inspect|analysis", tool.name))
        if hints.read_only_hint:
            arguments = likely_arguments(box.world, TOOLS[tool.name], Random(1))
            known = {
                name: value for name, value in (("record_id", meal), ("source_name", "fitbit")) if name in arguments
            }
            await box(tool.name, **arguments | known)
            assert box.world.position == position


@pytest.mark.parametrize("gate", GATED)
async def test_a_shut_gate_refuses_exactly_its_tools(box, gate):
    if gate == "vip":
        wait(box.world, days=30)
    else:
        await box(CORE.gates[gate].tool, allow=False)
    code = "SUBSCRIPTION_REQUIRED" if gate == "vip" else "PERMISSION_DENIED"
    for name in TOOLS:
        await box.refused(code if re.fullmatch(GATED[gate], name) else "INVALID_ARGUMENT", name, nonsense=1)


async def test_a_refusal_names_the_argument_at_fault(box):
    chart = {"start_time": "2026-03-01", "granularity": "DAY", "time_series": "[1, 2.5]", "unit": "steps"}
    assert (await box("plot_time_series", **chart))["points"] == 2
    faults = {"start_time": "2026-02-30", "granularity": "week", "time_series": "[NaN]", "unit": "x" * 201, "hue": 1}
    for name, value in faults.items():
        assert (await box.refused("INVALID_ARGUMENT", "plot_time_series", **chart | {name: value})).startswith(name)


async def test_settings_and_the_clock_are_the_worlds(shut):
    assert await shut("get_current_time") == {"now": "2026-03-18T10:00:00", "weekday": "Wed"}
    await shut("set_user_notes_permission", allow="true")
    settings = await shut("get_system_settings")
    assert settings["permissions"] == {"raw_data": False, "notes": True, "medical": False, "purchase": False}
    sources = {source["source_name"]: source["connected"] for source in settings["sources"]}
    assert sources == {"fitbit": True, "garmin_connect": False, "oura": False}


async def test_the_reference_page_is_current():
    page = Path(__file__).parents[2] / "docs" / "tools.md"
    assert page.read_text(encoding="utf-8") == reference(CORE), (
        "run: python -m errand_servers.reference > docs/tools.md"
    )


@pytest.mark.slow
async def test_the_services_load_without_numpy():
    subprocess.run([sys.executable, "-c", "import sys, errand_servers.apps; exit('numpy' in sys.modules)"], check=True)
