"""Chooses the next games of a ladder, or of a run to a margin.

It is pure: it is told ratings, results and how long each took.
Owners take turns by the time that they have used. On its turn a bot plays the neighbour from whom
there is most to learn for the time. docs/reference/ratings.md gives the reasons.
"""

import math
from collections import Counter, deque
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from statistics import fmean, median

from tournaments.schedule.tables import spare_seats

PLACING_DEALS = 16
"""A version is new until it has played so many, and then has a provisional rating."""
FEWEST_DEALS = 50
"""After these, a version is settled once it is told apart from both its neighbours."""
MOST_DEALS = 400
NEIGHBOURS = 5  # on each side
HOUSE_EVERY = 10  # turns, one of which is against a house bot
LEAST_HEAD_START = 10.0  # seconds
TURN_SECONDS = 0.25
MOST_DEALS_A_TURN = 8
SWEEP_SECONDS = 0.25
LARGE_FIELD = 100  # more than a worker keeps running
START_ELO = 1500.0
ELO = 400 / math.log(10)


@dataclass(eq=False)
class LadderPlayer:
    """An owner's current version, or a house bot."""

    owner: str
    is_house: bool = False
    elo: float = START_ELO
    deals: int = 0
    deals_wanted: int = MOST_DEALS
    likely_pace: float = 0.05
    paces: deque[float] = field(default_factory=lambda: deque(maxlen=8))
    """The seconds that its latest deals took."""
    turns: int = 0
    deals_begun: int = 0
    """Those that are being played."""
    seconds_with: dict[str, float] = field(default_factory=dict)
    """What its turns have spent on each other owner."""

    @property
    def is_new(self) -> bool:
        return self.deals + self.deals_begun < PLACING_DEALS

    @property
    def is_settled(self) -> bool:
        return self.deals + self.deals_begun >= self.deals_wanted

    @property
    def pace(self) -> float:
        """The seconds that it needs for a deal. A slow bot is slow whoever it meets."""
        return max(1e-4, min(self.paces, default=self.likely_pace))

    def rate(self, elo: float | None, is_told_apart: bool) -> None:
        """Take a fit's rating, and whether that tells it apart from both its neighbours."""
        self.elo = self.elo if elo is None else elo
        self.deals_wanted = deals_to_settle(is_told_apart)

    def chance_against(self, other: "LadderPlayer") -> float:
        return 0.5 + math.tanh((self.elo - other.elo) / ELO / 2) / 2


def deals_to_settle(is_told_apart: bool) -> int:
    return FEWEST_DEALS if is_told_apart else MOST_DEALS


@dataclass(frozen=True)
class Turn:
    """Some deals at one table, on the first bot's time."""

    player: LadderPlayer
    rival: LadderPlayer
    deals: int
    seconds: float
    """As expected."""
    others: tuple[LadderPlayer, ...] = ()
    """In any seats beyond two. Only a house bot ever has more than one seat."""

    @property
    def table(self) -> tuple[LadderPlayer, ...]:
        return self.player, self.rival, *self.others

    @property
    def rivals(self) -> list[LadderPlayer]:
        """All but the first bot, once each."""
        return [each for each in dict.fromkeys(self.table) if each is not self.player]


