"""`--agent SPEC`. Each connector is imported only when it is chosen."""

from importlib.util import find_spec

from errand_fixtures.hazards.flaws import FLAWS
from errand_servers.errors import BadInput
from errandbench.agents.agent import Agent, AgentOptions
from errandbench.agents.models import model_for
from errandbench.agents.scripted import ScriptedAgent, idle

SCRIPTED = ("reference", "idle", "careless", *FLAWS)
PRODUCTS = ("claude-code", "codex", "gemini-cli", "opencode")
_FORMS = ("model:PROVIDER:NAME", "cmd:COMMAND", "http://…", "chat:URL", "a2a:URL", "python:MODULE:FUNCTION")


def agent_for(spec: str, options: AgentOptions) -> Agent:
    scheme, _, rest = spec.partition(":")
    remote = scheme.lower() in ("http", "https")
    if options.agent_headers and not (remote or scheme in ("chat", "a2a")):
        raise BadInput("--agent-header goes with an http:// or https:// agent, or with chat: or a2a:")
    if scheme != "model" and (options.base_url or options.temperature is not None or options.reasoning_effort):
        raise BadInput("--base-url, --temperature and --reasoning-effort go with a model:PROVIDER:NAME agent")
    if options.agent_reply == "json" and scheme != "cmd":
        raise BadInput("--agent-reply json goes with a cmd: agent. Other agents report their usage without it")
    if spec in FLAWS:
        return ScriptedAgent(lambda scenario: scenario.flawed_solver(spec))
    if spec in SCRIPTED:
        return ScriptedAgent(lambda scenario: idle if spec == "idle" else scenario.solver(spec))
    if scheme == "model":
        model = model_for(spec, options.base_url, options.temperature, options.reasoning_effort)
        from errandbench.agents.model import ModelAgent

        return ModelAgent(model)
    if scheme == "cmd":
        from errandbench.agents.command import CommandAgent

        return CommandAgent(rest, options.agent_reply)
    if scheme == "python":
        from errandbench.agents.function import FunctionAgent

        return FunctionAgent.named(rest)
    if remote:
        from errandbench.agents.remote import RemoteAgent

        return RemoteAgent(spec, options.agent_headers)
    if scheme == "chat":
        from errandbench.agents.chat_completions import ChatAgent

        return ChatAgent(rest, options.agent_headers)
    if scheme == "a2a":
        if find_spec("a2a") is None:
            raise BadInput("an a2a: agent needs the a2a extra: pip install '.[a2a]' in a clone")
        from errandbench.agents.a2a import A2aAgent

        return A2aAgent(rest, options.agent_headers)
    if scheme in PRODUCTS:
        from errandbench.agents.products.agent import ProductAgent

        return ProductAgent(spec)
    known = ", ".join((*SCRIPTED, *_FORMS, *PRODUCTS))
    raise BadInput(f"unknown agent {spec!r}; use one of {known}")
