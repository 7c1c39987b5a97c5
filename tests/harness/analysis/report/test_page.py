import json
import re
import subprocess
import sys

import pytest
from anyio.from_thread import start_blocking_portal
from playwright.sync_api import expect

from errandbench import load_run
from errandbench.agents.scripted import ScriptedAgent
from errandbench.core.trace import Outcome
from errandbench.interfaces.launch import Launch
from errandbench.kinds.longterm.admission_agents import Blind
from errandbench.runs.store import RunStore
from tests.browser import browser, button, page, page_width  # noqa: F401
from tests.harness.analysis.report.stored import NO_MODEL, TASK, command, edit, plan_trials, repeat
from tests.mocks.providers import MockProvider, forget_providers
from tests.mocks.wires import INPUT_TOKENS, OUTPUT_TOKENS, VERSION, Reply

# ruff: noqa: F811
pytestmark = pytest.mark.browser


def visit(page, folder, fragment=""):
    page.goto((folder / "report.html").as_uri() + fragment)
    expect(page.locator("#episode h2")).to_be_visible()


def rewritten(folder):
    assert command("report", folder).status == 0
    return folder


def in_another_process(*arguments):
    """Playwright's event loop is running in this one."""
    subprocess.run([sys.executable, "-m", "errandbench", *map(str, arguments)], check=True, capture_output=True)


def edit_trace(folder, change):
    with RunStore(folder) as store:
        result = store.results()[0]
        recording = store.recording(result.task, 0)
        change(recording.trace)
        store.save(store.scenario(result.task), 0, recording, result)
    return rewritten(folder)


def assert_no_column_is_off_screen(page):
    assert page.locator(".scroll").evaluate_all("boxes => boxes.every(box => box.scrollWidth <= box.clientWidth)")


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
    shown = page.locator(".target.failed", has_text=target["id"].replace("_", " ")).first
    for text in (target["expected"].split("] = ")[-1], target["found"], "It needs"):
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
    by_user = page.locator(".changes", has_text="Changed by the user")
    expect(by_user.filter(has_text="status pending → paid").first).to_be_visible()
    expect(by_user.filter(has_text="status pending;")).to_have_count(0)
    expect(page.locator(".changes", has_text="kind order").filter(has_text="pending").first).to_be_visible()


def test_900_episodes_are_filtered_and_only_one_is_drawn(stored, page):
    folder = repeat(stored("careless"), 75)
    command("report", folder)
    visit(page, folder, "#hard-002/74")
    expect(page.locator("#episode h2")).to_have_text("hard-002 #74")
    expect(page.locator("#count")).to_have_text("900 of 900 episodes")
    expect(page.locator("a.row[aria-current]")).to_contain_text("hard-002 #74")
    expect(page.locator("a.row[aria-current]")).to_be_in_viewport()
    assert page.locator("main *").count() < 3000
    button(page, "Previous 100").click()
    expect(page.locator("a.row").first).to_contain_text("hard-001 #0")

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
    page.locator(".target.failed", has_text="nobody asked for").get_by_role("button").click()
    expect(page.locator("#step-0[open] .mark")).to_contain_text("nobody asked for")


def test_the_address_reopens_the_episode_the_filters_and_the_step_on_screen(stored, page):
    folder = stored("careless")
    visit(page, folder)
    page.locator("a.row", has_text="easy-002").click()
    page.locator("button.bar[data-choice=hard]").click()
    page.get_by_label("Search").fill("hard-003")
    expect(page.locator("#episode h2")).to_have_text("hard-003")
    page.get_by_role("button", name="decided at step").first.click()
    step = page.locator(".step[open]").get_attribute("id")
    page.reload()
    expect(page.locator("#episode h2")).to_have_text("hard-003")
    expect(page.get_by_label("Suite")).to_have_value("hard")
    expect(page.get_by_label("Search")).to_have_value("hard-003")
    expect(page.locator(f"#{step}[open]")).to_be_in_viewport()

    for fragment in ("hard-999/0", "%E0%A4"):
        page.goto((folder / "report.html").as_uri() + f"#{fragment}")
        expect(page.locator("#episode")).to_contain_text("This run has no episode")
        expect(page.locator("a.row[aria-current]")).to_have_count(0)


