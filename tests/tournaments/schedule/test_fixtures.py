from collections import Counter

from arena import load_game
from bots.loading.loader import Loader
from tournaments.schedule.fixtures import fixtures, game_count
from tournaments.schedule.terms import terms_for
from tournaments.schedule.tournament import organise


def schedule(*specs, seed="1"):
    tournament = organise(
        terms_for(load_game()), [Loader(None).resolve(spec) for spec in specs], deals=3, seed=seed
    )
    games = [game for number in range(3) for game in fixtures(tournament, number)]
    assert len(games) == game_count(tournament)
    return [
        (tuple(tournament.entrants[bot].source for bot in game.seats), game.deal, game.bot_seeds)
        for game in games
    ]


def test_each_pairing_has_its_own_deals_played_from_both_seats():
    games = schedule("random", "heuristic", "mcts")
    assert set(Counter(seats for seats, _, _ in games).values()) == {3}
    assert len({deal for _, deal, _ in games}) == 9
    for (seats, deal, _), (swapped, same, _) in zip(games[::2], games[1::2], strict=True):
        assert swapped == seats[::-1]
        assert same == deal


def test_seeds_depend_on_neither_names_nor_order_nor_other_entrants():
    assert set(schedule("a=heuristic", "b=random")) < set(schedule("random", "mcts", "heuristic"))


def test_no_seed_is_used_twice_and_a_secret_one_is_fresh():
    games = schedule("random", "heuristic", seed=None) + schedule("random", "heuristic", seed=None)
    seeds = [deal for _, deal, _ in games[::2]] + [seed for *_, pair in games for seed in pair]
    assert len(set(seeds)) == len(seeds)
