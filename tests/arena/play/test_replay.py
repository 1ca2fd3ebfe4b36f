import codecs
import json
import re

import pytest

from arena import load_game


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
    printed = [each.pop("printed", None) for each in stored]  # which only a bot's own export has
    assert "Traceback" in printed[0][0]["text"]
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


@pytest.mark.parametrize("game", ["mmoist", "open-science"])
def test_a_replay_and_a_review_speak_the_tables_words(arena, game):
    others = ["heuristic"] * (load_game(game).players - 1)
    arena("match", "ada=random", *others, "--game", game, "--seed", 1)
    replay = arena("replay", "last").stdout
    assert re.search(r"Move \d+ of \d+, turn \d+: ada chooses .End turn", replay)
    assert not re.search(r"chooses .?[a-z]|seat \d\b(?![,)])", replay)
    assert re.search(r"Scores: (ada has \d+ IF|\d of 5 Insights)", replay)
    words = "review", "last", "--seat", "ada", "--guesses", 10
    review = " ".join(arena(*words).stdout.split())
    assert re.search(r"Turn \d+ \(move \d+\): .*? Played: [A-Z].*? Better was: [A-Z]", review)
    assert max(map(int, re.findall(r"(\d+)%", review))) == 100
    assert not re.search(r"[-+]\d\.\d|from (\d+)% to \1%", review)


def test_a_match_gets_an_id_and_a_seats_replay_keeps_the_others_secrets(arena):
    match = arena.json("match", "a=heuristic", "b=casual", "--seed", 1)
    assert arena.json("replay", match["id"])["moves"] == match["moves"]
    story = arena("replay", "last", "--seat", "a").stdout
    assert {line.strip() for line in story.splitlines() if "b draws" in line} == {"b draws a card."}
    assert "b chooses" not in story
    assert "b chooses" in arena("replay", "last").stdout
    assert arena.json("leaderboard")["games"] == 0
    assert "no game 9" in arena.refuses("review", 9)
