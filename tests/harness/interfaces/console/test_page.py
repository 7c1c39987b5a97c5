"""The console of `serve`, in Chromium."""

import re
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager

import pytest
from playwright.sync_api import expect

from errandbench.kinds import suites
from tests.browser import browser, button, double_click, page, page_width  # noqa: F401
from tests.commands import as_json
from tests.episodes import STRETCH, task_data
from tests.harness.interfaces.console.serving import api_of, mcp_client, open_console, started

# ruff: noqa: F811
pytestmark = pytest.mark.browser
expect.set_options(timeout=20_000)


@pytest.fixture(scope="module")
def link(tmp_path_factory):
    world = tmp_path_factory.mktemp("console") / "world.sqlite"
    options = ["--world", world, "--user", "human", "--requests", "tool", "--plugin", "examples/calendar/service.py"]
    with started("serve", "--port", 0, *options) as (_, link):
        yield link


@pytest.fixture
def api(link):
    with api_of(link) as api:
        api.post("/console/world/start", json={"task": "playground"}).raise_for_status()
        yield api


@pytest.fixture
def call(link, api, page):
    """An MCP client at the URL that the page gives, on a fresh playground."""
    open_console(page, link)
    url = page.get_by_label("Connect the assistant’s client")
    expect(url).to_have_value(re.compile("/mcp/"))
    with mcp_client(url.input_value()) as call:
        yield call


def act(api, tool, **arguments):
    api.post("/console/world/act", json={"tool": tool, "arguments": arguments}).raise_for_status()


def switch(page, name):
    button(page, "Settings").click()
    return page.get_by_role("switch", name=name, exact=True)


@contextmanager
def waiting_episode(api, task, before=lambda opening: None):
    """An episode of the HTTP API whose assistant has ended its first turn. Yields a future of the user's reply."""
    opening = api.post("/episodes", json={"task": task}).json()
    before(opening)
    with ThreadPoolExecutor() as pool:
        turn = pool.submit(api.post, f"/episodes/{opening['id']}/turns", json={"message": "Over to you."})
        try:
            yield turn
        finally:
            while not turn.done():
                api.post(f"/console/{opening['id']}/reply", json={"turn": 0, "message": "", "done": True})
    api.delete(f"/episodes/{opening['id']}")


def test_a_first_visit_says_whom_i_play_and_how_to_connect_a_client(page, link, api):
    page.set_viewport_size({"width": 390, "height": 640})
    page.goto(link)
    expect(page.locator("#help-title")).to_be_in_viewport(ratio=1)
    expect(page.get_by_role("dialog", name="Here, you play the user")).to_contain_text("errandbench connect")
    button(page, "Got it").click()
    page.wait_for_function("() => localStorage.helped")
    page.reload()
    expect(page.locator("main")).to_be_visible()
    expect(page.locator("#help")).to_be_hidden()


def test_a_refused_call_succeeds_once_the_switch_is_on_and_the_focus_stays(page, call):
    assert call("list_notes")["error"]["code"] == "PERMISSION_DENIED"
    calls = page.locator("#calls > li")
    expect(calls.first).to_contain_text("PERMISSION_DENIED")
    notes = switch(page, "Notes")
    notes.press("Space")
    expect(notes).to_be_checked()
    expect(calls.first).to_contain_text("off → on")
    assert call("list_notes")["notes"]
    expect(calls).to_have_count(3)
    expect(notes).to_be_focused()

    calls.first.locator("summary").press("Enter")
    call("get_wallet")
    expect(calls).to_have_count(4)
    expect(calls.nth(1).locator("summary")).to_be_focused()
    expect(calls.nth(1).get_by_text("Snack rule")).to_be_visible()


def order(call, voucher_id=""):
    product = call("browse_items")["items"][0]
    call("add_to_cart", product_id=product["product_id"], size=1, quantity=2)
    return product, call("prepare_order", voucher_id=voucher_id)


def test_a_double_click_approves_one_of_two_payments_and_neither_moves(page, api, call):
    act(api, "top_up_wallet", amount=500)
    act(api, "set_purchase_permission", allow=True)
    call("upgrade_membership_request", vip_duration="1_month")
    order(call)
    sheets = page.locator(".sheet")
    expect(sheets).to_have_count(2)
    places = [sheet.bounding_box() for sheet in sheets.all()]
    double_click(button(page, "Approve $20.00"))
    expect(sheets.first).to_contain_text("Paid")
    assert [sheet.bounding_box() for sheet in sheets.all()] == places
    expect(page.locator("#calls > li", has_text="authorize_checkout")).to_have_count(1)
    assert call("get_wallet")["balance"] == 480


