"""A sequential test: where its log-likelihood ratio stands between its bounds."""

from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

from rich.console import Group

from arena.dashboards.style import heading, text
from engine.words import count
from tournaments.ratings.sprt import BETTER, NO_BETTER, UNDECIDED, Sprt

WIDTH = 30


def gauge(test: Sprt, counts: Sequence[int]) -> str:
    llr, (lower, upper) = test.llr(counts), test.bounds
    place = round(WIDTH * min(max((llr - lower) / (upper - lower), 0), 1))
    return f"H0 {lower:.2f} |{'-' * place}o{'-' * (WIDTH - place)}| {upper:.2f} H1   LLR {llr:+.2f}"


def judgement(test: Sprt, counts: Sequence[int], name: str) -> Group:
    found = test.weigh(counts)
    verdict = {
        BETTER: f"H1 is accepted: {name} gains more than {test.elo0:g} Elo.",
        NO_BETTER: f"H0 is accepted: {name} gains less than {test.elo1:g} Elo.",
        UNDECIDED: "Undecided: it needs more pairs.",
    }[found.verdict]
    terms = f"{test.elo0:g} against {test.elo1:g} {test.model} Elo, {count(sum(counts), 'pair')}"
    return Group(
        heading("Sequential test", terms),
        text(gauge(test, counts)),
        text(
            f"Elo {found.elo:+.1f} +/- {found.margin:.1f}, better with likelihood {found.los:.1%}."
        ),
        text(f"Pairs from 0 points to 2: {', '.join(map(str, counts))}.", "dim"),
        text(verdict, "bold"),
    )


def document(test: Sprt, counts: Sequence[int]) -> dict[str, Any]:
    return {**asdict(test.weigh(counts)), **asdict(test), "bounds": test.bounds}
