import codecs
import json
import random
from dataclasses import replace

import pytest

from arena import load_game, play_game
from arena.play.menu import menu
from tests.engine.mmoist.positions import position
from tests.engine.test_contract import VARIANTS
from tournaments.analysis.review import judge, review


def test_review_finds_a_blunder_and_blames_nothing_within_the_noise():
    hand = ["Conference", "Workshop"]
    state = position({"impact": 27, "bp": 2, "ap": 3, "hand": hand}, {"impact": 29})
    blunder = judge(0, state.view(0), state.game.parse_move("done"), 100)
    assert (str(blunder.better), blunder.chance) == ("play Conference", 1)
    assert blunder.loss > blunder.margin > 0
    # Two discards that nobody could ever play are as good as each other.
    state = position({"hand": ["Lab explosion", "Big Grant II"]}, turn_cap=3)
    state.play("rethink")
    for number in range(20):
        assert judge(number, state.view(0), state.moves()[number % 2], 20).better is None


def test_review_knows_only_what_the_seat_knew_and_its_parts_add_up():
    record = play_game(load_game(), ["casual", "casual"], seed=1)
    whole = review(record, 0, guesses=100)
    early = review(replace(record, moves=record.moves[:20]), 0, guesses=100)
    assert early.decisions == whole.decisions[: len(early.decisions)]
    assert whole.chances[0] + whole.play + whole.luck == pytest.approx(record.scores[0])
    assert whole.play < 0


@pytest.mark.parametrize("game", ["mmoist", "open-science"])
def test_exported_games_open_with_no_database(arena, game):
    arena("rules", game, "--export-deck", "deck.toml")
    deck = arena.folder / "deck.toml"
    deck.write_text(deck.read_text().replace("Workshop", "Retreat"))
    quitter = arena.bot(
        "quitter.py", "self.n = getattr(self, 'n', 3) - 1\nreturn view.moves[0 // self.n]"
    )
    arena.run(quitter, "heuristic", "--game", game, "--deck", deck, "--deals", 1, "--name", "t")
    assert arena("tournament", "show", "t", "--games").stdout.split()[0] == "1"
    stored = [arena.json("replay", number) for number in (1, 2)]
    lines = arena("export", "t", "--format", "jsonl").stdout
    (arena.folder / "g.jsonl").write_bytes(
        codecs.BOM_UTF8 + lines.replace("\n", "\r\n\r\n").encode()
    )
    arena("export", "t", "--json", "--out", "g.json")
    elsewhere = "--db", "none.db"
    assert arena.json("replay", "g.json", 1, *elsewhere) == stored[0]
    assert arena.json("replay", "g.jsonl", *elsewhere) == stored[1]
    assert "forfeits: it raised" in arena("replay", "g.jsonl", 1, *elsewhere).stdout
    assert "reviewed" in arena("review", "g.jsonl", 1, "--guesses", 10, *elsewhere).stdout
    arena.write("second.jsonl", lines.splitlines()[1])
    if game == "mmoist":  # whose deck was edited
        assert "first game of" in arena.refuses("replay", "second.jsonl", status=1)
        usual = arena.json("match", "casual", "random")
        arena.write("both.jsonl", lines + json.dumps(usual))
        assert "cards" not in arena.json("replay", "both.jsonl")
    assert not (arena.folder / "none.db").exists()
    assert "no game 7" in arena.refuses("replay", "g.jsonl", 7)
    assert "not a file of games" in arena.refuses("replay", deck, status=1)


@pytest.mark.parametrize("game", ["mmoist", "open-science"])
def test_a_review_names_a_forfeit_and_keeps_it_out_of_luck(arena, game):
    act = "self.n = getattr(self, 'n', 6) - 1\nreturn view.moves[0 // self.n]"
    table = arena.bot("ada.py", act), *["heuristic"] * (load_game(game).players - 1)
    arena("match", *table, "--game", game)
    words = "review", "last", "--seat", "ada", "--guesses", 10
    (found,) = arena.json(*words)["reviews"]
    assert "ZeroDivisionError" in found["forfeit"]["reason"]
    assert found["forfeited"] < -0.2 < found["luck"]
    parts = found["chances"][0] + found["play"] + found["luck"] + found["forfeited"]
    assert parts == pytest.approx(0)
    assert "ada forfeits: it raised" in arena(*words).stdout


def test_a_match_gets_an_id_and_a_seats_replay_keeps_the_others_secrets(arena):
    match = arena.json("match", "a=heuristic", "b=casual", "--seed", 1)
    assert arena.json("replay", match["id"])["moves"] == match["moves"]
    story = arena("replay", "last", "--seat", "a").stdout
    assert {line.strip() for line in story.splitlines() if "b draws" in line} == {"b draws a card."}
    assert "b chooses" not in story
    assert "b chooses" in arena("replay", "last").stdout
    assert arena.json("leaderboard")["games"] == 0
    assert "no game 9" in arena.refuses("review", 9)


@pytest.mark.parametrize(("name", "options"), VARIANTS, ids=str)
def test_every_move_can_be_reached_and_every_position_explained(name, options):
    game, rng = load_game(name, **options), random.Random(1)
    names = [f"P{seat}" for seat in range(game.players)]

    def reachable(view, among=None):
        for choice in menu(view, names, among):
            yield from choice.moves if len(choice.moves) == 1 else reachable(view, choice.moves)

    for seed in range(2):
        state = game.deal(seed)
        while not state.is_over:
            view = state.view(state.to_move)
            assert sorted(move.id for move in reachable(view)) == sorted(m.id for m in view.moves)
            assert game.guide.question(view)
            assert game.guide.position(view, names)
            uses = ("hire", "play", "set", "research", "publish", "learn")
            playable = {move.card for move in view.moves if move.kind in uses}
            hindered = {card.key for card in game.guide.cards(view) if card.hindrance}
            held = {getattr(card, "id", card.name) for card in view.table.me.hand}
            assert held - playable <= hindered
            assert not hindered & playable
            if view.table.active == view.seat and view.table.step != "payroll":
                assert not any("own turn" in card.hindrance for card in game.guide.cards(view))
            state.play(rng.choice(view.moves))


def test_a_retraction_says_what_it_would_take():
    game, told = load_game("open-science", roles="deal"), 0
    for seed in range(30):
        record = play_game(game, ["heuristic"] * 3, seed)
        for state in record.steps():
            for move in state.moves():
                if move.kind == "retract":
                    remark = game.guide.remark(state.view(state.to_move), move, "ABC")
                    after = state.copy()
                    after.make(move.id)
                    lost = [event.card for event in after.events() if event.kind == "lose"]
                    assert remark.count("'s ") == len(lost)
                    assert all(card in remark for card in lost)
                    told += len(lost)
    assert told
