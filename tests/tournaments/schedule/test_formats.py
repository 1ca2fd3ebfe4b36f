import json
import random
from collections import Counter

import pytest

from arena import ArenaError
from tournaments.schedule.formats import draw, pair_count, stage_count, swiss_table, winner

BOTS = ["heuristic", "casual", "casual:whims=1", "mcts:sims=2", "random"]


def played_out(format, entrants, stages, result):
    points, begun = {}, [[] for _ in range(stages)]
    while (drawn := draw(format, entrants, stages, 1, points, begun))[-1].scores is None:
        begun[len(drawn) - 1] = drawn[-1].pairs
        for one, other in drawn[-1].pairs:
            score = result(one, other)
            points |= {(len(drawn) - 1, one): (score, 2), (len(drawn) - 1, other): (2 - score, 2)}
    assert sum(len(stage.pairs) for stage in drawn) == pair_count(format, entrants, stages)
    return drawn


@pytest.mark.parametrize("entrants", [*range(2, 14), 31, 60])
def test_a_swiss_has_no_rematch_and_no_second_bye(entrants):
    rng, most = random.Random(entrants), (entrants + 1) // 2 + (entrants in (3, 4))
    with pytest.raises(ArenaError, match="rounds"):
        stage_count("swiss", entrants, most + 1)
    for _ in range(3):
        drawn = played_out("swiss", entrants, most, lambda *_: rng.choice([0, 1, 2]))
        met = Counter(frozenset(pair) for stage in drawn for pair in stage.pairs)
        assert max((met + Counter(bot for stage in drawn for bot in stage.byes)).values()) == 1
        for stage in drawn:
            assert sorted([*sum(stage.pairs, ()), *stage.byes]) == list(range(entrants))


@pytest.mark.parametrize("entrants", range(2, 20))
@pytest.mark.parametrize("format", ["swiss", "knockout"])
def test_the_strongest_wins_from_any_seed(format, entrants):
    stages = stage_count(format, entrants, None)
    drawn = played_out(format, entrants, stages, lambda one, other: 2 * (one > other))
    assert winner(format, entrants, drawn) == entrants - 1


def test_a_knockout_gives_byes_and_ties_to_the_best_seeds_and_keeps_them_apart():
    drawn = played_out("knockout", 6, 3, lambda *_: 1)
    assert [stage.pairs for stage in drawn] == [[(3, 4), (2, 5)], [(0, 3), (1, 2)], [(0, 1)]]
    assert drawn[0].byes == [0, 1]
    assert winner("knockout", 6, drawn) == 0


@pytest.mark.parametrize(
    ("format", "games", "words"),
    [("gauntlet", 16, "Crosstable"), ("swiss", 24, "bye"), ("knockout", 16, "beats")],
)
def test_each_format_resumes_to_the_same_games(arena, format, games, words):
    whole = arena.run(*BOTS, "--format", format, "--deals", 2, "--seed", 1, "--name", "t")
    before = [game | {"id": 0} for game in arena.export("t")]
    assert whole["games"] == games
    assert whole["scheduled"] == games
    assert whole["format"] == format
    assert (format == "gauntlet") == all("heuristic" in game["bots"] for game in before)
    arena.sql("DELETE FROM game WHERE id > 5")
    assert "unfinished" in arena("tournament", "show", "t").stdout
    assert words in arena("tournament", "resume", "t").stdout
    assert [game | {"id": 0} for game in arena.export("t")] == before
    assert "has none" in arena.refuses(
        "tournament", "run", "--game", "open-science", "--format", format
    )
    if format != "gauntlet":
        assert whole["winner"] in BOTS
        assert "who should have met" in arena.refuses("tournament", "extend", "t", "--deals", 1)


def test_a_config_file_is_read_from_its_own_folder_and_flags_override_it(arena):
    arena.bot("league/mine.py")
    lines = [
        '\ufeffBots = ["mine.py", "heuristic", "casual:whims=1"]',
        'format = "gauntlet"\ndeals = 9\nmove_time = 0.5\nseed = 4\nno-builtins = true',
        'db = "own.db"\n[set]\nturn_cap = 3\nhand_limit = 7\nfield_powers = false',
    ]
    arena.write("league/t.toml", "\n".join(lines))
    result = arena.run("--config", "league/t.toml", "--deals", 1, "--set", "turn_cap=2")
    assert {row["bot"] for row in result["standings"]} == {"mine", "heuristic", "casual:whims=1"}
    assert result["games"] == 4
    options = [result["options"][key] for key in ("turn_cap", "hand_limit", "field_powers")]
    assert options == [2, 7, False]
    assert result["move_time"] == 0.5
    assert (arena.folder / "league/own.db").exists() is True
    arena.bot("ml/bot.py", "return None")
    here = arena.run("--config", arena.write("here.toml", 'bots = ["./ml", "random"]\ndeals = 1'))
    assert [row["forfeits"] for row in here["standings"]] == [0, 2]
    assert arena.run("random", "casual", "--config", "league/t.toml")["games"] == 18