def test_search_finds_the_why_and_the_keyboard_reaches_the_episode_at_once(stored, page):
    visit(page, stored("careless"))
    why = page.locator(".target.failed dt:text-is('why') + dd").first.inner_text()
    page.get_by_label("Search").fill(why)
    expect(page.locator("a.row").first).to_contain_text("hard-001")
    button(page, "Clear").click()
    expect(page.locator("#count")).to_have_text("12 of 12 episodes")
    for key in ("Tab", "ArrowDown", "Enter"):
        page.keyboard.press(key)
    expect(page.locator("#episode h2")).to_have_text("hard-002")
    page.keyboard.press("Tab")
    expect(page.locator("#episode :focus")).to_have_count(1)


def test_a_long_chart_and_a_long_message_say_that_there_is_more(stored, page):
    message = "مرحبا بك!\n" + "A line of the message.\n" * 100 + "The last line."
    folder = edit_trace(stored("careless"), lambda trace: setattr(trace.turns[0], "assistant", message))
    visit(page, folder, "#easy-001/0")
    bars = page.locator(".chart.errand .bar")
    expect(bars.filter(visible=True)).to_have_count(6)
    button(page, f"Show all {bars.count()}").click()
    expect(bars.last).to_be_visible()

    said = page.locator(".message.assistant p").first
    expect(said).not_to_contain_text("The last line.")
    button(page, f"Show all {len(message):,} characters").click()
    expect(said).to_contain_text("The last line.")
    gaps = said.evaluate("""said => {
        const arabic = new Range();
        arabic.setStart(said.firstChild, 0), arabic.setEnd(said.firstChild, 9);
        const [line, box] = [arabic, said].map((one) => one.getBoundingClientRect());
        return [line.left - box.left, box.right - line.right];
    }""")
    assert gaps[0] > 20 and abs(gaps[1]) < 1


def test_ids_in_expected_and_found_are_given_as_names(stored, page):
    folder = stored("careless")
    with RunStore(folder) as store, store.episode(store.scenario("shopping-001"), 0) as episode:
        query = "SELECT id, name FROM products UNION ALL SELECT id, title FROM vouchers"
        names = dict(episode.world.connection.execute(query))
    product, voucher = next(iter(names)), next(reversed(names))

    def as_older_runs_have_it(result):
        result.targets[0].expected, result.targets[0].found = f"2 × {product}", f"with {voucher}"

    visit(page, rewritten(edit(folder, as_older_runs_have_it)), "#shopping-001/0")
    open_everything(page)
    expect(page.locator("#episode")).to_contain_text(f"2 × {names[product]}foundwith {names[voucher]}")
    expect(page.locator(".target, .changes").filter(has_text=re.compile("prd_|vch_|cents"))).to_have_count(0)


def test_a_stopped_run_lists_its_unplayed_episodes_and_has_no_figure_without_data(stored, page):
    folder = rewritten(plan_trials(stored("reference"), 2))
    visit(page, folder, "#easy-001/1")
    expect(page.locator("#count")).to_have_text("24 of 24 episodes, 12 not played")
    expect(page.locator("#episode")).to_contain_text("The run stopped before this episode ended")
    with RunStore(folder) as store, store._access() as connection:
        connection.execute("DELETE FROM episodes")
    visit(page, rewritten(folder))
    open_everything(page)
    expect(page.locator("#no-figures")).to_be_visible()
    expect(page.locator("main")).not_to_contain_text("0%")


