"""Stops a run in which a model keeps forfeiting for want of tokens rather than skill."""

from collections import Counter

from bots.llm.types import MORE_TOKENS, Paused
from engine.errors import quote
from tournaments.record import GameSummary
from tournaments.schedule.tournament import Tournament

FEWEST_FORFEITS = 3


class TokenWatch:
    """It passes over an entry, which must not stop a contest, and a bot that has `on_failure`."""

    def __init__(self, tournament: Tournament) -> None:
        self._tournament = tournament
        self._games: Counter[int] = Counter()
        self._forfeits: Counter[int] = Counter()

    def add(self, game: GameSummary) -> None:
        for seat, used in game.usage.items():
            self._games[game.seats[int(seat)]] += 1
            self._forfeits[game.seats[int(seat)]] += bool(used.get("out_of_tokens"))

    def check(self) -> None:
        """Raise if a bot has lost half its games in this run that way."""
        for number, forfeits in self._forfeits.items():
            bot = self._tournament.bot(number)
            games = self._games[number]
            is_passed_over = bot.entry or "on_failure" in dict(bot.options)
            if forfeits >= max(FEWEST_FORFEITS, games / 2) and not is_passed_over:
                raise Paused(
                    f"{quote(bot.label)} ran out of tokens in {forfeits} of {games} games. Start "
                    f"again and {MORE_TOKENS}, or give it on_failure=forfeit to count such losses."
                )
