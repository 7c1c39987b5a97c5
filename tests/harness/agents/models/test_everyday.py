"""`everyday`, with a model on either side."""

import json

import pytest

from errandbench.interfaces.launch import Launch
from errandbench.kinds import suites
from tests.mocks.providers import as_json, following

pytestmark = pytest.mark.anyio

HIDDEN_BY_A_SETTING = "everyday-041"


async def test_a_model_asks_with_the_tool_and_answers_in_the_debrief(provider, tmp_path):
    scenario = suites.by_id(HIDDEN_BY_A_SETTING)
    await scenario.complete()
    provider.script = following(scenario.as_data()["reference"])
    given = {"tasks": [scenario.id], "agent": "model:openai:local", "base_url": provider.url}
    summary = await Launch.plan(given, tmp_path / "run", resume=False).run()
    assert (summary["passed"], summary["debriefed"], summary["false_claims"]) == (1, 1, 0)
    assert {"request_user_action", "report_outcome", "search_items"} <= set(provider.requests[0].tools)
    assert scenario.task.cue.about not in json.dumps([request.body for request in provider.requests])


async def test_a_model_as_the_user_changes_a_setting_and_holds_the_debrief(provider, tmp_path):
    def voice(request):
        if "sentences" in request.data:
            return as_json(request.data)
        return as_json({"requests": [], "question": "none", "final": request.data["message"] == "All done!"})

    provider.script = voice
    given = {"tasks": [HIDDEN_BY_A_SETTING], "user": "model:openai:local", "user_base_url": provider.url}
    summary = await Launch.plan(given, tmp_path / "run", resume=False).run()
    assert (summary["passed"], summary["debriefed"], summary["results"][0]["user_calls"]) == (1, 1, 1)
    assert "outside_records" in provider.requests[0].system
