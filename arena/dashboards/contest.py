"""Submitted bots, on screen and as JSON."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict
from typing import Any

from rich.console import Group, RenderableType
from rich.table import Table

from arena.dashboards import documents
from arena.dashboards.plot import Plot
from arena.dashboards.style import figure, heading, lines, names, numbers, table, text
from engine.words import printable
from tournaments.contest.dossier import Dossier
from tournaments.contest.submit import Verdict
from tournaments.store import Contestant


def verdict_line(verdict: Verdict) -> str:
    who = f"{verdict.name}@{verdict.version}" if verdict.version else str(verdict.path)
    return printable(f"{verdict.status:10}{who}{f': {verdict.remark}' if verdict.remark else ''}")


def verdict_document(verdict: Verdict) -> dict[str, Any]:
    return asdict(verdict) | {"path": str(verdict.path)}


def contestants(people: Sequence[Contestant]) -> Table:
    grid = table([names("Name"), "Author", numbers("Version"), "Status", "Last submission failed"])
    for each in people:
        version = str(len(each.versions) or "-")
        grid.add_row(
            *map(text, [each.name, each.author, version, each.status, each.rejection or ""])
        )
    return grid


def contestant_document(of: Contestant) -> dict[str, Any]:
    return {
        "name": of.name,
        "author": of.author,
        "status": of.status,
        "version": len(of.versions) or None,
        "rejection": of.rejection,
        "versions": [
            {"version": each.number, "hash": each.digest, "created": each.created.isoformat()}
            for each in of.versions
        ],
    }


def dossier(of: Dossier) -> Group:
    person = of.contestant
    parts: list[RenderableType] = [
        heading(person.name, ", ".join(filter(None, [person.author, person.status])))
    ]
    if person.rejection:
        parts.append(text(f"The last submission failed. {person.rejection}", "red"))
    versions = table([numbers("Version"), "Submitted" if person.is_submitted else "Since", "Hash"])
    for each in person.versions:
        versions.add_row(
            str(each.number), f"{each.created.astimezone():%Y-%m-%d %H:%M}", each.digest
        )
    ratings = table(
        [numbers("Version"), "Pool", *map(numbers, ("Elo", "95%", "Games", "Forfeits"))]
    )
    reasons: dict[str, None] = {}
    for rating in of.ratings:
        row = rating.standing
        interval = f"{figure(row.low, '.0f')} to {figure(row.high, '.0f')}"
        counts = f"{row.games:,}", f"{row.forfeits:,}"
        ratings.add_row(
            str(rating.version), text(rating.terms), figure(row.elo, ".0f"), interval, *counts
        )
        reasons |= {f"Version {rating.version} {reason}.": None for reason in row.forfeit_reasons}
    for grid in (versions, ratings):
        parts += ["", grid] if grid.row_count else []
    for panel in career(of):
        parts += ["", panel]
    if reasons:
        parts += ["", heading("Forfeits", "the first reasons"), *map(text, reasons)]
    for game, output in of.outputs:
        parts += ["", heading("What it printed", f"in game {game}"), lines(output)]
    return Group(*parts)


def career(of: Dossier) -> Iterator[Group]:
    """In the pool where its latest version has played most."""
    if not of.ratings:
        return
    latest = of.ratings[0]
    grid = table([names("Against"), numbers("Games"), numbers("Score")])
    for other, (games, mean) in latest.head_to_head.items():
        grid.add_row(text(other), f"{games:,}", f"{mean:.1%}")
    yield Group(heading("Head to head", f"version {latest.version}, {latest.terms}"), grid)
    same = [each for each in reversed(of.ratings) if each.terms == latest.terms]
    charts = {
        "versions, rated together": [each.standing.elo for each in same],
        "tournaments in order, each on its own scale": [
            each.elo for each in of.history if each.pool == latest.terms.key
        ],
    }
    for across, values in charts.items():
        if len(line := [elo for elo in values if elo is not None]) > 1:
            yield Group(Plot({"Elo": line}, ".0f", across, height=7))


def dossier_document(of: Dossier) -> dict[str, Any]:
    ratings = [
        {
            "version": each.version,
            **documents.terms(each.terms),
            **documents.standing(each.standing),
            "head_to_head": {
                other: {"games": games, "mean_score": mean}
                for other, (games, mean) in each.head_to_head.items()
            },
        }
        for each in of.ratings
    ]
    outputs = [{"id": game, "output": output} for game, output in of.outputs]
    history = [
        {"tournament": each.tournament, "created": each.created.isoformat(), "elo": each.elo}
        for each in of.history
    ]
    more = {"ratings": ratings, "history": history, "outputs": outputs}
    return contestant_document(of.contestant) | more
