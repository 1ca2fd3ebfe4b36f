"""A player's ladders and private ratings, and the settling of the challenges that move them."""

import threading
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import UTC, datetime, timedelta

from arena.service.play.site_seating import rungs_of, usual_game
from arena.service.play.site_table import stored_table
from arena.service.tournaments.luck import luck_by_seat
from arena.service.workspace import Workspace
from engine.errors import DeckError, NotFound, UsageError
from engine.game import Game
from engine.outcome import share_of_win
from tournaments.ratings.levels import LEVELS, LevelRatings, load_level_ratings
from tournaments.ratings.pools import tally_pool
from tournaments.record import GameSummary
from tournaments.schedule.terms import USUAL_CLOCK, casual_terms
from tournaments.store.site.challenges import Challenge, RungSums, Settlement
from tournaments.sums.pool import Entrant, Pool, Sums
from tournaments.sums.scores import scores_in

ME = "me"
GRAPHED = 30  # games
SETTLED_AFTER = 10  # games; before that, one more moves a rating a long way
A_WEEK = timedelta(days=7)
ONE_SETTLER = threading.Lock()  # each rating follows from those before it


@dataclass(frozen=True)
class Rung:
    name: str
    """A level, or a preset."""
    title: str
    elo: int | None
    is_beaten: bool
    is_open: bool


@dataclass(frozen=True)
class Climb:
    """How far someone is up one game's ladder."""

    game: Game
    rungs: list[Rung]

    @property
    def beaten(self) -> int:
        return sum(each.is_beaten for each in self.rungs)

    @property
    def next(self) -> Rung:
        """The highest that is open and unbeaten, or the top."""
        unbeaten = [each for each in self.rungs if each.is_open and not each.is_beaten]
        return (unbeaten or self.rungs)[-1]


@dataclass(frozen=True)
class Rating:
    history: list[int]
    """After each of the latest games, oldest first."""
    this_week: int | None
    """The change in seven days. None with nothing to compare."""

    @property
    def elo(self) -> int:
        return self.history[-1]

    @property
    def is_provisional(self) -> bool:
        return len(self.history) < SETTLED_AFTER


def load_climb(workspace: Workspace, key: str, game: Game) -> Climb | None:
    """Return a player's place on a game's ladder. A rung opens once the one below is beaten."""
    titles = rungs_of(game)
    if not titles:
        return None
    beaten = beaten_in(workspace.store.challenges.sums(key, game.name))
    top = max((place for place, name in enumerate(titles) if name in beaten), default=-1)
    levels = scale_of(game)
    rungs = []
    for place, (name, title) in enumerate(titles.items()):
        elo = levels.elo_of(name) if levels else None
        rungs.append(Rung(name, title, elo, name in beaten, is_open=place <= top + 1))
    return Climb(game, rungs)


def beaten_in(sums: Sequence[RungSums]) -> set[str]:
    return {each.rung for each in sums if each.best >= 1}


def load_rating(workspace: Workspace, key: str, game: Game) -> Rating | None:
    challenges = workspace.store.challenges
    latest = challenges.ratings(key, game.name, GRAPHED)
    if not latest:
        return None
    history = [rating for _, rating in latest]
    week_ago = datetime.now(UTC) - A_WEEK
    then = challenges.rating_at(key, game.name, week_ago)
    has_moved = len(latest) > 1 and latest[-1][0] > week_ago
    return Rating(history, history[-1] - then if has_moved else None)


def scale_of(game: Game) -> LevelRatings | None:
    """Return the levels' ratings, if they apply to these rules and cover the ladder."""
    levels = load_level_ratings(game.name)
    if levels is None or levels.terms != casual_terms(game, USUAL_CLOCK).key:
        return None
    return levels if all(LEVELS.get(rung) in levels.elo for rung in rungs_of(game)) else None


def fit_rating(game: Game, played: Sequence[RungSums]) -> int | None:
    """Return the rating that the terminal would give to someone with just these games."""
    levels = scale_of(game)
    if levels is None or not played:
        return None
    terms = casual_terms(game, USUAL_CLOCK)
    sums = Sums(terms.seating)
    for each in played:  # the fit goes by means, so one game stands for all that are alike
        bots = [levels.bots[LEVELS[each.rung]]] * 2
        bots[each.seat] = ME
        scores = [1 - each.score / each.games] * 2
        scores[each.seat] = each.score / each.games
        mean = GameSummary(0, (0, 1), scores, (), {}, (), (), luck=each.luck / each.games)
        sums.deals.add(scores_in(mean, bots, terms.seating), each.games)
    tally = tally_pool(Pool(terms, [Entrant(ME, ME, None, is_person=True)], sums))
    elo = next(row.elo for row in tally.standings().rows if row.bot == ME)
    return None if elo is None else round(elo)


def settle(workspace: Workspace, **alike: str) -> None:
    """Enter the results of the finished challenges of a `player`, or of a `day`.

    Whatever shows a record does this first. So no move waits for it, and no loss is missed.
    """
    challenges = workspace.store.challenges
    if not challenges.unsettled(**alike):
        return
    with ONE_SETTLER:
        for challenge in challenges.unsettled(**alike):
            with suppress(NotFound, UsageError, DeckError):  # its rules are no longer installed
                challenges.settle(challenge.code, settlement_of(workspace, challenge))


def settlement_of(workspace: Workspace, challenge: Challenge) -> Settlement:
    record = stored_table(workspace, challenge.code).game.record
    game = record.game
    score = share_of_win(challenge.seat, record.scores, record.result, game.is_cooperative)
    if challenge.help or not challenge.rung:
        return Settlement(score)
    challenges = workspace.store.challenges
    earlier = challenges.sums(challenge.player, game.name)
    is_first_win = score >= 1 and challenge.rung not in beaten_in(earlier)
    settlement = Settlement(score, is_first_win=is_first_win)
    if scale_of(game) is None:
        return settlement
    luck = (luck_by_seat(record) or [0.0])[0]
    latest = RungSums(challenge.rung, challenge.seat, 1, score, luck, score)
    rating = fit_rating(game, [*earlier, latest])
    before = challenges.ratings(challenge.player, game.name, 1)
    change = rating - before[0][1] if before and rating is not None else None
    return replace(settlement, luck=luck, rating=rating, change=change)


def refit(workspace: Workspace, key: str) -> None:
    """Bring a player's ratings up to date, after two records were joined."""
    challenges = workspace.store.challenges
    with ONE_SETTLER:
        for name in challenges.rated_games(key):
            with suppress(NotFound):  # it is no longer installed
                rating = fit_rating(usual_game(name), challenges.sums(key, name))
                if rating is not None:
                    challenges.correct_rating(key, name, rating)
