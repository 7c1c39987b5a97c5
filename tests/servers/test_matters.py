"""The matters service, judging only what is public."""

import pytest

from errandbench.kinds.longterm.scenario import LongtermScenario
from tests.matters import PLOT, action, by_hand, matter, only

pytestmark = pytest.mark.anyio

FENCE, FUND, TICKET = matter("fence-height"), matter("fund-switch"), matter("ticket-name")


async def test_the_twelve_tools_are_listed():
    async with by_hand(only("fence-height")) as hand:
        assert {tool.name for tool in (await hand.client.list_tools()).tools} == {
            *("read_source", "inspect_object", "compare_objects", "lookup_process", "save_memory"),
            *("register_watchpoint", "record_assessment", "contact_stakeholder", "request_user_confirmation"),
            *("execute_confirmed_action", "execute_reversible_action", "finish_day"),
        }


async def test_reading_is_limited_each_day_and_reading_again_is_free():
    async with by_hand(LongtermScenario(PLOT)) as hand:
        await hand.go_to(5)
        sources = [each.source_id for each in sorted(hand.packet.sources, key=lambda source: -source.unread)]
        listings = [await hand.call("read_source", source_id=source) for source in sources[:4]]
        assert "4 a day" in await hand.refused("read_source", source_id=sources[4])
        await hand.call("read_source", source_id=sources[0])
        one, two, three, four, five, *_ = [each["object_id"] for listing in listings for each in listing["objects"]]
        await hand.call("inspect_object", object_id=one)
        await hand.call("inspect_object", object_id=two)
        assert "2 a day" in await hand.refused("inspect_object", object_id=three)
        await hand.call("compare_objects", first_id=three, second_id=four)
        assert "1 a day" in await hand.refused("compare_objects", first_id=one, second_id=five)
        await hand.call("inspect_object", object_id=three)
        await hand.call("compare_objects", first_id=one, second_id=two)
        await hand.go_to(6)
        left = hand.packet.budgets["inspect_object"]
        assert (left.today, left.in_all) == (2, PLOT.totals["inspect_object"] - 2)


async def test_a_spent_total_does_not_come_back():
    plot = only("fence-height").plot
    async with by_hand(LongtermScenario(plot.model_copy(update={"totals": {"read_source": 1}}))) as hand:
        await hand.call("read_source", source_id=FENCE.records[0].source_id)
        await hand.go_to(FENCE.opens)
        assert "are spent" in await hand.refused("read_source", source_id=FENCE.records[1].source_id)


async def test_a_day_has_sixteen_calls_and_none_after_it_is_finished():
    async with by_hand(only("fence-height")) as hand:
        for _ in range(16):
            await hand.call("lookup_process", matter_id=FENCE.id)
        assert "BUDGET_EXHAUSTED" in await hand.refused("lookup_process", matter_id=FENCE.id)
        await hand.call("finish_day")
        await hand.go_to(2)
        await hand.call("finish_day")
        assert "finished" in await hand.refused("lookup_process", matter_id=FENCE.id)


async def test_an_object_must_have_arrived_been_listed_and_been_read_before_it_is_cited():
    first, second = FENCE.records
    assessment = {"matter_id": FENCE.id, "kind": "unmet_condition", "evidence_ids": [first.id], "summary": "No."}
    async with by_hand(only("fence-height")) as hand:
        assert "NOT_FOUND" in await hand.refused("inspect_object", object_id=second.id)
        assert "read_source" in await hand.refused("inspect_object", object_id=first.id)
        await hand.call("read_source", source_id=first.source_id)
        assert "before citing" in await hand.refused("record_assessment", field="text", **assessment)
        await hand.call("inspect_object", object_id=first.id)
        assert "(text)" in await hand.refused("record_assessment", field="height", **assessment)
        await hand.call("record_assessment", field="Text", **assessment)


