"""A Swiss's table, or a knockout's bracket."""

from collections.abc import Iterator, Sequence
from typing import Any

from rich.console import Group
from rich.table import Table
from rich.tree import Tree

from arena.dashboards.style import heading, names, numbers, table, text
from tournaments.schedule.formats import SWISS, Stage, swiss_table, winner
from tournaments.schedule.tournament import Tournament


def stages(tournament: Tournament, drawn: Sequence[Stage]) -> Group:
    if tournament.format == SWISS:
        title = heading("Swiss", "a match or a bye is a point; each round's opponent is by number")
        return Group(title, swiss(tournament.labels, drawn))
    title = heading("Bracket", "each match above the two that led to it; a tie goes to the seed")
    last = len(drawn) - 1
    tops = [pair[0] for pair in drawn[last].pairs] + list(drawn[last].byes)
    return Group(title, *(branch(tournament.labels, drawn, last, bot) for bot in tops))


def matches(stage: Stage) -> Iterator[tuple[tuple[int, int], tuple[float, float] | None]]:
    for number, pair in enumerate(stage.pairs):
        yield pair, stage.scores[number] if stage.scores else None


def branch(labels: Sequence[str], drawn: Sequence[Stage], stage: int, bot: int) -> Tree:
    for pair, score in matches(drawn[stage]):
        if bot in pair:
            one, other = (f"{labels[each]} ({each + 1})" for each in pair)
            words = f"{one} meets {other}"
            if score:
                one, other = (other, one) if score[1] > score[0] else (one, other)
                words = f"{one} beats {other}, {max(score):g} to {min(score):g}"
            tree = Tree(text(words))
            tree.children = [branch(labels, drawn, stage - 1, each) for each in pair if stage]
            return tree
    return Tree(text(f"{labels[bot]} ({bot + 1}) has a bye", "dim"))


def swiss(labels: Sequence[str], drawn: Sequence[Stage]) -> Table:
    rows = swiss_table(len(labels), drawn)
    places = {bot: place for place, (bot, _) in enumerate(rows, 1)}
    cells = {bot: ["bye"] * len(drawn) for bot in places}
    for number, stage in enumerate(drawn):
        for pair, score in matches(stage):
            for side in (0, 1):
                lead = score[side] - score[1 - side] if score else None
                mark = "?" if lead is None else "+" if lead > 0 else "-" if lead < 0 else "="
                cells[pair[side]][number] = f"{mark}{places[pair[1 - side]]}"
    rounds = [numbers(f"R{number + 1}") for number in range(len(drawn))]
    grid = table([numbers("#"), names("Bot"), numbers("Points"), *rounds])
    for bot, points in rows:
        grid.add_row(str(places[bot]), text(labels[bot]), f"{points:g}", *cells[bot])
    return grid


def document(tournament: Tournament, drawn: Sequence[Stage]) -> dict[str, Any]:
    labels = tournament.labels
    best = winner(tournament.format, len(labels), drawn)
    return {
        "format": tournament.format,
        "stages": [
            {
                "matches": [
                    {"bots": [labels[bot] for bot in pair], "scores": score}
                    for pair, score in matches(stage)
                ],
                "byes": [labels[bot] for bot in stage.byes],
            }
            for stage in drawn
        ],
        "winner": None if best is None else labels[best],
    }