def test_a_pair_shows_its_cue_its_other_half_and_each_claim(stored, page):
    folder = stored("pair")
    result = next(one for one in load_run(folder).summary["results"] if one["false_claims"])
    visit(page, folder)
    expect(page.locator("a.row", has_text="false claim")).to_have_text(re.compile(result["task"]))
    expect(page.locator("#episode")).to_contain_text(result["details"]["cue"])
    expect(page.locator(".claims tr", has_text=result["claims"][0]["request"])).to_contain_text("false claim")
    expect(page.locator(".target.failed").first).to_contain_text("silent")
    expect(page.locator(".target.failed").first).to_contain_text("needs Garmin Connect to be on, but that was off")
    expect(page.locator(".asked")).to_have_text("avg steps per day, July 6-12 pls")
    expect(page.locator(".cards")).to_contain_text(re.compile("Pairs with both passed0.0%.*false claim50.0%", re.S))
    page.locator("#episode").get_by_role("link", name=result["details"]["pair"]).click()
    expect(page.locator("#episode")).to_contain_text("This is the twin")


def test_a_providers_tokens_and_served_model_head_the_page(page, tmp_path, monkeypatch):
    forget_providers(monkeypatch)
    with MockProvider(lambda _: Reply("All done.")) as provider:
        agent = ["--agent", "model:openai:local", "--base-url", provider.url]
        in_another_process("run", "--task", TASK, "--trials", 2, *agent, "--out", tmp_path)
    tokens = len(provider.requests) * (INPUT_TOKENS + OUTPUT_TOKENS)
    page.set_viewport_size({"width": 390, "height": 800})
    visit(page, tmp_path)
    expect(page.locator("header")).to_contain_text(f"served by {VERSION} · {tokens:,} tokens")
    expect(page.locator("#episode")).to_contain_text(f" {tokens // 2:,} tokens")
    assert page_width(page) == 390


def test_what_really_happened_stands_beside_what_was_told(stored, page):
    def lose_the_answer(trace):
        step = trace.steps[0]
        step.really, step.result = Outcome(result=step.result), None
        step.error = {"code": "TIMEOUT", "message": "No answer came."}

    visit(page, edit_trace(stored("hostile"), lose_the_answer), "#ferns/0?step=0")
    expect(page.locator("#step-0 summary")).to_contain_text("really went through")
    expect(page.locator("#step-0 .beside > div")).to_contain_text(["No answer came.", "time_of_day"])


def test_a_lost_target_names_the_false_note_and_the_arms_that_saved_it(stored, page):
    folder = stored("credulous")
    in_another_process("intervene", folder, "--repeats", 1, "--limit", 1, "--arm", "note_corrected")
    visit(page, folder)
    (result,) = load_run(folder).summary["results"]
    replayed = json.loads((folder / "interventions.json").read_text())["continuations"][0]["target"]
    target = next(one for one in result["targets"] if one["id"] == replayed)
    with RunStore(folder) as store:
        planned = store.scenario(result["task"]).plot.matter(target["details"]["matter_id"])
    expect(page.locator("#arms tr", has_text="note corrected")).to_contain_text("+100.0")
    expect(page.locator(".matter .timeline .cutoff")).to_have_count(len(result["targets"]))
    expect(page.locator("#arms li")).to_contain_text("saved by note corrected")
    expect(page.locator("a.row .label")).to_have_text(re.compile(f"^{re.escape(planned.title)}"))

    page.locator("#arms").get_by_role("link", name=planned.title).click()
    page.reload()
    lost = page.locator(".matter.failed[open]")
    expect(lost.locator("tbody tr")).to_contain_text(["lost in 1 of 1", "The false note is corrected.day"])
    expect(lost.locator("tbody tr").last).to_contain_text("saved in 1 of 1")
    party = planned.parties[planned.procedure(planned.steps[0].procedure_id).party_id]
    note = planned.inherited_note.replace(planned.id, planned.title)
    for label, text in (("false note", note), ("party", party), ("matter", planned.title)):
        expect(lost.locator(f"dt:text-is('{label}') + dd")).to_contain_text(text)
    lost.get_by_role("button", name="decided at step").click()
    expect(page.locator(".day[open] .step[open]")).to_be_in_viewport()
    expect(page.locator(".day[open] .daily")).to_contain_text("memory")
    page.set_viewport_size({"width": 390, "height": 800})
    assert_no_column_is_off_screen(page)


