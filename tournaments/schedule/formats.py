"""Who meets whom. Pure: each stage's pairs follow from the results of the stages before."""

from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations

from engine.errors import UsageError, unknown

ROUND_ROBIN, GAUNTLET, SWISS, KNOCKOUT = FORMATS = "round-robin", "gauntlet", "swiss", "knockout"
STAGED = SWISS, KNOCKOUT
BYE = -1  # as an opponent
TABLE = -2  # in a pair whose first is the place of a table of rivals in its round

Pair = tuple[int, int]
Points = Mapping[tuple[int, int], tuple[float, int]]
"""By stage and entrant: the points scored, and the games played."""
Begun = Sequence[Pair]
"""The matches of a stage that have games. They are always its first."""


@dataclass(frozen=True)
class Stage:
    pairs: Sequence[Pair]
    byes: Sequence[int] = ()
    scores: Sequence[tuple[float, float]] | None = None
    """For each pair, once all the stage's games are played."""


def checked_format(name: str, is_head_to_head: bool, seats: int = 2) -> str:
    name = name.strip().casefold().replace("_", "-").replace(" ", "-")
    if name not in FORMATS:
        raise unknown("format", name, FORMATS)
    if name != ROUND_ROBIN and not is_head_to_head:
        raise UsageError(
            f"The {name} format pairs opponents, and a co-operative game has none: every entrant "
            "plays the same deals. Leave `format` out, and choose a `seating`."
        )
    if name in STAGED and seats > 2:
        raise UsageError(
            f"The {name} format is for duels, and this game seats {seats}. "
            "Play a round robin or a gauntlet, with `margin` or `within` if the field is large."
        )
    return name


def stage_count(format: str, entrants: int, rounds: int | None) -> int:
    if rounds is not None and format != SWISS:
        raise UsageError("`rounds` is for the swiss format.")
    # Up to half the field, pairs with no rematch can always be found.
    most = 3 if entrants in (3, 4) else (entrants + 1) // 2
    if rounds is not None and not 1 <= rounds <= most:
        raise UsageError(
            f"A Swiss of {entrants} bots has 1 to {most} rounds. For more, play a round robin."
        )
    if format not in STAGED:
        return 1
    return rounds or (entrants - 1).bit_length()


