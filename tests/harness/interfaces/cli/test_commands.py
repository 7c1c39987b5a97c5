import json
import socket
import subprocess
import sys

import httpx
import pytest

from errandbench.interfaces.cli import main
from tests.commands import ERRANDBENCH, REMINDER, as_json, errandbench


@pytest.fixture
def refused(monkeypatch, capsys, tmp_path):
    """Runs the command line in this process, which is enough for what it refuses before doing anything."""
    monkeypatch.chdir(tmp_path)

    def refused(*arguments):
        monkeypatch.setattr(sys, "argv", ["errandbench", *map(str, arguments)])
        with pytest.raises(SystemExit) as stop:
            main()
        output, errors = capsys.readouterr()
        assert (stop.value.code, output, list(tmp_path.iterdir())) == (2, "", [])
        return errors

    return refused


@pytest.mark.parametrize(
    ("arguments", "complaint"),
    [
        ("run --task hard-999", "unknown task 'hard-999'"),
        ("run --task missing.yaml", "missing.yaml: No such file"),
        ("run --task playground", "no targets"),
        ("run --suite huge", "unknown suite 'huge'"),
        ("run --task hard-001 --agent gpt", "unknown agent 'gpt'"),
        ("run --task hard-001 --agent cmd:no-such-program", "was not found"),
        ("run --task hard-001 --agent python:no_such_module:f", "No module named"),
        ("run --task hard-001 --user nobody", "unknown user"),
        ("run --task hard-001 --agent idle --temperature 1", "go with a model"),
        ("run --task hard-001 --sample 2", "more than the 1 tasks"),
        ("run --trials 0", "--trials"),
        ("run --trials many", "--trials"),
        ("run --timeout nan", "--timeout"),
        ("run --guidance lots", "--guidance"),
        ("run --fail-under 0.5", "explicit --agent"),
        ("run --agent idle --fail-under 90", "0 to 1"),
        ("run --resume", "needs --out"),
        ("run --resume --out runs/tonihgt", "no run to resume in runs/tonihgt"),
        ("run --resume --out runs/tonihgt --concurrency 2", "no run to resume"),
        ("run --task hard-001 --executor ray --ray-address ray://127.0.0.1:9", "Ray Client"),
        ("rescore nowhere", "holds no run"),
        ("tasks --show nothing", "unknown task"),
        ("mcp kitchen", "unknown service"),
        ("user get_wallet", "the user has no tool"),
        ("user top_up_wallet 20", "ARG=VALUE"),
    ],
)
def test_wrong_use_gets_one_clear_message_and_writes_nothing(refused, arguments, complaint):
    assert complaint in refused(*arguments.split())


def test_a_busy_port_is_named(refused):
    with socket.create_server(("127.0.0.1", 0)) as busy:
        port = busy.getsockname()[1]
        assert f"port {port}: Address already in use" in refused("serve", "--port", port)


def test_the_table_says_what_was_expected_and_found_and_the_gate_sets_the_status(tmp_path):
    done = errandbench("run", "--task", REMINDER, "--agent", "idle", "--fail-under", 0.5, status=1, cwd=tmp_path)
    assert "expected [steps] = " in done.stdout
    assert "found an empty card" in done.stdout
    assert "no model's score" in done.stdout
    assert len(list(tmp_path.glob("runs/*/summary.json"))) == 1


def test_json_is_alone_on_standard_output_and_an_error_is_no_verdict(tmp_path):
    (tmp_path / "noisy.py").write_text("print('loading')\ndef agent(turn):\n    print('thinking')\n    1 / 0\n")
    summary = as_json(
        "run", "--task", REMINDER, "--agent", "python:noisy:agent", "--out", "out", status=3, cwd=tmp_path
    )
    assert summary == json.loads((tmp_path / "out" / "summary.json").read_text())
    assert summary["results"][0]["reason"] == "ZeroDivisionError: division by zero"


def test_an_agent_that_never_reaches_the_tools_is_told_what_to_check(tmp_path):
    done = errandbench("run", "--task", REMINDER, "--agent", "cmd:echo Done.", "--out", tmp_path)
    assert done.stderr.count("--public-url") == 1


def test_a_shown_task_can_be_saved_checked_and_run(tmp_path):
    mine = tmp_path / "mine.yaml"
    mine.write_text(errandbench("tasks", "--show", "hard-001").stdout)
    assert "1 of 1 tasks admitted" in errandbench("check", mine).stdout
    assert as_json("run", "--task", mine, "--out", tmp_path / "run")["passed"] == 1


def test_serve_prints_a_token_that_opens_the_api_and_stops_cleanly(monkeypatch):
    monkeypatch.delenv("ERRANDBENCH_TOKEN", raising=False)
    with subprocess.Popen([*ERRANDBENCH, "serve", "--port", "0"], stdout=subprocess.PIPE, text=True) as server:
        try:
            url, token = (server.stdout.readline().split()[-1] for _ in range(2))
            assert httpx.get(url + "/healthz").status_code == 200
            headers = {"Authorization": f"Bearer {token}"}
            assert httpx.post(url + "/api/episodes", json={"task": "playground"}, headers=headers).status_code == 201
        finally:
            server.terminate()
    assert server.returncode == 0