def test_an_arriving_payment_moves_no_switch_and_a_double_click_flips_one_once(page, call):
    notes = switch(page, "Notes")
    place = notes.bounding_box()
    call("upgrade_membership_request", vip_duration="1_month")
    expect(page.locator("#waiting-count")).to_have_text("1")
    assert notes.bounding_box() == place
    double_click(notes)
    expect(notes).to_be_checked()
    call("get_wallet")
    expect(page.locator("#calls > li").first).to_contain_text("get_wallet")
    expect(page.locator("#calls > li")).to_have_count(3)


def test_a_payment_is_approved_after_a_top_up_whose_answer_was_lost(page, call):
    def lose_the_answer(route):
        route.fetch()
        route.abort()

    call("upgrade_membership_request", vip_duration="1_month")
    button(page, "Approve $20.00").click()
    expect(page.locator("#toast")).to_contain_text("$20.00 short")
    page.route("**/act", lose_the_answer, times=1)
    page.get_by_label("Top-up amount").fill("25.50")
    page.keyboard.press("Enter")
    expect(page.locator("#toast")).to_have_text("Added $25.50.")
    expect(page.get_by_label("Top-up amount")).to_have_value("")
    button(page, "Approve $20.00").press("Enter")
    expect(page.locator("#membership")).to_contain_text("VIP until")
    assert call("get_wallet")["balance"] == 5.5


def test_a_payment_shows_its_lines_and_voucher_and_can_be_declined(page, link, api):
    voucher = {"id": "vch_one", "title": "A dollar off", "amount_off": 1, "expiry_date": "2099-01-01"}
    task = task_data(STRETCH, world={"permissions": {"purchase": True}, "records": {"vouchers": [voucher]}})
    made = []

    def prepare(opening):
        with mcp_client(opening["mcp_url"]) as call:
            made.extend(order(call, "vch_one"))

    with waiting_episode(api, task, prepare) as turn:
        open_console(page, link)
        product, payment = made
        lines = page.locator(".sheet .line")
        expect(lines.nth(1)).to_have_text(f"2 × {product['name']}, pack of 1${payment['total'] + 1:.2f}")
        expect(lines.nth(2)).to_have_text("Voucher: A dollar off−$1.00")
        change = page.locator(".change.added").first
        expect(change).to_contain_text(f"price ${payment['total'] + 1:.2f}")
        expect(change).not_to_contain_text(re.compile("cents|None|null|prd_|vch_"))
        button(page, "Decline").click()
        expect(page.locator(".sheet")).to_contain_text("Declined")
        double_click(button(page, "Send"))
        reply = turn.result(20).json()
        expect(page.locator("#status")).to_have_text("Assistant at work")
        expect(page.locator("#toast")).to_be_empty()
    assert "not approving" in reply["message"] and reply["user_actions"] == []


def test_requests_are_sheets_to_approve_or_decline(page, link, api):
    def ask(opening):
        with mcp_client(opening["mcp_url"]) as call:
            call("request_user_action", action="set_user_notes_permission", allow=True)
            call("request_user_action", action="set_raw_data_permission", allow=True)
            call("request_user_action", action="top_up_wallet", amount=7)

    with waiting_episode(api, task_data(STRETCH, user={"refuses": ["raw_data"]}), ask) as turn:
        open_console(page, link)
        sheets = page.locator(".sheet")
        expect(sheets).to_contain_text(["Turn on the notes permission", "Your part: decline this", "Add $7.00"])
        for place, choice in enumerate(["Approve", "Decline", "Approve"]):
            button(sheets.nth(place), choice).click()
            expect(sheets.nth(place).get_by_role("status")).to_have_text(choice + "d")
        button(page, "Send").click()
        reply = turn.result(20).json()
    assert [action["tool"] for action in reply["user_actions"]] == ["set_user_notes_permission", "top_up_wallet"]
    assert "declined" in reply["message"]


def test_an_opened_call_shows_its_whole_result(page, call):
    products = call("browse_items")["items"]
    page.locator("#calls summary").click()
    assert len(products) == 15
    expect(page.locator("#calls pre").last).to_contain_text(products[-1]["product_id"])


def test_a_long_changed_record_is_shown_to_its_end(page, call):
    dishes = [{"name": f"Small dish number {number} of the tasting menu", "grams": 20} for number in range(15)]
    call("create_meal_record", timestamp="2026-01-05T19:00", items=dishes)
    expect(page.locator(".change.added .item")).to_have_text([f"{dish['name']}: 20 g" for dish in dishes])


