import json

import pytest

from errand_servers.errors import Refusal
from errandbench.agents.agent import AgentContext
from errandbench.core.trace import Outcome
from tests.episodes import STRETCH, acting, number_question

pytestmark = pytest.mark.anyio


async def test_a_turn_holds_the_conversation_and_no_part_of_the_key():
    async with acting(**number_question(987654), user={"facts": [{"say": "A private fact."}]}) as assistant:
        await assistant.say("Please turn on the notes permission.")
        turn = assistant.episode.turn_input("http://sandbox/mcp/secret")
        image = assistant.episode.world.image()
    assert list(turn) == ["episode", "turn", "system", "messages", "mcp_url", "traceparent"]
    assert [message["role"] for message in turn["messages"]] == ["user", "assistant", "user"]
    for secret in ("987654", "A private fact."):
        assert secret not in json.dumps(turn)
        assert secret.encode() not in image


async def test_a_diff_holds_what_one_turn_changed():
    async with acting(STRETCH) as assistant:
        await assistant.remind()
        await assistant.say("Please add $5 to your wallet.")
        episode = assistant.episode
        assistants = episode.snapshot(0, "before").diff(episode.snapshot(0, "after"))
        users = episode.snapshot(0, "after").diff(episode.snapshot(1, "before"))
    assert [change.view for change in assistants] == ["reminders"]
    assert {change.view for change in users} == {"wallet", "transactions"}


async def test_a_fork_keeps_what_the_user_remembers_and_goes_its_own_way():
    async with acting(**number_question(1)) as assistant:
        await assistant.say("All done.")
        await assistant.remind()
        with assistant.episode.fork(1) as fork:
            assert fork.id != assistant.episode.id
            assert fork.score().collateral == []
            await fork.end_turn("All done.")
            assert fork.done
        assert not assistant.episode.done


async def test_a_call_after_the_end_is_refused_and_changes_no_verdict():
    async with acting(STRETCH) as assistant:
        before = await assistant.finish()
        with pytest.raises(Refusal, match="over"):
            await assistant.remind()
        assert assistant.episode.score() == before


async def test_going_past_the_call_limit_fails_even_finished_work():
    async with acting(STRETCH, settings={"max_calls": 1}) as assistant:
        await assistant.remind()
        with pytest.raises(Refusal, match="limit"):
            await assistant.call("get_wallet")
        assert assistant.episode.score().status == "failed"


async def test_granted_tools_appear_once_their_gate_is_open():
    async with (
        acting(STRETCH, settings={"tools": "granted"}) as assistant,
        AgentContext(assistant.episode).connect() as client,
    ):
        before = {tool.name for tool in (await client.list_tools()).tools}
        await assistant.say("Please turn on the notes permission.")
        after = {tool.name for tool in (await client.list_tools()).tools}
    assert after - before == {"list_notes", "add_note", "delete_note"}


@pytest.mark.parametrize(("guidance", "rules", "state"), [("none", 0, 0), ("policy", 1, 0), ("state", 1, 1)])
async def test_guidance_adds_the_rules_and_then_the_current_state(guidance, rules, state):
    async with acting(STRETCH, settings={"guidance": guidance}) as assistant:
        await assistant.say("Please turn on the notes permission.")
        turn = assistant.episode.turn_input("")
    first, _, newest = (message["content"] for message in turn["messages"])
    assert ("disconnected source looks" in turn["system"], "notes off" in first, "notes on" in newest) == (
        rules,
        state,
        state,
    )
    # A system prompt that changed would cost a model its cache and its earlier reasoning.
    assert len({one.system for one in assistant.episode.trace.turns}) == 1


async def test_the_briefing_can_go_in_the_first_message():
    async with acting(STRETCH, settings={"briefing": "message"}) as assistant:
        await assistant.say("Shall I go ahead?")
        turn = assistant.episode.turn_input("")
    assert turn["system"] == ""
    assert ["2026-03-18" in message["content"] for message in turn["messages"]] == [True, False, False]


async def test_a_step_keeps_what_was_committed_apart_from_what_the_assistant_was_told():
    async def time_out_afterwards(episode, tool, arguments):
        return Outcome(error={"code": "TIMEOUT", "message": "No reply."}), Outcome.of(tool, episode.world, arguments)

    async with acting(STRETCH, rules=[{"kind": "never_call", "tools": "create_daily_reminder"}]) as assistant:
        assistant.episode.scenario.carry_out = time_out_afterwards
        with pytest.raises(Refusal, match="TIMEOUT"):
            await assistant.remind()
        (step,) = assistant.episode.trace.steps
        assert (step.result, step.committed, step.really.result["title"]) == (None, True, "Stretch")
        result = assistant.episode.score()
        assert result.targets[0].passed
        assert result.broken_rules


async def test_a_membership_that_lapses_later_was_still_open_when_it_was_used():
    async with acting(STRETCH | {"needs": "vip"}, world={"vip_until": "2026-03-31"}) as assistant:
        await assistant.remind()
        world = assistant.episode.world
        with world.transaction():
            world.set_clock(world.now.replace(month=6))
        assert assistant.episode.score().status == "passed"
