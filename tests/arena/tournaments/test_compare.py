"""Two tournaments on the same deals are compared, as with talk and without."""

import runpy
from statistics import fmean, stdev

import pytest
from scipy import stats

from arena import Bot, UsageError, load_game, play_game
from tests.command import ROOT

GROUP = {"game": "open-science", "seed": 1, "workers": 1, "adjust_luck": False}


class Needy(Bot):
    """Works only on Insights, and on what it or a partner has said that they need."""

    def start(self, game, seat):
        self.cards = {card.id: card for card in game.cards}
        self.wanted = {card.id for card in game.cards if card.kind == "insight"}

    def act(self, view):
        needs = set()
        todo = [card for card in view.table.me.hand if card.id in self.wanted]
        while todo:
            needs.update(required := todo.pop().requires)
            todo += [self.cards[each] for each in required]
        if needs - self.wanted:
            self.say(" ".join(sorted(needs)))
        self.wanted = self.wanted.union(needs, *(each.text.split() for each in view.messages))
        useful = [move for move in view.moves if move.card in self.wanted]
        return max(useful or view.moves, key=lambda move: move.kind in ("publish", "end"))


def test_partners_that_share_their_needs_beat_themselves_in_silence(api):
    api.run_tournament([Needy, "random"], name="silent", deals=16, **GROUP)
    api.run_tournament([Needy, "random"], name="talking", deals=14, set={"talk": "on"}, **GROUP)
    needy, _ = api.compare("silent", "talking").bots
    assert (needy.deals, needy.is_same_bot, needy.forfeits) == (14, True, [0, 0])
    assert needy.score.difference > needy.score.margin > 0
    assert needy.group_wins.difference > needy.group_wins.margin
    silent, talking = (
        [fmean(game.scores) for game in api.tournament_games(name).games[:28:2]]
        for name in ("silent", "talking")
    )
    gains = [after - before for before, after in zip(silent, talking, strict=True)]
    assert needy.score.difference == pytest.approx(fmean(gains))
    margin = stats.t.ppf(0.975, 13) * stdev(gains) / 14**0.5
    assert needy.score.margin == pytest.approx(margin, rel=1e-3)


def test_the_example_hears_its_partners():
    sharer = runpy.run_path(str(ROOT / "examples/sharer.py"))["Sharer"]
    bots = [sharer() for _ in range(3)]
    assert not play_game(load_game("open-science", talk="on"), bots, 1).forfeits
    assert all(bot.holds.keys() == {0, 1, 2} for bot in bots)


def test_the_screen_says_what_else_differs(arena, api):
    api.run_tournament(["m=random", "heuristic"], name="a", deals=10, **GROUP)
    api.run_tournament(["m=casual", "h=heuristic"], name="b", deals=10, **GROUP)
    shown = arena("tournament", "compare", "a", "b").stdout
    assert "better" in next(line for line in shown.splitlines() if line.startswith("m "))
    assert "the same" in next(line for line in shown.splitlines() if line.startswith("heuristic"))
    assert "m has other code or options in b." in shown


def test_a_duel_counts_each_deal_once_and_leaves_out_a_stranger(api):
    duel = {"seed": 1, "deals": 6, "workers": 1, "adjust_luck": False}
    api.run_tournament(["heuristic", "casual"], name="a", **duel)
    api.run_tournament(["random", "casual", "heuristic"], name="b", **duel)
    found = api.compare("a", "b").bots
    assert [(each.bot, each.deals, each.group_wins) for each in found] == [
        ("heuristic", 6, None),
        ("casual", 6, None),
    ]
    assert [each.score.difference for each in found] == [0, 0]


def test_duels_of_different_bots_share_their_deals_only_in_a_gauntlet(api):
    duel = {"seed": 1, "deals": 2, "workers": 1, "adjust_luck": False}
    for bot in ("random", "casual"):
        api.run_tournament([f"m={bot}", "heuristic"], name=bot, **duel)
        api.run_tournament([f"m={bot}", "heuristic"], name=f"{bot} 2", format="gauntlet", **duel)
    with pytest.raises(UsageError, match=r"depend on who plays.*'m'.*gauntlet"):
        api.compare("random", "casual")
    assert api.compare("random 2", "casual 2").bots[0].deals == 2


@pytest.mark.parametrize(
    ("changes", "words"),
    [
        ({"seed": 2}, "different deals"),
        ({"set": {"players": 2}}, "same seats"),
        ({"bots": ["random", "novice"]}, "no bot in common"),
        ({"bots": ["heuristic", "random"], "game": "mmoist"}, "different games"),
    ],
)
def test_runs_with_nothing_in_common_are_refused(api, changes, words):
    usual = {"bots": ["heuristic", "casual"], "deals": 2, **GROUP}
    api.run_tournament(name="a", **usual)
    api.run_tournament(name="b", **usual | changes)
    with pytest.raises(UsageError, match=words):
        api.compare("a", "b")
