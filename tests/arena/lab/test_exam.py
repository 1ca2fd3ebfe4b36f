"""Exams: their positions, their scores, and language models that sit them."""

import json
import shlex
from collections import Counter
from statistics import fmean, stdev

import pytest

from arena import ArenaError, UsageError, load_bot
from engine.mmoist.game import Mmoist
from tests.bots.llm.server import Scripted, fails, first_move, says
from tournaments.analysis.exam.making import judged
from tournaments.analysis.exam.positions import read_exam, shipped_exam

GAMES = ["mmoist", "open-science"]


@pytest.fixture
def server():
    with Scripted() as scripted:
        yield scripted


@pytest.mark.parametrize("game", GAMES)
def test_the_shipped_positions_are_varied_choices_that_matter(game):
    exam = shipped_exam(game)
    assert len({each.deal for each in exam.positions}) == len(exam.positions) == 400
    assert shlex.split(exam.command)[:4] == ["arena", "exam", "--make", f"{game}.json"]
    kinds = Counter(each.kind_in(exam.game) for each in exam.positions[:100])
    assert len(kinds) > 4
    assert max(kinds.values()) <= 36
    for each in exam.positions:
        worse = [loss for loss in each.losses.values() if loss]
        assert min(worse) >= 0.02
        assert 2 * len(worse) >= len(each.losses)


def test_the_judge_agrees_with_itself_on_other_guesses():
    exam, agreed = shipped_exam("mmoist"), []
    for each in exam.positions[:6]:
        state = each.state(exam.game)
        if again := judged(state.view(state.to_move), 1):
            agreed.append(each.losses[next(iter(again[1]))] == 0)
    assert len(agreed) > 2
    assert all(agreed) is True


@pytest.mark.parametrize("game", GAMES)
def test_a_score_is_the_mean_loss_and_a_comparison_is_paired(api, game):
    found = api.exam("heuristic", against="random", game=game, workers=1)
    exam, bot = shipped_exam(game), load_bot("heuristic")
    states = [each.state(exam.game) for each in exam.positions[:100]]
    moves = [bot.act(state.view(state.to_move)).text for state in states]
    losses = [each.losses[move] for each, move in zip(exam.positions, moves, strict=False)]
    first, second = found.results
    assert (first.loss, first.margin) == pytest.approx(
        (fmean(losses), 1.984 * stdev(losses) / 10), rel=1e-3
    )
    assert sum(each.loss * each.positions for each in first.kinds.values()) == pytest.approx(
        sum(losses), rel=1e-4
    )
    leads = [other.loss - loss for other, loss in zip(second.answers, losses, strict=True)]
    assert found.comparison.lead == pytest.approx(second.loss - first.loss, abs=1e-6)
    assert found.comparison.margin == pytest.approx(1.984 * stdev(leads) / 10, rel=1e-3)
    beside = {each.bot: each for each in found.built_ins}
    assert beside["heuristic"] == first
    assert beside["random"] == second
    assert beside["ml"].loss < first.loss < beside["casual"].loss


def test_a_bot_that_fails_gets_the_worst_move_and_nothing_is_stored(arena):
    frail = arena.bot("frail.py", "assert view.seat, '[red]oops'\nreturn 'resign'")
    (result,) = arena.json("exam", frail, "--size", 8, "--workers", 1)["results"]
    worst = [max(each.losses.values()) for each in shipped_exam("mmoist").positions[:8]]
    assert [each["loss"] for each in result["answers"]] == worst
    assert result["failures"] == 8
    shown = arena("exam", frail, "--size", 8, "--workers", 1).stdout
    assert "[red]oops" in shown
    assert "resign" in shown
    assert arena.db.exists() is False


def test_models_sit_within_the_limits_and_pay_for_nothing_twice(arena, server):
    arena.write("plan.txt", "Hire poets.")
    other = server.spec("prompt=plan.txt").replace("llm=", "poet=")
    command = "exam", server.spec("price_in=1,reconnects=0"), "--against", other, "--size", 10
    cut_short = arena.json(*command, "--max-calls", 7, "--concurrency", 1)
    assert cut_short["positions"] == 3
    assert "limit of 7 calls" in cut_short["stop_reason"]
    assert [each["positions"] for each in cut_short["built_ins"]] == [3] * 4
    server.usual = fails(503)
    assert "the same command goes on" in arena.refuses(*command[:2], "--size", 10, status=1)
    del server.requests[7:]
    server.usual = first_move
    whole = arena.json(*command)
    assert len(server.requests) == 20
    assert whole["comparison"]["lead"] == 0
    assert [each["llm"]["reused"] for each in whole["results"]] == [4, 3]
    shown = " ".join(arena(*command, "--reuse-replies").stdout.split())
    assert "Worst answers of poet" in shown
    assert "I like to" in shown
    assert "may be noise" in shown
    assert len(server.requests) == 20


def test_a_prompt_that_the_server_refuses_fails_that_position_alone(api, server):
    server.script = [blocked := fails(400, "Flagged."), first_move, blocked]
    (result,) = api.exam(server.spec(), size=3, concurrency=1).results
    assert result.positions == 3
    assert result.failures == 1
    assert "Flagged" in result.answers[0].note


def test_a_model_without_tokens_is_told_apart(arena, server):
    server.usual = says("", "length")
    shown = " ".join(
        arena("exam", server.spec("retries=0,max_tokens=9"), "--size", 3).stdout.split()
    )
    assert "llm ran out of tokens at 3 moves" in shown


@pytest.mark.parametrize("rules", [{}, {"preset": "expansion", "set": {"hand_limit": 6}}], ids=len)
def test_fresh_positions_are_made_again_by_their_own_command(arena, api, rules):
    made = api.exam("heuristic", make="a.json", size=2, workers=1, **rules)
    assert api.exam("heuristic", positions="a.json", workers=1) == made
    first = read_exam((arena.folder / "a.json").rename(arena.folder / "b.json"))
    arena(*shlex.split(made.command)[1:], "--workers", 2)
    assert read_exam(arena.folder / "a.json") == first
    assert {each.deal for each in first.positions}.isdisjoint(
        each.deal for each in shipped_exam("mmoist").positions
    )


def test_a_wrong_request_or_file_is_a_sentence(arena, api):
    for options, cause in [
        ({"bot": None}, "Name a bot"),
        ({"size": 401}, "past the 400 positions"),
        ({"preset": "expansion"}, "For other rules"),
        ({"positions": Mmoist.parts.exam(), "game": "open-science"}, "Leave `game` out"),
        ({"make": arena.write("old.json", "")}, "already exists"),
    ]:
        with pytest.raises(UsageError, match=cause):
            api.exam(**{"bot": "random"} | options)
    good = json.loads(Mmoist.parts.exam().read_bytes())
    one = good["positions"][0]
    for changes, cause in [
        ({"exam_format": 2}, "later release"),
        ({"positions": []}, "must hold 1 to"),
        ({"positions": [one | {"chance": "high"}]}, "not a file of positions"),
        ({"positions": [one, one | {"moves": "pass; pass"}]}, "position 2: its moves"),
        ({"positions": [one | {"losses": {"pay": 0}}]}, "position 1: its moves"),
    ]:
        with pytest.raises(ArenaError, match=cause):
            api.exam("random", positions=arena.write("bad.json", json.dumps(good | changes)))
