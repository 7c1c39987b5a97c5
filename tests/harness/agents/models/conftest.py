import pytest

from errandbench.agents.agent import AgentOptions
from errandbench.agents.models import requests
from errandbench.agents.specs import agent_for
from tests.harness.agents.models.commands import command  # noqa: F401
from tests.harness.agents.models.tasks import KEY, SPECS
from tests.mocks.providers import MockProvider, forget_providers


@pytest.fixture(autouse=True)
def no_real_provider(monkeypatch):
    forget_providers(monkeypatch)
    monkeypatch.setattr(requests, "FIRST_WAIT", 0)


@pytest.fixture
def provider():
    with MockProvider() as mock:
        yield mock


@pytest.fixture
def agent(provider, monkeypatch):
    def make(name="compatible", **options):
        for variable in ("OPENAI_API_KEY", "ANTHROPIC_API_KEY", "GOOGLE_API_KEY"):
            monkeypatch.setenv(variable, KEY)
        # With no --base-url, OpenAI's own API is spoken; the SDK's variable brings that to the mock.
        monkeypatch.setenv("OPENAI_BASE_URL", provider.url)
        base_url = None if name == "openai" or name.startswith("model:openai:gpt") else provider.url
        return agent_for(SPECS.get(name, name), AgentOptions(base_url=base_url, **options))

    return make
