"""Outside agents, well-behaved and not, each as a real process or server."""

import json
import os
import shlex
import shutil
import socket
import subprocess
import sys
import threading
import time
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import anyio
import httpx
import pytest

import errandbench
from errandbench.agents import playing
from errandbench.agents.command import CommandAgent, split_command
from errandbench.agents.remote import RemoteAgent
from errandbench.runs import local
from examples import agent as example
from tests.commands import REMINDER, ROOT


@pytest.fixture
def run(tmp_path):
    def run(agent, **options):
        return errandbench.run(tasks=[REMINDER], agent=agent, out=tmp_path / "run", **options).summary

    return run


def script(source):
    return "cmd:" + shlex.join([sys.executable, "-c", source])


def alive(pid):
    status = Path(f"/proc/{pid}/status")
    return status.exists() and "zombie" not in status.read_text()


@contextmanager
def product(answer):
    """A deployed product, whose `answer(turn, headers)` gives a status and a body."""

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            status, body = answer(json.loads(self.rfile.read(int(self.headers["Content-Length"]))), self.headers)
            self.send_response(status)
            self.end_headers()
            self.wfile.write(json.dumps(body).encode())

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


def post_call(url, tool, **arguments):
    body = {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": {"name": tool, "arguments": arguments}}
    return httpx.post(url, json=body, headers={"Accept": "application/json, text/event-stream"}, verify=False)


def test_the_example_agent_passes_as_a_command(run):
    (result,) = run("cmd:" + shlex.join([sys.executable, example.__file__]))["results"]
    assert (result["status"], result["assistant_calls"]) == ("passed", 6)


def test_the_example_agent_passes_as_a_server(run):
    command = [sys.executable, example.__file__, "--port", "0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            assert run(f"http://127.0.0.1:{server.stdout.readline().split()[-1]}")["passed"] == 1
        finally:
            server.kill()


def test_the_example_agent_passes_as_a_function(run, monkeypatch):
    monkeypatch.chdir(ROOT)
    assert run("python:examples.agent:reply")["passed"] == 1


def test_a_command_gets_the_callers_folder_a_fresh_episode_and_none_of_our_variables(run, tmp_path, monkeypatch):
    monkeypatch.setenv("ERRANDBENCH_TOKEN", "secret")
    monkeypatch.chdir(tmp_path)
    source = (
        "import os, sys; open('seen', 'a').write(repr(dict(os.environ)).replace('\\n', '') + '\\t' + sys.stdin.read())"
    )
    run(script(source), trials=2, concurrency=1)
    seen = [line.split("\t") for line in (tmp_path / "seen").read_text().splitlines()]
    assert not any("ERRANDBENCH_" in environment for environment, _ in seen)
    openings = [turn for _, text in seen if (turn := json.loads(text))["turn"] == 0]
    assert len({turn["episode"] for turn in openings}) == len({turn["mcp_url"] for turn in openings}) == 2
    assert [len(turn["messages"]) for turn in openings] == [1, 1]


@pytest.mark.parametrize(
    ("source", "status", "reason"),
    [
        ("import sys; sys.exit('out of credit')", "error", "status 1: out of credit"),
        ("while True: print('x' * 10000)", "failed", "more than 400,000 bytes"),
        ("print('x' * 100001)", "failed", "longer than 100,000"),
        ("import sys; sys.stderr.write('x' * 5000000); sys.stdout.buffer.write(b'\\xff')", "failed", ""),
        ("print('Shall I go ahead?')", "failed", "limit of 3 turns"),
    ],
    ids=["crashes", "floods", "rambles", "is noisy", "loops"],
)
def test_a_misbehaving_command_ends_its_own_episode(run, source, status, reason):
    (result,) = run(script(source), max_turns=3)["results"]
    assert result["status"] == status
    assert reason in result["reason"]


@pytest.mark.skipif(sys.platform != "linux", reason="looks in /proc")
@pytest.mark.parametrize(("then", "reason"), [("wait", "more than 1 s"), ("echo Done", "")])
def test_no_process_outlives_its_turn_whether_the_command_hangs_or_returns(run, tmp_path, then, reason):
    pids = tmp_path / "pids"
    (result,) = run("cmd:" + shlex.join(["sh", "-c", f"sleep 600 & echo $! $$ >> {pids}; {then}"]), timeout=1)[
        "results"
    ]
    assert result["status"] == "failed"
    assert reason in result["reason"]
    assert not any(map(alive, pids.read_text().split()))


def test_a_function_that_hangs_or_raises_harms_only_its_own_episode(run):
    release, faults = threading.Event(), {}

    def agent(turn):
        fault = faults.setdefault(turn["episode"], len(faults))
        if fault == 0:
            release.wait()
        if fault == 1:
            sys.exit(9)
        if fault == 2:
            return None
        return anyio.run(example.reply, turn)

    results = run(agent, trials=4, concurrency=1, timeout=3)["results"]
    release.set()
    assert [result["status"] for result in results] == ["failed", "error", "error", "passed"]


def test_a_call_after_an_episodes_end_reaches_no_episode(run):
    urls, late = [], []

    def agent(turn):
        if urls and urls[0] != turn["mcp_url"]:
            late.append(post_call(urls[0], "get_wallet").status_code)
        urls.append(turn["mcp_url"])
        return "Done."

    results = run(agent, trials=2, concurrency=1)["results"]
    assert set(late) == {404}
    assert [result["assistant_calls"] for result in results] == [0, 0]


def test_a_header_reaches_the_product_and_is_never_stored_even_if_echoed(run, tmp_path, monkeypatch):
    monkeypatch.setenv("PRODUCT_KEY", "Bearer very-secret-value")
    seen = []

    def answer(turn, headers):
        seen.append(headers["Authorization"])
        return 500, dict(headers)

    with product(answer) as url:
        summary = run(url, agent_headers=["Authorization=PRODUCT_KEY"])
    assert seen == ["Bearer very-secret-value"]
    assert summary["errors"] == 1
    assert not any(b"very-secret" in path.read_bytes() for path in (tmp_path / "run").iterdir())


@pytest.mark.parametrize(
    ("status", "body", "advice"), [(401, {}, "--agent-header"), (200, {"text": "hi"}, '{"message"'), (503, {}, "503")]
)
def test_a_product_that_answers_wrongly_is_an_error_that_says_what_to_check(run, status, body, advice):
    with product(lambda *_: (status, body)) as url:
        (result,) = run(url)["results"]
    assert result["status"] == "error"
    assert advice in result["reason"]


@pytest.fixture
def fixed(monkeypatch):
    """The fixed MCP URL, and the options that serve it."""
    monkeypatch.setenv("ERRANDBENCH_MCP_SECRET", "sixteen-or-more-letters")
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    return f"http://127.0.0.1:{port}/mcp/sixteen-or-more-letters", {"trials": 2, "fixed_url": True, "port": port}


@pytest.mark.slow
def test_a_fixed_url_serves_each_episode_in_turn_and_a_late_call_lands_on_neither(run, fixed):
    fixed, options = fixed
    stragglers, late = [], []

    def straggle():
        late.append(post_call(fixed, "create_daily_reminder", title="Late", time_of_day="09:00").json())

    def answer(turn, _):
        message = anyio.run(example.reply, turn | {"mcp_url": fixed})
        stragglers.append(threading.Timer(0.3, straggle))
        stragglers[-1].start()
        return 200, {"message": f"{message} All done!"}

    with product(answer) as url:
        summary = run(url, **options)
    for straggler in stragglers:
        straggler.join()
    assert summary["passed"] == 2
    assert [reply["result"]["isError"] for reply in late] == [True, True]


@pytest.mark.slow
def test_a_timed_out_turn_that_writes_later_never_lands_in_the_next_episode(run, fixed):
    fixed, options = fixed
    late = []

    def answer(turn, _):
        if not late:
            time.sleep(5)
            late.append(post_call(fixed, "create_daily_reminder", title="Late", time_of_day="09:00").json())
            return 200, {"message": "Too late."}
        return 200, {"message": anyio.run(example.reply, turn | {"mcp_url": fixed})}

    with product(answer) as url:
        first, second = run(url, timeout=3, **options)["results"]
    assert late[0]["result"]["isError"]
    assert (first["status"], "more than 3 s" in first["reason"], second["status"]) == ("failed", True, "passed")


@pytest.mark.parametrize("lost", ["never returns", "504"])
def test_no_episode_follows_at_a_fixed_url_while_the_agent_may_still_be_working(run, fixed, lost, monkeypatch):
    monkeypatch.setattr(local, "_PATIENCE_SECONDS", 0.1)
    monkeypatch.setattr(local, "_QUIET_SECONDS", 0)

    async def hangs(turn):
        await anyio.sleep_forever()

    with product(lambda *_: (504, {})) as url:
        results = run(url if lost == "504" else hangs, timeout=10 if lost == "504" else 0.05, **fixed[1])["results"]
    assert [result["status"] for result in results] == ["error" if lost == "504" else "failed", "error"]
    assert "may still be working" in results[1]["reason"]


def test_a_long_suspension_leaves_no_verdict_on_an_agent_that_ran_on_meanwhile(run, monkeypatch):
    monkeypatch.setattr(playing, "LONGEST_GAP", 0.1)

    async def suspended(*_):
        time.sleep(0.7)
        return "Sorry, my tools don't answer."

    monkeypatch.setattr(RemoteAgent, "_take_turn", suspended)
    (result,) = run("http://127.0.0.1:9")["results"]
    assert (result["status"], "was suspended" in result["reason"]) == ("error", True)


@pytest.fixture
def proxied(monkeypatch):
    """A proxy is set, which refuses everything."""
    with product(lambda *_: (502, {})) as proxy:
        for name in ("HTTP_PROXY", "http_proxy"):
            monkeypatch.setenv(name, proxy)
        for name in ("NO_PROXY", "no_proxy"):
            monkeypatch.setenv(name, "internal.example")
        yield


def test_a_proxy_is_bypassed_for_an_agent_on_loopback(run, proxied):
    with product(lambda turn, _: (200, {"message": anyio.run(example.reply, turn)})) as url:
        assert run(url)["passed"] == 1
    assert os.environ["NO_PROXY"].startswith("internal.example,")


def test_the_example_agent_bypasses_a_proxy_by_itself(proxied):
    with errandbench.open_episode(REMINDER) as episode:
        assert "The reminder is now" in anyio.run(example.reply, episode.turn)


def test_a_windows_command_keeps_its_backslashes():
    written = r'python examples\agent.py "C:\My Files\a.txt" #1'
    assert split_command(written, windows=True) == ["python", r"examples\agent.py", r"C:\My Files\a.txt", "#1"]
    assert split_command(r"say a\ b", windows=False) == ["say", "a b"]
    assert CommandAgent("sh -c true").command[0] == shutil.which("sh")


def test_a_public_url_is_what_the_agent_is_told(run):
    told = []
    run(lambda turn: told.append(turn["mcp_url"]) or "", public_url="http://sandbox:8765/")
    assert told[0].startswith("http://sandbox:8765/mcp/")