@pytest.mark.parametrize(
    ("text", "cause"),
    [("deels = 3", "Did you mean 'deals'"), ("deals = 1.5", "deals is wrong"), ("[x", "not valid")],
)
def test_a_faulty_config_file_is_named(arena, text, cause):
    error = arena.refuses("tournament", "run", "--config", arena.write("t.toml", text), status=1)
    assert "t.toml" in error
    assert cause in error


def test_standings_say_who_cannot_be_told_apart_and_what_would_settle_it(arena):
    field = "casual", "casual:whims=0.7", "random", "--deals", 20, "--seed", 3, "--name", "t"
    (call,) = arena.run(*field)["close_calls"]
    assert {call["above"], call["below"]} == {"casual", "casual:whims=0.7"}
    assert call["more_deals"] == pytest.approx(
        20 * ((call["margin"] / call["gap"]) ** 2 - 1), abs=1
    )
    assert "cannot yet be told apart; extend by about" in arena("tournament", "show", "t").stdout


def test_a_bots_record_and_ratings_are_shown(arena):
    for act in ("return view.moves[0]", "return view.moves[-1]"):
        arena.run(arena.bot("mine.py", act), "casual", "--deals", 3)
    shown = arena.json("bot", "show", "mine")
    assert [each["head_to_head"]["casual"]["games"] for each in shown["ratings"]] == [6, 6]
    assert [each["tournament"] for each in shown["history"]] == ["mmoist-1", "mmoist-2"]
    out = arena("bot", "show", "mine").stdout
    assert shown["status"] == "not submitted"
    assert "Submitted" not in out
    assert all(
        words in out for words in ("Head to head", "versions, rated", "tournaments in order")
    )


def test_a_crosstable_of_sixty_fits_eighty_columns(arena):
    rng = random.Random(1)
    rows = [f"student {a},student {b},{rng.choice([0, 1])}" for a in range(60) for b in range(a)]
    out = arena("rate", arena.write("r.csv", "\n".join(["first,second,result", *rows]))).stdout
    table = out.split("Crosstable")[1].splitlines()[2:]
    assert len(table) == 60
    assert {len(line) for line in table} == {80}
    assert json.loads(arena("rate", "r.csv", "--json").stdout)["games"] == 1770


def matchings(bots):
    if not bots:
        yield []
    for other in bots[1:]:
        for rest in matchings([bot for bot in bots[1:] if bot != other]):
            yield [(bots[0], other), *rest]


@pytest.mark.parametrize("seed", range(8))
def test_no_other_pairing_of_a_swiss_round_has_smaller_gaps(seed):
    strengths = [10, 4, 7, 5, 3, 8, 6, 9, 1, 2]
    if seed:
        random.Random(seed).shuffle(strengths)
    stages = played_out("swiss", 10, 5, lambda one, other: 2 * (strengths[one] > strengths[other]))
    for number, stage in enumerate(stages):
        points = dict(swiss_table(10, stages[:number]))
        met = {frozenset(pair) for before in stages[:number] for pair in before.pairs}
        allowed = [each for each in matchings([*range(10)]) if met.isdisjoint(map(frozenset, each))]
        costs = [
            sum((points[a] - points[b]) ** 2 for a, b in each) for each in [stage.pairs, *allowed]
        ]
        assert costs[0] == min(costs)


@pytest.mark.parametrize("kept", [4 + 1, 4 + 2, 4 + 4])
def test_a_stored_swiss_keeps_the_matches_that_it_began_however_they_were_paired(arena, kept):
    arena.run(*BOTS[:4], "--format", "swiss", "--deals", 1, "--rounds", 3, "--name", "t")
    # Its last two rounds change places, so the second is no longer the best matching.
    arena.sql("DELETE FROM game WHERE round = 1")
    arena.sql("UPDATE game SET round = 1 WHERE round = 2")
    before = [game["bots"] for game in arena.export("t")]
    arena.sql(f"DELETE FROM game WHERE 4 * round + slot >= {kept}")
    stages = arena.json("tournament", "resume", "t")["stages"]
    assert [game["bots"] for game in arena.export("t")][:kept] == before[:kept]
    assert stages[1]["matches"][0]["bots"] == before[4]
    assert len({frozenset(each["bots"]) for stage in stages for each in stage["matches"]}) == 6


@pytest.mark.parametrize("size", [5, 9, 11])
def test_a_bye_goes_to_the_lowest_bot_that_has_had_none(size):
    rng = random.Random(size)
    for _ in range(20):
        stages = played_out("swiss", size, size // 2 + 1, lambda *pair: rng.choice([0, 1, 2]))
        for number, stage in enumerate(stages):
            rested = {bot for before in stages[:number] for bot in before.byes}
            table = [bot for bot, _ in swiss_table(size, stages[:number]) if bot not in rested]
            assert stage.byes == table[-1:]