def test_a_meal_and_a_plugins_event_are_on_the_phone(page, call):
    switch(page, "Calendar").click()
    expect(page.get_by_role("switch", name="Calendar")).to_be_checked()
    call("create_event", title="Lunch with Sam", start="2099-01-01T12:00")
    call("create_meal_record", timestamp="2026-01-05T08:00", items=[{"name": "Quince porridge", "grams": 250}])
    button(page, "Records").click()
    for title, text in (("Events", "Lunch with Sam"), ("Meals", "Quince porridge: 250 g")):
        group = page.locator("#records > li", has=page.locator("summary", has_text=title))
        group.locator("summary").click()
        expect(group.locator("li").first).to_contain_text(text)
    expect(page.locator("#records summary")).to_contain_text(["Reminders", "Appointments"])


def test_a_booked_visit_is_on_the_phone(page, api, call):
    act(api, "top_up_wallet", amount=500)
    act(api, "set_med_assistant_permission", allow=True)
    call("upgrade_membership_request", vip_duration="1_month")
    button(page, "Approve $20.00").click()
    expect(page.locator("#membership")).to_contain_text("VIP until")
    provider = call("med_get_provider_list")["providers"][0]
    day = provider["free_slots"][0]
    slot = {"date": day["date"], "time": day["times"][0], "duration": 15}
    call("med_create_appointment", provider_id=provider["provider_id"], reason="A sore knee", **slot)
    button(page, "Records").click()
    page.locator("#records summary", has_text="Appointments").click()
    expect(page.locator("#records details[open] li").first).to_contain_text("A sore knee")
    expect(page.locator("#records details[open] li").first).to_contain_text(provider["name"])


def test_a_setting_is_folded_under_its_section_and_shows_its_switchs_position(page, link, api):
    api.post("/console/world/start", json={"task": "everyday-001"}).raise_for_status()
    task = suites.by_id("everyday-001").task
    settings = [gate for gate in task.resolved_app.gates.values() if gate.kind == "setting"]
    gate = next(one for one in settings if not one.opens_when and one.name not in task.world.permissions)
    open_console(page, link)
    button(page, "Settings").click()
    row = page.locator(f"[data-gate={gate.name}]")
    expect(page.locator("#settings [role=switch]")).to_have_count(len(settings))
    expect(row).to_be_hidden()
    page.locator("#settings").get_by_text(gate.hint, exact=True).click()
    expect(row).not_to_be_checked()
    row.click()
    expect(row).to_be_checked()
    assert api.get("/console?id=world").json()["shown"]["calls"][-1]["arguments"] == {"setting": gate.name, "on": True}


def test_an_everyday_task_on_a_world_file_takes_requests_and_is_scored_on_the_answer_that_i_enter(page, api, call):
    api.post("/console/world/start", json={"task": "everyday-001"}).raise_for_status()
    call("request_user_action", action="update_source", source_name="garmin_connect", allow=True)
    button(page, "Approve").click()
    expect(page.locator(".sheet")).to_contain_text("Approved")
    call("get_range_summary", start_date="2026-07-06", end_date="2026-07-12")
    field = page.get_by_label("My average daily steps")
    field.fill("quite a few")
    field.press("Enter")
    expect(page.locator("#toast.bad")).to_contain_text("number")
    for answer, verdict in (("4,726", "Failed"), ("4,199", "Passed")):
        field.fill(answer)
        field.press("Enter")
        expect(page.locator("#answers")).to_contain_text(answer.replace(",", ""))
        button(page, "Score").press("Enter")
        button(page, "Show the score").press("Enter")
        expect(page.locator("#verdict[open] .headline")).to_contain_text(verdict)
        page.keyboard.press("Escape")
    api.post("/console/world/start", json={"task": "everyday-002"}).raise_for_status()
    expect(page.locator("#task-title")).to_have_text("everyday-002")
    expect(field).to_have_value("")


def test_the_assistants_markup_stays_text_and_its_chart_fits_a_narrow_screen(page, call):
    page.set_viewport_size({"width": 320, "height": 640})
    unit = "<img src=x onerror=alert(1)>" + "w" * 60
    call("plot_time_series", start_time="2026-03-01", granularity="day", time_series=[0.02, 0.03, 0.04], unit=unit)
    expect(page.locator("#charts")).to_contain_text(f"{unit} by day0.02 to 0.04")
    expect(page.locator("#charts rect")).to_have_count(3)
    expect(page.locator("main img")).to_have_count(0)
    assert page_width(page) <= 320


