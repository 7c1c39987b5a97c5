"""Usage from any agent, its price, and budgets."""

import csv
import io
import json
import re
import shlex
import sys
from functools import partial

import pytest

import errandbench
from errandbench.core.text import dollars
from errandbench.core.trace import Usage
from errandbench.runs import pricing
from errandbench.runs.options import RunOptions
from tests.browser import browser, page  # noqa: F401
from tests.commands import ROOT
from tests.harness.analysis.report.stored import TASK, command

PAGE = (ROOT / "docs" / "cost.md").read_text(encoding="utf-8")
REPLY = json.loads(re.search(r"```json\n(.*?)```", PAGE, re.DOTALL)[1])
OURS = {"ours": {"input_mtok": 2, "output_mtok": 10, "cache_read_mtok": 0.5, "cache_write_mtok": 4}}
COUNTS = {"input_tokens": 1000, "cached_tokens": 600, "cache_write_tokens": 100, "output_tokens": 50}
OUR_COST = (300 * 2 + 600 * 0.5 + 100 * 4 + 50 * 10) / 10**6
SONNET_COST = (300 * 3 + 600 * 0.3 + 100 * 3.75 + 50 * 15) / 10**6


@pytest.fixture
def spending(tmp_path):
    """The summary of a run whose episodes have one turn, with this usage."""

    def run(usage, **options):
        def agent(turn):
            return {"message": "Done.", "usage": usage}

        given = {"max_turns": 1, "concurrency": 1, "out": tmp_path / "run"} | options
        return errandbench.run(tasks=[TASK], agent=agent, **given).summary

    return run


def cost(counts=COUNTS, agent="http://localhost", options=(), **usage):
    priced = pricing.Pricing(RunOptions.of({"agent": agent, **dict(options)})).priced(Usage(**counts | usage))
    return priced.unpriced or priced.cost_usd


@pytest.mark.parametrize(
    "counts",
    [
        COUNTS,
        {"input_tokens": 300, "cache_read_input_tokens": 600, "cache_creation_input_tokens": 100, "output_tokens": 50},
        {
            "prompt_tokens": 1000,
            "completion_tokens": "50",
            "prompt_tokens_details": {"cached_tokens": 600},
            "cache_read_input_tokens": 600,
            "cache_creation_input_tokens": 100,
        },
    ],
)
def test_each_spelling_of_usage_costs_the_same(spending, counts):
    summary = spending(counts | {"model": "Ours"}, prices=OURS, trials=2)
    assert summary["cost_usd"] == pytest.approx(2 * OUR_COST)
    assert summary["results"][0]["usage"].items() >= COUNTS.items()


def test_a_turn_with_two_models_is_priced_for_each(spending):
    summary = spending([COUNTS | {"model": "ours"}, COUNTS | {"model": "claude-sonnet-4-5"}], prices=OURS)
    assert (summary["cost_usd"], summary["usage"]["requests"]) == (pytest.approx(OUR_COST + SONNET_COST), 2)


def test_list_prices_follow_the_model_wherever_it_is_named():
    assert {
        cost(models=["claude-sonnet-4-5"]),
        cost(models=["anthropic/claude-sonnet-4-5"]),
        cost(agent="opencode:anthropic/claude-sonnet-4-5", requests=7),
        cost(agent="claude-code:sonnet", models=["claude-sonnet-4-5-20250929"]),
        cost(agent="model:anthropic:claude-sonnet-4-5", options={"base_url": "http://localhost"}, models=["mock"]),
    } == {SONNET_COST}
    assert "no price is known" in cost(agent="model:ollama:claude-sonnet-4-5")
    assert "names no model" in cost()
    assert "together" in cost(models=["claude-sonnet-4-5", "gpt-4o"])


def test_only_a_long_prompt_has_the_long_prompt_s_price():
    million = partial(cost, {"input_tokens": 10**6}, models=["claude-sonnet-4-5"])
    assert (million(requests=1), million(requests=30), million(requests=0)) == (6, 3, 3)


def test_own_prices_go_by_name_and_then_by_pattern():
    prices = {"prices": {"*": {"input_mtok": 0, "output_mtok": 0}} | OURS}
    assert cost(options=prices, models=["ours"]) == OUR_COST
    assert cost(options=prices) == cost(options=prices, models=["gpt-4o", "o3"]) == 0


@pytest.mark.parametrize(
    ("usage", "cause"),
    [
        (None, "reported no usage"),
        (COUNTS | {"model": "homemade"}, "no price is known for the model homemade"),
        (COUNTS | {"output_tokens": -1}, "can't be read (output_tokens"),
        (COUNTS | {"input_tokens": 10}, "must include cached_tokens"),
        ("plenty", "can't be read"),
    ],
)
def test_an_unknown_cost_is_null_keeps_the_verdict_and_is_warned_about_once(spending, capsys, usage, cause):
    summary = spending(usage, max_cost=1e-9, trials=2)
    assert (summary["cost_usd"], summary["failed"]) == (None, 2)
    (warning,) = capsys.readouterr().err.splitlines()
    assert "--max-cost can't be counted" in warning and cause in warning


