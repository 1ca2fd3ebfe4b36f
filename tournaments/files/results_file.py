"""Results of duels from elsewhere, ready to be rated."""

import re
import warnings
from pathlib import Path

from engine.errors import ArenaError, ArenaWarning, quote
from engine.game import Setup
from tournaments.files.csv_reader import read_sheet, words_of
from tournaments.ratings.tally import Tally
from tournaments.record import GameSummary
from tournaments.schedule.terms import DUEL, MOVE_TIME, Terms

MOST_MEGABYTES = 200
MOST_PLAYERS = 2000
NEEDED = ("first", "second", "result")
RESULTS = {
    **dict.fromkeys(("1-0", "win"), 1.0),
    **dict.fromkeys(("1/2-1/2", "½-½", "0.5-0.5", "1/2", "½", "draw"), 0.5),
    **dict.fromkeys(("0-1", "loss"), 0.0),
}
ELSEWHERE = Terms(Setup("results", 0, (), None), 2, 1.0, MOVE_TIME, DUEL, ())


def read_results(path: Path) -> Tally:
    missing = "row with the headings first, second and result"
    header, rows = read_sheet(path, MOST_MEGABYTES, lambda found: found >= set(NEEDED), missing)
    for name in (*NEEDED, "deal"):
        if header.count(name) > 1:
            raise ArenaError(f"{path.name} has two columns headed {name}. Rename one.")
    columns = [header.index(name) for name in (*NEEDED, "deal") if name in header]
    players: dict[str, int] = {}
    deals: dict[object, int] = {}
    games, width = [], len(header)
    for line, cells in rows:
        first, second, result, *deal = (cells[column] for column in columns)
        try:
            seats = [players.setdefault(name_in(cell), len(players)) for cell in (first, second)]
            score = score_in(result)
            if len(cells) > width and cells[columns[2] : columns[2] + 2] == ["0", "5"]:
                raise ValueError("0,5 has split into two cells; write 0.5")
            if seats[0] == seats[1]:
                raise ValueError(f"{quote(first)} plays itself")
            if deal and re.fullmatch(r"\d[.,]\d+E\+\d+", deal[0]):
                raise ValueError(
                    f"the deal {deal[0]} was rounded by a spreadsheet; import it as text"
                )
            if len(players) > MOST_PLAYERS:
                raise ValueError(f"there are more than the limit of {MOST_PLAYERS:,} players")
        except ValueError as fault:
            raise ArenaError(f"{path.name}, line {line}: {fault}.") from None
        width = len(cells)  # every row may end with a spare separator
        # A game with no deal shares its luck with no other.
        games.append((deals.setdefault("".join(deal) or line, len(deals)), seats, score))
    if not games:
        raise ArenaError(f"{path.name} has no results.")
    spellings: dict[str, str] = {}
    for name in players:
        if (other := spellings.setdefault(words_of(name) or name, name)) != name:
            remark = f"{quote(other)} and {quote(name)} are rated as two players."
            warnings.warn(remark, ArenaWarning, stacklevel=1)

    tally = Tally(ELSEWHERE, list(players), list(players))
    for number, seats, score in sorted(games):
        tally.add(GameSummary(number, seats, (score, 1 - score), (), {}, (0, 0), (0, 0)))
    return tally


def name_in(cell: str) -> str:
    if not cell:
        raise ValueError("a player's name is empty")
    return re.sub(r"^'(?= ?[=+\-@'])", "", cell)  # our export guards against formulas so


def score_in(cell: str) -> float:
    text = re.sub("[\u2010-\u2015\u2212:]", "-", "".join(cell.casefold().split())).replace(",", ".")
    text = text.removeprefix("'")
    if re.fullmatch(r"([0-9]+\.?|[0-9]*\.[0-9]+)(e[+-]?[0-9]{1,3})?", text) and float(text) in (
        0,
        0.5,
        1,
    ):
        return float(text)
    if text in RESULTS:
        return RESULTS[text]
    raise ValueError(
        f"the result {quote(cell)} is not 1, 0.5, 0, 1-0, 1/2-1/2, 0-1, win, draw or loss"
    )
