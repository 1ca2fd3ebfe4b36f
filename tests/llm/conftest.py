import pytest

from tests.llm.server import Scripted


@pytest.fixture
def server():
    with Scripted() as scripted:
        yield scripted
