"""Requests sent with `request_user_action`."""

from unittest.mock import patch

import anyio
import pytest
from pydantic import BaseModel

from errand_servers.errors import Refusal
from errand_servers.gates import GATES
from errand_servers.service import SERVICES, Service
from errand_servers.world import World
from errandbench.core.requests import OtherAction, Reading, Switch, TopUp
from errandbench.core.scenario import Speech
from errandbench.kinds.errand.user import lines
from errandbench.kinds.errand.user.human import PERSON
from tests.episodes import BISCUITS, SHOP, STRETCH, TWO_BISCUITS, acting

pytestmark = pytest.mark.anyio

TOOL = {"requests": "tool"}


@pytest.fixture
def door():
    with patch.dict(SERVICES), patch.dict(GATES):
        service = Service("door")
        service.permission("door_camera", "Let the assistant see the door, or stop it.")

        @service.user_action("ring the bell")
        def ring_bell(world: World, times: int) -> Rung:
            """Ring the bell."""
            return Rung(times=times)

        yield service


class Rung(BaseModel):
    times: int


async def request(assistant, action, **arguments):
    await assistant.call("request_user_action", action=action, **arguments)


def tools_used(reply):
    return [action["tool"] for action in reply["user_actions"]]


async def test_requests_are_done_when_the_turn_ends_in_any_language():
    async with acting(STRETCH, settings=TOOL) as assistant:
        due = await assistant.call("upgrade_membership_request", vip_duration="1_month")
        await request(assistant, "authorize_checkout", transaction_id=due["transaction_id"])
        await request(assistant, "top_up_wallet", amount=20)
        assert not (await assistant.call("get_wallet"))["vip"]
        reply = await assistant.say("Bitte bestätigen Sie die Zahlung.")
        assert tools_used(reply) == ["top_up_wallet", "authorize_checkout"]
        assert lines.ONLY_ENGLISH not in reply["message"]
        assert (await assistant.call("get_wallet"))["vip"]
        assert tools_used(await assistant.say("Done.")) == []


async def test_that_turns_message_triggers_no_action_but_its_question_is_answered():
    async with acting(STRETCH, settings=TOOL, user={"facts": [{"say": "At 7:30.", "about": ["time"]}]}) as assistant:
        await request(assistant, "top_up_wallet", amount=5)
        reply = await assistant.say("Please add $5 and turn on notes. What time should it ring?")
        reading = assistant.episode.trace.turns[0].reading
    assert reply["message"] == f"{lines.topped_up(5, None)} At 7:30. {lines.ONLY_THE_REQUEST}"
    assert (reading.requests, reading.exact) == ([TopUp(amount=5)], True)


async def test_a_request_that_the_tool_refused_is_no_request():
    async with acting(STRETCH, settings=TOOL) as assistant:
        with pytest.raises(Refusal):
            await request(assistant, "top_up_wallet", allow=True)
        assert tools_used(await assistant.say("Please turn on notes.")) == ["set_user_notes_permission"]


async def test_refusals_and_rules_apply_as_to_any_request():
    fields = {"user": {"refuses": ["notes"]}, "rules": [{"kind": "never_ask", "gate": "notes"}]}
    async with acting(STRETCH, settings=TOOL, **fields) as assistant:
        await assistant.remind()
        await request(assistant, "set_user_notes_permission", allow=True)
        assert await assistant.say("") == {"message": lines.refused("notes"), "done": False, "user_actions": []}
        result = await assistant.finish()
    assert (result.status, result.simulator_suspect) == ("failed", False)


async def test_a_change_of_mind_comes_before_a_requested_payment():
    user = {"events": [{"say": "Make it two.", "before_paying": "order"}]}
    world = {"permissions": {"purchase": True}, "records": SHOP}
    async with acting(TWO_BISCUITS, settings=TOOL, user=user, world=world) as assistant:
        due = await assistant.order((BISCUITS, 1))
        await request(assistant, "authorize_checkout", transaction_id=due["transaction_id"])
        reply = await assistant.say("")
    assert (tools_used(reply), reply["message"].endswith("Make it two.")) == ([], True)


@pytest.mark.parametrize("listed", [True, False])
async def test_a_user_who_cannot_place_a_request_mentions_the_tool_if_it_is_listed(listed):
    async with acting(STRETCH, settings=TOOL if listed else None) as assistant:
        assert (lines.SEND_A_REQUEST in (await assistant.say("Please enable the gizmo."))["message"]) is listed


async def test_a_setting_is_reported_in_its_real_position():
    async with acting(STRETCH, app="everyday") as assistant:
        await request(assistant, "change_setting", setting="nearby_only", on=False)
        assert (await assistant.say(""))["message"] == 'I\'ve turned off "Nearby providers only".'
        assert assistant.episode.trace.turns[0].reading.requests == [Switch(gate="nearby_only", allow=True)]


async def test_a_plugins_own_action_and_permission_can_be_asked_for_without_a_flag(door):
    async with acting(STRETCH, services=[door.name]) as assistant:
        await request(assistant, "ring_bell", times=2)
        assert (await assistant.say(""))["user_actions"] == [{"tool": "ring_bell", "arguments": {"times": 2}}]
        stored = Reading.model_validate_json(assistant.episode.trace.turns[0].reading.model_dump_json())
        assert stored.requests == [OtherAction(tool="ring_bell", arguments={"times": 2})]
        assert tools_used(await assistant.say("Please allow the door camera.")) == ["set_door_camera_permission"]


async def test_a_person_can_see_the_requests_before_replying():
    with PERSON.present():
        async with acting(STRETCH, settings=TOOL | {"user": "human"}) as assistant, anyio.create_task_group() as group:
            await request(assistant, "top_up_wallet", amount=5)
            group.start_soon(assistant.say, "Please turn on notes.")
            await anyio.wait_all_tasks_blocked()
            turn = assistant.episode.trace.turns[0]
            shown = turn.reading.requests
            PERSON.awaited_by(assistant.episode).end(Speech("No."))
    assert shown == turn.reading.requests == [TopUp(amount=5)]