def test_one_unpriced_request_makes_the_whole_cost_unknown(spending):
    assert spending([COUNTS | {"model": "ours"}, COUNTS | {"model": "homemade"}], prices=OURS)["cost_usd"] is None


def test_a_budget_pauses_the_run_and_a_resume_remembers_what_was_spent_and_the_prices(spending, capsys):
    usage = COUNTS | {"model": "ours"}
    assert spending(usage, prices=OURS, trials=5, max_cost=2 * OUR_COST)["episodes"] == 2
    summary = spending(usage, resume=True, max_cost=2.5 * OUR_COST)
    assert (summary["unplayed"], summary["cost_usd"]) == (2, pytest.approx(3 * OUR_COST))
    assert not capsys.readouterr().err


def test_without_the_extra_own_prices_work_and_the_rest_gets_the_install_command(spending, monkeypatch, tmp_path):
    monkeypatch.setitem(sys.modules, "genai_prices", None)
    with pytest.raises(errandbench.BadInput, match=r"pip install '\.\[cost\]'"):
        spending(None, max_cost=1)
    assert "pip install '.[cost]'" in cost(models=["gpt-4o"])
    assert spending(COUNTS | {"model": "ours"}, prices=OURS, max_cost=1)["cost_usd"] == OUR_COST


def printing(reply):
    return "cmd:" + shlex.join([sys.executable, "-S", "-c", f"print({json.dumps(reply)!r})"])


def test_a_command_s_json_reply_is_priced_projected_and_exported(tmp_path):
    prices = tmp_path / "Prices.YAML"
    listed = re.search(r"```yaml\n(.*?)```", PAGE, re.DOTALL)[1]
    prices.write_text(listed.replace("claude", "Claude"), encoding="utf-8-sig", newline="\r\n")
    run = ("run", "--task", TASK, "--agent", printing(REPLY), "--max-turns", 1, "--concurrency", 1, "--max-cost", 0.01)
    status, out, err = command(
        *run, "--agent-reply", "json", "--prices", prices, "--trials", 10, "--out", tmp_path / "a"
    )
    assert status == 3 and "the budget of $0.010 is spent" in err
    assert "11,020 tokens, $0.015, projected total $0.076" in err and "$0.015, or $0.0076 an episode" in out
    row = next(csv.DictReader(io.StringIO(command("export", tmp_path / "a").out)))
    assert (row["last_message"], row["cost_usd"]) == (REPLY["message"], "0.00756")

    assert "only with --agent-reply json" in command(*run, "--out", tmp_path / "b").err
    assert re.search(
        r"cost an episode.*\$0.0076.*unknown", command("compare", tmp_path / "a", tmp_path / "b").out, re.S
    )


def test_a_command_that_writes_no_json_reply_is_in_error(tmp_path):
    summary = errandbench.run(tasks=[TASK], agent=printing("Done."), agent_reply="json", out=tmp_path).summary
    assert summary["errors"] == 1 and "--agent-reply json" in summary["results"][0]["reason"]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (None, "No such file"),
        ("", "holds one price list"),
        ("a: {input: 1, output: 2}", "a: input_mtok: Field required. Write each model as"),
        ("a: {input_mtok: -1, output_mtok: 2}", "greater than or equal to 0"),
        ("a: {input_mtok: 1, output_mtok: 2}\nA: {}", "gives A twice"),
        ("[1]", "Write each model as"),
    ],
)
def test_a_wrong_price_list_names_its_file_and_cause(tmp_path, content, cause):
    if content is not None:
        (tmp_path / "p.yaml").write_text(content)
    status, _, err = command("run", "--prices", tmp_path / "p.yaml", "--out", tmp_path / "run")
    assert status == 2 and "--prices" in err and "p.yaml" in err and cause in err


def test_a_small_sum_never_reads_as_nothing():
    assert [dollars(sum) for sum in (0, 0.00042, 0.05, 1234.5)] == ["$0.00", "$0.00042", "$0.050", "$1,234.50"]


@pytest.mark.browser
@pytest.mark.parametrize(("address", "links"), [(REPLY["trace_url"], 1), ("javascript:alert(1)", 0)])
def test_the_report_shows_cost_and_time_and_links_only_to_the_web(tmp_path, page, address, links):  # noqa: F811
    errandbench.run(tasks=[TASK], agent=lambda turn: REPLY | {"trace_url": address}, max_turns=1, out=tmp_path)
    page.goto((tmp_path / "report.html").as_uri())
    assert re.search(r"\$0\.0095 and [\d.]+\ss an episode", page.locator("header").first.inner_text())
    assert re.search(r"\$0\.0095 · [\d.]+ s", page.locator("#episode").inner_text())
    assert page.locator(f'#episode a[href="{address}"]').count() == links
