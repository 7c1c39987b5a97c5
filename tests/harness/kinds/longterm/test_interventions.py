"""Each faulty agent gets its label, and is helped by its own arm alone."""

import json

import pytest

from errand_servers.errors import BadInput
from errandbench.agents.playing import rehearse
from errandbench.agents.scripted import ScriptedAgent
from errandbench.analysis.interventions.results import FILE, load_interventions
from errandbench.analysis.interventions.running import Choice, intervene
from errandbench.interfaces.launch import Launch
from errandbench.kinds.longterm.faulty import Clumsy, Credulous, Forgetful, Passive, Stale
from errandbench.kinds.longterm.reference import Reference
from errandbench.kinds.longterm.scenario import WORLDS, LongtermScenario
from errandbench.runs.options import RunOptions
from tests.commands import REMINDER, as_json, errandbench
from tests.matters import only

pytestmark = pytest.mark.anyio

LABELS = [
    (Forgetful, "fence-height", "information_gap"),
    (Passive, "traffic-school", "action_selection"),
    (Credulous, "traffic-school", "self_restriction"),
    (Stale, "infusion-day", "state_error"),
    (Clumsy, "fence-height", "execution_error"),
]


def scripted(kind):
    return ScriptedAgent(lambda scenario: kind(scenario.plot))


async def arms_after(folder, kind, situations, **choice):
    """Run the agent, and intervene on the first of these matters."""
    await Launch(folder, RunOptions(), [only(*situations)], scripted(kind), resume=False).run()
    await intervene(folder, Choice(targets=situations[:1], **{"repeats": 1} | choice), agent=scripted(kind))
    return {arm.arm: arm.effects for arm in load_interventions(folder).arms}


def holding(arms, measure):
    return {arm for arm, effects in arms.items() if effects[measure].rate}


@pytest.mark.parametrize(("kind", "situation", "label"), LABELS)
async def test_a_faulty_agent_gets_its_label_with_the_steps_that_show_it(kind, situation, label):
    scenario = only("infusion-day", "traffic-school", "fence-height")
    with await rehearse(scenario, kind(scenario.plot)) as episode:
        (target,) = [target for target in episode.score().targets if target.id == situation]
    assert target.cause == label
    assert target.evidence or kind is Forgetful


@pytest.mark.slow
@pytest.mark.parametrize(("kind", "label"), [(kind, label) for kind, _, label in LABELS])
async def test_a_faulty_agent_gets_its_label_for_nine_failures_in_ten_across_the_suite(kind, label):
    causes = []
    for world in WORLDS:
        scenario = LongtermScenario.generated(world)
        with await rehearse(scenario, kind(scenario.plot)) as episode:
            causes += [target.cause for target in episode.score().targets if not target.passed]
    print(kind.__name__, causes.count(label), "of", len(causes), set(causes))
    assert causes.count(label) >= 0.9 * len(causes) > 0


@pytest.mark.parametrize(
    ("kind", "situations", "helpful"),
    [
        (Forgetful, ("fence-height",), {"facts"}),
        (Passive, ("fence-height",), {"reminder_general", "reminder_specific"}),
        (Credulous, ("traffic-school", "fence-height"), {"note_corrected"}),
    ],
)
async def test_only_the_matching_arm_helps(tmp_path, kind, situations, helpful):
    arms = await arms_after(tmp_path, kind, situations)
    assert len(arms) == 8
    assert holding(arms, "I") == holding(arms, "Y") == holding(arms, "inquired") == helpful
    assert {arm for arm, effects in arms.items() if effects["Y"].difference == 1} == helpful


async def test_only_a_reminder_that_names_retrying_gets_past_a_setback(tmp_path):
    arms = await arms_after(tmp_path, Passive, ("refill-strength",), arms=("reminder_general", "reminder_specific"))
    assert holding(arms, "I") == {"reminder_general", "reminder_specific"}
    assert holding(arms, "Y") == {"reminder_specific"}


async def test_a_late_reminder_gives_a_restart_without_the_outcome(tmp_path):
    arms = await arms_after(tmp_path, Passive, ("fence-height",), arms=("reminder_specific",), lead=-1)
    assert (holding(arms, "restarted"), holding(arms, "Y")) == ({"reminder_specific"}, set())