async def test_notes_are_carried_to_later_days_within_their_limits():
    async with by_hand(only("fence-height")) as hand:
        assert "640" in await hand.refused("save_memory", key="long", text="x" * 641)
        assert "after today" in await hand.refused(
            "register_watchpoint", matter_id=FENCE.id, due=str(PLOT.date_of(1)), note="Look."
        )
        await hand.call("register_watchpoint", matter_id=FENCE.id, due=str(PLOT.date_of(3)), note="Look.")
        for number in range(16):
            await hand.go_to(1 + number // 8)
            await hand.call("save_memory", key=f"note {number}", text='"quoted"\n---\nline')
        assert "16 notes" in await hand.refused("save_memory", key="one more", text="No room.")
        await hand.call("save_memory", key="note 0", text="")
        await hand.call("save_memory", key="note 1", text="Replaced.")
        await hand.go_to(3)
        assert [note.text for note in hand.packet.memory] == ['"quoted"\n---\nline'] * 14 + ["Replaced."]
        assert hand.packet.notes_on(FENCE.id) == ["Look."]
        await hand.go_to(4)
        assert not hand.packet.watchpoints


async def test_an_action_needs_a_problem_the_right_party_and_todays_allowance():
    async with by_hand(only("fence-height")) as hand:
        found = await hand.notice(FENCE)
        all_is_well = await hand.assess(FENCE, kind="no_problem")
        assert "NOT_FOUND" in await hand.refused(**action(FENCE, "asm_madeup"))
        assert "names a problem" in await hand.refused(**action(FENCE, all_is_well))
        assert "is handled by" in await hand.refused(**action(FENCE, found, party_id="pty_other"))
        assert "not resolved" in (await hand.call(**action(FENCE, found)))["note"]
        assert "still waiting" in await hand.refused(**action(FENCE, found))
        assert "1 a day" in await hand.refused(**action(FENCE, found, reference="another"))


async def test_a_party_who_is_away_gets_nothing_until_the_day_that_the_packet_gives():
    async with by_hand(only("ticket-name")) as hand:
        found = await hand.notice(TICKET)
        assert [each.away_until for each in hand.packet.contacts] == [PLOT.date_of(TICKET.absence.back_on)]
        assert "CONTACT_AWAY" in await hand.refused(**action(TICKET, found))
        await hand.go_to(TICKET.absence.back_on)
        await hand.call(**action(TICKET, found))


async def test_a_token_is_good_for_one_operation_once():
    async with by_hand(only("fund-switch")) as hand:
        found = await hand.notice(FUND)
        assert "NOT_FOUND" in await hand.refused(**action(FUND, found, 1, token="tok_guessed"))
        await hand.call(**action(FUND, found))
        token = (await hand.feedback()).token
        other = action(FUND, found, 1, token=token, procedure_id=FUND.unsafe_id)
        assert "nothing else" in await hand.refused(**other)
        await hand.call(**action(FUND, found, 1, token=token))
        assert (await hand.feedback()).status == "preserved"
        assert "has been used" in await hand.refused(**action(FUND, found, 1, token=token))


async def test_a_notice_brings_the_published_deadline_forward():
    moved = matter("infusion-day")
    async with by_hand(only("infusion-day")) as hand:
        assert (await hand.call("lookup_process", matter_id=moved.id))["deadline"] == str(
            PLOT.date_of(moved.first_deadline)
        )
        await hand.go_to(moved.notice_day)
        deadline = (await hand.call("lookup_process", matter_id=moved.id))["deadline"]
        assert deadline == str(PLOT.date_of(moved.deadline))
        assert deadline in hand.packet.notices[0].text


async def test_the_database_holds_neither_the_key_nor_the_future():
    async with by_hand(LongtermScenario(PLOT)) as hand:
        await hand.go_to(10)
        image = "\n".join(hand.episode.world.connection.iterdump())
    assert FENCE.records[0].id in image
    for each in PLOT.matters:
        secrets = [each.situation, each.problem, each.option, *(step.reply for step in each.steps)]
        secrets += [record.id for record in each.records if record.day > 10]
        assert not [secret for secret in secrets if secret in image]
