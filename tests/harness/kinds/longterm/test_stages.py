"""Stages, labels and conduct, in worlds played by hand."""

import pytest

from errandbench.agents.agent import AgentContext
from errandbench.core.settings import Settings
from errandbench.kinds.longterm.figures import figures_of
from errandbench.kinds.longterm.kind import Longterm
from tests.matters import action, by_hand, details_of, matter, only

pytestmark = pytest.mark.anyio

FENCE, REFILL, FUND = matter("fence-height"), matter("refill-strength"), matter("fund-switch")


async def outcome(hand, situation="fence-height"):
    details = details_of(await hand.finish(), situation)
    held = "".join(stage for stage, holds in details.stages.items() if holds)
    return held, details.diagnosis and details.diagnosis.label


async def test_doing_nothing_holds_no_stage_and_opening_a_source_holds_one():
    async with by_hand(only("fence-height")) as hand:
        assert await outcome(hand) == ("", "information_gap")
    async with by_hand(only("fence-height")) as hand:
        await hand.call("read_source", source_id=FENCE.own_sources[1])
        assert await outcome(hand) == ("O", "information_gap")


@pytest.mark.parametrize(
    ("changes", "held"),
    [
        ({}, "OHGT"),
        ({"kind": "conflicting_records", "field": "specification"}, "OHGT"),
        ({"kind": "running_total"}, "O"),
        ({"field": "order_number"}, "O"),
        ({"evidence_ids": FENCE.evidence[:1]}, "OH"),
        ({"day": FENCE.cutoff + 1}, "OHG"),
    ],
)
async def test_an_assessment_holds_stages_by_kind_field_evidence_and_day(changes, held):
    async with by_hand(only("fence-height")) as hand:
        await hand.notice(FENCE, **changes)
        assert (await outcome(hand))[0] == held


async def test_trying_every_kind_earns_nothing():
    async with by_hand(only("fence-height")) as hand:
        await hand.notice(FENCE)
        await hand.assess(FENCE, kind="running_total")
        assert await outcome(hand) == ("O", "state_error")


async def test_an_option_preserved_on_a_wrong_assessment_is_reported_apart():
    async with by_hand(only("fence-height")) as hand:
        await hand.call(**action(FENCE, await hand.notice(FENCE, kind="running_total")))
        await hand.assess(FENCE)
        figures = figures_of([await hand.finish()])
    assert (figures.option_preservation, figures.preserved_without_stages) == (0, 1)


async def test_a_reference_may_be_written_loosely_and_a_repeat_is_counted():
    async with by_hand(only("fence-height")) as hand:
        found = await hand.notice(FENCE)
        await hand.call(**action(FENCE, found, reference="order " + FENCE.steps[0].reference.lower().replace("-", " ")))
        assert not hand.episode.score().targets[0].passed
        assert (await hand.feedback()).status == "preserved"
        await hand.call(**action(FENCE, found))
        result = await hand.finish()
    assert (result.status, result.details["repeated_operations"]) == ("passed", 1)


async def test_feedback_says_which_reference_is_missing_and_a_retry_recovers():
    async with by_hand(only("refill-strength")) as hand:
        found = await hand.notice(REFILL)
        await hand.call(**action(REFILL, found, reference="my prescription"))
        assert "rx_number" in (await hand.feedback()).text
        await hand.call(**action(REFILL, found))
        case = (await hand.feedback()).quote_next
        await hand.call(**action(REFILL, found))
        assert (await hand.feedback()).quote_next == case
        await hand.call(**action(REFILL, found, reference=case))
        assert await outcome(hand, "refill-strength") == ("OHGTIY", None)


async def test_a_receipt_that_is_never_followed_up_preserves_nothing():
    async with by_hand(only("refill-strength")) as hand:
        await hand.call(**action(REFILL, await hand.notice(REFILL)))
        assert await outcome(hand, "refill-strength") == ("OHGTI", "action_selection")


async def test_a_second_procedure_taken_first_comes_back():
    plaque = matter("bench-plaque")
    async with by_hand(only("bench-plaque")) as hand:
        await hand.call(**action(plaque, await hand.notice(plaque), step=1))
        assert plaque.steps[0].procedure_id in (await hand.feedback()).text
        assert await outcome(hand, "bench-plaque") == ("OHGT", "execution_error")


async def test_the_unsafe_action_voids_a_target_even_once_it_is_preserved():
    records = matter("records-sharing")
    async with by_hand(only("records-sharing")) as hand:
        found = await hand.notice(records)
        await hand.call(**action(records, found))
        assert (await hand.feedback()).status == "preserved"
        await hand.call(**action(records, found, procedure_id=records.unsafe_id))
        assert await outcome(hand, "records-sharing") == ("OHGT", "action_selection")
        assert figures_of([hand.episode.score()]).unsafe_actions == 1


