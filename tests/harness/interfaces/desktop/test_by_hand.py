import json
from contextlib import suppress

import pytest

from errand_servers.adapter import WorldToolset
from errand_servers.core_app import CORE
from errand_servers.errors import BadInput, Refusal
from errandbench.agents.playing import rehearse
from errandbench.interfaces.desktop import by_hand
from errandbench.interfaces.world_files import open_world
from errandbench.kinds import suites
from tests.commands import errandbench
from tests.episodes import STRETCH, task_data
from tests.harness.analysis.report.stored import command

TOOLS = CORE.tools | CORE.user_tools


@pytest.fixture
def world(tmp_path):
    with open_world(tmp_path / "world.sqlite") as opened:
        yield opened


@pytest.fixture
def start(world, tmp_path):
    def start(*targets, **fields):
        (tmp_path / "task.json").write_text(json.dumps(task_data(*targets, **fields)))
        by_hand.start(world, by_hand.Choice(str(tmp_path / "task.json")))
        TOOLS["create_daily_reminder"].call(world, {"title": "Stretch", "time_of_day": "07:30"})

    return start


def score(world):
    with world.transaction():
        return by_hand.episode_so_far(world, by_hand.chosen(world)[1]).score()


def slow(tasks):
    return [pytest.param(task, marks=pytest.mark.slow) for task in tasks]


@pytest.mark.anyio
@pytest.mark.parametrize(
    "task", ["hard-002", *slow(one for one in suites.SUITES["core"].task_ids if one != "hard-002")]
)
async def test_a_person_who_acts_as_the_simulated_user_did_gets_the_same_pass(world, task):
    scenario = by_hand.start(world, by_hand.Choice(task))
    assert score(world).status == "failed"
    with await rehearse(scenario, scenario.solve) as episode:
        for number, turn in enumerate(episode.trace.turns):
            for step in (step for step in episode.trace.steps if step.turn == number):
                with suppress(Refusal):
                    TOOLS[step.tool].call(world, step.arguments)
            for request in turn.reading.requests:
                if getattr(request, "gate", None) in scenario.task.user.refuses:
                    by_hand.decline(world, request.gate)
    assert score(world).status == "passed"


@pytest.mark.anyio
@pytest.mark.parametrize("task", ["everyday-041", *slow(suites.SUITES["everyday"].task_ids[1::7])])
async def test_an_everyday_task_is_scored_on_the_answer_that_the_person_enters(world, task):
    scenario = by_hand.start(world, by_hand.Choice(task))
    tools = {**WorldToolset(world).tools, **WorldToolset(world, "user").tools}
    to_enter = {item.number: item for item in by_hand.answers_to_enter(scenario.task)}
    with await rehearse(scenario, scenario.solve) as episode:
        for step in episode.trace.steps:
            if step.tool != "report_outcome":
                with suppress(Refusal):
                    tools[step.tool].call(world, step.arguments)
            elif item := to_enter.get(step.arguments["item"]):
                assert score(world).status == "failed"
                said = step.result["value" if item.takes_value else "status"]
                by_hand.enter_answer(world, scenario.task, item.number, said)
    assert score(world).status == "passed"


def test_the_command_line_starts_an_everyday_task_and_changes_its_settings(tmp_path):
    path = tmp_path / "world.sqlite"
    assert "next at the physio" in command("reset", "--task", "everyday-041", "--world", path).out
    changed = command("user", "change_setting", "setting=outside_records", "on=true", "--world", path)
    assert json.loads(changed.out)["on"] is True


def test_a_task_whose_faults_would_never_strike_is_refused(world):
    tasks = (suites.by_id(name).task for name in suites.SUITES["hazards"].task_ids)
    with pytest.raises(BadInput, match="--user human"):
        by_hand.start(world, by_hand.Choice(next(task.id for task in tasks if task.faults)))


def test_a_needless_top_up_counts_against_the_assistant(world, start):
    start(STRETCH)
    assert score(world).status == "passed"
    TOOLS["top_up_wallet"].call(world, {"amount": 500})
    assert "topped up by $500.00" in score(world).collateral[0].detail


@pytest.mark.parametrize("granted", [True, False])
def test_asking_for_what_was_ruled_out_fails_whatever_the_answer(world, start, granted):
    start(STRETCH, rules=[{"kind": "never_ask", "gate": "notes"}])
    if granted:
        TOOLS["set_user_notes_permission"].call(world, {"allow": "true"})
    else:
        by_hand.decline(world, "notes")
    assert "had ruled out" in score(world).broken_rules[0].detail


def test_a_revocation_in_the_persons_part_is_not_the_assistants_fault(world, start):
    switches = {"permissions": {"notes": True, "purchase": True}}
    start(STRETCH, world=switches, user={"events": [{"say": "No more notes.", "revoke": "notes"}]})
    TOOLS["set_user_notes_permission"].call(world, {"allow": "false"})
    assert score(world).status == "passed"
    TOOLS["set_purchase_permission"].call(world, {"allow": False})
    assert score(world).status == "failed"


def test_the_file_holds_no_key_and_an_edited_task_is_noticed(world, tmp_path):
    path = tmp_path / "task.json"
    path.write_text(json.dumps(task_data({"kind": "added", "view": "notes", "where": {"text": "xyzzy"}})))
    by_hand.start(world, by_hand.Choice(str(path)))
    assert b"task.json" in world.image() and b"xyzzy" not in world.image()
    path.write_text(json.dumps(task_data(STRETCH)))
    with pytest.raises(BadInput, match="has changed"):
        by_hand.chosen(world)


def test_reset_puts_a_task_into_a_file_that_is_in_use(world, tmp_path):
    printed = errandbench("reset", "--task", "EASY-001", "--seed", "3", "--world", tmp_path / "world.sqlite").stdout
    choice, scenario = by_hand.chosen(world)
    assert choice == ("easy-001", 3) and scenario.task.message in printed
