import pytest

from tests.servers.sandbox import open_gates, sandbox


@pytest.fixture
async def shut():
    """The playground's start: every gate shut but Fitbit, and no money."""
    async with sandbox() as box:
        yield box


@pytest.fixture
async def box(shut):
    open_gates(shut.world)
    return shut
