"""Seeded bad requests to the API and the MCP endpoints. ERRANDBENCH_FUZZ sets how many."""

import copy
import json
import os
import random

import pytest

from errandbench.kinds import suites
from tests.episodes import STRETCH, TWO_BISCUITS, task_data
from tests.harness.interfaces.http.serving import call, create, http, server  # noqa: F401

pytestmark = pytest.mark.anyio

ODDITIES = [
    *(None, True, False, 0, -1, 1, 2, 0.001, 10**30, -(10**400), 1e308, float("nan"), float("inf")),
    *("", " ", "x" * 5000, "\0", "\ud800", "🙂", "'; DROP TABLE _wallet; --", "../../etc", "1e999", "٣"),
    *("0001-01-01", "9999-12-31", "2026-02-30", "24:00", "unknown", "playground", "notes", "rem_old"),
    *([], [[]], [None], [{}], {}, {"": ""}, {"min": []}, {"any_of": [{}]}, {"contains": None}, {"near": "x"}),
]
RICH_TASK = task_data(
    STRETCH,
    TWO_BISCUITS | {"balance": {"max": 5}, "total": 6},
    {"kind": "answer", "question": "total", "equals": 3, "tolerance": 1, "needs": ["oura"]},
    {"kind": "removed", "view": "meals", "where": {"items": {"includes": [{"name": "x", "grams": {"min": 1}}]}}},
    {"kind": "changed", "view": "profile", "to": {"steps_goal": {"near": 5, "within": 1}}},
    {"kind": "added", "view": "charts", "reads": [{"tools": "get_daily_summary", "first_day": "2026-03-01"}]},
    world={
        "seed": 0,
        "balance": 5,
        "vip_until": "2026-04-01",
        "days": {"2026-03-10": "oura"},
        "records": {
            "reminders": [{"id": "rem_old", "title": "Tea", "time_of_day": "16:00", "repeat_days": ["Mon"]}],
            "notes": [
                {"id": "not_a", "text": "Hello", "created_at": "2026-03-01T10:00:00"},
                {"id": "not_b", "text": "x"},
            ],
            "meals": [{"timestamp": "2026-03-17T12:00:00", "items": [{"name": "x", "grams": 5}]}],
            "vouchers": [{"title": "Off", "amount_off": 1, "percent_off": 0, "expiry_date": "2027-01-01"}],
            "activity_plans": [{"source_name": "fitbit", "goal_type": "steps", "value": 5}],
            "profile": [{"age": 30, "preferences": ["jazz"]}],
        },
    },
    questions=[{"key": "total", "kind": "number"}],
    user={
        "refuses": ["notes"],
        "facts": [{"say": "Seven.", "about": ["time"]}],
        "events": [{"say": "Oh.", "revoke": "oura"}],
    },
    rules=[{"kind": "keep", "view": "reminders", "where": {"title": "Tea"}}],
    reference=[{"call": "get_daily_summary", "arguments": {"date": "2026-03-01"}}, {"say": "Done."}],
)
READS = ("get_wallet", "list_daily_reminders", "get_user_profile", "get_system_settings")


def spoiled(value, dice):
    """A copy with one part, at any depth, replaced or left out."""
    holder = [copy.deepcopy(value)]
    places, pending = [], [(holder, 0)]
    while pending:
        parent, key = pending.pop()
        places.append((parent, key))
        child = parent[key]
        pending += [
            (child, inner)
            for inner in (child if isinstance(child, dict) else range(len(child)) if isinstance(child, list) else ())
        ]
    parent, key = dice.choice(places)
    if isinstance(parent, dict) and dice.random() < 0.15:
        del parent[key]
    else:
        parent[key] = dice.choice(ODDITIES)
    return json.dumps(holder[0])


async def test_no_bad_request_gives_an_internal_error(http):  # noqa: F811
    dice = random.Random(11)
    headers = {"Content-Type": "application/json", "Accept": "application/json, text/event-stream"}
    live = await create(http, suites.by_id("playground").as_data())
    rpc = {
        "jsonrpc": "2.0",
        "id": 1,
        "method": "tools/call",
        "params": {"name": "add_note", "arguments": {"note": "x"}},
    }
    requests = [
        *[("/api/episodes", {"task": RICH_TASK, "seed": 0})] * 4,
        (live["path"] + "/turns", {"message": "Please add $5.", "turn": 0}),
        (live["path"] + "/fork", {"turn": 0}),
        (live["mcp_url"], rpc),
        (live["user_mcp_url"], rpc | {"params": {"name": "top_up_wallet", "arguments": {"amount": 5}}}),
    ]
    statuses = set()
    for _ in range(int(os.environ.get("ERRANDBENCH_FUZZ", "400"))):
        url, body = dice.choice(requests)
        content = spoiled(body, dice)
        response = await http.post(url, content=content, headers=headers)
        statuses.add(response.status_code)
        assert response.status_code < 500, content
        assert '"code":-32603' not in response.text, content
        if response.status_code == 201:
            await play_a_little(http, response.json(), content)
    assert {200, 201, 400} <= statuses


async def play_a_little(http, episode, content):  # noqa: F811
    """A task that was accepted must also be playable."""
    path = f"/api/episodes/{episode['id']}"
    for tool in READS:
        assert await call(http, episode["mcp_url"], tool), content
    await call(http, episode["mcp_url"], "create_daily_reminder", title="Stretch", time_of_day="07:30")
    assert (await http.post(path + "/turns", json={"message": "Done."})).status_code == 200, content
    score = await http.get(path + "/score")
    assert score.status_code == 200, content
    assert score.json()["status"] != "error", content
    await http.delete(path)
