import pytest

import engine
from arena.cli.output import warn_if_slow


@pytest.mark.parametrize(("pure", "warns"), [("", True), ("0", True), ("1", False)])
def test_an_uncompiled_engine_is_mentioned_unless_asked_for(pure, warns, monkeypatch, capsys):
    monkeypatch.setattr(engine, "COMPILED", False)
    monkeypatch.setenv("ARENA_PURE", pure)
    warn_if_slow()
    assert ("uncompiled" in capsys.readouterr().err) == warns
