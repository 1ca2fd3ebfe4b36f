"""What taking luck out of scores gains, and what it costs."""

from time import process_time

from arena import evaluate, load_game, play_game
from benchmarks.figures import Figure, at_least, at_most
from tournaments.ratings.luck import luck_of

# The bot, whom it plays against or beside, the deals, the rules, and any target for the gain
MATCHES = [
    ("ml", "heuristic", 3000, {}, 5.5),
    ("heuristic", "casual", 2000, {}, None),
    ("mcts", "heuristic", 400, {}, None),
    ("champion", "ml", 400, {}, None),
    ("heuristic", "casual", 2000, {"preset": "expansion"}, None),
    ("heuristic", "heuristic", 4000, {"game": "open-science"}, 3),
    ("ml", "ml", 2000, {"game": "open-science"}, None),
    ("heuristic", "heuristic", 2000, {"game": "open-science", "preset": "hard"}, None),
    ("heuristic", "heuristic", 2000, {"game": "open-science", "preset": "tense"}, None),
]


def gains():
    for bot, against, deals, rules, target in MATCHES:
        found = evaluate(bot, against, deals=deals, seed="luck", adjust_luck=True, **rules)
        gain = (found.margin / found.adjusted_margin) ** 2
        what = " ".join([f"Variance cut: {bot}, {against}", *rules.values()])
        detail = f"({found.score:.3f} plain, {found.adjusted_score:.3f} adjusted)"
        if target:
            yield at_least(what, gain, target, "{:.1f}x", detail)
        else:
            yield Figure(what, f"{gain:.1f}x {detail}")


def milliseconds(name, bots, games=300):
    game = load_game(name)
    records = [play_game(game, bots, seed) for seed in range(games)]
    luck_of(game, 0, ())  # which loads the judge
    began = process_time()
    for record in records:
        luck_of(game, record.seed, record.moves)
    return 1000 * (process_time() - began) / games


def measure():
    yield at_most(
        "Luck of a game: mmoist", milliseconds("mmoist", ["ml", "heuristic"]), 10, "{:.1f} ms"
    )
    yield Figure(
        "Luck of a game: open-science", f"{milliseconds('open-science', ['heuristic'] * 3):.1f} ms"
    )
    yield from gains()
