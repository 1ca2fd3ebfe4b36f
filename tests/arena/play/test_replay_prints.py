"""`replay` shows what a bot printed, beside the move that it was choosing."""

import json

TALKER = """
from arena import Bot

class Talker(Bot):
    def start(self, game, seat):
        print("ready")
        self.asked = 0

    def act(self, view):
        self.asked += 1
        print(f"{self.asked} {view.moves[0]}")
        if self.asked == 1:
            print("\\x1b[2J[red]")
        return view.moves[0]
"""


def check_prints(game):
    seat = game["bots"].index("talker")
    started, *rest = game["printed"]
    assert started == {"seat": seat, "move": None, "text": "ready\n"}
    assert len(rest) > 10
    for number, each in enumerate(rest, 1):
        assert each["text"].startswith(f"{number} {game['moves'][each['move']]}\n")


def test_a_matchs_prints_stand_under_their_moves(arena):
    arena.write("talker.py", TALKER)
    match = arena.json("match", "talker.py", "random", "--seed", 1)
    check_prints(match)
    assert arena.json("replay")["printed"] == match["printed"]
    told = arena("replay").stdout
    lines = told.splitlines()
    for each in match["printed"][2:]:
        place = lines.index(f"  | {each['text'].strip()}")
        assert lines[place - 1] == "  talker printed:"
        assert lines[place - 2].startswith(f"Move {each['move'] + 1} of ")
    assert "  talker printed as it started:\n  | ready\n" in told
    assert "[2J[red]" in told
    assert "\x1b" not in told
    assert "printed" not in arena("replay", "--seat", "random").stdout
    arena.write("game.json", json.dumps(match))
    assert arena("replay", "game.json").stdout == told


def test_a_tournaments_prints_are_replayed_and_go_only_in_their_bots_export(arena):
    arena.write("talker.py", TALKER)
    arena.run("talker.py", "random", "--deals", 1, "--workers", 1, "--name", "t")
    for game in arena.export("t", "--bot", "talker"):
        check_prints(game)
        assert arena.json("replay", game["id"])["printed"] == game["printed"]
    assert not any("printed" in game for game in arena.export("t", "--bot", "random"))


def test_prints_that_were_stored_without_their_moves_come_first(arena):
    arena("match", "random", "random")
    arena.sql("""UPDATE game SET outputs = '{"0": "from an earlier release"}'""")
    assert "random 1 printed in this game:\n  | from an earlier release" in arena("replay").stdout
