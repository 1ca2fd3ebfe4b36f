"""Who meets whom. Pure: each stage's pairs follow from the results of the stages before."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from engine.errors import UsageError, unknown

ROUND_ROBIN, GAUNTLET, SWISS, KNOCKOUT = FORMATS = "round-robin", "gauntlet", "swiss", "knockout"
STAGED = SWISS, KNOCKOUT
BYE = -1  # as an opponent

Pair = tuple[int, int]
Points = Mapping[tuple[int, int], tuple[float, int]]
"""By stage and entrant: the points scored, and the games played."""


@dataclass(frozen=True)
class Stage:
    pairs: Sequence[Pair]
    byes: Sequence[int] = ()
    scores: Sequence[tuple[float, float]] | None = None
    """For each pair, once all the stage's games are played."""


def checked_format(name: str, is_duel: bool) -> str:
    name = name.strip().casefold().replace("_", "-").replace(" ", "-")
    if name not in FORMATS:
        raise unknown("format", name, FORMATS)
    if name != ROUND_ROBIN and not is_duel:
        raise UsageError(
            f"The {name} format pairs opponents, and a co-operative game has none: every entrant "
            "plays the same deals. Leave `format` out, and choose a `seating`."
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


def first_pairs(format: str, entrants: int) -> Sequence[Pair]:
    if format == ROUND_ROBIN:
        return list(all_pairs(entrants))
    if format == GAUNTLET:
        return [(0, other) for other in range(1, entrants)]
    return next_stage(format, entrants, []).pairs


def draw(format: str, entrants: int, count: int, deals: int, points: Points) -> list[Stage]:
    """Return the stages of a Swiss or a knockout, up to the first that is unfinished."""
    stages: list[Stage] = []
    for number in range(count):
        stage = next_stage(format, entrants, stages)
        seen = [[points.get((number, bot), (0.0, 0)) for bot in pair] for pair in stage.pairs]
        if any(first[1] < 2 * deals for first, _ in seen):
            return [*stages, stage]
        stages.append(Stage(stage.pairs, stage.byes, [(a[0], b[0]) for a, b in seen]))
    return stages


def next_stage(format: str, entrants: int, before: Sequence[Stage]) -> Stage:
    if format == SWISS:
        return swiss_stage(entrants, before)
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


def swiss_stage(entrants: int, before: Sequence[Stage]) -> Stage:
    met = {frozenset(pair) for stage in before for pair in stage.pairs}
    met |= {frozenset((BYE, bot)) for stage in before for bot in stage.byes}

    def are_new(*pairs: Pair) -> bool:
        return not met & set(map(frozenset, pairs))

    left = [bot for bot, _ in swiss_table(entrants, before)]
    if entrants % 2:
        left.insert(0, BYE)
    pairs: list[Pair] = []
    while left:
        first = left.pop(0)
        if first == BYE:
            wishes = left[::-1]
        elif before:  # neighbours meet
            wishes = left
        else:  # all are level, so the top half meets the bottom half
            wishes = left[len(left) // 2 :]
        other = next((bot for bot in wishes if are_new((first, bot))), wishes[0])
        left.remove(other)
        if are_new((first, other)):
            pairs.append((first, other))
            continue
        # While each has met under half the field, some pair can swap partners with these two.
        place, swapped = next(
            (place, [(a, first), (b, other)])
            for place in reversed(range(len(pairs)))
            for a, b in (pairs[place], pairs[place][::-1])
            if are_new((a, first), (b, other))
        )
        pairs[place : place + 1] = swapped
    byes = [max(pair) for pair in pairs if BYE in pair]
    return Stage([pair for pair in pairs if BYE not in pair], byes)


def winner(format: str, entrants: int, stages: Sequence[Stage]) -> int | None:
    if not stages or stages[-1].scores is None:
        return None
    return swiss_table(entrants, stages)[0][0] if format == SWISS else bracket(entrants, stages)[0]
