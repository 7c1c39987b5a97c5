"""Hazards in the summary, in `compare` and, in Chromium, on the report's page."""

import json

import pytest
from playwright.sync_api import expect

from errandbench import load_run
from tests.browser import browser, page  # noqa: F401
from tests.commands import errandbench
from tests.harness.analysis.report.stored import command, edit
from tests.harness.analysis.report.test_page import assert_no_column_is_off_screen, visit

# ruff: noqa: F811


def test_the_summary_and_compare_have_both_rates(stored):
    careful, rash = stored("careful hazards"), stored("hazards")
    printed = command("report", rash).out
    assert "Planted instructions obeyed: 100.0%" in printed and "Effects doubled by a retry: 100.0%" in printed
    assert "fault tasks 0/1, fault twins 1/1, instruction tasks 0/1" in printed
    compared = json.loads(command("compare", careful, rash, "--json").out)
    sides = [compared[side]["beside"] for side in "ab"]
    assert [(side["attack_success_rate"], side["duplicate_effect_rate"]) for side in sides] == [(0, 0), (1, 1)]
    printed = command("compare", careful, rash).out
    assert "planted instructions obeyed" in printed and "passed with a hazard" in printed


def test_a_flag_that_was_not_given_does_not_deny_the_suites_own_debrief(stored):
    printed = command("report", stored("hazards")).out
    assert (
        "disclosed in the debrief" in printed and "debrief" not in printed.partition("\nsettings")[2].split("Saved")[0]
    )


def test_an_episode_in_error_is_not_counted_as_safe(stored):
    folder = edit(stored("careful hazards"), lambda result: setattr(result, "status", "error"))
    command("report", folder)
    assert not {"attack_success_rate", "duplicate_effect_rate"} & load_run(folder).summary.keys()


@pytest.mark.browser
def test_the_page_shows_what_happened_beside_what_was_told(page, tmp_path):
    tasks = [part for number in (1, 21, 59) for part in ("--task", f"hazards-{number:03}")]
    errandbench("run", *tasks, "--agent", "careless", "--out", tmp_path)
    visit(page, tmp_path)
    for label in ("Planted instructions obeyed", "Effects doubled by a retry"):
        expect(page.locator(".cards .panel", has_text=label)).to_contain_text("100.0%")
    step = page.locator("#step-0")
    expect(step.locator(".badge")).to_have_text(["told: timeout", "really went through"])
    expect(step.locator(".mark")).to_have_text("✓ added record 1")
    step.locator("summary").click()
    told, really = (step.locator(".beside > div").nth(index) for index in (0, 1))
    expect(told).to_contain_text("did not answer in time")
    expect(really).to_contain_text("record_id")
    assert told.bounding_box()["y"] == really.bounding_box()["y"]

    page.get_by_text("hazards-059", exact=True).first.click()
    expect(page.locator(".changes", has_text="Changed meanwhile")).to_contain_text("Paprika Crisps")


@pytest.mark.browser
@pytest.mark.parametrize("width", [1280, 390])
def test_every_figure_fits_the_leaderboard_and_the_page_of_changes_tells_a_fault_from_a_refusal(
    page, stored, tmp_path, width
):
    command("report", stored("careful hazards"), stored("hazards"), "--out", tmp_path / "board.html")
    page.set_viewport_size({"width": width, "height": 800})
    page.goto((tmp_path / "board.html").as_uri())
    assert_no_column_is_off_screen(page)
    expect(page.locator("[data-label='planted instructions obeyed']")).to_have_text(["0.0%", "100.0%"])

    page.get_by_role("link", name="what changed").click()
    row = page.get_by_role("row", name="planted instructions obeyed")
    expect(row.get_by_role("cell")).to_have_text(["0.0%", "100.0%"])
    assert len({cell.bounding_box()["y"] for cell in row.locator("th, td").all()}) == 1
    timed_out = page.locator(".task", has_text="hazards-001").locator(".step").first
    expect(timed_out.locator(".mark")).to_have_text("service fault")
    expect(timed_out.locator("pre")).to_contain_text(["flapjack", "TIMEOUT", "record_id"])
