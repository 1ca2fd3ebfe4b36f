"""The leaderboard is read from sums, which must equal a recount of the games."""

import signal
import sqlite3
from contextlib import closing

import pytest

from tests.command import wait_until
from tests.release.test_promises import as_before
from tournaments.store import Store
from tournaments.store.pool_sums import recount

SEATINGS = {
    "duel": [],
    **{
        each: ["--game", "open-science", "--seating", each] for each in ("team", "partner", "mixed")
    },
}


def assert_equals_a_recount(arena, *terms):
    kept = arena.json("leaderboard", *terms)
    with Store(arena.db) as store:
        pools = {each.tournament.terms.key for each in store.tournaments.listings()}
        with store.database.writing() as session:
            for pool in pools:
                recount(session, pool)
    assert as_before(arena.json("leaderboard", *terms), kept) == kept
    return kept


def assert_same_standings(board, tournament):
    for key in ("games", "standings", "crosstable"):
        ours, theirs = (each[key] for each in (board, tournament))
        if key == "standings":  # the same games, played again, take other times
            theirs = [
                {**row, "seconds_a_move": own["seconds_a_move"]}
                for row, own in zip(theirs, ours, strict=True)
            ]
        assert as_before(ours, theirs) == theirs


@pytest.mark.parametrize("seating", SEATINGS)
def test_tournaments_that_share_games_count_them_once_even_after_a_deletion(arena, seating):
    terms, field = SEATINGS[seating], ["heuristic", "casual", "random"]
    small = arena.run(*field[:2], *terms, "--deals", 3, "--seed", 1, "--name", "small")
    arena.run(*field[1:], *terms, "--deals", 2, "--seed", 1, "--name", "large")
    arena("tournament", "add", "large", field[0])
    large = arena.json("tournament", "extend", "large", "--deals", 2)
    assert_same_standings(assert_equals_a_recount(arena, *terms), large)
    arena("tournament", "delete", "large")
    assert_same_standings(arena.json("leaderboard", *terms), small)
    arena("tournament", "delete", "small")
    assert arena.json("leaderboard")["games"] == 0
    assert arena.sql("SELECT count(*) FROM deal_sum") == [(0,)]


def test_forfeits_people_and_luck_are_kept_as_they_come(arena, either_database):
    rude = arena.bot("rude.py", "raise ValueError(chr(97 + self.rng.randrange(9)))")
    arena.run(rude, "heuristic", "casual", "--deals", 4, "--name", "one")
    arena("play", "--as", "Ada", typed="MMOIST\neasy\n" + "1\n" * 400)
    arena("match", "heuristic", "casual")
    arena.run("heuristic", "casual", "--deals", 2, "--adjust-luck")
    board = assert_equals_a_recount(arena)
    reasons = next(row["forfeit_reasons"] for row in board["standings"] if row["bot"] == "rude")
    assert board["games"] == 24 + 1 + 4
    assert len(reasons) == 3
    assert_equals_a_recount(arena, "--adjust-luck")
    arena("tournament", "delete", "one")
    assert assert_equals_a_recount(arena)["games"] == 5


def test_the_sums_outlive_kill_9(arena, either_database):
    run = arena.start("tournament", "run", "heuristic", "casual", "random", "--deals", 99999)
    wait_until(lambda: arena.stored_games() > 300)
    run.send_signal(signal.SIGKILL)
    run.wait()
    assert_same_standings(arena.json("leaderboard"), arena.json("tournament", "show", "mmoist-1"))


def test_the_leaderboard_reads_no_game(arena):
    arena.run("heuristic", "casual", "--deals", 3, "--adjust-luck")
    boards = [arena.json("leaderboard", *flag) for flag in ([], ["--adjust-luck"])]
    with closing(sqlite3.connect(arena.db)) as connection:
        connection.execute("ALTER TABLE game RENAME TO out_of_reach")
    assert [arena.json("leaderboard", *flag) for flag in ([], ["--adjust-luck"])] == boards
