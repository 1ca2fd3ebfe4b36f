"""What a game says of its positions and cards."""

from dataclasses import dataclass

from arena import load_game, play_game
from engine.guide import outline


def test_any_games_cards_can_be_shown():
    @dataclass
    class Named:
        id: int
        name: str

    @dataclass
    class Pip:
        rank: int
        suit: str

    @dataclass
    class Table:
        trump: Named
        hand: tuple
        odds: float

    table = Table(Named(3, "King"), (Pip(7, "clubs"), Pip(2, "hearts")), 0.5)
    assert list(outline(table, "t")) == ["t: trump=3 King, hand=[7 clubs, 2 hearts], odds=0.5"]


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
                    assert remark.count("'s ") + remark.count("your ") == len(lost)
                    assert all(game.guide.faces[card].name in remark for card in lost)
                    told += len(lost)
    assert told
