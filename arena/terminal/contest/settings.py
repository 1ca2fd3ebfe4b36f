"""A contest's terms, its ladder and its accounts, in words."""

import io
from collections.abc import Sequence
from datetime import datetime

from rich.console import Group, RenderableType
from rich.table import Table

from arena.documents.contest.settings import (
    ContestDocument,
    LadderDocument,
    LinkDocument,
    UserDocument,
)
from arena.terminal.style import heading, names, table, text
from arena.terminal.tables import Grid
from arena.views.standings import standings_table
from engine.words import count, listing
from tournaments.files.csv_writer import write_marks


def terms_in_words(contest: ContestDocument) -> dict[str, str]:
    """Return a sentence or two on each of the terms that an entrant must know, by its heading."""
    deadline = "There is none yet."
    if contest.deadline:
        moment = datetime.fromisoformat(contest.deadline)
        deadline = f"{moment.day} {moment:%b %Y, %H:%M} {contest.time_zone or 'UTC'}."
    bans = [] if contest.allow_network else ["the network"]
    if contest.no_builtins:
        bans += ["the built-in bots", "the shipped models"]
    barred = f"{listing(bans).capitalize()}." if bans else "Nothing."
    if contest.no_builtins and contest.own_models:
        barred += " A model that you trained is allowed."
    models = "They are not taken."
    if contest.takes_language_models:
        calls = count(contest.llm_calls, "call")
        models = f"Each entrant has {calls} on the ladder, to {contest.llm_model or 'any model'}."
    return {
        "Game": " ".join([f"{contest.pool_title}.", *contest.departures]),
        "Deadline": deadline,
        "Limits": f"{contest.move_time:g} s of processor time a move, {contest.start_time:g} s to "
        f"start, and {contest.memory:,} MB of memory.",
        "Barred": barred,
        "Uploads": f"{contest.uploads_a_day:,} in any 24 hours.",
        "Language models": models,
    }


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


def progress_of(standings: LadderDocument) -> str:
    games = count(standings.games, "game")
    if standings.games < standings.scheduled:
        games = f"{standings.games:,} of {count(standings.scheduled, 'game')}"
    return f"{games}, {standings.state}"


def rungs(standings: LadderDocument) -> Group:
    detail = f"{standings.pool_title}, {progress_of(standings)}"
    parts: list[RenderableType] = [
        heading(standings.title, detail),
        "",
        Grid(standings_table(standings)),
    ]
    if new := [row.bot for row in standings.standings if row.status == "new" and row.version]:
        parts.append(text(f"Too new to have a rating to go by: {listing(new)}.", "dim"))
    if standings.seed:
        parts += ["", text(f"Seed: {standings.seed}")]
    return Group(*parts)


def users(accounts: Sequence[UserDocument]) -> Table:
    grid = table([names("Name"), names("Alias"), "Role", "Status"])
    for each in accounts:
        status = "active" if each.has_password else "no password yet"
        role = "organiser" if each.organiser else "entrant"
        grid.add_row(
            text(each.name), text(each.alias), role, "disabled" if each.disabled else status
        )
    return grid


def links_csv(invitations: Sequence[LinkDocument]) -> str:
    """Return each person's link, for a mail merge."""
    out = io.StringIO()
    write_marks([each.to_dict() for each in invitations], ["name", "alias", "link"], out)
    return out.getvalue()


def skipped_sentence(skipped: Sequence[str]) -> str:
    if not skipped:
        return ""
    return (
        f"These have accounts already, and get no link: {', '.join(skipped)}. "
        "If somebody else took one of those names with the join code, reset that account."
    )
