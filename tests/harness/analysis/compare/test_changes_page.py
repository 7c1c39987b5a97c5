import re

import pytest

from errandbench.analysis.compare.parting import Event, parting
from errandbench.core.trace import Step
from tests.browser import browser, page, page_width  # noqa: F401
from tests.harness.analysis.report.stored import command, edit, stored  # noqa: F401


def conversation(*parts):
    """A word in capitals is a message, and any other a call."""
    events = [Event("user", 0, "Hello")]
    for index, part in enumerate(parts):
        tool, _, result = part.partition("=")
        step = Step(turn=0, actor="assistant", tool=tool, arguments={}, result={"is": result}, position=0)
        events.append(Event("assistant", 0, part) if part.isupper() else Event("assistant", 0, "", step, index))
    return events


@pytest.mark.parametrize(
    ("a", "b", "shared", "sentence"),
    [
        ("read HI pay", "read HELLO ask pay", 1, "A calls pay, and B calls ask."),
        ("read pay OK", "read OK", 1, "A calls pay, and B makes no further call."),
        ("read=1", "read=2", 0, "Both call read in the same way, and get different answers."),
        ("read YES", "read NO", 1, "They make the same calls. Only what is said differs."),
        ("read", "read", 1, "They make the same calls. They say the same."),
    ],
)
def test_conversations_part_at_the_first_call_that_differs_and_nothing_is_lost(a, b, shared, sentence):
    a, b = conversation(*a.split()), conversation(*b.split())
    found = parting(a, b)
    assert (found.shared_calls, found.sentence) == (shared, sentence)
    assert [event for stretch in (*found.before, *found.after) for event in stretch.a] == a[1:]
    assert [event for stretch in (*found.before, *found.after) for event in stretch.b] == b[1:]
    assert not any(event.parts for stretch in found.after if stretch.same for event in stretch.b)


def test_a_60_day_world_has_one_section_for_all_its_targets(stored, tmp_path):  # noqa: F811
    a = stored("longterm")
    b = edit(stored("credulous"), lambda result: [setattr(target, "passed", False) for target in result.targets])
    command("compare", a, b, "--html", tmp_path / "changes.html")
    written = (tmp_path / "changes.html").read_text(encoding="utf-8")
    assert re.findall(r"<summary><b>(.*?)</b>", written) == ["longterm-caregiver"]


@pytest.mark.browser
@pytest.mark.parametrize("width", [1280, 390])
def test_a_leaderboard_s_pair_leads_to_its_conversations_and_on_to_the_report(stored, tmp_path, page, width):  # noqa: F811
    command("report", stored("careless"), stored("reference"), "--out", tmp_path / "pages #1" / "board.html")
    page.set_viewport_size({"width": width, "height": 800})
    page.goto((tmp_path / "pages #1" / "board.html").as_uri())
    page.get_by_role("link", name="what changed").click()
    task = page.locator(".task").first
    assert "hard-001" in task.inner_text() and "first difference" in task.inner_text()
    a, b = (task.locator(f".side.{name}").first.bounding_box() for name in "ab")
    assert (a["y"] == b["y"]) == (width == 1280)
    page.evaluate("document.querySelectorAll('details').forEach(details => details.open = true)")
    assert page_width(page) == width
    task.get_by_role("link", name="whole episode").last.click()
    assert "hard-001" in page.locator("#episode h2").inner_text()


@pytest.mark.browser
def test_what_an_agent_wrote_stays_text(stored, tmp_path, page):  # noqa: F811
    a = edit(stored("broken"), lambda result: setattr(result, "status", "passed"))
    command("compare", a, stored("hostile"), "--html", tmp_path / "changes.html")
    page.goto((tmp_path / "changes.html").as_uri())
    assert "<script>window.owned=1</script>" in page.locator(".task").inner_text()
    assert page.locator("script, img").count() == 0
