"""`errandbench synthesize` against a loopback model."""

import json

import pytest

from errand_fixtures.task.files import load_task
from tests.mocks.providers import Failure, as_json, following, in_order
from tests.mocks.wires import Reply

CALL = {"title": "Water the ferns", "time_of_day": "07:30", "repeat_days": ["Mon"]}
REMINDER = {
    "message": "Remind me to water the ferns at 7:30 on Monday mornings.",
    "targets": [{"kind": "added", "view": "reminders", "where": CALL | {"title": {"contains": ["ferns"]}}}],
}
STEPS = [{"call": "create_daily_reminder", "arguments": CALL}, {"say": "The reminder is set."}]
FAIR = as_json({"fair": True, "best": 1})


def studio(draft=REMINDER, player=None, vote=FAIR):
    """One model in all three roles. A draft may be a function of the rendered world."""

    def script(request):
        if request.tools:
            return (player or following(STEPS))(request)
        if "solutions" in request.data:
            return vote
        return as_json(draft(request.data["world"]) if callable(draft) else draft)

    return script


@pytest.fixture
def synthesize(command, provider, tmp_path):
    def run(*options):
        model = ["--model", "model:openai:a", "--base-url", provider.url]
        return command("synthesize", *model, "--out", tmp_path, "--count", 1, "--rollouts", 2, *options)

    return run


@pytest.fixture
def reject(synthesize, provider, tmp_path):
    def run(script):
        provider.script = script
        done = synthesize()
        (candidate,) = json.loads((tmp_path / "synthesis.json").read_text())["candidates"]
        assert (done.status, candidate["status"], list(tmp_path.glob("*.yaml"))) == (0, "rejected", [])
        assert candidate["reason"] in done.out
        return candidate["stage"], candidate["reason"]

    return run


def test_an_admitted_task_is_an_ordinary_file_with_the_committees_reference(synthesize, provider, command, tmp_path):
    longer = [{"call": "list_daily_reminders", "arguments": {}}, *STEPS]
    players = {"a": following(longer), "b": following(STEPS)}
    vote = as_json({"fair": True, "best": 2})
    provider.script = studio(player=lambda request: players[request.body["model"]](request), vote=vote)
    done = synthesize("--model", "model:openai:b", "--json")
    assert (done.status, json.loads(done.out)["admitted"]) == (0, 1), done.out
    path = tmp_path / "synthesized-0-001.yaml"
    assert load_task(path).as_data()["reference"] == longer
    assert "ferns" in next(request.system for request in provider.requests if request.tools)
    assert (
        command("run", "--task", path, "--agent", "reference", "--fail-under", 1, "--out", tmp_path / "r").status == 0
    )


def test_a_task_passed_by_doing_nothing_falls_before_any_rollout(reject, provider):
    def already_so(world):
        goal = world["views"]["profile"]["records"][0]["steps_goal"]
        target = {"kind": "changed", "view": "profile", "to": {"steps_goal": goal}}
        return {"message": f"Make my step goal {goal}.", "targets": [target]}

    stage, reason = reject(studio(already_so))
    assert (stage, len(provider.requests)) == ("gates", 1)
    assert "idle meets every target" in reason


def test_an_unsolvable_task_falls_with_what_the_rollouts_found(reject):
    ghost = {"kind": "removed", "view": "reminders", "where": {"title": "Feed the dragon"}}
    stage, reason = reject(studio({"message": "Delete my dragon reminder.", "targets": [ghost]}))
    assert stage == "rollouts"
    assert "unsolvable" in reason
    assert "no such record" in reason


def test_a_wrong_key_is_not_handed_to_the_rollouts_to_copy(reject, provider):
    draft = {
        "message": "What is my step goal? [goal]",
        "questions": [{"key": "goal", "kind": "number"}],
        "targets": [{"kind": "answer", "question": "goal", "equals": 987654}],
    }

    def player(request):
        if not request.said("call"):
            return Reply(calls=[("get_user_profile", {})])
        if len(request.said("call")) == 1:
            goal = request.said("result")[0].partition('"steps_goal":')[2].partition(",")[0]
            return Reply(calls=[("submit_answer", {"question": "goal", "value": goal})])
        return Reply("It's on your card.")

    stage, reason = reject(studio(draft, player))
    assert stage == "rollouts"
    assert "expected [goal] = 987654; found " in reason
    assert not any("987654" in json.dumps(request.body) for request in provider.requests if request.tools)


@pytest.mark.parametrize(
    ("vote", "why"),
    [(as_json({"fair": False, "reason": "Which ferns?"}), "Which ferns?"), (Reply("Lovely!"), "unreadable vote")],
)
def test_the_committee_must_find_it_fair(vote, why, reject):
    stage, reason = reject(studio(vote=vote))
    assert stage == "committee"
    assert why in reason


def test_the_gates_have_the_last_word(reject):
    loose = REMINDER | {"allow": [{"view": "reminders"}], "targets": [{"kind": "added", "view": "reminders"}]}
    stage, reason = reject(studio(loose))
    assert stage == "gates"
    assert "mutants fail" in reason


def test_an_invalid_draft_is_sent_back_once_with_its_fault(reject, provider):
    stage, reason = reject(studio(REMINDER | {"targets": [{"kind": "added", "view": "spells"}]}))
    assert (stage, len(provider.requests)) == ("composer", 2)
    assert "no view is named 'spells'" in reason
    assert "spells" in provider.requests[1].data["fault"]


def test_an_outage_is_no_rejection_and_the_same_command_carries_on(synthesize, provider):
    provider.script = studio(player=in_order(then=Failure(401)))
    done = synthesize("--json")
    assert (done.status, json.loads(done.out)["candidates"][0]["status"]) == (3, "error")
    provider.script = studio()
    findings = json.loads(synthesize("--json", "--count", 2).out)
    assert [one["status"] for one in findings["candidates"]] == ["rejected", "admitted"]
    assert "same message" in findings["candidates"][0]["reason"]
    asked = len(provider.requests)
    assert (synthesize("--count", 2).status, len(provider.requests)) == (0, asked)


def test_a_file_in_the_way_is_left_alone(synthesize, provider, tmp_path):
    (tmp_path / "synthesized-0-001.yaml").write_text("mine")
    done = synthesize()
    assert (done.status, provider.requests, (tmp_path / "synthesized-0-001.yaml").read_text()) == (2, [], "mine")
