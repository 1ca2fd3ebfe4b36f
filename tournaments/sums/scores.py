"""What each seat, and each entrant, made of one game."""

from collections.abc import Sequence
from typing import NamedTuple

from tournaments.record import GameSummary
from tournaments.schedule.seating import Seating


class Measured(NamedTuple):
    """A game's luck, in the fields of a `GameSummary`."""

    luck: float
    lucks: list[list[float]] | None = None


class Meeting(NamedTuple):
    """Two seats of a game among three or more rivals, compared."""

    seat: int
    other_seat: int
    result: float
    """The first's: 1, 0.5 or 0."""
    luck: float
    """What chance added to that."""


class Play(NamedTuple):
    """A game with no chance. An equal one is a repeat."""

    bots: tuple[str, ...]
    """For each seat. A partner goes by its number, and an excluded rival by nothing."""
    fingerprint: int


class Score(NamedTuple):
    """What one entrant made of one game."""

    bot: str
    other: str
    """Its opponent; in a group, the other entrant at the table, or itself if there was none."""
    seats: list[int]
    score: float
    luck: float
    """0 until it is measured."""
    forfeit: str | None
    meetings: Sequence[tuple[str, float, float]] = ()
    """Among three or more rivals, for each of its seats and each of another bot's: that bot, the
    result and its luck."""
    play: Play | None = None
    """Only the first of a game's scores has it."""


def luck_at(game: GameSummary, seat: int, seating: Seating) -> float:
    """Return what chance added to a seat's score, or 0 if that is not measured."""
    return game.lucks[seat][0] if game.lucks else seating.luck_at(seat, game.luck)


def meetings_in(game: GameSummary) -> list[Meeting]:
    """Compare each two seats of a game among three or more rivals."""
    seats = len(game.scores)
    # So scaled, a seat's leads over the others average its own luck.
    lucks = [luck * (seats - 1) / seats for _, luck in game.lucks] if game.lucks else [0.0] * seats
    return [
        Meeting(one, other, result, lucks[one] - lucks[other])
        for one, other, result in game.pair_results()
    ]


def scores_in(game: GameSummary, bots: Sequence[str | None], seating: Seating) -> list[Score]:
    """Return each entrant's score. `bots` says who had each seat, or None if it is not rated."""
    seats: dict[str, list[int]] = {}
    for seat, bot in enumerate(bots):
        if bot is not None:
            seats.setdefault(bot, []).append(seat)
    found = rivals_scores(game, seats, seating) if seating.has_tables else []
    for bot, own in () if found else seats.items():
        other = next((each for each in seats if each != bot), bot)
        forfeit = game.forfeit_at(own)
        # Its other seats must not profit from the substitute who took over one of them.
        score = sum([game.scores[seat] for seat in own]) / len(own) if forfeit is None else 0.0
        luck = seating.luck_at(own[0], game.luck)
        found.append(Score(bot, other, own, score, luck, forfeit.reason if forfeit else None))
    if game.fingerprint is not None and found:
        unrated = [""] * len(bots) if seating.has_tables else map(str, game.seats)
        seated = tuple([bot or name for bot, name in zip(bots, unrated, strict=True)])
        found[0] = found[0]._replace(play=Play(seated, game.fingerprint))
    return found


def rivals_scores(game: GameSummary, seats: dict[str, list[int]], seating: Seating) -> list[Score]:
    """A bot with several seats has their mean score, and is never compared with itself."""
    bot_at = {seat: bot for bot, own in seats.items() for seat in own}
    meetings: dict[str, list[tuple[str, float, float]]] = {bot: [] for bot in seats}
    for seat, other_seat, result, luck in meetings_in(game):
        one = bot_at.get(seat)
        other = bot_at.get(other_seat)
        if one is not None and other is not None and one != other:
            meetings[one].append((other, result, luck))
            meetings[other].append((one, 1 - result, -luck))
    found = []
    for bot, own in seats.items():
        forfeit = game.forfeit_at(own)
        score = sum([game.scores[seat] for seat in own]) / len(own)
        luck = sum([luck_at(game, seat, seating) for seat in own]) / len(own)
        reason = forfeit.reason if forfeit else None
        found.append(Score(bot, bot, own, score, luck, reason, meetings[bot]))
    return found
