"""Writes a first bot."""

from arena.documents.lab.check import StarterDocument
from arena.requests.lab import NewBotRequest
from arena.starters import write_starter
from engine.catalog import game_class


def new_bot(request: NewBotRequest) -> StarterDocument:
    """Write a first bot to a `.py` file, or to `bot.py` in a folder."""
    path = request.path if request.path.suffix == ".py" else request.path / "bot.py"
    game = game_class(request.game).name
    write_starter(path, game, request.force)
    return StarterDocument(path=str(path), game=game)