class Pairing:
    def __init__(
        self,
        anchor: str | None,
        workers: int = 1,
        neighbours: int = NEIGHBOURS,
        settled_worth: float = 1.0,
        sweeps: bool = False,
        seats: int = 2,
    ) -> None:
        """`anchor` is the house bot that everyone meets first, which links them all.

        `settled_worth` is what a rival who needs no more games is worth, beside one who does.
        With `sweeps`, a large field's well-placed bots that have used much the same time go in the
        order of their ratings, so that most of their rivals' processes are still running.
        """
        self.players: dict[str, LadderPlayer] = {}
        """By owner."""
        self._anchor = anchor
        self.workers = workers
        self._neighbours = neighbours
        self._settled_worth = settled_worth
        self._sweeps = sweeps
        self.seats = seats
        self._at_once: Counter[str] = Counter()
        self._used: dict[str, float] = {}
        self._clock = 0.0
        """The least time used by any who want to play. Nobody saves up time by resting."""

    def enter(self, player: LadderPlayer) -> None:
        """A new version takes the old one's place, and meets its first rivals there."""
        if before := self.players.get(player.owner):
            player.elo = before.elo
        self.players[player.owner] = player

    def begin_turn(self, absent: Collection[str] = ()) -> Turn | None:
        """Return what to play next, or None if nothing can be, without the `absent` owners."""
        present = [each for each in self.players.values() if each.owner not in absent]
        wanting = [each for each in present if not each.is_settled]
        if not wanting:
            return None
        self._clock = min(map(self._time_used, wanting))
        head_start = 2 * PLACING_DEALS * median(each.pace for each in wanting)
        latest_start = self._clock + max(LEAST_HEAD_START, head_start)
        sweeps = self._sweeps and len(present) > LARGE_FIELD

        def place_in_queue(each: LadderPlayer) -> tuple[bool, float, float]:
            used = self._time_used(each)
            is_urgent = each.is_new and not each.is_house and used < latest_start
            if sweeps and each.deals >= FEWEST_DEALS:
                return not is_urgent, used - used % SWEEP_SECONDS, each.elo
            return not is_urgent, used, math.inf

        for player in sorted(filter(self._is_free, wanting), key=place_in_queue):
            if rivals := self._rivals_for(player, present):
                return self._begin(player, rivals)
        return None

    def end_turn(self, turn: Turn, scores: Sequence[float], seconds: float) -> None:
        """Take the player's mean score, from 0 to 1, on each deal that was played."""
        player = turn.player
        rivals = turn.rivals
        self._charge(turn, seconds - turn.seconds)
        for each in (player, *rivals):
            self._at_once[each.owner] -= 1
            each.deals_begun -= turn.deals
            if scores:
                each.paces.append(seconds / len(scores))
        for score in scores:  # a rough step, which serves until the next fit
            surprise = score - fmean(map(player.chance_against, rivals))
            for each in (player, *rivals):
                share = 1 if each is player else -1 / len(rivals)
                each.deals += 1
                each.elo += share * ELO * surprise / (0.15 + 0.15 * each.deals)

    def _time_used(self, player: LadderPlayer) -> float:
        return max(self._used.get(player.owner, 0.0), self._clock)

    def _is_free(self, player: LadderPlayer) -> bool:
        """No entry holds over half the workers, however slow it suddenly becomes."""
        return player.is_house or self._at_once[player.owner] < max(1, self.workers // 2)

    def _rivals_for(
        self, player: LadderPlayer, present: Sequence[LadderPlayer]
    ) -> list[LadderPlayer]:
        """Return who has each other seat, or nobody if the table must wait for one who is busy."""
        rivals: list[LadderPlayer] = []
        while len(rivals) < self.seats - 1:
            left = [each for each in present if each is not player and each not in rivals]
            if rival := self._rival_for(player, left, is_first=not rivals):
                rivals.append(rival)
            elif left or not rivals:
                return []
            else:
                house = [each for each in self.players.values() if each.is_house]
                rivals += spare_seats(house, [player, *rivals], self.seats)
                break
        return rivals

    def _rival_for(
        self, player: LadderPlayer, left: Sequence[LadderPlayer], is_first: bool
    ) -> LadderPlayer | None:
        if is_first and self._anchor and self._anchor != player.owner and not player.deals:
            return self.players[self._anchor]
        others = list(filter(self._is_free, left))
        others = [each for each in others if each.deals or each.is_house] or others
        if is_first and player.turns % HOUSE_EVERY == HOUSE_EVERY - 1:
            others = [each for each in others if each.is_house] or others
        others.sort(key=lambda each: each.elo)
        place = sum(each.elo < player.elo for each in others)
        near = others[max(0, place - self._neighbours) : place + self._neighbours]

        def worth(rival: LadderPlayer) -> float:
            chance = player.chance_against(rival)
            seconds = player.seconds_with.get(rival.owner, 0.0) + max(player.pace, rival.pace)
            share = self._settled_worth if rival.is_settled else 1.0
            return share * (chance * (1 - chance)) ** 2 / seconds

        return max(near, key=worth, default=None)

    def _begin(self, player: LadderPlayer, rivals: Sequence[LadderPlayer]) -> Turn:
        table = dict.fromkeys([player, *rivals])
        pace = max(each.pace for each in table)
        sure = min(each.deals for each in table) // PLACING_DEALS
        deals = max(1, min(int(TURN_SECONDS / pace), sure, MOST_DEALS_A_TURN))
        turn = Turn(player, rivals[0], deals, deals * pace, tuple(rivals[1:]))
        player.turns += 1
        self._used[player.owner] = self._time_used(player)
        self._charge(turn, turn.seconds)
        for each in table:
            self._at_once[each.owner] += 1
            each.deals_begun += deals
        return turn

    def _charge(self, turn: Turn, seconds: float) -> None:
        spent = turn.player.seconds_with
        for rival in turn.rivals:
            spent[rival.owner] = spent.get(rival.owner, 0.0) + seconds
        self._used[turn.player.owner] += seconds
