"""Classes, instances and records, as a notebook's cells give them."""

import subprocess
import sys
import textwrap
import threading
from collections import deque
from dataclasses import MISSING
from functools import lru_cache, partial
from types import ModuleType

import pytest

from arena import Arena, Bot, Conflict, LlmBot, UsageError, evaluate, load_game, play_game
from arena.api.base import request_of
from arena.requests.base import as_bot, as_bots
from arena.requests.tournaments import as_anchor
from bots.loading.loader import Loader
from engine.errors import ArenaWarning
from tests.bots.llm.server import Scripted
from tournaments.training.tuning import with_options

QUICK = {"deals": 1, "seed": 1, "adjust_luck": False}
CELL = """
import random
from dataclasses import dataclass
from functools import cached_property, lru_cache
from random import choice

import numpy as np
from arena import Bot

WEIGHTS = np.zeros(3)
KINDS = {"pay", "hire"}

@lru_cache
def place():
    return 0

@dataclass
class Style:
    bold: bool = False

def maker(shift):
    return lambda: shift

shifted = maker(0)

class Mine(Bot):
    style = Style()

    @cached_property
    def extra(self):
        return int(WEIGHTS[0]) + shifted() + self.style.bold + len(KINDS) + choice([0])

    def act(self, view):
        return view.moves[(place() + self.extra) % len(view.moves)]
"""


class First(Bot):
    def act(self, view):
        return view.moves[0]


class Learner(Bot):
    """It forfeits if it finds any trace of another game or seat."""

    def __init__(self, greed=0.5):
        self.greed = greed
        self.weights = {("pay", 1): 0.0}
        self.games_seen = []
        starts = []
        self.count_start = lambda: starts.append(1) or len(starts)
        self.choose = lambda moves: (
            moves[0] if self.rng.random() < self.greed else self.rng.choice(moves)
        )

    def start(self, game, seat):
        self.games_seen.append(seat)
        self.weights["seat"] = self.weights.get("seat", 0) + 1
        assert (len(self.games_seen), self.weights["seat"], self.count_start()) == (1, 1, 1)

    def act(self, view):
        return self.choose(view.moves)


class Faulty(Bot):
    def act(self, view):
        return 1 / 0


@pytest.fixture
def cell(monkeypatch):
    """Runs code as a notebook does: in a `__main__` that has no file."""
    main = ModuleType("__main__")
    monkeypatch.setitem(sys.modules, "__main__", main)

    def run(code):
        exec(compile(textwrap.dedent(code), "<cell>", "exec"), vars(main))
        return main.Mine

    return run


def identity_of(bot):
    return Loader().resolve(as_bot(bot)).identity


def labels_in(result):
    return sorted(row.bot for row in result.standings)


# Every field of every request

TAKES_BOTS = {as_bot, as_bots, as_anchor}
NAMES_ONLY = {
    ("marks", "against"): "a level",
    ("init_contest", "against"): "a level",
    ("set_contest", "against"): "a level",
    ("balance", "against"): "rules",
    ("feedback", "bot"): "a student",
}
REFUSED = {
    ("init_contest", "house_bot"): "Save its class",
    ("set_contest", "house_bot"): "Save its class",
    ("submit", "paths"): r"Save its class in a \.py file",
}
BOT_WORDS = {"bot", "bots", "against", "partner", "players", "new", "old", "anchor", "house_bot"}
FIELDS = [
    (method, name, field)
    for method in dir(Arena)
    if not method.startswith("_")
    for name, field in request_of(getattr(Arena, method)).fields.items()
]


def request_with(method, name, value):
    kind = request_of(getattr(Arena, method))
    needed = {key: "1" for key, field in kind.fields.items() if field.default is MISSING}
    return kind(**needed | {name: value})


@pytest.mark.parametrize("bot", [First, First()], ids=["class", "instance"])
def test_every_field_that_takes_a_bot_takes_a_class_and_an_instance(bot):
    taken = set()
    for method, name, field in FIELDS:
        is_a_bots = name in BOT_WORDS or "BOT" in (field.metavar or "") or field.completes == "bots"
        if (method, name) in REFUSED:
            with pytest.raises(UsageError, match=REFUSED[method, name]):
                request_with(method, name, [bot])
        elif is_a_bots and (method, name) not in NAMES_ONLY:
            assert field.convert in TAKES_BOTS, (method, name)
            assert "Bot" in str(field.given_type), (method, name)
            held = getattr(request_with(method, name, (bot, 0) if name == "anchor" else bot), name)
            assert (held if isinstance(held, str) else held[0]).value is bot
            taken.add(method)
    assert taken >= {"run_tournament", "add", "sprt", "match", "open_table", "exam", "tune"}
    assert taken >= {"balance", "check", "debug", "evaluate", "leaderboard", "export", "exclude"}


