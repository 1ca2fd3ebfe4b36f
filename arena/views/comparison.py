"""Two tournaments side by side."""

from collections.abc import Iterator

from arena.documents.tournaments.comparison import (
    ChangeDocument,
    ComparedBotDocument,
    ComparisonDocument,
)
from engine.display import Cell, Column, Panel, Words, figures
from engine.words import count

FEWEST_DEALS = 10  # for a verdict: a few deals can all change alike by chance
POOL_COLUMNS = Column("Tournament", "names"), Column("Game")
NOTE = "on the deals that both played, with 95% intervals"


def comparison_panels(found: ComparisonDocument) -> list[Panel]:
    names = found.first, found.second
    pools = Panel("", list(zip(names, found.pool_titles, strict=True)), POOL_COLUMNS)
    columns = [Column("Bot", "names"), *figures("Deals", *names, "Difference"), Column("")]
    scores = [row_of(each, each.score, "z.3f") for each in found.bots]
    wins = [row_of(each, each.group_wins, "z.1%") for each in found.bots if each.group_wins]
    return [
        pools,
        Panel("Score", scores, columns, NOTE),
        *([Panel("Group wins", wins, columns)] if wins else []),
    ]


def row_of(bot: ComparedBotDocument, change: ChangeDocument, form: str) -> list[Cell]:
    interval = "" if change.margin is None else f" +/- {change.margin:{form}}"
    return [
        bot.bot,
        f"{bot.deals:,}",
        format(change.first, form),
        format(change.second, form),
        f"{change.difference:+{form}}{interval}",
        verdict(change, bot.deals),
    ]


def verdict(change: ChangeDocument, deals: int) -> Words:
    if deals < FEWEST_DEALS:
        return Words("too few deals", "quiet")
    if change.difference == change.margin == 0:
        return Words("the same", "quiet")
    if change.margin is None or abs(change.difference) <= change.margin:
        return Words("not clear", "quiet")
    return Words("better" if change.difference > 0 else "worse", "clear")


def caveats(found: ComparisonDocument) -> Iterator[str]:
    """Yield whatever else than the rules may explain a difference."""
    for bot in found.bots:
        if not bot.is_same_bot:
            yield f"{bot.bot} has other code or options in {found.second}."
        for name, forfeits in zip((found.first, found.second), bot.forfeits, strict=True):
            if forfeits:
                yield f"{bot.bot} forfeited {count(forfeits, 'game')} in {name}, each for 0."
