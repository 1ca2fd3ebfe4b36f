"""Finds entries that share their code, leaving out whatever came with the starter."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from tournaments.course.source_text import Source

RUN = 16  # tokens in a row, which is about two lines
FEWEST_SHARED = 30  # runs
MOST_NEIGHBOURS = 3  # for one entry, so that a large family of copies gives a list that can be read
Kind = Literal["identical", "renamed", "overlapping", "starter"]


@dataclass(frozen=True)
class Work:
    entry: str
    digest: str
    """Of all its files."""
    source: Source


@dataclass(frozen=True)
class Likeness:
    kind: Kind
    works: Sequence[Work]
    share: float = 1.0


class Comparer:
    def __init__(self, starters: Sequence[Source]) -> None:
        self._starters = {wording_of(each) for each in starters}
        self._given = {run for each in starters for run in runs_in(each)}

    def own_runs(self, source: Source) -> dict[int, int]:
        """Return the runs that are not the starter's, by where they begin."""
        return {start: run for start, run in enumerate(runs_in(source)) if run not in self._given}

    def _is_given(self, source: Source) -> bool:
        """Return whether it is a starter, or part of one."""
        runs = set(runs_in(source))
        return runs <= self._given if runs else wording_of(source) in self._starters

    def likenesses(self, works: Sequence[Work], least_share: float) -> Iterator[Likeness]:
        """Yield the groups that are the same, and then the pairs that overlap, most alike first."""
        families: defaultdict[object, list[Work]] = defaultdict(list)
        for work in works:
            families[wording_of(work.source) or work.digest].append(work)
        given = [key for key, family in families.items() if self._is_given(family[0].source)]
        if untouched := [work for key in given for work in families.pop(key)]:
            yield Likeness("starter", sorted(untouched, key=lambda work: work.entry))
        for family in families.values():
            twins: defaultdict[str, list[Work]] = defaultdict(list)
            for work in family:
                twins[work.digest].append(work)
            yield from (Likeness("identical", each) for each in twins.values() if len(each) > 1)
            if len(twins) > 1:
                yield Likeness("renamed", [each[0] for each in twins.values()])
        pairs = self._overlaps([family[0] for family in families.values()], least_share)
        yield from sorted(pairs, key=lambda each: -each.share)

    def _overlaps(self, works: Sequence[Work], least_share: float) -> Iterator[Likeness]:
        from sklearn.feature_extraction.text import CountVectorizer

        runs = [set(self.own_runs(work.source).values()) for work in works]
        if not any(runs):
            return
        has_run = CountVectorizer(analyzer=list).fit_transform(runs)
        shared = (has_run @ has_run.T).tocsr()
        sizes = np.array(list(map(len, runs)))
        pairs = {}
        for one in range(len(works)):
            row = shared[one]
            is_enough = (row.data >= FEWEST_SHARED) & (row.indices != one)
            others = row.indices[is_enough]
            shares = row.data[is_enough] / np.minimum(sizes[others], sizes[one])
            for place in np.lexsort((others, -shares))[:MOST_NEIGHBOURS]:
                if shares[place] >= least_share:
                    pairs[tuple(sorted((one, others[place])))] = float(shares[place])
        for pair, share in pairs.items():
            yield Likeness("overlapping", [works[each] for each in pair], share)

    def lines_by_kind(self, source: Source, other: Source) -> dict[int, str]:
        """Return which of a source's lines are the "starter"'s, and which are "shared"."""
        theirs = set(self.own_runs(other).values())
        tokens = source.tokens
        is_copy = wording_of(source) == wording_of(other)
        kinds = {}
        for start, run in enumerate(runs_in(source)):
            if run in self._given or run in theirs:
                kinds[start] = "starter" if run in self._given else "shared"
        by_token = dict.fromkeys(range(len(tokens)), "shared" if is_copy else "own")
        for kind in "shared", "starter":
            for start in (each for each in kinds if kinds[each] == kind):
                by_token |= dict.fromkeys(range(start, start + RUN), kind)
        by_line: defaultdict[int, set[str]] = defaultdict(set)
        for place, kind in by_token.items():
            by_line[tokens[place].line].add(kind)
        # A line is the starter's only if all of it is, and shared only if none of it is its own.
        return {line: min(found) for line, found in by_line.items() if "own" not in found}


def wording_of(source: Source) -> tuple[str, ...]:
    return tuple(token.text for token in source.tokens)


def runs_in(source: Source) -> list[int]:
    """Return a hash of each run of tokens. Numbers are blanked, since they are easily tuned."""
    words = tuple("0" if token.is_number else token.text for token in source.tokens)
    return [hash(words[start : start + RUN]) for start in range(len(words) - RUN + 1)]
