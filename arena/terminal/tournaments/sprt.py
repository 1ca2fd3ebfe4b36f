"""A sequential test: where its log-likelihood ratio stands between its bounds."""

from rich.console import Group

from arena.documents.tournaments.tournament import SprtDocument
from arena.terminal.style import heading, text
from engine.words import count
from tournaments.ratings.sprt import BETTER, NO_BETTER, UNDECIDED

WIDTH = 30


def gauge(test: SprtDocument) -> str:
    llr, (lower, upper) = test.llr, test.bounds
    place = round(WIDTH * min(max((llr - lower) / (upper - lower), 0), 1))
    return f"H0 {lower:.2f} |{'-' * place}o{'-' * (WIDTH - place)}| {upper:.2f} H1   LLR {llr:+.2f}"


def judgement(test: SprtDocument, name: str) -> Group:
    verdict = {
        BETTER: f"H1 is accepted: {name} gains more than {test.elo0:g} Elo.",
        NO_BETTER: f"H0 is accepted: {name} gains less than {test.elo1:g} Elo.",
        UNDECIDED: "Undecided: it needs more pairs.",
    }[test.verdict]
    pairs = count(sum(test.counts), "pair")
    terms = f"{test.elo0:g} against {test.elo1:g} {test.model} Elo, {pairs}"
    if test.adjust_luck:
        terms += ", less their luck"
    likelihood = f"{test.los:.1%}"
    if not 0.001 <= test.los <= 0.999:  # no number of games gives certainty
        likelihood = "over 99.9%" if test.los > 0.5 else "under 0.1%"
    gain = f"Elo {test.elo:+z.1f} +/- {test.margin:.1f}"
    if any(test.counts) and sum(test.counts) in (test.counts[0], test.counts[-1]):
        gain = f"Every game {'lost' if test.counts[0] else 'won'}, which fixes no Elo"
    return Group(
        heading("Sequential test", terms),
        text(gauge(test)),
        text(f"{gain}, better with likelihood {likelihood}."),
        text(f"Pairs from 0 points to 2: {', '.join(map(str, test.counts))}.", "dim"),
        text(verdict, "bold"),
    )
