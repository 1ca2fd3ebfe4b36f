"""What both a terminal and the site say of a contest's terms and its accounts."""

import io
from collections.abc import Sequence
from datetime import datetime

from arena.documents.contest.settings import ContestDocument, LinkDocument, PackageDocument
from engine.words import count, listing
from tournaments.files.csv_writer import write_rows
from tournaments.schedule.seating import SEATINGS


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
    reserve = ""
    if contest.reserve:
        reserve = f" Moves that overrun are paid from a reserve of {contest.reserve:g} s a game."
    return {
        "Game": " ".join([f"{contest.pool_title}.", *contest.departures]),
        **play_in_words(contest),
        "Deadline": deadline,
        "Limits": f"{contest.move_time:g} s of processor time a move, {contest.start_time:g} s to "
        f"start, and {contest.memory:,} MB of memory.{reserve}",
        "Libraries": libraries_in_words(contest),
        "Barred": barred,
        "Uploads": f"{contest.uploads_a_day:,} in any 24 hours, of up to {contest.entry_size} MB.",
        "Language models": models,
    }


def play_in_words(contest: ContestDocument) -> dict[str, str]:
    """Return what holds only for three or more rivals, or for random openings."""
    words = {}
    if SEATINGS[contest.seating].has_tables:
        words["Tables"] = (
            f"{contest.players} bots play each deal {contest.players} times, so that each has "
            "every seat. A bot is rated by which of the others it finishes above. One that "
            "forfeits comes last, and the others play on."
        )
    if contest.openings:
        words["Openings"] = (
            f"Each deal begins with {count(contest.openings, 'random move')}, the same for every "
            "seating. A bot is first asked after that."
        )
    return words


def libraries_in_words(contest: ContestDocument) -> str:
    named = [package_in_words(each) for each in contest.packages if each.is_named]
    words = f"Python {contest.python}, with {listing(named)}."
    if contest.any_package:
        return f"{words} Entries may also import whatever else is installed with them."
    if needed := [package_in_words(each) for each in contest.packages if not each.is_named]:
        words += f" With them {'comes' if len(needed) == 1 else 'come'} {listing(needed)}."
    return f"{words} No other can be imported."


def package_in_words(package: PackageDocument) -> str:
    return f"{package.name} {package.version or '(no longer installed)'}"


def links_csv(invitations: Sequence[LinkDocument]) -> str:
    """Return each person's link, for a mail merge."""
    out = io.StringIO()
    columns = ["name", "alias", "link", "author", "email", "team"]
    write_rows([each.to_dict() for each in invitations], columns, out)
    return out.getvalue()


def skipped_sentence(skipped: Sequence[str]) -> str:
    if not skipped:
        return ""
    return (
        f"These have accounts already, and get no link: {', '.join(skipped)}. "
        "If somebody else took one of those names with the join code, reset that account."
    )
