"""A game's rules, cards and options, laid out for reading."""

from rich.console import Group, RenderableType

from arena.documents.rules import RulebookDocument
from arena.terminal.style import heading, table, text


def rulebook(game: RulebookDocument) -> Group:
    parts: list[RenderableType] = [heading(game.title, game.variant), text(game.summary)]
    parts += [text(sentence, "yellow") for sentence in game.departures]
    for chapter in [*game.chapters, *game.appendices]:
        parts += ["", text(chapter.title, "bold cyan"), *map(text, chapter.paragraphs)]
        if chapter.rows:
            grid = table(chapter.columns)
            for row in chapter.rows:
                grid.add_row(*map(text, row))
            parts += ["", grid] if chapter.paragraphs else [grid]
    return Group(*parts)
