"""A contest's terms, its ladder and its accounts, in words."""

from rich.console import Group, RenderableType
from rich.table import Table

from arena.documents.contest.settings import (
    ContestDocument,
    LadderDocument,
)
from arena.service.progress import Progress
from arena.terminal.style import heading, text
from arena.terminal.tables import Grid
from arena.views.contest import terms_in_words
from arena.views.standings import repeats, standings_table
from engine.words import count, duration, listing


def terms(contest: ContestDocument) -> Group:
    ways = "With the join code, or by a link." if contest.has_join_code else "Only by a link."
    lines = terms_in_words(contest) | {
        "House bots": f"{listing(contest.house_bots)}.",
        "Joining": ways,
        "Marking": " ".join(contest.marking),
    }
    if contest.allow_unconfined:
        lines["Confinement"] = "Entries run even where they cannot be confined."
    for title, value in {"Site": contest.url, "Models' server": contest.llm_url}.items():
        if value:
            lines[title] = value
    grid = Table.grid(padding=(0, 2))
    for title, words in lines.items():
        grid.add_row(text(title, "bold"), text(words))
    detail = ("private" if contest.private else "public") + (", paused" if contest.paused else "")
    return Group(heading(contest.title, detail), "", grid)


def progress_in_words(standings: LadderDocument) -> str:
    games = count(standings.games, "game")
    if standings.games < standings.scheduled:
        is_exact = not standings.is_open_ended
        games = str(Progress(standings.games, standings.scheduled, is_exact=is_exact))
    if standings.seconds_left is not None:
        games += f", about {duration(max(1.0, standings.seconds_left))} left"
    return f"{games}, {standings.state}"


def ladder_standings(standings: LadderDocument) -> Group:
    detail = f"{standings.pool_title}, {progress_in_words(standings)}"
    parts: list[RenderableType] = [
        heading(standings.title, detail),
        "",
        Grid(standings_table(standings)),
    ]
    if new := [row.bot for row in standings.standings if row.status == "new" and row.version]:
        parts.append(text(f"Too new to have a rating to go by: {listing(new)}.", "dim"))
    if remark := repeats(standings.games, standings.repeated_games):
        parts.append(text(remark, "dim"))
    if standings.seed:
        parts += ["", text(f"Seed: {standings.seed}")]
    return Group(*parts)
