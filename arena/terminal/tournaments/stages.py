"""A Swiss's table, or a knockout's bracket."""

from rich.console import Group
from rich.table import Table
from rich.tree import Tree

from arena.documents.tournaments.tournament import TournamentDocument
from arena.terminal.style import heading, names, numbers, table, text
from tournaments.schedule.formats import SWISS


def stages(tournament: TournamentDocument) -> Group:
    if tournament.format == SWISS:
        title = heading("Swiss", "a match or a bye is a point; each round's opponent is by number")
        return Group(title, swiss(tournament))
    title = heading("Bracket", "each match above the two that led to it; a tie goes to the seed")
    last = len(tournament.stages) - 1
    final = tournament.stages[last]
    tops = [match.bots[0] for match in final.matches] + final.byes
    return Group(title, *(branch(tournament, last, bot) for bot in tops))


def branch(tournament: TournamentDocument, stage: int, bot: str) -> Tree:
    """Return a bot's match in one stage of a knockout, above those that led to it."""

    def seeded(label: str) -> str:
        return f"{label} ({tournament.entrants.index(label) + 1})"

    for match in tournament.stages[stage].matches:
        if bot in match.bots:
            one, other = map(seeded, match.bots)
            words = f"{one} meets {other}"
            if scores := match.scores:
                if scores[1] > scores[0]:
                    one, other = other, one
                words = f"{one} beats {other}, {max(scores):g} to {min(scores):g}"
            tree = Tree(text(words))
            if stage:
                tree.children = [branch(tournament, stage - 1, each) for each in match.bots]
            return tree
    return Tree(text(f"{seeded(bot)} has a bye", "dim"))


def swiss(tournament: TournamentDocument) -> Table:
    places = {bot: place for place, bot in enumerate(tournament.swiss_points, 1)}
    cells = {bot: ["bye"] * len(tournament.stages) for bot in places}
    for number, stage in enumerate(tournament.stages):
        for match in stage.matches:
            for own, other in (0, 1), (1, 0):
                mark = result_mark(match.scores[own] - match.scores[other]) if match.scores else "?"
                cells[match.bots[own]][number] = f"{mark}{places[match.bots[other]]}"
    rounds = [numbers(f"R{number + 1}") for number in range(len(tournament.stages))]
    grid = table([numbers("#"), names("Bot"), numbers("Points"), *rounds])
    for bot, points in tournament.swiss_points.items():
        grid.add_row(str(places[bot]), text(bot), f"{points:g}", *cells[bot])
    return grid


def result_mark(lead: float) -> str:
    if lead == 0:
        return "="
    return "+" if lead > 0 else "-"
