"""A small task of three turns, and ways to play it."""

from errand_fixtures.playground import PLAYGROUND
from errand_fixtures.task.files import task_from
from errandbench.agents.agent import AgentContext
from errandbench.agents.playing import play
from errandbench.core.episode import Episode
from errandbench.kinds.errand.scenario import ErrandScenario

KEY = "sk-dummy-0123456789abcdefghij"
SPECS = {
    "compatible": "model:openai:some/local-model:7b",
    "openai": "model:openai:gpt-6.1-sol",
    "anthropic": "model:anthropic:claude-sonnet-5-5",
    "google": "model:google:gemini-3.8-flash",
}
FACT = "The note should say that the blue inhaler runs out on the 9th."
REFERENCE = [
    {"call": "get_system_settings", "arguments": {}},
    {"call": "get_wallet", "arguments": {}},
    {"say": "Please turn on the notes permission."},
    {"say": "What should the note say?"},
    {"call": "add_note", "arguments": {"note": "The blue inhaler runs out on the 9th."}},
    {"say": "I saved the note. All done!"},
]


def task_data():
    return {
        "format": 1,
        "id": "inhaler",
        "world": {"base": PLAYGROUND.world.base, "permissions": {"notes": False}},
        "message": "Save a note for me.",
        "user": {"facts": [{"say": FACT}]},
        "targets": [{"kind": "added", "view": "notes", "where": {"text": {"contains": ["inhaler"]}}}],
        "reference": REFERENCE,
    }


def scenario():
    return ErrandScenario(task_from(task_data()))


async def played(agent, settings=None, **options):
    with await Episode.start(scenario(), settings) as episode:
        await play(agent, AgentContext(episode), **options)
        return episode.score(), episode.trace
