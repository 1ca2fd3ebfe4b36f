"""Submitted bots: their verdicts, the list of them, and each one's record."""

from collections.abc import Iterator, Sequence
from pathlib import PurePath

from rich.console import Group, RenderableType
from rich.table import Table
from rich.text import Text

from arena.documents.contest.entries import BotDocument, ContestantDocument, VerdictDocument
from arena.documents.contest.settings import OwnOutcomeDocument
from arena.terminal.plot import Plot
from arena.terminal.style import heading, lines, names, numbers, table, text
from arena.views.words import figure, local_time
from engine.words import printable
from tournaments.record import HIDDEN_REASON, score_line


def verdict_line(verdict: VerdictDocument) -> str:
    files = ", ".join([verdict.path, *(PurePath(each).name for each in verdict.files[1:])])
    who = f"{verdict.name}@{verdict.version}" if verdict.version else verdict.name
    author = verdict.author if verdict.author != verdict.name else ""
    about = "; ".join(filter(None, [author, "late" if verdict.late else ""]))
    whose = f"{who} ({about})" if about else who
    remark = f": {verdict.remark}" if verdict.remark else ""
    return printable(f"{verdict.status:10}{f'{whose} from ' if who else ''}{files}{remark}")


def contestants(bots: Sequence[ContestantDocument]) -> Table:
    grid = table([names("Name"), "Author", numbers("Version"), "Status", "Last submission failed"])
    for bot in bots:
        status = f"{bot.status}, late" if bot.versions and bot.versions[-1].late else bot.status
        if bot.team:
            status = f"in the team {bot.team}"
        elif bot.chosen:
            status += f", chose version {bot.chosen}"
        cells = [bot.name, bot.author, bot.version or "-", status, bot.rejection or ""]
        grid.add_row(*map(text, cells))
    return grid


def bot_record(bot: BotDocument) -> Group:
    parts: list[RenderableType] = [
        heading(bot.name, f"{bot.author}, {bot.status}" if bot.author else bot.status)
    ]
    if bot.alias:
        parts.append(text(f"Others see it as {bot.alias}."))
    if bot.members:
        parts.append(text(f"The team's members: {', '.join(bot.members)}."))
    if bot.team:
        parts.append(text(f"The entry of their team, {bot.team}, plays in place of their own."))
    if bot.rejection:
        parts.append(text(f"The last submission failed. {bot.rejection}", "red"))
    if bot.versions or bot.withdrawn:
        parts += ["", versions(bot)]
    if bot.ratings:
        parts += ["", ratings(bot)]
        for panel in career(bot):
            parts += ["", panel]
    if bot.games:
        parts += ["", heading("Latest games", ""), games(bot.games)]
    if bot.forfeited_games:
        parts += ["", heading("Latest forfeits", ""), *map(forfeit_line, bot.forfeited_games)]
    reasons = dict.fromkeys(
        f"Version {rating.version} {reason}."
        for rating in bot.ratings
        for reason in rating.forfeit_reasons
    )
    if reasons:
        parts += ["", heading("Forfeits", "the first reasons"), *map(text, reasons)]
    for game in bot.outputs:
        parts += ["", heading("What it printed", f"in game {game.id}"), lines(game.output)]
    return Group(*parts)


def versions(bot: BotDocument) -> Table:
    grid = table([numbers("Version"), "Submitted" if bot.is_submitted else "Since", "Hash", ""])
    for each in sorted([*bot.versions, *bot.withdrawn], key=lambda each: each.version):
        flags = "withdrawn" if each in bot.withdrawn else "", "late" if each.late else ""
        choice = "chosen for the final" if each.version == bot.chosen else ""
        remarks = [*filter(None, (*flags, choice)), *each.files]
        when = local_time(each.created, "%Y-%m-%d %H:%M")
        grid.add_row(str(each.version), when, text(each.hash), text(", ".join(remarks)))
    return grid


def ratings(bot: BotDocument) -> Table:
    grid = table([numbers("Version"), "Pool", *map(numbers, ("Elo", "+/-", "Games", "Forfeits"))])
    for rating in bot.ratings:
        grid.add_row(
            str(rating.version),
            text(rating.pool_title),
            figure(rating.elo, ".0f"),
            figure(rating.margin, ".0f"),
            f"{rating.games:,}",
            f"{rating.forfeits:,}",
        )
    return grid


def games(latest: Sequence[OwnOutcomeDocument]) -> Table:
    grid = table([numbers("Game"), numbers("Version"), "Result", "Scores"])
    for game in latest:
        outcome = f"{game.outcome}, in the final" if game.is_final else game.outcome
        cells = [game.id, game.version, outcome, score_line(game.bots, game.scores)]
        grid.add_row(*map(text, cells))
    return grid


def forfeit_line(game: OwnOutcomeDocument) -> Text:
    reason = next((each.reason for each in game.forfeits if each.seat == game.seat), HIDDEN_REASON)
    return text(f"Game {game.id}: version {game.version} {reason}.")


def career(bot: BotDocument) -> Iterator[Group]:
    """Yield its results and its charts, in the pool where its latest version has played most."""
    latest = bot.ratings[0]
    grid = table([names("Against"), numbers("Games"), numbers("Score")])
    for other, meetings in latest.head_to_head.items():
        grid.add_row(text(other), f"{meetings.games:,}", f"{meetings.mean_score:.1%}")
    yield Group(heading("Head to head", f"version {latest.version}, {latest.pool_title}"), grid)
    charts = {
        "versions, rated together": [
            each.elo for each in reversed(bot.ratings) if each.pool_key == latest.pool_key
        ],
        "tournaments in order, each on its own scale": [
            each.elo for each in bot.history if each.pool_key == latest.pool_key
        ],
    }
    for across, values in charts.items():
        line = [elo for elo in values if elo is not None]
        if len(line) > 1:
            yield Group(Plot({"Elo": line}, ".0f", across, height=7))
