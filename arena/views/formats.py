"""What a tournament's format adds to its standings: a Swiss table, a bracket, or a test."""

from collections.abc import Sequence
from typing import NamedTuple

from arena.documents.tournaments.tournament import SprtDocument, TournamentDocument
from engine.display import Column, Panel, Words, figures
from engine.words import count
from tournaments.ratings.sprt import BETTER, NO_BETTER, UNDECIDED
from tournaments.schedule.formats import KNOCKOUT, SWISS
from tournaments.schedule.seating import RIVALS

GAUGE_WIDTH = 30


class Branch(NamedTuple):
    line: Words
    below: Sequence["Branch"] = ()


class Outline(NamedTuple):
    """Lines under a heading, each of which may have more below it."""

    title: str
    note: str
    branches: Sequence[Branch]


def format_section(tournament: TournamentDocument) -> Panel | Outline | None:
    if isinstance(tournament, SprtDocument):
        return judgement(tournament, tournament.entrants[0])
    if tournament.stages and tournament.format == SWISS:
        return swiss_table(tournament)
    if tournament.stages and tournament.format == KNOCKOUT:
        return bracket(tournament)
    return None


def bracket(tournament: TournamentDocument) -> Outline:
    last = len(tournament.stages) - 1
    final = tournament.stages[last]
    tops = [match.bots[0] for match in final.matches] + final.byes
    note = "each match above the two that led to it; a tie goes to the seed"
    return Outline("Bracket", note, [branch(tournament, last, bot) for bot in tops])


def branch(tournament: TournamentDocument, stage: int, bot: str) -> Branch:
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
            earlier = [branch(tournament, stage - 1, each) for each in match.bots] if stage else []
            return Branch(Words(words), earlier)
    return Branch(Words(f"{seeded(bot)} has a bye", "quiet"))


def swiss_table(tournament: TournamentDocument) -> Panel:
    places = {bot: place for place, bot in enumerate(tournament.swiss_points, 1)}
    cells = {bot: ["bye"] * len(tournament.stages) for bot in places}
    for number, stage in enumerate(tournament.stages):
        for match in stage.matches:
            for own, other in (0, 1), (1, 0):
                mark = result_mark(match.scores[own] - match.scores[other]) if match.scores else "?"
                cells[match.bots[own]][number] = f"{mark}{places[match.bots[other]]}"
    rounds = [f"R{number + 1}" for number in range(len(tournament.stages))]
    rows = [
        (str(places[bot]), bot, f"{points:g}", *cells[bot])
        for bot, points in tournament.swiss_points.items()
    ]
    columns = [*figures("#"), Column("Bot", "names"), *figures("Points", *rounds)]
    note = "a match or a bye is a point; each round's opponent is by number"
    return Panel("Swiss", rows, columns, note)


def result_mark(lead: float) -> str:
    if lead == 0:
        return "="
    return "+" if lead > 0 else "-"


def gauge(test: SprtDocument) -> str:
    """Show where a test's log-likelihood ratio stands between its bounds."""
    lower, upper = test.bounds
    place = round(GAUGE_WIDTH * min(max((test.llr - lower) / (upper - lower), 0), 1))
    scale = f"{'-' * place}o{'-' * (GAUGE_WIDTH - place)}"
    return f"H0 {lower:.2f} |{scale}| {upper:.2f} H1   LLR {test.llr:+.2f}"


def judgement(test: SprtDocument, name: str) -> Outline:
    is_graded = isinstance(test, TournamentDocument) and test.seating == RIVALS.name
    unit = "deal" if is_graded else "pair"
    lack = f"it needs more {unit}s"
    if isinstance(test, TournamentDocument) and 2 * test.repeated_games > test.games:
        lack = "most of its games repeat others. Start a test with more --openings"
    verdict = {
        BETTER: f"H1 is accepted: {name} gains more than {test.elo0:g} Elo.",
        NO_BETTER: f"H0 is accepted: {name} gains less than {test.elo1:g} Elo.",
        UNDECIDED: f"Undecided: {lack}.",
    }[test.verdict]
    pairs = count(sum(test.counts), unit)
    terms = f"{test.elo0:g} against {test.elo1:g} {test.model} Elo, {pairs}"
    if test.adjust_luck:
        terms += ", less their luck"
    likelihood = f"{test.los:.1%}"
    if not 0.001 <= test.los <= 0.999:  # no number of games gives certainty
        likelihood = "over 99.9%" if test.los > 0.5 else "under 0.1%"
    gain = f"Elo {test.elo:+z.1f} +/- {test.margin:.1f}"
    if not is_graded and any(test.counts) and sum(test.counts) in (test.counts[0], test.counts[-1]):
        gain = f"Every game {'lost' if test.counts[0] else 'won'}, which fixes no Elo"
    spread = "Deals from all lost to all won" if is_graded else "Pairs from 0 points to 2"
    lines = [
        Words(gauge(test)),
        Words(f"{gain}, better with likelihood {likelihood}."),
        Words(f"{spread}: {', '.join(map(str, test.counts))}.", "quiet"),
        Words(verdict, "clear"),
    ]
    return Outline("Sequential test", terms, [Branch(line) for line in lines])
