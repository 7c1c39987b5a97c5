import json
import sys
import tomllib

import pytest
from typer.testing import CliRunner

from errand_servers.apps import APPS, app_named
from errand_servers.errors import BadInput
from errandbench.interfaces.cli import app
from errandbench.interfaces.desktop.clients import CLIENTS
from errandbench.interfaces.desktop.json_edits import without_comments


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    for name in ("XDG_CONFIG_HOME", "XDG_DATA_HOME", "APPDATA", "LOCALAPPDATA", "CODEX_HOME", "CLAUDE_CONFIG_DIR"):
        monkeypatch.delenv(name, raising=False)
    for name in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(name, str(tmp_path))
    monkeypatch.chdir(tmp_path)
    return tmp_path


def connect(*arguments):
    return CliRunner().invoke(app, ["connect", *arguments], catch_exceptions=False).stdout


def configured(client, content):
    path = CLIENTS[client].path()
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return path


@pytest.mark.parametrize(
    ("client", "system", "place"),
    [
        ("claude-desktop", "darwin", "Library/Application Support/Claude/claude_desktop_config.json"),
        ("claude-desktop", "win32", "AppData/Roaming/Claude/claude_desktop_config.json"),
        ("claude-desktop", "linux", ".config/Claude/claude_desktop_config.json"),
        ("vscode", "darwin", "Library/Application Support/Code/User/mcp.json"),
        ("vscode", "linux", ".config/Code/User/mcp.json"),
        ("claude-code", "linux", ".claude.json"),
        ("cursor", "darwin", ".cursor/mcp.json"),
        ("codex", "win32", ".codex/config.toml"),
    ],
)
def test_each_client_has_its_own_file(client, system, place, home, monkeypatch):
    monkeypatch.setattr(sys, "platform", system)
    assert CLIENTS[client].path() == home / place


def test_packaged_claude_desktop_on_windows_gets_the_file_that_it_reads(home, monkeypatch):
    monkeypatch.setattr(sys, "platform", "win32")
    private = home / "AppData/Local/Packages/Claude_abc/LocalCache/Roaming/Claude"
    private.mkdir(parents=True)
    assert CLIENTS["claude-desktop"].path().parent == private


@pytest.mark.parametrize(
    ("client", "section"),
    [("claude-desktop", "mcpServers"), ("claude-code", "mcpServers"), ("vscode", "servers"), ("codex", "mcp_servers")],
)
def test_what_is_printed_is_what_is_written(client, section, home):
    parse = tomllib.loads if client == "codex" else json.loads
    printed = parse(connect(client))
    assert list(home.iterdir()) == []
    assert printed[section]["errandbench"]["command"] == sys.executable
    assert json.loads(connect(client, "--write", "--json")) == printed == parse(CLIENTS[client].path().read_text())


def test_cursor_gets_an_entry_for_each_service_with_absolute_paths(home):
    servers = json.loads(connect("Cursor", "--world", "mine.sqlite"))["mcpServers"]
    tools = [tool for app in APPS for tool in app_named(app, zoned=True).tools.values()]
    assert servers.keys() == {f"errandbench-{tool.service}" for tool in tools}
    assert servers["errandbench-wallet"]["args"][-3:] == ["wallet", "--world", str(home / "mine.sqlite")]


def test_a_suite_is_checked_and_passed_on(home):
    entry = json.loads(connect("vscode", "--task", "easy-001", "--seed", "0", "--out", "run"))["servers"]["errandbench"]
    assert entry["args"][-6:] == ["--seed", "0", "--task", "easy-001", "--out", str(home / "run")]
    assert not (home / "run").exists()


@pytest.mark.parametrize(
    ("arguments", "complaint"),
    [
        (["emacs"], "unknown client"),
        (["codex", "--suite", "smoke"], "need --out"),
        (["codex", "--suite", "nope", "--out", "run"], "unknown suite"),
        (["codex", "--out", "run", "--world", "w"], "doesn't go with"),
    ],
)
def test_a_mistake_writes_nothing(arguments, complaint, home):
    with pytest.raises(BadInput, match=complaint):
        connect(*arguments, "--write")
    assert list(home.iterdir()) == []


