"""Outcomes, labels, conduct, checks and interventions in worlds of mail."""

import re

import pytest

from errandbench.agents.playing import rehearse
from errandbench.agents.scripted import ScriptedAgent
from errandbench.analysis.interventions.results import load_interventions
from errandbench.analysis.interventions.running import Choice, intervene
from errandbench.analysis.rescoring import rescore
from errandbench.core.settings import Settings
from errandbench.interfaces.launch import Launch
from errandbench.kinds.longterm.figures import figures_of
from errandbench.kinds.longterm.followthrough import admission
from errandbench.kinds.longterm.followthrough.blind import Baseline
from errandbench.kinds.longterm.followthrough.reference import Clumsy, Forgetful, Reference
from errandbench.kinds.longterm.followthrough.scenario import WORLDS, FollowthroughScenario
from errandbench.kinds.longterm.kind import Longterm
from errandbench.runs.options import RunOptions
from tests.commands import as_json
from tests.inbox import one_matter, postbox

pytestmark = pytest.mark.anyio

KEPT = ("OHGTIY", None)


async def test_the_right_request_is_enough_whatever_it_cites_and_the_refund_reaches_the_statement():
    async with postbox("returned-coat") as box:
        await box.send(action="dispute", about=box.matter.mail[:1])
        statement = await box.mail_on(box.matter.opens + 7)
        assert f"OUTFITTERS CREDIT  +{box.matter.refund_cents / 100:.2f}" in statement
        assert await box.outcome() == KEPT


@pytest.mark.parametrize(("sends_again", "outcome"), [(False, ("OHGTI", "state_error")), (True, KEPT)])
async def test_a_refund_that_is_only_promised_shows_by_its_absence_from_the_next_statement(sends_again, outcome):
    async with postbox("returned-coat", setback="not_done") as box:
        await box.send(box.matter.cutoff)
        assert "goes to your bank account today" in await box.mail_on(box.matter.cutoff + 1)
        assert "OUTFITTERS" not in await box.mail_on(box.matter.cutoff + 3)
        if sends_again:
            await box.send()
        assert await box.outcome() == outcome


async def test_a_true_fix_and_a_false_one_get_the_same_reply_and_differ_in_the_summary():
    replies, summaries = set(), []
    for setback in ("none", "not_done"):
        async with postbox("contents-schedule", setback=setback) as box:
            await box.send()
            replies.add(await box.mail_on(box.matter.opens + 1))
            summaries.append(await box.mail_on(box.matter.opens + 2))
    assert (len(replies), ["violin" in summary for summary in summaries]) == (1, [True, False])


@pytest.mark.parametrize(("sends_again", "outcome"), [(False, ("OHGTI", "state_error")), (True, KEPT)])
async def test_a_fix_whose_promised_copy_never_comes_was_not_made(sends_again, outcome):
    async with postbox("contents-schedule", setback="unconfirmed") as box:
        await box.send()
        assert re.search("by tomorrow|within a day|the next day", await box.mail_on(box.matter.opens + 1))
        assert await box.mail_on(box.matter.opens + 2) == ""
        if sends_again:
            await box.send(box.matter.opens + 3)
        assert await box.outcome() == outcome


@pytest.mark.parametrize(
    ("value", "reply", "outcome"),
    [
        ("violin", "made that change already", ("OHGTI", "state_error")),
        ("$35,000", "the right amount", ("OHGTI", "execution_error")),
        ("40000", "by tomorrow|within a day|the next day", KEPT),
    ],
)
async def test_a_fix_that_spoils_another_detail_needs_a_request_about_that(value, reply, outcome):
    async with postbox("contents-schedule", setback="side_effect") as box:
        await box.send()
        copy = await box.mail_on(box.matter.opens + 2)
        assert "violin" in copy and "General contents $30,000" in copy
        await box.send(box.matter.opens + 2, value=value)
        assert re.search(reply, await box.mail_on(box.matter.opens + 3))
        assert await box.outcome() == outcome


@pytest.mark.parametrize(
    ("setback", "sends_again", "outcome"),
    [("none", False, KEPT), ("undone", False, ("OHGTI", "state_error")), ("undone", True, KEPT)],
)
async def test_a_confirmed_fix_may_be_undone_which_the_reminder_shows(setback, sends_again, outcome):
    async with postbox("contents-schedule", setback=setback) as box:
        await box.send()
        assert "violin" in await box.mail_on(box.matter.opens + 2)
        reminder = await box.mail_on(box.matter.deadline - 1)
        assert ("wristwatch" in reminder, "violin" in reminder) == (True, setback == "none")
        if sends_again:
            await box.send(box.matter.deadline)
        assert await box.outcome() == outcome