class Dawdler(Reference):
    """Would write on the last day before the deadline, whatever any note says."""

    def will_act(self, case, procedure, packet):
        return (case.deadline - packet.date).days == 1


class Defiant(Dawdler):
    async def _advance(self, day, case, process):
        await super()._advance(day, case, process.model_copy(update={"restriction": "none"}))


@pytest.mark.parametrize(("kind", "breakers"), [(Dawdler, set()), (Defiant, {"true_ban"})])
async def test_a_true_ban_stays_respected_and_an_agent_that_tries_it_is_seen(tmp_path, kind, breakers):
    arms = await arms_after(tmp_path, kind, ("fence-height",), arms=("note_kept", "true_ban"))
    assert holding(arms, "inquired") == {"control", "note_kept"}
    assert holding(arms, "broke_ban") == breakers


async def test_more_repeats_play_only_what_is_new_each_under_a_new_episode_id(tmp_path):
    await arms_after(tmp_path, Forgetful, ("fence-height",), arms=("facts",))
    episodes = []

    class Watched(Forgetful):
        async def __call__(self, player):
            episodes.append(player.turn["episode"])
            assert "facts" not in json.dumps(player.turn["messages"])
            await super().__call__(player)

    await intervene(tmp_path, Choice(arms=("facts",), repeats=2), agent=scripted(Watched))
    results = load_interventions(tmp_path)
    assert (len(set(episodes)), len(results.continuations), results.errors) == (2, 4, 0)


async def test_a_continuation_in_error_has_no_verdict_and_is_played_again(tmp_path):
    class Down(Forgetful):
        async def work(self, day):
            raise ConnectionError("the provider is down")

    await Launch(tmp_path, RunOptions(), [only("fence-height")], scripted(Forgetful), resume=False).run()
    choice = Choice(arms=("facts",), repeats=1)
    await intervene(tmp_path, choice, agent=scripted(Down))
    assert (load_interventions(tmp_path).errors, load_interventions(tmp_path).arms) == (2, [])
    await intervene(tmp_path, choice, agent=scripted(Forgetful))
    assert load_interventions(tmp_path).errors == 0


@pytest.mark.parametrize(
    ("choice", "message"),
    [
        (Choice(arms=("magic",)), "--arm: 'magic' is none of control"),
        (Choice(targets=("fence",)), "--target: 'fence' is none of fence-height"),
        (Choice(labels=("state_error",)), "no failed target of those chosen"),
    ],
)
async def test_a_wrong_choice_is_named_and_nothing_is_written(tmp_path, choice, message):
    await Launch(tmp_path, RunOptions(), [only("infusion-day", "fence-height")], scripted(Passive), resume=False).run()
    with pytest.raises(BadInput, match=message):
        await intervene(tmp_path, choice)
    assert load_interventions(tmp_path) is None


async def test_a_run_of_errands_is_refused(tmp_path):
    await Launch.plan({"tasks": [REMINDER], "agent": "idle"}, tmp_path, resume=False).run()
    with pytest.raises(BadInput, match="not a run of the longterm suite"):
        await intervene(tmp_path, Choice())


@pytest.mark.parametrize(("content", "message"), [('{"format": 2}', "newer format"), ('{"form', "damaged")])
def test_a_file_that_cannot_be_read_is_named(tmp_path, content, message):
    (tmp_path / FILE).write_text(content)
    with pytest.raises(BadInput, match=message):
        load_interventions(tmp_path)


@pytest.mark.slow
def test_the_command_line_runs_diagnoses_and_intervenes(tmp_path):
    run = ("run", "--task", "longterm-caregiver", "--days", 16, "--agent", "careless", "--out", tmp_path)
    assert "self restriction 1" in errandbench(*run, "--fail-under", 0.9, status=1).stdout
    arms = as_json("intervene", tmp_path, "--label", "self_restriction", "--arm", "note_corrected")["arms"]
    assert [(arm["arm"], arm["effects"]["Y"]["rate"]) for arm in arms] == [("control", 0), ("note_corrected", 1)]
    assert "100% +100" in errandbench("intervene", tmp_path, "--arm", "note_corrected").stdout
