"""What a run says of its cost before it begins, and of its goal when it ends."""

from collections.abc import Callable, Iterator

from engine.words import duration, listing
from tournaments.ratings.precision import needs_of
from tournaments.ratings.tally import Tally
from tournaments.runner.forecast import Forecast, longest_game
from tournaments.schedule.exclusion import with_no_rival
from tournaments.schedule.goal import Goal
from tournaments.schedule.tournament import Tournament

LONG_SECONDS = 10
LONG_AT_WORST = 600  # seconds, where nothing but the clock is known
MANY_GAMES = 200
MOST_NAMED = 6


class Announcer:
    """Tells a long run's cost once: at the start, or as soon as there is anything to go by."""

    def __init__(self, tell: Callable[[str], object]) -> None:
        self.tell = tell
        self._has_begun = False
        self._is_told = False

    def consider(self, tournament: Tournament, forecast: Forecast) -> None:
        is_first = not self._has_begun
        self._has_begun = True
        if self._is_told or tournament.sprt or not (forecast.games or tournament.open_goal):
            return
        is_asked_for = tournament.is_contest or tournament.open_goal is not None
        if forecast.seconds is not None:
            self._is_told = True
            if forecast.games and (is_asked_for or forecast.seconds >= LONG_SECONDS):
                self.tell(str(forecast))
        elif is_first and (sentence := before_any_game(tournament, forecast, is_asked_for)):
            self.tell(sentence)


def before_any_game(tournament: Tournament, forecast: Forecast, is_asked_for: bool) -> str | None:
    goal = tournament.open_goal
    if goal and goal.within:
        return f"It will end within {duration(goal.within)}."
    if tournament.asks_models:  # whose calls are forecast instead
        return None
    later = "The first few will show how long they take"
    on_the_clock = sum(bot.kind != "built-in" for bot in tournament.entrants)
    if on_the_clock:
        bots = tournament.terms.games_a_deal * on_the_clock / len(tournament.entrants)
        worst = forecast.games * bots * longest_game(tournament.terms) / forecast.workers
        if worst >= LONG_AT_WORST:
            return f"{forecast} {later}: {duration(worst)}, if every bot uses all its time."
    return f"{forecast} {later}." if is_asked_for or forecast.games >= MANY_GAMES else None


def ending_of(tournament: Tournament, goal: Goal, tally: Tally) -> Iterator[str]:
    """Yield a sentence on each way in which a finished run fell short of its goal."""
    labels = tournament.counted
    idle = [label for label in labels if not tally.sums.totals[label].games]
    alone = {tournament.labels[place] for place in with_no_rival(tournament)}
    if unrated := [label for label in idle if label in alone]:
        yield f"No game of {some_of(unrated)} counts, since the rivals are excluded or withdrawn."
    if idle := [label for label in idle if label not in alone]:
        yield f"The time ran out before {some_of(idle)} had played. Extend it, for longer."
    elif goal.margin and labels:
        needs = dict(zip(labels, needs_of(tally, goal.margin), strict=True))
        margin = f"±{goal.margin:g}"
        if short := [label for label, need in needs.items() if need.wanted > need.deals > 0]:
            yield f"It ended before {some_of(short)} could be rated to {margin}."
        if repeating := [label for label, need in needs.items() if need.only_repeats]:
            yield (
                f"The margin of {margin} passes over {some_of(repeating)}, whose games only "
                "repeat. Start a tournament with more `openings`."
            )
        passed = [label for label, need in needs.items() if need.is_passed_over]
        if passed := [label for label in passed if label not in repeating]:
            yield (
                f"The margin of {margin} passes over {some_of(passed)}, whose games were too "
                "one-sided to rate so closely."
            )


def some_of(labels: list[str]) -> str:
    rest = len(labels) - MOST_NAMED
    return listing([*labels[:MOST_NAMED], f"{rest:,} more"] if rest > 1 else labels)
