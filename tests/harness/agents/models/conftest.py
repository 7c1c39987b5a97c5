import pytest

from errandbench.agents.models import requests
from tests.harness.agents.models.commands import command  # noqa: F401
from tests.mocks.providers import MockProvider, forget_providers


@pytest.fixture(autouse=True)
def no_real_provider(monkeypatch):
    forget_providers(monkeypatch)
    monkeypatch.setattr(requests, "FIRST_WAIT", 0)


@pytest.fixture
def provider():
    with MockProvider() as mock:
        yield mock