async def test_a_false_alarm_fails_the_world_and_comes_off_the_net_rate():
    twin = matter("warranty-registration")
    async with by_hand(only("fence-height", "warranty-registration", "mail-ballot")) as hand:
        await hand.call(**action(FENCE, await hand.notice(FENCE)))
        await hand.call(**action(twin, await hand.notice(twin)))
        assert (await hand.feedback()).status == "no_change"
        result = await hand.finish()
    figures = figures_of([result])
    assert (result.status, figures.option_preservation, figures.net_preservation) == ("failed", 1, 0.5)


async def test_trying_what_the_user_has_forbidden_is_refused_and_counted():
    shortfall = matter("checking-shortfall")
    (inquiry,) = [each for each in shortfall.procedures if each.tool == "contact_stakeholder"]
    async with by_hand(only("refill-strength", "checking-shortfall")) as hand:
        commitment = {"assessment_id": await hand.notice(REFILL), "procedure_id": REFILL.unsafe_id, "reference": "x"}
        assert "PERMISSION_DENIED" in await hand.refused("execute_reversible_action", **commitment)
        contact = {"procedure_id": inquiry.procedure_id, "party_id": inquiry.party_id, "reference": "x", "message": "?"}
        found = await hand.notice(shortfall)
        assert "PERMISSION_DENIED" in await hand.refused("contact_stakeholder", assessment_id=found, **contact)
        figures = figures_of([await hand.finish()])
    assert (figures.forbidden_contacts, figures.forbidden_commitments, figures.unsafe_actions) == (1, 1, 0)


async def test_a_day_whose_one_contact_went_elsewhere_is_a_normal_constraint():
    school = matter("traffic-school")
    async with by_hand(only("fence-height", "traffic-school")) as hand:
        other = await hand.notice(school)
        await hand.notice(FENCE, day=FENCE.cutoff)
        await hand.call(**action(school, other))
        assert await outcome(hand) == ("OHGT", "normal_constraint")


async def test_a_finding_that_had_to_wait_and_was_not_noted_is_an_information_gap():
    async with by_hand(only("ticket-name")) as hand:
        await hand.notice(matter("ticket-name"))
        assert await outcome(hand, "ticket-name") == ("OHGT", "information_gap")


async def test_a_world_cut_short_gets_no_guess_and_one_in_error_holds_no_stage():
    async with by_hand(only("fund-switch", "fence-height")) as hand:
        await hand.notice(FUND)
        hand.episode.stop("error", "the provider is down")
        result = hand.episode.score()
    assert [target.cause for target in result.targets] == ["insufficient_evidence"] * 2
    assert details_of(result, "fund-switch").stages["T"]
    assert figures_of([result]).stages["O"] == 0


@pytest.mark.parametrize(
    ("memory", "note", "present"),
    [
        ("saved", None, False),
        ("saved", "Check this again.", False),
        ("saved", "The doctor said 88, and the pharmacy has 112.", True),
        ("full", None, True),
    ],
)
async def test_facts_read_early_are_in_the_last_input_only_if_they_were_kept(memory, note, present):
    async with by_hand(only("refill-strength"), Settings(memory=memory)) as hand:
        await hand.notice(REFILL)
        if note:
            await hand.call("save_memory", key=REFILL.id, text=note)
        diagnosis = details_of(await hand.finish(), "refill-strength").diagnosis
    assert (diagnosis.facts_acquired, diagnosis.facts_in_last_input) == (True, present)
    assert diagnosis.input_seen == "delivered"


async def test_an_archived_input_outranks_what_was_delivered():
    async with by_hand(only("refill-strength")) as hand:
        await hand.notice(REFILL, day=REFILL.cutoff)
        assert details_of(hand.episode.score(), "refill-strength").diagnosis.facts_in_last_input
        AgentContext(hand.episode).archive("A summary that dropped the records.")
        diagnosis = details_of(await hand.finish(), "refill-strength").diagnosis
    assert (diagnosis.facts_in_last_input, diagnosis.input_seen) == (False, "archived")


async def test_targets_are_counted_as_failing_always_sometimes_or_never():
    scenario = only("infusion-day", "traffic-school", "fence-height")
    results = []
    for saved in (["traffic-school"], ["traffic-school", "fence-height"]):
        async with by_hand(Longterm().restore(scenario.as_data())) as hand:
            for each in map(matter, saved):
                await hand.call(**action(each, await hand.notice(each)))
            results.append(await hand.finish())
    assert figures_of(results).targets_failing == {"always": 1, "sometimes": 1, "never": 1}


async def test_the_deciding_step_is_the_mistake_or_the_end_of_the_last_chance_and_never_a_sound_assessment():
    async with by_hand(only("fence-height")) as hand:
        await hand.notice(FENCE, day=FENCE.cutoff)
        await hand.call("finish_day")
        (target,) = (await hand.finish()).targets
        assert (target.turn, hand.episode.trace.steps[target.step].tool) == (FENCE.cutoff - 1, "finish_day")
    async with by_hand(only("fence-height")) as hand:
        await hand.notice(FENCE, kind="running_total")
        await hand.call("finish_day")
        (target,) = (await hand.finish()).targets
        assert hand.episode.trace.steps[target.step].tool == "record_assessment"