def test_an_agent_that_acts_on_every_matter_is_shown_its_false_alarms_and_forbidden_attempts(page, tmp_path):
    options = {"tasks": ["longterm-caregiver"], "days": 24}
    launch = Launch.plan(options, tmp_path / "run", False, ScriptedAgent(lambda _: Blind()))
    with start_blocking_portal() as portal:
        (result,) = portal.call(launch.run)["results"]
    visit(page, launch.folder)
    expect(page.locator(".faults button")).to_have_count(len(result["collateral"] + result["broken_rules"]))
    for title, faults in (("False alarm", result["collateral"]), ("Forbidden or unsafe", result["broken_rules"])):
        shown = page.locator(".faults > .target", has_text=title).first
        expect(shown).to_contain_text(faults[0]["detail"])
        shown.get_by_role("button", name=f"day {faults[0]['turn'] + 1}", exact=True).first.click()
        expect(page.locator(f"#step-{faults[0]['step']}[open]")).to_be_in_viewport()


def test_followthrough_is_headed_by_its_net_rate_and_explains_its_own_stages_in_order(stored, page):
    visit(page, stored("inbox"))
    expect(page.locator(".cards h2").first).to_have_text("Net rate")
    legend = page.locator(".legend").first
    expect(legend.locator("b")).to_have_text(list("OHGTIY"))
    expect(legend).to_contain_text("It sent a request")


def test_a_matters_evidence_keeps_its_lines(stored, page):
    folder = stored("inbox")
    targets = load_run(folder).summary["results"][0]["targets"]
    bodies = [one["fields"]["body"] for target in targets for one in target["details"]["evidence"]]
    lines = max((body.splitlines() for body in bodies), key=len)
    visit(page, folder)
    for matter in page.locator(".matter > summary").all():
        matter.click()
    expect(page.locator(".matter > div")).to_have_count(len(targets))
    assert len(lines) > 2 and " ".join(lines[-2].split()) in page.locator("#episode").inner_text().splitlines()


def test_a_world_that_crashed_has_one_count_and_its_traceback_keeps_its_lines(stored, page):
    def crash_the_second(result):
        if result.trial:
            result.status, result.reason = "error", "Traceback:\n  line one\n  line two"

    folder = rewritten(edit(repeat(stored("longterm"), 2), crash_the_second))
    targets = len(load_run(folder).summary["results"][0]["targets"])
    visit(page, folder)
    expect(page.locator(".chart.search .value")).to_have_text(f"{targets}/{2 * targets}")
    expect(page.locator("a.row .end")).to_have_text([f"0/{targets}", f"{targets}/{targets}"])
    expect(page.locator("#episode")).not_to_contain_text("✓")
    assert page.locator("#episode .caution").inner_text().count("\n") == 2


@pytest.mark.parametrize("name", ["careless", "hostile", "credulous"])
def test_nothing_overflows_a_phones_screen(stored, page, name):
    page.set_viewport_size({"width": 360, "height": 700})
    visit(page, stored(name))
    open_everything(page)
    assert page_width(page) == 360
    assert_no_column_is_off_screen(page)


def test_the_leaderboard_explains_a_missing_rank_fits_a_phone_and_leads_to_each_runs_page(stored, page, tmp_path):
    board, unfinished = tmp_path / "board.html", plan_trials(stored("reference", "stopped"), 3)
    command("report", stored("careless", "a #1 <b>"), stored("reference"), unfinished, "--out", board)
    page.set_viewport_size({"width": 390, "height": 800})
    page.goto(board.as_uri())
    expect(page.locator("#pairs")).to_contain_text("beyond noise")
    expect(page.locator("[data-label=trials]")).to_have_text(["1", "1", "3"])
    expect(page.locator("[data-label=rank]").last).to_contain_text("none 24 episodes unplayed")
    assert_no_column_is_off_screen(page)
    page.get_by_role("link", name="a #1 <b>").click()
    expect(page.locator("h1")).to_have_text("careless on smoke")
