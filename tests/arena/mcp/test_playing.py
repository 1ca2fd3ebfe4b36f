"""What an agent is shown, and what it can do."""

import json
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from arena import load_game
from arena.service.play.agents.table import AgentTable
from arena.service.workspace import Workspace
from tests.arena.mcp.agents import in_process

TIC_TAC_TOE = {"game": "openspiel:tic_tac_toe", "against": "random"}


def test_only_the_designed_arguments_are_required_and_the_games_are_listed(agent):
    tools = agent.portal.call(agent.client.list_tools).tools
    assert {tool.name: tool.input_schema.get("required", []) for tool in tools} == {
        **{name: [] for name in ("list_games", "rules", "new_game")},
        **{name: ["id"] for name in ("view", "resign", "review")},
        "move": ["id", "move"],
    }
    assert agent("rules")["rules"][1:] == load_game("mmoist").rules_in_words()
    begun = agent("new_game")
    assert "(Lecturer)" in begun["players"]
    assert set(begun["effects"]) <= set(begun["moves"])
    listed = agent("list_games")
    assert listed["unfinished"] == [{"id": begun["id"], "game": "mmoist"}]
    assert agent("list_games", name="Another")["unfinished"] == []
    assert "openspiel:chess" in listed["more_games"]
    assert {"easy", "mcts"} < set(listed["games"][0]["against"]) - {"llm"}


def test_a_game_is_played_replayed_and_only_then_reviewed(agent, arena):
    position = agent("new_game", **TIC_TAC_TOE, name="Ada")
    assert "not over" in agent.refused("review", id=position["id"])
    end = agent.finish(position)
    stored = arena.json("replay", end["id"])
    assert end["score"] == stored["scores"][stored["bots"].index("Ada")]
    assert end["outcome"] == {1: "won", 0.5: "drawn", 0: "lost"}[end["score"]]
    assert agent("review", id=end["id"])["result"] == end["result"]
    assert "is over" in agent.refused("move", id=end["id"], move=position["moves"][0])
    assert agent("resign", id=end["id"]) == end


def test_an_illegal_move_lists_every_legal_one_and_changes_nothing(agent):
    position = agent("new_game", game="openspiel:chess", against="random")
    assert len(position["moves"]) >= 20
    for move in ("Qh5#", "", "\x1b[2J", 7):
        error = agent.refused("move", id=position["id"], move=move)
        assert all(f'"{each}"' in error for each in position["moves"])
        assert "\x1b" not in error
    assert agent("view", id=str(position["id"])) == position
    assert "Nf" in agent("move", id=position["id"], move=knight(position))["happened"][0]


def knight(position):
    return next(move for move in position["moves"] if move.startswith("Nf"))


def test_it_is_shown_no_card_of_its_rivals_and_no_seed(agent, arena):
    position = agent("new_game", game="mmoist", against="heuristic", name="Ada")
    with Workspace(arena.db) as workspace:
        stored = workspace.store.games.find(position["id"])
    state = stored.record.steps()[-1]
    seat = stored.names.index("Ada")
    own, rivals = (
        {card.name for card in state.view(each).table.me.hand} for each in (seat, 1 - seat)
    )
    public = " ".join(map(str, state.public_events(0)))
    secrets = {name for name in rivals if name not in " ".join([*own, public])}
    shown = json.dumps(position)
    assert all(name in shown for name in own)
    assert secrets
    assert not any(each in shown for each in [*secrets, str(stored.record.seed)])


def test_a_seed_is_ignored_and_the_agent_is_told(agent):
    first, second = (agent.send("new_game", seed=1) for _ in range(2))
    assert first.structured_content["position"] != second.structured_content["position"]
    assert first.content[1].text.startswith("Ignored ['seed']")


def test_an_id_opens_no_game_but_an_agents(agent, api):
    api.match(["random", "random"])
    api.open_table(["human", "random"]).close()
    errors = set()
    for number in (1, 2, 3, -1, 10**30):
        for tool in ("view", "review", "resign"):
            errors.add(agent.refused(tool, id=number).replace(str(number), "N"))
        errors.add(agent.refused("move", id=number, move="done").replace(str(number), "N"))
    assert len(errors) == 1  # so it does not even learn which exist
    assert "`id`" in agent.refused("view", id="last")
    assert [game.id for game in api.unfinished()] == [2]


def test_nothing_is_read_as_a_path_or_an_option(agent, arena, monkeypatch):
    monkeypatch.chdir(arena.folder)
    bot = arena.write("mine.py", "open('imported', 'w')")
    arena.write("random", "open('imported', 'w')")
    for against in (str(bot), "mine.py", "mcts:sims=9", "llm", "human", "a=random", "entry:ada"):
        assert "Choose from: beginner" in agent.refused("new_game", against=against[-100:])
    for game in ("mine.py", "mine:Game", "openspiel:efg_game(filename=mine.py)"):
        assert "Unknown game" in agent.refused("new_game", game=game)
    assert "Unknown preset" in agent.refused("new_game", preset="mine.py")
    assert "at most 100" in agent.refused("new_game", game="x" * 100_000)
    assert "at most 12" in agent.refused("new_game", game="open-science", players=10**9)
    assert "one for each" in agent.refused("new_game", against=["easy", "hard"], players=2)
    assert "no table talk" in agent.refused("new_game", talk=True)
    assert arena.stored_games() == 0
    assert "(random)" in agent("new_game", against="random")["players"]
    assert not (arena.folder / "imported").exists()


