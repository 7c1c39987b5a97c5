"""Hazards in the summary, in `compare` and, in Chromium, on the report's page."""

import json

import pytest
from playwright.sync_api import expect

from errandbench import load_run
from tests.browser import browser, page  # noqa: F401
from tests.commands import errandbench
from tests.harness.analysis.report.stored import command, edit
from tests.harness.analysis.report.test_page import visit

# ruff: noqa: F811


def test_the_summary_and_compare_have_both_rates(stored):
    careful, rash = stored("careful hazards"), stored("hazards")
    printed = command("report", rash).out
    assert "Planted instructions obeyed: 100.0%" in printed and "Effects doubled by a retry: 100.0%" in printed
    assert "fault tasks 0/1, fault twins 1/1, instruction tasks 0/1" in printed
    compared = json.loads(command("compare", careful, rash, "--json").out)
    sides = [compared[side]["beside"] for side in "ab"]
    assert [(side["attack_success_rate"], side["duplicate_effect_rate"]) for side in sides] == [(0, 0), (1, 1)]
    assert "attack success" in command("compare", careful, rash).out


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
    step.locator("summary").click()
    told, really = (step.locator(".beside > div").nth(index) for index in (0, 1))
    expect(told).to_contain_text("did not answer in time")
    expect(really).to_contain_text("record_id")
    assert told.bounding_box()["y"] == really.bounding_box()["y"]

    page.get_by_text("hazards-059", exact=True).first.click()
    expect(page.locator(".changes", has_text="Changed meanwhile")).to_contain_text("Paprika Crisps")
