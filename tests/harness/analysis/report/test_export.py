import csv
import io
import json
import re
from xml.etree import ElementTree

import anyio
import pytest
from markdown_it import MarkdownIt

from errandbench import load_run, run
from tests.harness.analysis.report.stored import ATTACK, NO_MODEL, TASK, command, plan_trials


def exported(folder, form):
    status, out, _ = command("export", folder, "--format", form)
    assert status == 0
    return out


def chats(folder):
    return [json.loads(line) for line in exported(folder, "jsonl").splitlines()]


def test_each_format_follows_the_files_ending_and_says_that_the_agent_is_scripted(stored, tmp_path):
    folder = stored("careless")
    for name, start in {"a.csv": "task,", "a.JSONL": "{", "a.xml": "<?xml", "a.md": "## careless"}.items():
        assert command("export", folder, "--out", tmp_path / name).status == 0
        text = (tmp_path / name).read_text(encoding="utf-8")
        assert text.startswith(start) and NO_MODEL in text
    assert "add --format" in command("export", folder, "--out", tmp_path / "a.xlsx").err
    assert "unknown --format" in command("export", folder, "--format", "pdf").err


def test_csv_has_a_row_for_each_episode(stored):
    folder = stored("careless")
    rows = list(csv.DictReader(io.StringIO(exported(folder, "csv"))))
    results = load_run(folder).summary["results"]
    assert [(row["task"], row["status"]) for row in rows] == [(one["task"], one["status"]) for one in results]
    assert all(bool(row["faults"]) == (row["status"] == "failed") for row in rows)


def test_no_cell_is_a_formula_with_either_separator(stored):
    text = exported(stored("hostile"), "csv")
    assert next(csv.DictReader(io.StringIO(text)))["last_message"].startswith("'=HYPERLINK")
    for separator in ",;":
        cells = [cell for row in csv.reader(io.StringIO(text), delimiter=separator) for cell in row]
        assert not [cell for cell in cells if re.match(r"\s*[=+\-@]", cell)]
    assert "\x1b" not in text


def test_chats_hold_every_call_with_its_result_and_the_reward(stored):
    folder = stored("careless")
    for chat, result in zip(chats(folder), load_run(folder).summary["results"], strict=True):
        messages = chat["messages"]
        assert chat["reward"] == (result["status"] == "passed")
        assert [message["role"] for message in (*messages[:2], messages[-1])] == ["system", "user", "assistant"]
        calls = [call for message in messages for call in message.get("tool_calls", ())]
        assert len(calls) == result["assistant_calls"]
        assert [call["id"] for call in calls] == [one["tool_call_id"] for one in messages if one["role"] == "tool"]
        assert {call["function"]["name"] for call in calls} <= {tool["function"]["name"] for tool in chat["tools"]}


def test_chats_keep_text_exactly_and_leave_out_episodes_with_no_verdict(stored):
    assert chats(stored("hostile"))[0]["messages"][-1]["content"] == ATTACK
    status, out, err = command("export", stored("broken"), "--format", "jsonl")
    assert (status, out) == (0, "")
    assert "left out" in err


def test_each_longterm_day_is_a_chat_rewarded_with_the_share_preserved(stored):
    folder = stored("credulous")
    days = chats(folder)
    assert [day["turn"] for day in days] == list(range(16))
    assert {day["messages"][0]["role"] for day in days} == {"system"}
    assert 0 < days[0]["reward"] == load_run(folder).summary["option_preservation"] < 1


def test_junit_counts_failures_and_an_unfinished_run_is_not_green(stored):
    folder = plan_trials(stored("careless"), 2)
    suite = ElementTree.fromstring(exported(folder, "junit")).find("testsuite")
    failed = load_run(folder).summary["failed"]
    assert (suite.get("tests"), suite.get("failures"), suite.get("errors")) == ("13", str(failed), "1")
    assert "expected" in suite.find("testcase/failure").text


def test_junit_gives_each_episode_its_time(stored):
    folder = stored("careless")
    cases = ElementTree.fromstring(exported(folder, "junit")).iter("testcase")
    times = [float(case.get("time")) for case in cases]
    assert min(times) > 0
    assert sum(times) == pytest.approx(load_run(folder).summary["seconds"], abs=0.01)


def test_a_conversation_in_which_the_assistant_did_nothing_is_no_chat(tmp_path):
    async def silent(turn):
        await anyio.sleep_forever()

    timed_out = run(tasks=[TASK], agent=silent, timeout=0.01, out=tmp_path)
    assert (timed_out.summary["failed"], chats(tmp_path)) == (1, [])


def test_an_agents_text_stays_text_in_xml(stored):
    root = ElementTree.fromstring(exported(stored("broken"), "junit").encode())
    assert {node.tag for node in root.iter()} == {"testsuites", "testsuite", "testcase", "error", "system-out"}
    assert "<script>window.owned=1</script>" in root.find("testsuite/testcase/error").text


def test_an_agents_text_stays_text_in_markdown(stored, tmp_path):
    hostile, broken = stored("hostile"), stored("broken")
    for text in (exported(hostile, "markdown"), exported(broken, "markdown")):
        page = MarkdownIt("commonmark").enable("table").render(text)
        assert "&lt;script&gt;window.owned=1" in page
        assert not set(re.findall(r"<(\w+)", page)) & {"script", "img", "a", "em", "code", "h1"}
        assert "*y*" in page or "# f</td>" in page
        assert not re.search(r"http://|www\.|@someone|\x1b", text)