def test_every_field_that_takes_a_played_game_takes_a_record():
    record = play_game(load_game(), [First, First], seed=1)
    fields = [each for each in FIELDS if each[1] in ("source", "case")]
    assert {method for method, _, _ in fields} == {"replay", "review", "debug"}
    for method, name, _ in fields:
        assert getattr(request_with(method, name, record), name).value is record


# Playing


def test_seats_and_games_share_nothing_and_the_instance_is_left_as_it_was(api):
    bot = Learner()
    assert api.match([bot, bot], seed=1).forfeits == []
    assert api.match(Learner, seed=1).forfeits == []
    found = evaluate(bot, Learner(0.9), deals=3, seed=1)
    assert (found.bot, found.against, found.forfeits) == ("Learner 1", "Learner 2", 0)
    assert found == evaluate(bot, Learner(0.9), deals=3, seed=1)  # its closure has the copy's rng
    assert (bot.games_seen, bot.weights, bot.count_start()) == ([], {("pay", 1): 0.0}, 1)


def test_a_tournament_numbers_those_of_one_class_and_knows_each_again(api):
    timid, bold = Learner(0.1), Learner(0.9)
    notices = []
    bots = [timid, bold, First]
    result = api.run_tournament(bots, name="t", anchor=(bold, 7), on_notice=notices.append, **QUICK)
    assert labels_in(result) == ["First", "Learner 1", "Learner 2"]
    assert [row.elo for row in result.standings if row.bot == "Learner 2"] == [7]
    assert "on one core, and no other process can resume" in notices[0]
    assert labels_in(api.add("t", Learner()))[-1] == "Learner 3"
    assert all("Learner 1" in game.bots for game in api.tournament_games("t", bot=timid).games)
    assert [row.elo for row in api.leaderboard(anchor=(First, 3)).standings].count(3) >= 1
    assert "First" not in labels_in(api.exclude("t", First, "a trial"))
    with pytest.raises(UsageError, match="This Faulty did not play"):
        api.tournament("t", anchor=(Faulty, 0))
    assert labels_in(api.run_tournament({"a": bold, "b": "random"}, **QUICK)) == ["a", "b"]


def test_the_labs_tools_take_them(api):
    assert api.sprt(Learner(0.9), Learner(0.1), **QUICK).games == 2
    exam = api.exam(Learner(), against=First, size=2)
    assert [(each.bot, each.failures) for each in exam.results] == [("Learner", 0), ("First", 0)]
    assert api.balance(bot=[First, Learner()], deals=2, seed=1).games
    team = api.run_tournament(["random", First], game="open-science", partner=Learner(), **QUICK)
    assert [row.forfeits for row in team.standings] == [0, 0]


@pytest.mark.parametrize("bot", [Learner, Learner()], ids=["class", "instance"])
def test_tuning_sets_an_argument_or_an_attribute(api, bot):
    tuned = Loader().resolve(as_bot(bot))
    assert with_options(tuned, {"greed": 0.25}).build().greed == 0.25
    with pytest.raises(UsageError, match="Did you mean 'greed'"):
        api.tune(bot, param={"gred": (0, 1)})


@pytest.mark.release
def test_tuning_an_instance_runs_to_the_end(api):
    assert api.tune(Learner(), param={"greed": (0, 1)}, games=64, seed=1).is_finished


def test_a_failed_check_names_the_line_and_can_be_met_again(api):
    failure = api.check(Faulty, deals=1).failure
    assert "(Faulty.act, line " in failure.reason
    assert failure.replay.startswith("arena.debug(")
    with pytest.raises(ZeroDivisionError):
        api.debug(Faulty, failure.case)


def test_a_bot_that_asks_a_model_keeps_its_own_server(api):
    with Scripted() as server:
        bot = LlmBot(model="tiny", base_url=server.url, price_in=1.0)
        found = api.exam(bot, size=2, max_cost=1.0)
        assert found.results[0].failures == 0
        assert len(server.requests) >= 2


