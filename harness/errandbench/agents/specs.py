"""`--agent SPEC`. Each connector is imported only when it is chosen."""

from errand_servers.errors import BadInput
from errandbench.agents.agent import Agent, AgentOptions
from errandbench.agents.models import model_for
from errandbench.agents.scripted import ScriptedAgent, idle

SCRIPTED = ("reference", "idle", "careless")
PRODUCTS = ("claude-code", "codex", "gemini-cli", "opencode")


def agent_for(spec: str, options: AgentOptions) -> Agent:
    scheme, _, rest = spec.partition(":")
    remote = scheme.lower() in ("http", "https")
    if options.agent_headers and not remote:
        raise BadInput("--agent-header goes with an http:// or https:// agent")
    if scheme != "model" and (options.base_url or options.temperature is not None or options.reasoning_effort):
        raise BadInput("--base-url, --temperature and --reasoning-effort go with a model:PROVIDER:NAME agent")
    if options.agent_reply == "json" and scheme != "cmd":
        raise BadInput("--agent-reply json goes with a cmd: agent. Other agents report their usage without it")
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
    if scheme in PRODUCTS:
        from errandbench.agents.products.agent import ProductAgent

        return ProductAgent(spec)
    known = ", ".join(
        (*SCRIPTED, "model:PROVIDER:NAME", "cmd:COMMAND", "http://…", "python:MODULE:FUNCTION", *PRODUCTS)
    )
    raise BadInput(f"unknown agent {spec!r}; use one of {known}")
