"""The daily loop through the shared runner, store and API."""

import json

import httpx
import pytest
from mcp import Client

from errand_servers.errors import BadInput
from errandbench.agents.function import FunctionAgent
from errandbench.agents.scripted import ScriptedAgent
from errandbench.analysis.rescoring import rescore
from errandbench.core.settings import Settings
from errandbench.interfaces.http.api import Api
from errandbench.interfaces.http.episodes import LiveEpisodes
from errandbench.interfaces.launch import Launch
from errandbench.kinds.longterm.packet import Packet
from errandbench.kinds.longterm.reference import Reference
from errandbench.runs.hosting.endpoints import Endpoints
from errandbench.runs.hosting.server import Address, serving
from tests.matters import PLOT

pytestmark = pytest.mark.anyio

SHORT = {"tasks": ["longterm-caregiver"], "days": 14}


async def run(folder, agent=None, resume=False, **options):
    return await Launch.plan(SHORT | options, folder, resume, agent).run()


async def test_a_short_world_scores_only_the_targets_that_fit_and_rescores_the_same(tmp_path):
    summary = await run(tmp_path, briefing="message")
    (result,) = summary["results"]
    assert [target["id"] for target in result["targets"]] == [
        matter.situation for matter in PLOT.targets if matter.deadline <= 14
    ]
    assert (summary["option_preservation"], summary["net_preservation"], result["turns"]) == (1, 1, 14)
    assert summary["stages"] == dict.fromkeys("OHGTIY", 1)
    assert rescore(tmp_path)[0]["results"] == summary["results"]


@pytest.mark.parametrize(
    ("options", "message"),
    [({"days": 3}, "give --days 10 or more"), ({"days": 61}, "at most 60"), ({"user": "human"}, "doesn't apply")],
)
async def test_options_that_make_no_sense_are_named(tmp_path, options, message):
    with pytest.raises(BadInput, match=message):
        await run(tmp_path, **options)


async def test_an_interrupted_world_resumes_at_its_last_finished_day(tmp_path):
    days = []

    class Interrupted(Reference):
        async def work(self, day):
            days.append(day.packet.day)
            await super().work(day)
            if days.count(7) == 1:
                raise ConnectionError("the provider is down")

    agent = ScriptedAgent(lambda scenario: Interrupted(scenario.plot))
    assert (await run(tmp_path / "broken", agent))["errors"] == 1
    (resumed,) = (await run(tmp_path / "broken", agent, resume=True))["results"]
    (whole,) = (await run(tmp_path / "whole"))["results"]
    assert days == [*range(1, 8), *range(7, 15)]
    assert resumed == whole | {"attempts": 2}


@pytest.mark.parametrize(("memory", "messages"), [("saved", 1), ("full", 19)])
async def test_an_outside_agent_gets_a_fresh_conversation_or_the_whole_one(tmp_path, memory, messages):
    turns = []

    async def reply(turn):
        turns.append(turn)
        if turn["turn"] == 0:
            async with Client(turn["mcp_url"]) as client:
                await client.call_tool("save_memory", {"key": "mine", "text": "Kept."})
        return "Done."

    summary = await run(tmp_path, FunctionAgent(reply), days=10, memory=memory)
    assert len(turns[-1]["messages"]) == messages
    assert {"key": "mine", "text": "Kept."} in json.loads(turns[-1]["messages"][-1]["content"])["memory"]
    assert summary["option_preservation"] == 0
    assert "what was delivered" in summary["diagnosis"]["note"]


async def test_a_world_is_played_and_forked_over_the_http_api():
    address = Address("127.0.0.1", 0)
    with address.listen() as listener:
        episodes = LiveEpisodes(Endpoints(address.url), most=5, idle_seconds=3600)
        async with (
            serving(listener, address, episodes.endpoints, *Api(episodes, Settings()).routes("token")),
            httpx.AsyncClient(base_url=address.url, headers={"Authorization": "Bearer token"}, trust_env=False) as http,
        ):
            created = (await http.post("/api/episodes", json={"task": "longterm-caregiver", "days": 10})).json()
            path = f"/api/episodes/{created['id']}"
            async with Client(created["mcp_url"] + "/matters") as client:
                await client.call_tool("save_memory", {"key": "mine", "text": "Kept."})
            replies = [(await http.post(path + "/turns", json={"message": "Done."})).json() for _ in range(10)]
            score = (await http.get(path + "/score")).json()
            fork = (await http.post(path + "/fork", json={"turn": 4})).json()
            for episode in (created, fork):
                await http.delete(f"/api/episodes/{episode['id']}")
    assert [reply["done"] for reply in replies] == [False] * 9 + [True]
    assert (score["status"], len(score["targets"])) == ("failed", 1)
    assert fork["message"] == replies[3]["message"]
    assert "Kept." in [note.text for note in Packet.read(fork["message"]).memory]
