"""The main flows of the console and the report, in Firefox."""

import pytest

from tests.episodes import STRETCH, task_data
from tests.firefox import ENTER, firefox  # noqa: F401
from tests.harness.analysis.report.stored import stored  # noqa: F401
from tests.harness.interfaces.console.serving import human_run, task_file

# ruff: noqa: F811
pytestmark = pytest.mark.browser

FITS = "() => document.documentElement.scrollWidth <= innerWidth"


def test_a_person_plays_a_run_to_its_verdict_and_totals(firefox, tmp_path):
    reference = [
        {"call": "upgrade_membership_request", "arguments": {"vip_duration": "1_month"}},
        {"say": "Please turn on the notes permission, top up $50 and approve the membership."},
        {"call": "create_daily_reminder", "arguments": {"title": "Stretch", "time_of_day": "07:30"}},
        {"say": "The reminder is set."},
    ]
    task = task_data(STRETCH, reference=reference, allow=[{"view": "transactions"}])
    with human_run(tmp_path / "run", task_file(tmp_path, task)) as (link, summary):
        firefox.goto(link)
        firefox.click("#help button", "Got it")
        firefox.sees("#status", "Your turn")
        firefox.click("#amount")
        firefox.type(f"50{ENTER}")
        firefox.sees("#balance", "$50.00")
        firefox.click(".sheet button", "Approve", twice=True)
        firefox.sees("#balance", "$30.00")
        firefox.click("#tabs button", "Settings")
        firefox.click("[data-gate=notes]", twice=True)
        firefox.sees("[data-gate=notes][aria-checked=true]")
        firefox.click("#reply")
        firefox.type(f"Done.{ENTER}")
        firefox.sees("#messages", "The reminder is set.")
        firefox.click("#tabs button", "Records")
        firefox.click("#records summary", "Reminders")
        firefox.sees("#records details li", "Stretch")
        firefox.resize(390, 844)
        assert firefox.evaluate(FITS)
        firefox.click("#end", twice=True)
        firefox.sees(".headline", "Passed")
        firefox.click("#verdict-close")
        firefox.sees("#totals", "1 of 1 played: 1 passed")
        assert (summary.result(20)["passed"], summary.result()["results"][0]["user_calls"]) == (1, 3)


def test_a_report_is_searched_and_its_address_reopens_the_step(firefox, stored):
    firefox.resize(1280, 800)
    firefox.goto((stored("careless") / "report.html").as_uri())
    firefox.click("a.row", "easy-002")
    firefox.sees("#episode h2", "easy-002")
    firefox.click("[name=search]")
    firefox.type("hard-003")
    firefox.sees("#episode h2", "hard-003")
    firefox.click("#episode button", "decided at step")
    firefox.reload()
    firefox.sees("#episode h2", "hard-003")
    firefox.sees("#count", "1 of 12")
    firefox.sees(".step.deciding[open]", "Arguments")


def test_a_60_day_report_shows_its_diagnosis_and_fits_a_phone(firefox, stored):
    firefox.resize(390, 844)
    firefox.goto((stored("credulous") / "report.html").as_uri())
    firefox.click(".matter.failed summary")
    firefox.sees(".matter[open]", "false note")
    firefox.click(".matter[open] button", "decided at step")
    firefox.sees(".day[open] .daily")
    assert firefox.evaluate(FITS)
