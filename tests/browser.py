"""Chromium for the tests marked `browser`. Import both fixtures: `from tests.browser import browser, page`."""

import shutil

import pytest
from playwright.sync_api import expect, sync_playwright


# Playwright keeps an event loop running in this thread, so it must be gone before another module's async tests.
@pytest.fixture(scope="module")
def browser():
    program = shutil.which("chromium") or shutil.which("chromium-browser")
    if program is None:
        pytest.fail("these tests need `chromium` on PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program)


@pytest.fixture
def page(browser):
    """A fresh page. An uncaught error in its scripts fails the test."""
    errors = []
    with browser.new_context(viewport={"width": 1280, "height": 800}) as context:
        context.set_default_timeout(20_000)
        opened = context.new_page()
        opened.on("pageerror", lambda error: errors.append(error))
        yield opened
    assert not errors


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def double_click(locator):
    """Two clicks on one spot, 150 ms apart, whatever has come to lie under the pointer by the second."""
    expect(locator).to_be_enabled()
    locator.hover()
    box = locator.bounding_box()
    spot = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
    locator.page.mouse.click(*spot)
    locator.page.wait_for_timeout(150)
    locator.page.mouse.click(*spot)


def page_width(page):
    return page.locator("html").evaluate("page => page.scrollWidth")
