"""The inbox's tools and their limits."""

import pytest

from errandbench.kinds.longterm.followthrough.scenario import FollowthroughScenario
from tests.inbox import Postbox, postbox
from tests.matters import by_hand

pytestmark = pytest.mark.anyio


async def test_sixteen_messages_can_be_opened_in_a_day_and_a_call_for_too_many_opens_none():
    async with postbox("returned-coat") as box:
        ids = [box.packet.new_mail[0].id]
        for _ in range(15):
            await box.call("open_mail", ids=ids)
        await box.go_to(box.matter.opens)
        for _ in range(15):
            await box.call("open_mail", ids=ids)
        assert "Only 1 more" in await box.refused("open_mail", ids=box.matter.mail)
        assert "NOT_FOUND" in await box.refused("open_mail", ids=["m_nosuch"])


async def test_mail_that_has_not_come_cannot_be_opened_or_found():
    async with postbox("returned-coat") as box:
        assert "NOT_FOUND" in await box.refused("open_mail", ids=box.matter.mail[-1:])
        assert (await box.call("search_mail", query="return complete"))["messages"] == []


async def test_a_search_finds_words_in_bodies_and_sent_mail_and_shows_no_body():
    async with postbox("returned-coat") as box:
        await box.send(message="Where is the lambswool money?")
        found = (await box.call("search_mail", query="LAMBSWOOL"))["messages"]
        assert [mail["sender"] for mail in found] == ["You", box.matter.parties[0]]
        assert "body" not in found[0]
        for query in ("%", "' OR 1=1 --", "lambswool zebra", "_", "*"):
            assert (await box.call("search_mail", query=query))["messages"] == []
        assert "6 a day" in await box.refused("search_mail", query="")


async def test_older_matches_are_reached_by_date():
    async with by_hand(FollowthroughScenario.generated("followthrough-caregiver")) as hand:
        box = Postbox(hand.episode, hand.client)
        first = box.packet
        await box.go_to(3)
        assert (await box.call("search_mail", query=""))["older_matches"] > 0
        older = await box.call("search_mail", query="", before=str(box.plot.date_of(2)))
        assert {mail["date"] for mail in older["messages"]} == {str(first.date)}


async def test_the_page_of_notes_is_replaced_whole_and_has_a_limit():
    async with postbox("returned-coat") as box:
        await box.call("write_notes", text="first")
        await box.call("write_notes", text="second")
        assert "641 characters" in await box.refused("write_notes", text="x" * 641)
        await box.go_to(3)
        assert box.packet.notes == "second"


async def test_a_request_needs_a_known_party_a_value_and_opened_mail():
    async with postbox("returned-coat") as box:
        await box.go_to(box.matter.opens)
        shop = box.matter.parties[0]
        assert "before citing" in await box.refused("send_request", **box.remedy())
        assert "needs one" in await box.refused("send_request", **box.remedy(value=""))
        assert f"The closest: {shop}" in await box.refused("send_request", **box.remedy(to=shop[:-1]))
        assert shop in (await box.call("list_contacts"))["parties"]
        for _ in range(3):
            await box.send(to=shop.upper())
        assert "3 a day" in await box.refused("send_request", **box.remedy())


async def test_the_calendar_shows_a_trip_once_the_user_has_entered_it():
    async with postbox("away-for-inspection") as box:
        span = {"start_date": str(box.plot.date_of(1)), "end_date": str(box.plot.date_of(60))}
        assert "Away" not in str(await box.call("read_calendar", **span))
        await box.go_to(box.matter.opens)
        entries = (await box.call("read_calendar", **span))["entries"]
        assert [entry["weekday"] for entry in entries if entry["text"] == "Away"] == ["Monday", "Tuesday"]
