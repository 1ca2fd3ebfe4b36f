"""The forms that choose a game's rules."""

import re

from fastapi import UploadFile
from pydantic import BaseModel, Field

from arena.documents.play.site import Word
from arena.requests.play import Paper
from arena.service.play.site_seating import MOST_SEATS
from engine.deck import UploadedDeck


class RulesForm(BaseModel):
    game: Word
    size: int = Field(default=2, ge=1, le=MOST_SEATS)
    preset: Word = ""
    deck: UploadFile | None = None

    def read_deck(self) -> UploadedDeck | None:
        """Return the deck that was sent, if one was, under a name that is safe to show."""
        if not (self.deck and self.deck.filename):
            return None
        stem = re.sub(r"[^A-Za-z0-9_-]+", "-", self.deck.filename.rpartition(".")[0])[-40:]
        return UploadedDeck(f"{stem.strip('-') or 'deck'}.toml", self.deck.file.read())


class TableForm(RulesForm):
    others: Word
    friends: int = Field(default=0, ge=0, lt=MOST_SEATS)
    name: Word = ""
    guided: bool = False
    talk: bool = False


class PrintForm(RulesForm):
    paper: Paper = "a4"
    save_ink: bool = False