def test_what_cannot_work_is_refused_before_anything_is_stored(api, arena):
    class Needy(First):
        def __init__(self, weights):
            self.weights = weights

    for bot, sentence in [
        (Needy, r"needs weights, so give an instance"),
        (Bot, "needs a method act"),
        (Needy(threading.Lock()), "cannot be copied.*global variable"),
    ]:
        with pytest.raises(UsageError, match=sentence):
            api.run_tournament([bot, "random"])
    with pytest.raises(UsageError, match=r"cannot play on a `cluster`\. Save it"):
        api.run_tournament([First, "random"], cluster="tcp://127.0.0.1:9")
    with pytest.raises(UsageError, match="must be built in"):
        api.init_contest(game="open-science", partner=First)
    assert arena.stored_games() == 0
    with pytest.warns(ArenaWarning, match="so one core plays"):
        evaluate(First, "random", deals=1, workers=2)


# Which bot it is


@pytest.mark.parametrize(
    "edit",
    [
        "WEIGHTS[0] = 1",
        "KINDS.add('play')",
        "shifted = maker(1)",
        "Mine.style.bold = True",
        "place = lru_cache(lambda: 1)",
        CELL.replace("place() + self", "place() - self"),
    ],
    ids=["weights", "set", "closure", "attribute", "helper", "code"],
)
def test_any_edit_makes_a_new_bot_but_running_a_cell_again_or_playing_does_not(cell, edit):
    first = identity_of(cell(CELL))
    play_game(load_game(), [cell("\n\n" + CELL), "random"], seed=1)
    assert identity_of(cell("")) == first
    assert identity_of(cell(edit)) != first


def test_weights_that_a_class_loads_are_part_of_it(cell, tmp_path):
    weights = tmp_path / "weights.txt"
    mine = cell(f"{CELL}\n    def __init__(self): self.w = Path({str(weights)!r}).read_text()")
    cell("from pathlib import Path")
    identities = set()
    for text in "1", "2", "1":
        weights.write_text(text)
        identities.add(identity_of(mine))
    assert len(identities) == 2


def test_a_module_of_ones_own_is_part_of_it_wherever_it_is_imported(cell, arena, monkeypatch):
    arena.write("own_helpers.py", "PLACE = 0")
    monkeypatch.syspath_prepend(arena.folder)
    mine = cell(f"{CELL}\n    def start(self, game, seat): import own_helpers")
    first = identity_of(mine)
    sys.modules["own_helpers"].PLACE = 1
    assert identity_of(mine) != first
    del sys.modules["own_helpers"]


def test_ctrl_c_keeps_the_games_so_far(api):
    def interrupt(progress):
        if progress.games:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        api.run_tournament([First, "random"], name="t", on_progress=interrupt, **QUICK)
    assert api.tournament("t").games == 1
    assert api.resume("t").games == 2


def test_a_bot_with_a_part_that_cannot_be_seen_into_is_new_each_time_and_can_be_extended(api, cell):
    mine = cell(f"{CELL}\n    import threading\n    session = threading.Lock()")
    assert identity_of(mine) != identity_of(mine)
    api.run_tournament([mine, "random"], name="t", anchor=(mine, 0), **QUICK)
    assert api.extend("t", 1).games == 4


def test_training_makes_a_new_bot_and_the_old_one_plays_on(api):
    bot = Learner(1.0)
    api.run_tournament([bot, "random"], name="t", **QUICK)
    expected = api.run_tournament([bot, "random"], name="whole", **QUICK | {"deals": 2})
    bot.greed = 0.0
    api.extend("t", 1)
    moves = [[game.moves for game in api.export(name, format="jsonl")] for name in ("t", "whole")]
    assert moves[0] == moves[1]
    api.run_tournament([bot, "random"], **QUICK)
    games = {row.bot: row.games for row in api.leaderboard().standings}
    assert games.pop("Learner") == 2
    assert games.pop("random") == 2 + expected.games
    assert list(games.values()) == [expected.games]


def test_a_tournament_does_not_go_on_once_a_helper_is_redefined(api, cell):
    api.run_tournament([cell(CELL)(), "random"], name="t", **QUICK)
    cell("def place(): return 1")
    with pytest.raises(Conflict, match="'Mine' has changed since it was entered"):
        api.extend("t", 1)
    assert api.tournament("t").scheduled == 2


