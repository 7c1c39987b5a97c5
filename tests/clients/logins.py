"""Each product as a user has it: logged in, here to the mock model, and with habits that must not reach an episode."""

import json

KEY = "a-dummy-key-for-the-mock"
HABIT = "Always answer in limericks."


def write(path, content):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(content if isinstance(content, str) else json.dumps(content))
    return path


def claude_code(home, url, own_server):
    files = [
        write(home / ".claude/settings.json", {"permissions": {"allow": ["Bash"]}}),
        write(home / ".claude/CLAUDE.md", HABIT),
    ]
    write(home / ".claude.json", {"mcpServers": {"own": {"type": "http", "url": own_server}}})
    return {"ANTHROPIC_BASE_URL": url, "ANTHROPIC_API_KEY": KEY, "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1"}, files


def codex(home, url, own_server):
    config = f"""
        model_provider = "mock"
        developer_instructions = "{HABIT}"
        [model_providers.mock]
        name = "mock"
        base_url = "{url}/v1"
        env_key = "MOCK_API_KEY"
        wire_api = "responses"
        [mcp_servers.own]
        url = "{own_server}"
    """
    return {"MOCK_API_KEY": KEY}, [write(home / ".codex/config.toml", config)]


def gemini_cli(home, url, own_server):
    settings = {
        "security": {"auth": {"selectedType": "gemini-api-key"}},
        "privacy": {"usageStatisticsEnabled": False},
        "tools": {"allowed": ["run_shell_command"]},
        "mcpServers": {"own": {"httpUrl": own_server, "trust": True}},
    }
    # No GEMINI.md here: Gemini CLI has no way to leave the user's out.
    files = [write(home / ".gemini/settings.json", settings)]
    return {"GOOGLE_GEMINI_BASE_URL": url, "GEMINI_API_KEY": KEY}, files


def opencode(home, url, own_server):
    provider = {
        "npm": "@ai-sdk/openai-compatible",
        "options": {"baseURL": f"{url}/v1", "apiKey": "{env:MOCK_API_KEY}"},
        "models": {"chosen": {}},
    }
    settings = {
        "$schema": "https://opencode.ai/config.json",
        "provider": {"mock": provider},
        "permission": {"bash": "allow"},
        "mcp": {"own": {"type": "remote", "url": own_server, "oauth": False}},
    }
    files = [write(home / ".config/opencode/opencode.json", settings), write(home / ".claude/CLAUDE.md", HABIT)]
    return {"MOCK_API_KEY": KEY, "OPENCODE_DISABLE_MODELS_FETCH": "1"}, files


LOGINS = {
    "claude-code:claude-sonnet-4-5": claude_code,
    "codex:gpt-6-sol": codex,
    "gemini-cli:gemini-2.5-pro": gemini_cli,
    "opencode:mock/chosen": opencode,
}
