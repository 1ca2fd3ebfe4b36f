"""A game's rules, cards and options, laid out for reading."""

from rich.console import Group, RenderableType

from arena.terminal.style import heading, table, text
from engine.catalog import departures, variant
from engine.game import Chapter, Game
from engine.options import show


def rulebook(game: Game) -> Group:
    parts: list[RenderableType] = [heading(game.title, variant(game.setup)), text(game.summary)]
    parts += [text(sentence, "yellow") for sentence in departures(game.setup)]
    for chapter in [*game.rulebook(), *flavour_chapter(game), *options_chapter(game)]:
        parts += ["", text(chapter.title, "bold cyan"), *map(text, chapter.paragraphs)]
        if chapter.rows:
            grid = table(chapter.columns)
            for row in chapter.rows:
                grid.add_row(*map(text, row))
            parts += ["", grid] if chapter.paragraphs else [grid]
    return Group(*parts)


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