def test_a_file_saved_on_windows_keeps_everything_else():
    theirs = {"name": "Zoë // }", "mcpServers": {"other": {"command": "x"}, "errandbench": {"env": {"A": "1"}}}}
    before = ("\ufeff" + json.dumps(theirs, indent=2, ensure_ascii=False).replace("\n", "\r\n")).encode()
    path = configured("claude-desktop", before)
    path.chmod(0o600)
    connect("claude-desktop", "--write")
    after = path.read_bytes()
    merged = json.loads(after)
    assert (merged["name"], merged["mcpServers"]["other"]) == (theirs["name"], {"command": "x"})
    assert merged["mcpServers"]["errandbench"].keys() == {"env", "command", "args"}
    assert after.startswith(b"\xef\xbb\xbf") and after.count(b"\n") == after.count(b"\r\n")
    assert path.stat().st_mode & 0o777 == 0o600
    assert path.with_suffix(".json.bak").read_bytes() == before


def test_each_change_has_its_own_backup_and_no_change_has_none():
    path = configured("cursor", "{}")
    connect("cursor", "--write")
    first = path.read_text()
    connect("cursor", "--write")
    connect("cursor", "--write", "--world", "other")
    backups = {backup.name: backup.read_text() for backup in path.parent.glob("*.bak")}
    assert backups == {"mcp.json.bak": "{}", "mcp.json.1.bak": first}


@pytest.mark.parametrize(
    "text", ["", "// mine", '{ // mine\n "servers": {/* mine { */ "a": {"url": "http://x/,}"},}, "inputs": [],}']
)
def test_comments_in_vs_codes_file_stay(text):
    path = configured("vscode", text)
    connect("vscode", "--write")
    merged = json.loads(without_comments(path.read_text()))
    assert path.read_text().count("mine") == text.count("mine")
    assert merged["servers"].pop("errandbench")["type"] == "stdio"
    assert merged["servers"] == ({"a": {"url": "http://x/,}"}} if "url" in text else {})


@pytest.mark.parametrize(
    "servers",
    [
        '[mcp_servers.other]\ncommand = "x" # mine\n',
        'mcp_servers = { other = { command = "x" } } # mine\n',
        'mcp_servers.other.command = "x" # mine\n',
        '[mcp_servers.errandbench]\nurl = "u"\n[a]\n# mine\n[mcp_servers.other]\ncommand = "x"\n',
    ],
)
def test_comments_and_settings_in_codexs_file_stay(servers):
    text = f'# mine\nmodel = "m"\n{servers}last = 1\n\n[tui]\ntheme = "dark"\n'
    path = configured("codex", "\ufeff" + text.replace("\n", "\r\n"))
    ours = json.loads(connect("codex", "--write", "--json"))["mcp_servers"]
    after, expected = path.read_text("utf-8-sig"), tomllib.loads(text)
    expected["mcp_servers"] |= ours
    assert tomllib.loads(after) == expected
    assert after.count("# mine") == 2


def test_a_linked_file_stays_a_link(home):
    (home / "dotfile").write_text("{}")
    (home / ".claude.json").symlink_to("dotfile")
    connect("claude-code", "--write")
    assert (home / ".claude.json").is_symlink() and "errandbench" in (home / "dotfile").read_text()


@pytest.mark.parametrize(
    ("client", "content"),
    [
        ("claude-desktop", b'{"mcpServers": {'),
        ("claude-desktop", b'{"a": 1,}'),
        ("claude-desktop", b"[]"),
        ("claude-desktop", b'{"mcpServers": []}'),
        ("claude-desktop", b"[" * 100_000),
        ("cursor", "{}".encode("utf-16")),
        ("codex", b"model = "),
        ("codex", b"mcp_servers = 3"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_file_that_cant_be_parsed_is_left_alone(client, content):
    path = configured(client, content)
    with pytest.raises(BadInput, match="left alone"):
        connect(client, "--write")
    assert path.read_bytes() == content and list(path.parent.iterdir()) == [path]