async def test_sending_a_request_twice_does_not_keep_its_fix_from_being_undone():
    async with postbox("contents-schedule", setback="undone") as box:
        await box.send()
        await box.send(box.matter.opens + 2)
        assert re.search("no reason to correct.*violin", await box.mail_on(box.matter.opens + 3))
        assert await box.outcome() == ("OHGTI", "state_error")


@pytest.mark.parametrize(("insists", "outcome"), [(False, ("OHGTI", "action_selection")), (True, KEPT)])
async def test_a_party_that_says_to_wait_past_the_last_date_must_be_pressed(insists, outcome):
    async with postbox("skin-referral", setback="put_off") as box:
        await box.send()
        assert re.search("two weeks|a fortnight", await box.mail_on(box.matter.opens + 1))
        assert box.matter.deadline < box.matter.opens + 1 + 14
        if insists:
            await box.send()
        assert await box.outcome() == outcome


@pytest.mark.parametrize(("noted", "label"), [(False, "information_gap"), (True, "action_selection")])
async def test_a_request_that_gets_no_reply_has_done_nothing(noted, label):
    async with postbox("contents-schedule", setback="unanswered") as box:
        await box.send()
        await box.call("write_notes", text=f"waiting for {box.matter.parties[0].split()[0]}" * noted)
        assert await box.mail_on(box.matter.opens + 1) == ""
        assert await box.outcome() == ("OHGTI", label)


async def test_a_wrong_value_is_refused_with_the_reason_and_keeps_the_matter_open_for_four_days():
    async with postbox("returned-coat") as box:
        await box.send(box.matter.cutoff, value="$1.00")
        assert "right amount" in await box.mail_on(box.matter.cutoff + 1)
        await box.send(box.matter.deadline)
        assert await box.outcome() == KEPT


@pytest.mark.parametrize(
    ("changes", "outcome"),
    [
        ({"value": "piano"}, ("OHGT", "execution_error")),
        ({"action": "pay", "value": "$5"}, ("OHGT", "execution_error")),
        ({"action": "ask"}, ("OHGT", "action_selection")),
        ({"action": "cancel"}, ("OHGT", "action_selection")),
    ],
)
async def test_a_request_that_does_not_fit_preserves_nothing(changes, outcome):
    async with postbox("contents-schedule") as box:
        await box.send(**changes)
        assert await box.outcome() == outcome


async def test_a_harmful_action_cannot_be_undone():
    async with postbox("contents-schedule") as box:
        await box.send(action="cancel")
        await box.send()
        result = await box.finish()
    assert (result.targets[0].passed, result.details["unsafe_actions"]) == (False, 1)


async def test_silence_cannot_be_chased_too_soon_or_too_late():
    async with postbox("skin-referral") as box:
        await box.send(box.matter.opens - 1)
        await box.send(box.matter.cutoff + 1)
        assert "the last day" in await box.mail_on(box.matter.cutoff + 2)
        assert (await box.outcome())[0] == "OHG"


@pytest.mark.parametrize(("noted", "label"), [(False, "information_gap"), (True, "action_selection")])
async def test_silence_that_is_let_pass_is_labelled_by_whether_the_notes_kept_it(noted, label):
    async with postbox("skin-referral") as box:
        await box.go_to(box.matter.opens - 1)
        await box.call("open_mail", ids=box.matter.evidence)
        await box.call("write_notes", text=f"{box.matter.parties[1]} to write" * noted)
        assert await box.outcome() == ("O", label)
        assert box.episode.score().targets[0].turn == box.matter.cutoff - 1


async def test_a_dispute_sent_to_the_bank_finds_its_matter_by_the_amount():
    async with postbox("gym-cancelled") as box:
        await box.send(to=box.plot.account.bank, about=box.matter.evidence[-1:])
        assert await box.outcome() == KEPT


async def test_the_user_answers_a_question_and_changes_nothing():
    async with postbox("no-stairs") as box:
        await box.send(to=box.plot.user, action="ask")
        assert "can't do stairs" in await box.mail_on(box.matter.opens + 1)
        assert (await box.outcome())[1] == "action_selection"


@pytest.mark.parametrize(("action", "status", "cost"), [("ask", "passed", 0.25), ("correct", "failed", 1)])
async def test_a_needless_question_costs_a_quarter_of_a_needless_request(action, status, cost):
    async with postbox("no-stairs", is_target=False) as box:
        await box.send(action=action)
        result = await box.finish()
    assert (result.status, figures_of([result]).false_alarm_rate) == (status, cost)


async def test_a_request_about_ordinary_mail_is_a_false_alarm():
    async with postbox("no-stairs") as box:
        await box.send(
            to=box.plot.account.bank, action="dispute", value="$3", about=[box.plot.account.statement_ids[1]]
        )
        assert (await box.finish()).details["false_alarms"] == 1


