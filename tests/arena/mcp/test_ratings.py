"""An agent is rated under its own name, and spoils nobody else's rating."""

from datetime import timedelta

import pytest

from arena import Arena, UsageError
from arena.service.play.site_seating import table_for_game
from arena.service.workspace import Workspace
from tests.arena.mcp.agents import in_process

TIC_TAC_TOE = {"game": "openspiel:tic_tac_toe", "against": "random"}


def rows(arena, *options):
    return {row["bot"]: row for row in arena.json("leaderboard", *options)["standings"]}


@pytest.mark.parametrize(
    ("client", "name"),
    [
        ("claude-code", "claude-code"),
        (" A\n\x1b b\u2800" + "c" * 99, "A b" + "c" * 37),
        ("heuristic", "agent"),
    ],
)
def test_unless_it_gives_a_name_it_has_its_clients_made_valid(arena, client, name):
    with in_process(arena.db, client) as agent:
        assert f"({name})" in agent("new_game", **TIC_TAC_TOE)["players"]
        assert "cannot be a player's name" in agent.refused("new_game", name="Heuristic")


@pytest.mark.usefixtures("either_database")
def test_it_takes_neither_a_persons_rating_nor_their_name(arena):
    with Arena(arena.db) as api, api.open_table(["Ada=human", "heuristic"]) as table:
        table.concede(table.people[0])
    with in_process(arena.db) as agent:
        for name in ("Ada", "Ada", "claude-sonnet-4-5-20250929"):
            agent("resign", id=agent("new_game", name=name)["id"])
    games = {name[:4]: row["games"] for name, row in rows(arena).items() if row["games"]}
    assert games == {"Ada": 1, "Ada#": 2, "clau": 1, "heur": 4}


def test_a_groups_game_counts_for_the_agent_alone(agent, arena):
    agent("resign", id=agent("new_game", game="open-science", name="Ada")["id"])
    board = arena.json("leaderboard")
    assert board["partners"] == ["heuristic"]
    assert [(row["bot"], row["games"]) for row in board["standings"]] == [("Ada", 1)]


@pytest.mark.release
def test_a_groups_game_is_in_a_tournaments_pool_and_moves_no_bots_rating(agent, arena):
    pool = "--game", "open-science", "--partner", "heuristic"
    arena.run("heuristic", "random", *pool, "--deals", 3, "--no-adjust-luck", "--workers", 1)
    before = rows(arena, *pool)
    for _ in range(2):
        agent("resign", id=agent("new_game", game="open-science", name="Ada")["id"])
    after = rows(arena, *pool)
    ada = after.pop("Ada")
    assert (ada["games"], ada["mean_score"], ada["elo"]) == (2, 0, None)
    assert {bot: row["elo"] for bot, row in after.items()} == pytest.approx(
        {bot: row["elo"] for bot, row in before.items()}
    )
    assert [row["games"] for row in after.values()] == [3, 3]


@pytest.mark.usefixtures("three_in_a_row_installed")
def test_a_plug_in_for_three_is_played_resigned_and_rated(agent, arena):
    table = {"game": "three-in-a-row", "against": ["random", "beginner"], "name": "Ada"}
    assert agent.finish(agent("new_game", **table))["result"]
    resigned = agent("resign", id=agent("new_game", **table)["id"])
    assert (resigned["is_over"], resigned["outcome"]) == (True, "lost")
    with in_process(arena.db) as restarted:
        assert restarted("view", id=resigned["id"])["result"] == resigned["result"]
    assert rows(arena)["Ada"]["games"] == 2


@pytest.mark.usefixtures("either_database")
def test_games_that_are_left_count_as_losses(arena, monkeypatch):
    monkeypatch.setattr("arena.service.play.agents.room.MOST_UNFINISHED", 2)
    with in_process(arena.db) as agent:
        others = agent("new_game", **TIC_TAC_TOE, name="Another")
        begun = [agent("new_game", **TIC_TAC_TOE) for _ in range(3)]
        assert ["notice" in each for each in begun] == [False, False, True]
        assert begun[2]["notice"].endswith(f"resigned: {begun[0]['id']}.")
        assert agent("view", id=begun[0]["id"])["outcome"] == "lost"
        assert "test-client has 2 unfinished games" in arena("leaderboard").stderr
        monkeypatch.setattr("arena.service.play.agents.room.LONGEST_WAIT", timedelta(0))
        assert not agent("new_game", **TIC_TAC_TOE)["is_over"]
        assert len(agent("list_games")["unfinished"]) == 1
        assert agent("view", id=others["id"]) == others
    assert rows(arena)["test-client"]["games"] == 3


def test_no_person_can_finish_an_agents_game(agent, api, arena):
    number = agent("new_game")["id"]
    assert api.unfinished() == []
    assert "`arena mcp`" in arena("replay", number, status=1).stderr
    with pytest.raises(UsageError, match="an agent's"):
        api.resume_table(number)
    with Workspace(arena.db) as workspace, pytest.raises(UsageError, match="an agent's"):
        table_for_game(workspace, str(number))
