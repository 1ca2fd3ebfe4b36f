import pytest

from tests.bots.llm.server import Scripted


@pytest.fixture
def server(monkeypatch):
    monkeypatch.setattr("bots.llm.client.FIRST_WAIT", 0.001)
    with Scripted() as scripted:
        yield scripted
