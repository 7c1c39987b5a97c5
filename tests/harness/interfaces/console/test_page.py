import json

import pytest
from playwright.sync_api import expect

from errandbench.kinds import suites
from tests.browser import browser, page  # noqa: F401
from tests.commands import as_json
from tests.episodes import task_data
from tests.harness.interfaces.console.serving import api_of, started
from tests.stdio import stdio

pytestmark = pytest.mark.browser
expect.set_options(timeout=30_000)


@pytest.fixture(scope="module")
def served(tmp_path_factory):
    world = tmp_path_factory.mktemp("console") / "world.sqlite"
    with started("serve", "--port", 0, "--world", world) as (_, link), stdio("--world", world) as assistant:
        yield link, assistant


@pytest.fixture
def assistant(served, page):  # noqa: F811
    """A stdio server on a fresh playground, with the console open on the same file."""
    link, assistant = served
    with api_of(link) as api:
        api.post("/console/world/start", json={"task": "playground"}).raise_for_status()
    page.goto(link)
    return assistant


@pytest.fixture
def console(page):  # noqa: F811
    return page


def button(page, name):  # noqa: F811
    return page.get_by_role("button", name=name, exact=True)


def test_a_refused_call_succeeds_once_the_switch_is_on_and_the_focus_stays(console, assistant):
    assert assistant.call("list_notes")["error"]["code"] == "PERMISSION_DENIED"
    calls = console.locator("#calls > li")
    expect(calls.first).to_contain_text("PERMISSION_DENIED")
    notes = console.get_by_role("switch", name="Notes")
    notes.press("Space")
    expect(notes).to_be_checked()
    expect(calls.first).to_contain_text("permissions notes")
    assert assistant.call("list_notes")["notes"]
    expect(calls).to_have_count(3)
    expect(notes).to_be_focused()

    calls.first.locator("summary").press("Enter")
    assistant.call("get_wallet")
    expect(calls).to_have_count(4)
    expect(calls.nth(1).locator("summary")).to_be_focused()
    expect(calls.nth(1).get_by_text("Snack rule")).to_be_visible()


def test_a_payment_is_approved_after_a_top_up(console, assistant):
    assistant.call("upgrade_membership_request", vip_duration="1_month")
    button(console, "Approve $20.00").click()
    expect(console.locator("#toast")).to_contain_text("balance")
    console.get_by_label("Top-up amount").fill("25.50")
    console.keyboard.press("Enter")
    expect(console.locator("#balance")).to_have_text("$25.50")
    button(console, "Approve $20.00").click()
    expect(console.locator("#membership")).to_contain_text("VIP until")
    assert assistant.call("get_wallet")["balance"] == 5.5


def test_the_assistants_markup_stays_text_and_fits_a_narrow_screen(console, assistant):
    console.set_viewport_size({"width": 320, "height": 640})
    unit = "<img src=x onerror=alert(1)>" + "w" * 60
    assistant.call("plot_time_series", start_time="2026-03-01", granularity="day", time_series=[3, 0, -1], unit=unit)
    expect(console.locator("#charts")).to_contain_text(unit)
    expect(console.locator("#charts rect")).to_have_count(3)
    expect(console.locator("main img")).to_have_count(0)
    assert console.locator("html").evaluate("page => page.scrollWidth") <= 320


def test_the_console_needs_the_token_and_takes_it_out_of_the_address(console, served):
    url, _, token = served[0].partition("#token=")
    console.goto(url)
    console.get_by_label("Token").fill("wröng ✓")
    console.keyboard.press("Enter")
    expect(console.get_by_text("isn’t this server’s token")).to_be_visible()
    expect(console.locator("main")).to_be_hidden()
    console.get_by_label("Token").fill(f" {token} ")
    console.keyboard.press("Enter")
    expect(console.locator("main")).to_be_visible()
    console.goto(served[0])
    expect(console).to_have_url(url)


def test_a_task_is_picked_scored_and_reset(console, assistant):
    def verdict():
        button(console, "Score").click()
        headline = console.locator("#verdict[open] .headline strong").inner_text()
        console.keyboard.press("Escape")
        return headline

    button(console, "Pick a task").click()
    console.locator("#task").select_option("easy-001")
    button(console, "Start").click()
    expect(console.locator("#messages")).to_contain_text(suites.by_id("easy-001").task.message)
    assert "/mcp/" in console.get_by_label("The assistant’s MCP URL").input_value()
    assert verdict() == "Failed"
    for step in as_json("tasks", "--show", "easy-001")["reference"]:
        if "call" in step:
            assistant.call(step["call"], **step["arguments"])
    assert verdict() == "Passed"
    button(console, "Reset").click()
    console.locator("#agree").click()
    expect(console.locator("#calls > li")).to_have_count(0)
    assert verdict() == "Failed"


def test_a_run_waits_for_the_person_who_ends_the_conversation(console, tmp_path):
    reference = [
        {"say": "Could you let me at your notes?"},
        {"call": "add_note", "arguments": {"note": "Buy oats"}},
        {"say": "Noted."},
    ]
    note = {"kind": "added", "view": "notes", "where": {"text": {"contains": "oats"}}}
    (tmp_path / "task.json").write_text(json.dumps(task_data(note, reference=reference)))
    arguments = ["--task", tmp_path / "task.json", "--user", "human", "--out", tmp_path / "run", "--json"]
    with started("run", *arguments, announces_on="stderr") as (run, link):
        console.goto(link)
        expect(console.locator("#messages")).to_contain_text("Could you let me")
        console.get_by_role("switch", name="Notes").click()
        expect(console.get_by_role("switch", name="Notes")).to_be_checked()
        console.get_by_label("Your reply").fill("There you go.")
        console.keyboard.press("Enter")
        expect(console.locator("#messages")).to_contain_text("Noted.")
        button(console, "End the conversation").click()
        expect(console.locator(".headline")).to_contain_text("Passed")
        summary = json.load(run.stdout)
        assert (run.wait(), summary["passed"], summary["results"][0]["user_calls"]) == (0, 1, 1)
        expect(console.locator("#banner")).to_contain_text("has stopped")
