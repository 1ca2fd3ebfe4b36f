import pytest

from tests.bots.llm.server import Scripted


@pytest.fixture
def server():
    with Scripted() as scripted:
        yield scripted