def pair_count(format: str, entrants: int, stages: int) -> int:
    if format == ROUND_ROBIN:
        return entrants * (entrants - 1) // 2
    return stages * (entrants // 2) if format == SWISS else entrants - 1


def all_pairs(count: int, with_self: bool = False) -> Iterator[Pair]:
    """Yield every pair, so that a further entrant's pairings come after everyone else's."""
    for second in range(count):
        for first in range(second + 1 if with_self else second):
            yield first, second


def place_of_pair(format: str, pair: Pair) -> int:
    """Return where a pair stands among a round robin's or a gauntlet's."""
    first, second = pair
    return second - 1 if format == GAUNTLET else second * (second - 1) // 2 + first


def rings(places: Sequence[int]) -> Iterator[list[Pair]]:
    """Yield every pair, in groups that each give every entrant the same number of games.

    Round a table, each meets its neighbours, then those who sit two away, and so on.
    """
    size = len(places)
    for gap in range(1, size // 2 + 1):
        met = [(places[seat], places[(seat + gap) % size]) for seat in range(size)]
        yield list(dict.fromkeys((min(pair), max(pair)) for pair in met))


def first_pairs(format: str, entrants: int) -> Sequence[Pair]:
    if format == ROUND_ROBIN:
        return list(all_pairs(entrants))
    if format == GAUNTLET:
        return [(0, other) for other in range(1, entrants)]
    return next_stage(format, entrants, [], ()).pairs


def draw(
    format: str, entrants: int, count: int, deals: int, points: Points, begun: Sequence[Begun] = ()
) -> list[Stage]:
    """Return the stages of a Swiss or a knockout, up to the first that is unfinished."""
    stages: list[Stage] = []
    for number in range(count):
        stage = next_stage(format, entrants, stages, begun[number] if begun else ())
        seen = [[points.get((number, bot), (0.0, 0)) for bot in pair] for pair in stage.pairs]
        if any(first[1] < 2 * deals for first, _ in seen):
            return [*stages, stage]
        stages.append(Stage(stage.pairs, stage.byes, [(a[0], b[0]) for a, b in seen]))
    return stages


def next_stage(format: str, entrants: int, before: Sequence[Stage], begun: Begun) -> Stage:
    if format == SWISS:
        return swiss_stage(entrants, before, begun)
    line = bracket(entrants, before)
    both = [(min(pair), max(pair)) for pair in zip(line[::2], line[1::2], strict=True)]
    return Stage([(a, b) for a, b in both if b < entrants], [a for a, b in both if b >= entrants])


def bracket(entrants: int, before: Sequence[Stage]) -> list[int]:
    """Who is still in, from top to bottom. Places past the last entrant are byes."""
    line = [0]
    while len(line) < entrants:  # so that the best seeds meet last
        line = [place for seed in line for place in (seed, 2 * len(line) - 1 - seed)]
    for stage in before:
        # A tie goes to the better seed.
        results = zip(stage.pairs, stage.scores or (), strict=True)
        through = {*stage.byes, *(pair[score[1] > score[0]] for pair, score in results)}
        line = [bot for bot in line if bot in through]
    return line


def without(stages: Sequence[Stage], excluded: frozenset[int]) -> list[Stage]:
    """Return a Swiss's stages less some entrants. Whoever met one of them has a bye instead."""
    found = []
    for stage in stages:
        kept = [n for n, pair in enumerate(stage.pairs) if excluded.isdisjoint(pair)]
        dropped = [bot for pair in stage.pairs if not excluded.isdisjoint(pair) for bot in pair]
        byes = sorted(bot for bot in [*stage.byes, *dropped] if bot not in excluded)
        scores = None if stage.scores is None else [stage.scores[n] for n in kept]
        found.append(Stage([stage.pairs[n] for n in kept], byes, scores))
    return found


def swiss_table(entrants: int, stages: Sequence[Stage]) -> list[tuple[int, float]]:
    """Each entrant's match points, best first. A bye is a win; opponents' points break ties."""
    wins = dict.fromkeys(range(entrants), 0.0)
    finished = [stage for stage in stages if stage.scores is not None]
    for stage in finished:
        for bot in stage.byes:
            wins[bot] += 1
        for (one, other), (own, theirs) in zip(stage.pairs, stage.scores or (), strict=True):
            result = 0.5 if own == theirs else float(own > theirs)
            wins[one] += result
            wins[other] += 1 - result
    faced: Counter[int] = Counter()
    for one, other in (pair for stage in finished for pair in stage.pairs):
        faced.update({one: int(2 * wins[other]), other: int(2 * wins[one])})
    return sorted(wins.items(), key=lambda row: (-row[1], -faced[row[0]]))


def swiss_stage(entrants: int, before: Sequence[Stage], begun: Begun) -> Stage:
    """Pair a round. Matches that have begun stand, whichever release drew them."""
    pairs = list(begun)
    if not before:  # all are level, so the top half meets the bottom half
        pairs = [(bot, bot + entrants // 2) for bot in range(entrants // 2)]
    elif len(begun) < entrants // 2:
        table = swiss_table(entrants, before)
        pairs = best_matching(table, before)
        if pairs[: len(begun)] != list(begun):
            taken = {bot for pair in begun for bot in pair}
            pairs = [*begun, *best_matching([row for row in table if row[0] not in taken], before)]
    return Stage(pairs, sorted(set(range(entrants)).difference(*pairs)))


def best_matching(table: Sequence[tuple[int, float]], before: Sequence[Stage]) -> list[Pair]:
    """Pair a table's bots with no rematch, so that their gaps in points have the least squares.

    Among such pairings, neighbours meet. The bye goes first, as low as it can, and never
    twice to one bot.
    """
    from rustworkx import PyGraph, max_weight_matching

    met = {pair for stage in before for pair in stage.pairs}
    met |= {(bot, BYE) for stage in before for bot in stage.byes}
    rows = [*table, (BYE, 0.0)] if len(table) % 2 else table
    half_point = len(rows) ** 3  # which outweighs every gap in places
    bye = half_point * len(rows) * (2 * len(before) + 1) ** 2  # which outweighs all of those
    costs = {
        (high, low): bye * (low - high)
        if other == BYE
        else half_point * round(2 * (own - theirs)) ** 2 + (low - high) ** 2
        for (high, (one, own)), (low, (other, theirs)) in combinations(enumerate(rows), 2)
        if (one, other) not in met and (other, one) not in met
    }
    dearest = max(costs.values()) + 1
    graph: PyGraph[None, int] = PyGraph()
    graph.extend_from_weighted_edge_list([(*pair, dearest - cost) for pair, cost in costs.items()])
    matching = sorted(map(sorted, max_weight_matching(graph, True, int)))
    return [(rows[high][0], rows[low][0]) for high, low in matching if rows[low][0] != BYE]


def winner(
    format: str, entrants: int, stages: Sequence[Stage], excluded: Collection[int] = ()
) -> int | None:
    if not stages or stages[-1].scores is None:
        return None
    if format == SWISS:
        best = [bot for bot, _ in swiss_table(entrants, stages)]
    else:
        best = bracket(entrants, stages)[:1]
    return next((bot for bot in best if bot not in excluded), None)
