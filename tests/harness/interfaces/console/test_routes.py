from concurrent.futures import ThreadPoolExecutor

import httpx
import pytest

from errandbench.core.episode import Episode
from errandbench.core.settings import Settings
from tests.episodes import STRETCH, scenario, task_data
from tests.harness.interfaces.console.serving import api_of, started
from tests.stdio import noisy_browser, stdio

NOTES_ON = {"tool": "set_user_notes_permission", "arguments": {"allow": True}}


@pytest.fixture(scope="module")
def world(tmp_path_factory):
    return tmp_path_factory.mktemp("console") / "world.sqlite"


@pytest.fixture(scope="module")
def api(world):
    with started("serve", "--port", 0, "--world", world, "--user", "human") as (_, link), api_of(link) as api:
        yield api


def test_the_page_is_public_and_its_data_is_not(api):
    page = httpx.get(api.base_url.join("/"))
    assert "default-src 'none'" in page.headers["content-security-policy"]
    assert api.headers["authorization"].split()[1] not in page.text
    for path in ("", "/tasks", "/world/score", "/world/start", "/world/act"):
        assert httpx.post(api.base_url.join(f"/api/console{path}"), json=NOTES_ON).status_code == 401


@pytest.mark.parametrize(
    ("path", "body", "status", "complaint"),
    [
        ("world/start", {"task": "examples/reminder.yaml"}, 400, "built-in"),
        ("world/start", {"task": "easy-999"}, 400, "unknown task"),
        ("world/start", {"task": "easy-001", "seed": -1}, 400, "seed"),
        ("world/act", {"tool": "add_note", "arguments": {}}, 400, "the user's tools"),
        ("world/act", {"tool": "top_up_wallet", "arguments": {"amount": -1}}, 400, "amount"),
        ("world/decline", {"gate": "nothing"}, 400, "gate"),
        ("world/answer", {"item": 1, "answer": "7"}, 400, "no answer to enter"),
        ("world/reply", {"turn": 0, "message": "Hi"}, 409, "no conversation"),
        ("gone/act", NOTES_ON, 404, "is over"),
    ],
)
def test_a_bad_request_gets_its_reason(api, path, body, status, complaint):
    response = api.post(f"/console/{path}", json=body)
    assert response.status_code == status and complaint in response.json()["error"]["message"]


def test_a_long_log_shows_its_latest_calls_each_with_its_own_changes(api):
    api.post("/console/world/start", json={"task": "playground"})
    for _ in range(102):
        api.post("/console/world/act", json={"tool": "top_up_wallet", "arguments": {"amount": 1}})
    calls = api.get("/console").json()["shown"]["calls"]
    assert [call["number"] for call in calls] == list(range(3, 103))
    assert {len(call["changes"]) for call in calls} == {2}


def test_a_request_that_is_sent_again_under_its_key_is_carried_out_once(api):
    api.post("/console/world/start", json={"task": "playground"})
    top_up = {"tool": "top_up_wallet", "arguments": {"amount": 5}}
    answers = [api.post("/console/world/act", json=top_up, headers={"Idempotency-Key": key}) for key in "aab"]
    assert [answer.json()["shown"]["phone"]["balance"] for answer in answers] == [5, 5, 10]


def test_the_view_is_sent_again_only_when_something_has_happened(api):
    version = api.post("/console/world/start", json={"task": "playground"}).json()["version"]
    assert "shown" not in api.get("/console", params={"id": "world", "have": version}).json()
    # A refused call changes no record.
    api.post("/console/world/act", json={"tool": "authorize_checkout", "arguments": {"transaction_id": "none"}})
    assert api.get("/console", params={"id": "world", "have": version}).json()["shown"]["calls"]


def test_a_turn_waits_for_the_person_and_what_they_note_is_scored(api):
    task = task_data(STRETCH, rules=[{"kind": "never_ask", "gate": "medical"}])
    episode = api.post("/episodes", json={"task": task}).json()["id"]
    reply = {"turn": 0, "message": "Notes are on."}
    assert api.post(f"/console/{episode}/reply", json=reply).status_code == 409
    with ThreadPoolExecutor() as pool:
        turn = pool.submit(api.post, f"/episodes/{episode}/turns", json={"message": "You know what I need."})
        while api.get("/console").json()["id"] != episode:
            assert not turn.done()
        api.post(f"/console/{episode}/act", json=NOTES_ON)
        api.post(f"/console/{episode}/decline", json={"gate": "medical"})
        assert api.post(f"/console/{episode}/reply", json=reply | {"turn": 7}).status_code == 409
        assert api.post(f"/console/{episode}/reply", json=reply | {"message": " "}).status_code == 400
        api.post(f"/console/{episode}/reply", json=reply)
        answer = turn.result().json()
    assert (answer["message"], answer["done"], answer["user_actions"]) == ("Notes are on.", False, [NOTES_ON])
    score = api.get(f"/console/{episode}/score").json()
    assert score["needless_permissions"] == ["Notes", "Medical assistant"] and len(score["broken_rules"]) == 1


@pytest.mark.anyio
async def test_with_no_console_a_human_user_is_an_error_and_no_hang():
    with await Episode.start(scenario(STRETCH), Settings(user="human")) as episode:
        await episode.end_turn("Hello")
        assert episode.score().status == "error" and "needs the console" in episode.score().reason


def test_a_stdio_server_gives_the_link_to_the_browser_and_never_to_the_assistant(tmp_path):
    world = tmp_path / "world.sqlite"
    env, opened = noisy_browser(tmp_path)
    log = tmp_path / "log"
    with log.open("w") as stderr, stdio("--open", "--world", world, env=env, stderr=stderr) as client:
        heard = [client.request("tools/list"), client.call("list_notes")]
        link = opened.read_text()
        with api_of(link) as api:
            api.post("/console/world/act", json=NOTES_ON).raise_for_status()
        heard += [client.call("list_notes"), client.request("prompts/get", name="open_console")]
        assert opened.read_text() == link
    assert "error" in heard[1] and "error" not in heard[2]
    assert link.partition("=")[2] not in str(heard) + log.read_text()
    assert "set_user_notes_permission" not in str(heard)
