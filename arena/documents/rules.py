"""Games, their rules, and the terms that they are played on."""

from dataclasses import asdict
from typing import Any, Self

from bots.catalog import default_line_up
from engine.catalog import departures, variant
from engine.game import Chapter, Game, Setup
from engine.options import show
from tournaments.document import Document, ScreenOnly
from tournaments.schedule.terms import Terms


class RulesDocument(Document):
    game: str | None
    """None for results that were rated from a file, as are the rules' version and the clock."""
    rules_version: int | None
    options: dict[str, Any]
    deck: str | None
    departures: list[str]
    """A sentence, if these rules contradict the game's authors."""


class TermsDocument(RulesDocument):
    move_time: float | None
    reserve: float | None
    openings: int = 0
    """How many random moves each deal begins with. It is left out if there are none."""
    seating: str
    partners: list[str]
    pool_title: ScreenOnly[str]


def rules_fields(setup: Setup) -> dict[str, Any]:
    return {
        "game": setup.name,
        "rules_version": setup.version,
        "options": dict(setup.options),
        "deck": setup.deck.origin if setup.deck else None,
        "departures": departures(setup),
    }


def terms_fields(terms: Terms) -> dict[str, Any]:
    return {
        **rules_fields(terms.setup),
        **vars(terms.clock),
        **({"openings": terms.openings} if terms.openings else {}),
        "seating": terms.seating.name,
        "partners": [bot.label for bot in terms.partners],
        "pool_title": str(terms),
    }


class CatalogEntry(Document):
    name: str
    title: str
    summary: str
    players: int
    is_cooperative: bool
    options: dict[str, Any]
    departures: list[str]
    presets: dict[str, dict[str, Any]]
    bots: list[str]
    """The built-in bots that play it, weakest first."""


def catalog_fields(game: Game) -> dict[str, Any]:
    return {
        "name": game.name,
        "title": game.title,
        "summary": game.summary,
        "players": game.players,
        "is_cooperative": game.is_cooperative,
        "options": game.options,
        "departures": departures(game.setup),
        "presets": game.presets,
        "bots": default_line_up(game),
    }


class FamilyEntry(Document):
    name: str
    title: str
    summary: str
    games: list[str]
    """Their whole names. None of them has been loaded."""


class CatalogDocument(Document):
    """`arena games`"""

    games: list[CatalogEntry]
    families: list[FamilyEntry]


class ChapterDocument(Document):
    title: str
    paragraphs: list[str]
    columns: list[str]
    rows: list[list[Any]]


class RulebookDocument(CatalogEntry):
    """`arena rules`"""

    chapters: list[ChapterDocument]
    variant: ScreenOnly[str]
    appendices: ScreenOnly[list[ChapterDocument]]

    @classmethod
    def of(cls, game: Game) -> Self:
        appendices = [*flavour_chapter(game), *options_chapter(game)]
        return cls(
            **catalog_fields(game),
            chapters=[ChapterDocument(**asdict(each)) for each in game.rulebook()],
            variant=variant(game.setup),
            appendices=[ChapterDocument(**asdict(each)) for each in appendices],
        )


class DeckFileDocument(Document):
    """`arena rules --export-deck`"""

    game: str
    deck: str


class PrintFileDocument(Document):
    """`arena rules --print`"""

    game: str
    file: str
    cards: int


def flavour_chapter(game: Game) -> list[Chapter]:
    rows = [(name, line) for _, name, line in game.setup.deck.flavours] if game.setup.deck else []
    return [Chapter("Flavour", (), ("Card", "Line"), rows)] if rows else []


def options_chapter(game: Game) -> list[Chapter]:
    rows = [
        (option.name, show(game.options[option.name]), option.accepts, option.meaning)
        for option in game.known_options
    ]
    how = f"Change one with --set KEY=VALUE, or several with --preset: {', '.join(game.presets)}."
    return [Chapter("Options", [how], ("Option", "Now", "Values", "Meaning"), rows)] if rows else []