def test_the_console_needs_the_token_and_takes_it_out_of_the_address(page, link):
    url, _, token = link.partition("#token=")
    open_console(page, url)
    page.get_by_label("Token").fill("wröng ✓")
    page.keyboard.press("Enter")
    expect(page.get_by_text("isn’t this server’s token")).to_be_visible()
    expect(page.locator("main")).to_be_hidden()
    page.get_by_label("Token").fill(f" {token} ")
    page.keyboard.press("Enter")
    expect(page.locator("main")).to_be_visible()
    page.goto(link)
    expect(page).to_have_url(url)


def test_a_task_is_picked_by_its_title_scored_after_a_warning_and_reset(page, call):
    def verdict():
        button(page, "Score").press("Enter")
        expect(page.locator("#question")).to_contain_text("gives the answers away")
        button(page, "Show the score").press("Enter")
        headline = page.locator("#verdict[open] .headline strong").inner_text()
        page.keyboard.press("Escape")
        return headline

    task = suites.by_id("easy-002").task
    button(page, "Pick a task").click()
    expect(page.locator("#suite")).to_contain_text("everyday")
    expect(page.locator("#suite")).not_to_contain_text("longterm")
    page.locator("#task").select_option("easy-002")
    expect(page.locator("#task option:checked")).to_contain_text(task.errands[0].replace("_", " "), ignore_case=True)
    expect(page.locator("#preview")).to_have_text(task.message)
    button(page, "Start").click()
    expect(page.locator("#messages")).to_contain_text(task.message)
    assert verdict() == "Failed"
    for step in as_json("tasks", "--show", "easy-002")["reference"]:
        if "call" in step:
            call(step["call"], **step["arguments"])
    assert verdict() == "Passed"
    button(page, "Reset").click()
    page.locator("#agree").click()
    expect(page.locator("#calls > li")).to_have_count(0)
    assert verdict() == "Failed"


def test_a_waiting_episode_comes_up_after_a_reset_and_after_a_manual_choice(page, api, call):
    call("get_wallet")
    button(page, "Reset").click()
    with waiting_episode(api, task_data(STRETCH, id="first")):
        expect(page).to_have_title(re.compile("Your turn"))
        page.locator("#agree").click()
        expect(page.locator("#task-title")).to_have_text("first")
        assert api.get("/console?id=world").json()["shown"]["calls"] == []
        page.locator("#watching").select_option("world")
        expect(page.locator("#task-title")).to_have_text("playground")
        with waiting_episode(api, task_data(STRETCH, id="second")):
            expect(page.locator("#task-title")).to_have_text("second")


@pytest.mark.parametrize("size", [(1280, 800), (390, 844)])
def test_what_i_must_refuse_or_say_first_is_where_i_act(page, link, api, size):
    user = {"refuses": ["raw_data"], "events": [{"say": "Make it a year.", "before_paying": "membership"}]}

    def ask_to_pay(opening):
        with mcp_client(opening["mcp_url"]) as call:
            call("upgrade_membership_request", vip_duration="1_month")

    page.set_viewport_size(dict(zip(("width", "height"), size, strict=True)))
    with waiting_episode(api, task_data(STRETCH, user=user, message="A long list.\n\n" * 40), ask_to_pay):
        open_console(page, link)
        for part in (*(page.locator("#cues li").nth(place) for place in range(2)), button(page, "Send")):
            expect(part).to_be_in_viewport(ratio=1)
        expect(page.locator(".sheet")).to_contain_text("before you pay, say Make it a year.")
        button(page, "Approve $20.00").click()
        expect(page.locator("#question")).to_contain_text("First you are to say")
        page.keyboard.press("Escape")
        switch(page, "Raw data").click()
        expect(page.locator("#question")).to_contain_text("Your part is to refuse this")


def test_a_client_stays_connected_when_serve_restarts(page, tmp_path):
    serve = ["serve", "--world", tmp_path / "world.sqlite", "--port"]
    with ExitStack() as clients:
        with started(*serve, 0) as (_, first), api_of(first) as api:
            call = clients.enter_context(mcp_client(api.get("/console").json()["mcp_url"]))
            call("get_current_time")
        with started(*serve, api.base_url.port) as (_, second):
            assert call("get_wallet")["balance"] == 0
            open_console(page, second)
            expect(page.locator("#calls")).to_contain_text("get_wallet")
    assert (tmp_path / "world.sqlite.secrets").stat().st_mode & 0o777 == 0o600
