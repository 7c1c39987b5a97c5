import subprocess
import sys

import pytest
from playwright.sync_api import expect

from errandbench import load_run
from tests.browser import browser, page  # noqa: F401
from tests.harness.analysis.report.stored import NO_MODEL, command, repeat

# ruff: noqa: F811
pytestmark = pytest.mark.browser


def visit(page, folder, fragment=""):
    page.goto((folder / "report.html").as_uri() + fragment)
    expect(page.locator("#episode h2")).to_be_visible()


def open_everything(page):
    while page.locator("details:not([open])").count():
        page.evaluate("document.querySelectorAll('details').forEach(one => one.reveal?.() ?? (one.open = true))")


def test_the_page_opens_on_the_first_failure_and_asks_for_nothing_else(stored, page):
    folder, requests = stored("careless"), []
    page.on("request", lambda request: requests.append(request.url))
    visit(page, folder)
    result = next(one for one in load_run(folder).summary["results"] if one["status"] == "failed")
    target = next(one for one in result["targets"] if not one["passed"] and one["step"] is not None)
    expect(page.locator("#episode h2")).to_have_text(result["task"])
    expect(page.locator(".caution").first).to_contain_text(NO_MODEL)
    shown = page.locator(".target.failed", has_text=target["id"]).first
    for text in (target["expected"], target["found"], "It needs"):
        expect(shown).to_contain_text(text)

    shown.get_by_role("button", name="decided at step").click()
    step = page.locator(f"#step-{target['step']}.deciding.failed")
    expect(step).to_be_in_viewport()
    expect(step.locator("pre")).to_have_count(2)
    assert requests == [(folder / "report.html").as_uri()]


def test_every_step_is_shown_once_and_the_users_changes_are_told_apart(stored, page):
    folder = stored("reference")
    visit(page, folder)
    for result in load_run(folder).summary["results"]:
        page.locator("a.row", has_text=result["task"]).click()
        expect(page.locator("#episode h2")).to_have_text(result["task"])
        ids = page.locator(".step").evaluate_all("steps => steps.map(step => step.id)")
        assert ids == [f"step-{index}" for index in range(result["assistant_calls"] + result["user_calls"])]
    by_user = page.locator(".changes", has_text="State changes by the user")
    expect(by_user.filter(has_text="status pending → paid").first).to_be_visible()
    expect(by_user.filter(has_text="status pending;")).to_have_count(0)
    expect(page.locator(".changes", has_text="added: kind order").filter(has_text="pending").first).to_be_visible()


def test_900_episodes_are_filtered_and_only_one_is_drawn(stored, page):
    folder = repeat(stored("careless"), 75)
    command("report", folder)
    visit(page, folder, "#hard-002/74")
    expect(page.locator("#episode h2")).to_have_text("hard-002 #74")
    expect(page.locator("#count")).to_have_text("900 of 900 episodes")
    assert page.locator("main *").count() < 3000
    page.get_by_role("button", name="Show more").click()
    expect(page.locator("a.row")).to_have_count(200)

    page.locator("button.bar[data-choice=easy]").click()
    expect(page.locator("#count")).to_have_text("300 of 900 episodes")
    page.get_by_label("Search").fill("EASY-003")
    expect(page.locator("#count")).to_have_text("75 of 900 episodes")
    expect(page.locator("#episode h2")).to_have_text("easy-003 #0")
    page.get_by_label("Status").select_option("failed")
    expect(page.locator("#episode")).to_have_text("No episode matches.")
    page.get_by_role("button", name="Clear", exact=True).click()
    expect(page.locator("#count")).to_have_text("900 of 900 episodes")


@pytest.mark.parametrize("name", ["hostile", "broken"])
def test_an_agents_text_stays_text(stored, page, name):
    visit(page, stored(name))
    open_everything(page)
    expect(page.locator("#episode")).to_contain_text('</script><script>window.owned=1</script><img src=x onerror="')
    expect(page.locator("img, main script")).to_have_count(0)
    expect(page.locator("body > script")).to_have_count(4)
    assert page.evaluate("window.owned") is None


def test_an_agents_chart_and_collateral_are_shown(stored, page):
    visit(page, stored("hostile"))
    expect(page.locator(".plot rect")).to_have_count(3)
    page.locator(".target.failed", has_text="collateral").get_by_role("button").click()
    expect(page.locator("#step-0[open] .mark")).to_contain_text("collateral")


def test_longterm_has_the_funnel_timelines_and_arms(stored, page):
    folder = stored("credulous")
    # In a process of its own, because Playwright's event loop is running in this one.
    intervene = ["intervene", folder, "--repeats", "1", "--arm", "note_corrected"]
    subprocess.run([sys.executable, "-m", "errandbench", *intervene], check=True)
    visit(page, folder)
    (result,) = load_run(folder).summary["results"]
    expect(page.locator(".chart").first).to_contain_text("Y outcome")
    expect(page.locator("#arms tr", has_text="note corrected")).to_contain_text("+100.0")
    expect(page.locator(".matter .timeline .cutoff")).to_have_count(len(result["targets"]))
    failed = page.locator(".matter.failed").first
    failed.locator("summary").click()
    expect(failed).to_contain_text("self restriction")
    failed.get_by_role("button", name="decided at step").click()
    expect(page.locator(".day[open] .step[open]")).to_be_in_viewport()


@pytest.mark.parametrize("name", ["careless", "hostile", "credulous"])
def test_nothing_overflows_a_phones_screen(stored, page, name):
    page.set_viewport_size({"width": 360, "height": 700})
    visit(page, stored(name))
    open_everything(page)
    assert page.evaluate("document.documentElement.scrollWidth") == 360


def test_the_leaderboard_leads_to_each_runs_page(stored, page, tmp_path):
    board = tmp_path / "board.html"
    command("report", stored("careless", "a #1 <b>"), stored("reference"), "--out", board)
    page.goto(board.as_uri())
    expect(page.locator("#pairs")).to_contain_text("beyond noise")
    page.get_by_role("link", name="a #1 <b>").click()
    expect(page.locator("h1")).to_have_text("careless on smoke")