def test_a_failure_of_the_machines_goes_to_the_log_and_not_to_the_agent(
    arena, caplog, install_game
):
    install_game("broken", "broken:Game", f"open({str(arena.folder / 'secret')!r})")
    arena.db.write_text("This is no database, though it is long enough to have a header.\n" * 9)
    with in_process(arena.db) as agent:
        for game in ("mmoist", "broken"):
            error = agent.refused("new_game", game=game)
            assert "Its log has the cause" in error
            assert arena.folder.name not in error
    assert "arena.db" in caplog.text
    assert "secret" in caplog.text


def test_partners_are_heard_only_with_talk_and_a_line_is_stored(agent, arena):
    quiet = agent("new_game", game="open-science", against="heuristic")
    assert "no talk" in agent.refused("move", id=quiet["id"], move=quiet["moves"][0], say="Hello")
    assert "no talk" in agent.refused("move", id=quiet["id"], move=quiet["moves"][0], ask="D1")
    assert agent("view", id=quiet["id"]) == quiet
    talking = agent("new_game", game="open-science", talk=True, players=2)
    assert "200" in agent.refused("move", id=talking["id"], move=talking["moves"][0], say="a" * 201)
    move = {"id": talking["id"], "move": talking["moves"][0]}
    assert "Unknown Idea" in agent.refused("move", **move, ask="a pony")
    assert agent("view", id=talking["id"]) == talking
    shown = " ".join(talking["position"])
    idea = next(each for each in load_game("open-science").guide.ideas if each not in shown)
    talking = agent.step(talking, say="I need <b>D1</b>\n\x1b[2J", ask=idea)
    talking = agent.step(talking, ask="Nothing")
    heard = []
    for _ in range(5):
        quiet = agent.step(quiet)
        assert "messages" not in quiet
        assert "\u201c" not in json.dumps(quiet, ensure_ascii=False)
        talking = agent.step(talking)
        heard += talking.get("messages", [])
    assert heard
    assert all(line.startswith("Your partner in Seat") for line in heard)
    agent("resign", id=talking["id"])
    said = arena.json("replay", talking["id"])["messages"]
    assert r"I need <b>D1</b> \x1b[2J" in [each["text"] for each in said]
    assert next(each["wants"] for each in said if each.get("wants")) == idea


@pytest.mark.usefixtures("either_database")
def test_two_servers_take_turns_at_one_game(arena):
    with in_process(arena.db) as one, in_process(arena.db) as other:
        position = one("new_game", against="heuristic")
        for _ in range(3):
            for mover, onlooker in ((one, other), (other, one)):
                position = mover.step(position)
                assert onlooker("view", id=position["id"]) == position
        assert one("resign", id=position["id"]) == other("view", id=position["id"])


def test_a_move_that_another_server_overtakes_changes_nothing(agent, arena, monkeypatch):
    position = agent("new_game", **TIC_TAC_TOE)
    with in_process(arena.db) as other:
        overtaken = []

        def advance_late(table):
            monkeypatch.undo()
            overtaken.append(other.step(position))
            table.advance()

        monkeypatch.setattr(AgentTable, "advance", advance_late)
        assert "another server" in agent.refused(
            "move", id=position["id"], move=position["moves"][1]
        )
    assert [agent("view", id=position["id"])] == overtaken


def test_a_move_that_is_sent_twice_is_made_once(agent, monkeypatch):
    position = agent("new_game", **TIC_TAC_TOE)
    is_thinking = threading.Event()
    may_answer = threading.Event()

    def advance_slowly(table):
        monkeypatch.undo()
        is_thinking.set()
        assert may_answer.wait(60)
        table.advance()

    monkeypatch.setattr(AgentTable, "advance", advance_slowly)
    again = {"id": position["id"], "move": position["moves"][1]}
    with ThreadPoolExecutor() as pool:
        first = pool.submit(agent.step, position, number=0)
        assert is_thinking.wait(60)
        try:
            assert "Another move" in agent.refused("move", **again)
        finally:
            may_answer.set()
    assert "at decision 1, not 0" in agent.refused("move", **again, number=0)
    assert agent("view", id=position["id"]) == first.result()


def test_a_game_that_left_memory_goes_on(agent, monkeypatch):
    monkeypatch.setattr("arena.service.play.agents.room.MOST_IN_MEMORY", 1)
    first = agent.step(agent("new_game", **TIC_TAC_TOE))
    agent("new_game", **TIC_TAC_TOE)
    assert agent("view", id=first["id"]) == first
    assert agent.finish(first)["result"]
