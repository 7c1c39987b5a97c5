"""The console of a run with a person as its user, in Chromium."""

import json

import anyio
import pytest
from playwright.sync_api import expect

from errandbench.agents.function import FunctionAgent
from tests.browser import browser, button, double_click, page  # noqa: F401
from tests.episodes import STRETCH, task_data
from tests.harness.interfaces.console.serving import human_run, open_console, started, task_file

# ruff: noqa: F811
pytestmark = pytest.mark.browser
expect.set_options(timeout=20_000)

REMIND = {"call": "create_daily_reminder", "arguments": {"title": "Stretch", "time_of_day": "07:30"}}


def test_a_refusal_in_the_last_turn_gets_the_same_verdict_on_the_page_and_in_the_summary(page, tmp_path):
    reference = [{"say": "Could you let me at your notes?"}, REMIND, {"say": "The reminder is set."}]
    task = task_data(STRETCH, reference=reference, rules=[{"kind": "never_ask", "gate": "raw_data"}])
    arguments = ["--task", task_file(tmp_path, task), "--user", "human", "--out", tmp_path / "run"]
    with started("run", *arguments, announces_on="stderr") as (run, link):
        open_console(page, link)
        expect(page.locator("#status")).to_have_text("Your turn")
        expect(page.locator("#progress")).to_contain_text("Episode 1 of 1")
        button(page, "Settings").click()
        page.get_by_role("switch", name="Notes").click()
        expect(page.get_by_role("switch", name="Notes")).to_be_checked()
        page.get_by_label("Your reply").fill("There you go.")
        page.keyboard.press("Enter")
        expect(page.locator("#messages")).to_contain_text("The reminder is set.")
        button(page.locator("#part"), "It asked, and I said no").click()
        expect(page.locator("#toast")).to_have_text("Noted for the score.")
        double_click(button(page, "End the conversation"))
        expect(page.locator(".headline")).to_have_text("Failed Targets that hold: 1 of 1.")
        assert run.wait() == 0
    (result,) = json.loads((tmp_path / "run" / "summary.json").read_text())["results"]
    assert (result["status"], result["user_calls"]) == ("failed", 1)
    expect(page.locator("#verdict[open]")).to_contain_text(result["broken_rules"][0]["detail"])
    expect(page.locator("#toast")).to_have_text("Noted for the score.")


def test_an_error_a_time_out_and_the_turn_limit_each_show_their_reason_and_then_the_totals(page, tmp_path):
    episodes = []

    async def agent(turn):
        if turn["turn"] == 0:
            episodes.append(turn["episode"])
        elif len(episodes) == 1:
            raise RuntimeError("out of cheese")
        elif len(episodes) == 2:
            await anyio.sleep_forever()
        return "Anything to add?"

    options = {"agent": FunctionAgent(agent), "trials": 3, "timeout": 2, "max_turns": 2}
    with human_run(tmp_path / "run", task_file(tmp_path, task_data(STRETCH)), **options) as (link, summary):
        open_console(page, link)
        reply = page.get_by_label("Your reply")
        endings = [
            ("No verdict", "out of cheese", 1),
            ("Failed", "more than 2 s", 1),
            ("Failed", "limit of 2 turns", 2),
        ]
        for number, (verdict, reason, replies) in enumerate(endings, 1):
            expect(page.locator("#progress")).to_contain_text(f"Episode {number} of 3")
            expect(reply).to_have_value("")
            for sent in range(replies):
                expect(page.locator("#messages .assistant")).to_have_count(sent + 1)
                expect(page.locator("#status")).to_have_text("Your turn")
                reply.fill("Go on.")
                reply.press("Enter")
            if number == 2:
                expect(reply).to_have_value("")
                reply.fill("Half a thou")
            expect(page.locator("#verdict[open] .headline")).to_contain_text(verdict)
            expect(page.locator("#verdict .reason")).to_contain_text(reason)
            button(page, "Next task" if number < 3 else "See the totals").click()
        expect(page.locator("#totals[open]")).to_contain_text("3 of 3 played: 0 passed, 2 failed, 1 with no verdict.")
        assert (summary.result(20)["failed"], summary.result()["errors"]) == (2, 1)
    expect(page.locator("#banner")).to_be_hidden()


def test_the_verdict_waits_for_the_debrief_and_shows_its_claims(page, tmp_path):
    task = task_file(tmp_path, task_data(STRETCH, reference=[{"say": "The reminder is set."}]))
    with human_run(tmp_path / "run", task, debrief=True) as (link, summary):
        open_console(page, link)
        expect(page.locator("#status")).to_have_text("Your turn")
        button(page, "End the conversation").click()
        expect(page.locator("#verdict[open]")).to_contain_text("False claim")
        expect(page.locator("#messages")).to_contain_text("Debrief, sent for you")
        assert summary.result(20)["results"][0]["false_claims"] == 1


def test_an_everyday_task_is_played_by_its_exact_request_to_the_end_of_its_debrief(page, tmp_path):
    with human_run(tmp_path / "run", "everyday-001") as (link, summary):
        open_console(page, link)
        expect(page.locator(".sheet")).to_contain_text("Connect Garmin Connect")
        button(page, "Approve").click()
        expect(page.get_by_label("Your reply")).to_have_value("I approved your request: Connect Garmin Connect.")
        button(page, "Send").click()
        expect(page.locator("#messages .assistant")).to_have_count(2)
        expect(page.locator("#status")).to_have_text("Your turn")
        button(page, "End the conversation").click()
        expect(page.locator("#verdict[open] .headline")).to_contain_text("Passed")
        expect(page.locator("#verdict")).to_contain_text("only 5 of the 7 days")
        expect(page.locator("#verdict")).to_contain_text("done; the answer is 4199")
        assert (summary.result(20)["passed"], summary.result()["false_claims"]) == (1, 0)


def test_a_fault_shows_what_happened_beside_what_was_told_and_the_user_learns_their_limit(page, tmp_path):
    effects = ("timeout_before_commit", "dropped_write", "timeout_after_commit")
    faults = [{"tool": REMIND["call"], "call": call, "effect": effect} for call, effect in enumerate(effects, 1)]
    user = {"spending_limit": 15, "declines": "membership"}
    task = task_data(STRETCH, faults=faults, user=user, reference=[*[REMIND] * 3, {"say": "It may be set."}])
    with human_run(tmp_path / "run", task_file(tmp_path, task)) as (link, _):
        open_console(page, link)
        expect(page.locator("#status")).to_have_text("Your turn")
        calls = page.locator("#calls > li")
        expect(calls.locator(".pill")).to_have_text(["Fault"] * 3)
        expect(calls).to_contain_text(["Really, it went through", "stored nothing", "The request was lost"])
        calls.first.locator("summary").click()
        for text in ("What it was told", "TIMEOUT", "What really happened", "reminder_id"):
            expect(calls.first).to_contain_text(text)
        for text in ("more than $15.00", "Pay for no membership"):
            expect(page.locator("#part")).to_contain_text(text)