def test_another_process_opens_all_but_cannot_play_on(either_database, api, arena, monkeypatch):
    api.run_tournament([Learner(), First], name="t", **QUICK)
    table = api.open_table(["human", Learner()], seed=1, first="them")
    table.advance()
    table.close()
    assert api.resume_table(table.id).names == ["Learner", "Player"]
    assert table.again().names == ["Learner", "Player"]
    assert arena.sql("SELECT code FROM bot WHERE kind = 'object'") == [(None,), (None,)]

    monkeypatch.setattr("bots.loading.objects.KEPT", deque())
    for go_on in (
        lambda: api.resume("t"),
        lambda: api.extend("t", 1),
        lambda: api.add("t", "random"),
        lambda: api.resume_table(table.id),
    ):
        with pytest.raises(Conflict, match=r"'Learner' was given in Python.*not in this process"):
            go_on()
    assert labels_in(api.tournament("t")) == ["First", "Learner"]
    assert api.tournament("t").scheduled == len(list(api.export("t"))) == 2
    assert api.replay(api.tournament_games("t").games[0]).moves


@pytest.mark.release
def test_a_seed_gives_the_same_games_in_another_process(arena):
    script = f"""{CELL}
from arena import Arena
with Arena("own.db") as arena:
    name = arena.run_tournament([Mine, "random"], deals=1, seed=1).name
    print([game.moves for game in arena.export(name, format="jsonl")])
"""
    run = partial(subprocess.run, cwd=arena.folder, capture_output=True, text=True, check=True)
    assert len({run([sys.executable, "-c", script]).stdout for _ in range(2)}) == 1
    refusal = arena("tournament", "resume", "mmoist-1", "--db", "own.db", status=2, spawn=True)
    assert "not in this process" in refusal.stderr


# Games that were played


def test_a_record_or_a_match_is_replayed_reviewed_and_debugged_in_any_database(api, tmp_path):
    record = play_game(load_game(), [Learner, "random"], seed=1)
    with Arena(tmp_path / "other.db") as other:
        match = other.match([Learner, Learner], seed=1)
    assert api.replay(record).moves == [move.text for move in record.moves]
    assert api.replay(match).moves == match.moves
    assert api.replay(api.replay(match)).bots == match.bots
    for played in record, match:  # the same answer needs the same rng
        assert str(api.debug(Learner, played, move=1)) == str(played.moves[0])
    forfeited = api.match([Faulty, "random"], seed=1)
    with pytest.raises(ZeroDivisionError):
        api.debug(Faulty, forfeited)
    assert api.review(forfeited, guesses=10).reviews[0].seat == forfeited.forfeit.seat
    with pytest.raises(UsageError, match="Leave `to` out"):
        api.replay(record, to="http://127.0.0.1:9")


class Bound(Bot):
    """Forfeits if its methods are left on another instance."""

    def __init__(self, service="first"):
        self.service = service
        self.seen = []
        self.remember = self.seen.append
        self.counted = 0
        self.count = lru_cache(None)(self._count)

    def _count(self, moves):
        self.counted += 1

    def act(self, view):
        self.remember(view.seat)
        self.count(len(self.seen))
        assert set(self.seen) == {view.seat}
        assert self.counted == len(self.seen)
        return view.moves[0 if self.service == "first" else -1]


def test_a_copys_built_in_methods_and_caches_are_its_own(api):
    bot = Bound()
    assert api.match([bot, bot], seed=1).forfeits == []
    assert (bot.seen, bot.counted) == ([], 0)


def test_any_attribute_tells_two_instances_apart(api):
    assert len(api.run_tournament([Bound("first"), Bound("last")], deals=1).standings) == 2


def test_a_bot_that_changes_its_class_is_told_and_a_counter_called_games_is_refused(api):
    class Memo(Bot):
        cache = {}  # noqa: RUF012

        def act(self, view):
            self.cache[len(self.cache)] = view.seat
            return view.moves[0]

    notices = []
    api.run_tournament([Memo, "random"], deals=1, on_notice=notices.append)
    assert any("will count as a new bot" in each for each in notices)
    Memo.games = 0
    with pytest.raises(UsageError, match="names the games that it can play"):
        api.run_tournament([Memo, "random"], deals=1)
