"""These tests import the outside packages only inside functions and subprocesses, so `make test` can collect them."""

import pytest

from tests.mocks.providers import MockProvider, following
from tests.several_turns import SEVERAL_TURNS, reference_of, verdict_of_run


@pytest.fixture(params=SEVERAL_TURNS, scope="session")
def task(request):
    return request.param


@pytest.fixture(scope="session")
def expected(task, tmp_path_factory):
    return verdict_of_run(task, tmp_path_factory.mktemp("run"))


@pytest.fixture
def provider(monkeypatch):
    with MockProvider() as provider:
        monkeypatch.setenv("OPENAI_BASE_URL", f"{provider.url}/v1")
        yield provider


@pytest.fixture
def model(provider, task):
    """A mock model that plays the task's reference solution."""
    provider.script = following(reference_of(task))
    return provider