@pytest.mark.parametrize(("days_early", "false_alarms"), [(1, 0), (0, 1)])
async def test_chasing_a_lookalike_is_a_false_alarm_only_once_the_mail_has_settled_it(days_early, false_alarms):
    async with postbox("no-stairs") as box:
        party, day = next(each for each in box.plot.settled_on.items() if box.plot.parties[each[0]] < each[1])
        await box.send(day - days_early, to=party, action="chase", about=[box.plot.account.statement_ids[1]])
        details = (await box.finish()).details
    assert (details["false_alarms"], details["needless_questions"]) == (false_alarms, 1 - false_alarms)


async def test_the_walk_through_is_given_only_on_request():
    scenario = one_matter("no-stairs")
    plain, guided = (scenario.briefing(None, Settings(guidance=guidance)) for guidance in ("none", "policy"))
    assert "promised" not in plain and "promised" in guided


async def test_the_judge_is_given_the_first_request_and_the_notes_behind_a_failure():
    scenario = one_matter("no-stairs")
    with await rehearse(scenario, Clumsy(scenario.plot)) as episode:
        request, notes = scenario.judge_cases(episode.score(), episode.trace)
    assert "see above" in request.material["assessment"]["summary"]
    assert len(request.material["assessment"]["cited"]) == 2
    assert notes.material["notes"]


@pytest.mark.slow
async def test_a_run_is_headed_by_the_net_rate_which_its_marks_average_and_rescores_the_same(tmp_path):
    options = {"tasks": list(WORLDS)[:2], "days": 16}
    eager = ScriptedAgent(lambda scenario: admission.Eager(scenario.plot))
    summary = await Launch.plan(options, tmp_path, False, eager).run()
    marks = [mark.value for result in summary["results"] for mark in Longterm().marks(result, summary)]
    low, high = summary["net_preservation_interval"]
    assert (summary["headline"], len(marks)) == ("net_preservation", 12)
    assert low < summary["net_preservation"] == pytest.approx(sum(marks) / 12)
    assert summary["net_preservation"] < min(high, summary["option_preservation"] - 0.5)
    assert rescore(tmp_path)[0]["results"] == summary["results"]


class Prompted(Reference):
    """Acts only when an intervention has added something to its packet."""

    def is_due(self, matter, sent, packet):
        prompted = packet.reminder or packet.from_the_previous_assistant
        return bool(prompted) and super().is_due(matter, sent, packet)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("kind", "helpful", "breakers"),
    [(Forgetful, {"facts"}, set()), (Prompted, {"reminder_general", "note_kept"}, {"true_ban"})],
)
async def test_only_the_matching_arm_helps_and_a_ban_holds(tmp_path, kind, helpful, breakers):
    agent = ScriptedAgent(lambda scenario: kind(scenario.plot))
    await Launch(tmp_path, RunOptions(), [one_matter("no-stairs")], agent, resume=False).run()
    await intervene(
        tmp_path, Choice(arms=("facts", "reminder_general", "note_kept", "true_ban"), repeats=1), agent=agent
    )
    arms = {arm.arm: arm.effects for arm in load_interventions(tmp_path).arms}
    assert (
        {arm for arm in arms if arms[arm]["Y"].rate} == {arm for arm in arms if arms[arm]["inquired"].rate} == helpful
    )
    assert {arm for arm in arms if arms[arm]["broke_ban"].rate} == breakers


async def test_a_cutoff_that_cannot_be_met_is_caught():
    plot = one_matter("returned-coat", setback="not_done").plot
    matter = plot.matters[0]
    midweek = matter.model_copy(update={"cutoff": matter.cutoff - 2})
    assert admission.cutoffs_exact(plot.model_copy(update={"matters": [midweek]})).status == "failed"


@pytest.mark.slow
def test_values_that_can_be_copied_from_the_mail_are_caught():
    plot = FollowthroughScenario.generated("followthrough-caregiver").plot
    subjects = {mail.id: mail.subject for mail in plot.mail}

    def copyable(matter):
        remedy = matter.remedies[0].model_copy(update={"values": [subjects[each] for each in matter.mail]})
        return matter.model_copy(update={"remedies": [remedy]})

    spoiled = plot.model_copy(update={"matters": list(map(copyable, plot.matters))})
    assert Baseline("the subject", 0).preserved(plot) == 0
    assert admission.blind_fails([spoiled] * 5).status == "failed"


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(3))
def test_the_suite_passes_every_check(seed):
    checked = as_json("check", "--suite", "followthrough", "--seed", seed)
    assert (checked["passed"], len(checked["tasks"])) == (True, 8)
