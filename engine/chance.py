"""Random numbers (splitmix64) that come out the same compiled or not, on any platform."""

import operator
from typing import Final, SupportsIndex, final

from mypy_extensions import i64, mypyc_attr, u64

# Compiled arithmetic wraps by itself; the mask makes uncompiled arithmetic agree with it.
MASK: Final[u64] = 0xFFFFFFFFFFFFFFFF
GAMMA: Final[u64] = 0x9E3779B97F4A7C15
MIX_1: Final[u64] = 0xBF58476D1CE4E5B9
MIX_2: Final[u64] = 0x94D049BB133111EB


def to_seed(number: SupportsIndex) -> u64:
    """Any integer as a seed: negative, huge or NumPy's."""
    return u64(operator.index(number) % (1 << 64))


def mix(bits: u64) -> u64:
    bits = ((bits ^ (bits >> 30)) * MIX_1) & MASK
    bits = ((bits ^ (bits >> 27)) * MIX_2) & MASK
    return bits ^ (bits >> 31)


def branch(seed: u64, occasion: i64) -> u64:
    """A seed of its own for each numbered occasion (0 or more)."""
    return mix((mix(seed) + GAMMA * u64(occasion + 1)) & MASK)


def scale(bits: u64, count: i64) -> i64:
    """Random bits as a number below `count`, which must be under 2**32."""
    return i64(((bits >> 32) * u64(count)) >> 32)


@final
@mypyc_attr(acyclic=True)
class Rng:
    """A stream of random numbers."""

    def __init__(self, seed: u64) -> None:
        self.bits: u64 = seed

    def next(self) -> u64:
        self.bits = (self.bits + GAMMA) & MASK
        return mix(self.bits)

    def below(self, count: i64) -> i64:
        return scale(self.next(), count)


@mypyc_attr(allow_interpreted_subclasses=True)
class Luck:
    """Every shuffle and roll of one deal, fixed in advance.

    Each is looked up by its occasion, not taken from a shared stream, so one more roll in one game
    of a pair changes nothing else, and twin games stay alike.
    """

    def __init__(self, seed: u64) -> None:
        self.seed: u64 = seed

    def shuffler(self, occasion: i64) -> Rng:
        return Rng(branch(self.seed, 2 * occasion))

    def roll(self, occasion: i64, sides: i64) -> i64:
        """A whole number from 1 to `sides`."""
        return 1 + scale(branch(self.seed, 2 * occasion + 1), sides)

    def roll_for(self, occasion: i64, sides: i64, needed: i64) -> i64:
        """A roll of which it matters only whether it hits, by being `needed` or less."""
        return self.roll(occasion, sides)


@final
class OtherLuck(Luck):
    """One of `parts` other ways that chance might fall. `parts` is 1, or a prime number.

    Each is as random as any `Luck`. Between them they cover every roll evenly, so a mean over
    them is far steadier than one over as many unrelated seeds.

    With `misses`, so many calls of `roll_for` miss, and the next one hits. `weight` becomes the
    chance of that, so the mean over those rolls can be taken exactly.
    """

    def __init__(self, seed: u64, part: i64, parts: i64, misses: i64 = -1) -> None:
        super().__init__(branch(seed, 2 * part))
        self.shared_seed: u64 = seed
        self.part: i64 = part
        self.parts: i64 = parts
        self.misses: i64 = misses
        self.weight = 1.0
        self.has_hit = False
        """Whether it has made a roll hit that could have missed."""

    def roll_for(self, occasion: i64, sides: i64, needed: i64) -> i64:
        if self.misses < 0 or not 0 < needed < sides:
            return self.roll(occasion, sides)
        self.has_hit = self.misses == 0
        self.misses -= 1
        self.weight *= float(needed if self.has_hit else sides - needed) / float(sides)
        return needed if self.has_hit else sides

    def roll(self, occasion: i64, sides: i64) -> i64:
        bits = branch(self.shared_seed, 2 * occasion + 1)
        start = scale(bits, self.parts)
        stride = 1 + scale(mix(bits), self.parts - 1)
        band = (start + stride * self.part) % self.parts
        return 1 + (band * sides + super().roll(occasion, sides) - 1) // self.parts
