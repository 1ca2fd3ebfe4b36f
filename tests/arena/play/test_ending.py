"""What is said of a finished game, checked against that game."""

import re
from dataclasses import replace
from itertools import pairwise

import pytest

from arena import load_game, play_game
from arena.service.play.endings import Cast
from arena.service.play.review_words import review_document
from arena.views.ending import Ending
from arena.views.replay import outcome
from tournaments.analysis.review import review
from tournaments.record import HIDDEN_REASON, RESIGNED, Forfeit

NAMES = ["Ada", "Ben", "Cy"]


def duels(seeds, bots=("casual", "heuristic"), **options):
    game = load_game("mmoist", **options)
    return [play_game(game, list(bots), seed=seed) for seed in seeds]


def leads(record, winner):
    """The winner's lead after each move, with the turn in which the move was made."""
    for before, after in pairwise(record.steps()):
        table = after.view(winner).table
        yield before.view(before.to_move).table.me.turn, table.me.impact - table.opponent.impact


def test_a_duels_reason_is_true_of_it():
    kinds = set()
    for record in duels(range(40)):
        winner = record.scores.index(1)
        impact = record.result["impact"]
        ending = Ending(record, NAMES[:2], you=0)
        text = ending.reason.text
        assert ending.headline == ("Ben wins" if winner else "You win!")
        assert ending.score_words == f"Ada has {impact[0]} IF, Ben has {impact[1]} IF"
        assert ending.reason.stress in text
        assert "Ada" not in text
        history = list(leads(record, winner))
        last_level = max(place for place, (_, lead) in enumerate(history) if lead <= 0)
        turn = history[last_level + 1][0]
        if found := re.match(r"It was close: \w+ needed (\d+) more IF .* turn (\d+)", text):
            kinds.add("close")
            assert int(found[1]) == 30 - impact[1 - winner] <= 3
            assert int(found[2]) == history[-1][0]
        elif found := re.match(r"On turn (\d+), .* took the lead for good", text):
            kinds.add("comeback")
            assert int(found[1]) == turn
            assert min(lead for _, lead in history) <= -3
        elif "led from turn" in text:
            kinds.add("led")
            assert text.startswith(f"{'Ben' if winner else 'You'} led from turn {turn} to the end.")
        else:
            assert text.startswith(f"It was close until turn {history[-1][0]},")
            assert history[-2][1] <= 0
        if found := re.search(r"apers earned \w+ (\d+) IF to (\d+)", text):
            kinds.add("papers")
            assert list(map(int, found.groups())) == [
                from_papers(record, seat) for seat in (winner, 1 - winner)
            ]
    assert kinds == {"close", "comeback", "led", "papers"}


def from_papers(record, seat):
    return sum(
        after.view(seat).table.me.impact - before.view(seat).table.me.impact
        for move, (before, after) in zip(record.moves, pairwise(record.steps()), strict=True)
        if move.kind == "submit" and before.to_move == seat
    )


def test_the_turn_limit_and_a_draw_are_explained():
    endings = [Ending(each, NAMES[:2]) for each in duels(range(12), turn_cap=2)]
    assert {each.outcome for each in endings} == {"won", "drawn"}
    for ending in endings:
        assert ending.reason.text.startswith("Nobody had 30 IF at the limit of 2 turns")
        is_level = len(set(ending.record.result["impact"])) == 1
        assert ("were level" in ending.reason.text) == is_level == (ending.headline == "A draw")


def test_a_bankrupt_lab_is_told_which_card_did_it(arena):
    arena("rules", "mmoist", "--export-deck", "deck.toml")
    deck = arena.folder / "deck.toml"
    deck.write_text(re.sub(r"lose_bs = \d+", "lose_bs = 50", deck.read_text("utf-8")), "utf-8")
    records = duels(range(12), ["heuristic"] * 2, deck=deck)
    ruined = [each for each in records if max(each.result["impact"]) < 30]
    assert ruined
    for record in ruined:
        reason = Ending(record, NAMES[:2], you=record.scores.index(0)).reason
        assert f"{record.moves[-1].card} took your last Budget Slot" in reason.text
        assert reason.card == record.moves[-1].card


@pytest.mark.parametrize("name", ["mmoist", "open-science"])
@pytest.mark.parametrize("moves", [0, 30])
def test_a_game_that_was_given_up_says_who_did_and_when(name, moves):
    game = load_game(name)
    whole = play_game(game, ["heuristic"] * game.players, seed=1)
    scores = (0.0,) * 3 if game.is_cooperative else (0.0, 1.0)
    cut = replace(whole, moves=whole.moves[:moves], scores=scores, result={})
    turns = [each.amount for each in cut.replay().events() if each.kind == "turn"]
    when = f" on turn {turns[-1]}" if turns else ""
    names = NAMES[: game.players]
    resigned = replace(cut, forfeits=(Forfeit(0, RESIGNED, moves),))
    ending = Ending(resigned, names, you=0)
    assert (ending.outcome, ending.reason.text) == ("lost", f"You resigned{when}.")
    assert f"Ada resigned{when}." in outcome(resigned, names)
    assert "even" in ending.luck([0, 0, 0], 0).text
    summary = review_document(review(resigned, 0, 2), resigned, Cast(names, 0)).summary
    assert ("cut short" if moves else "no choice") in summary
    failed = replace(cut, forfeits=(Forfeit(0, HIDDEN_REASON, moves),))
    assert Ending(failed, names, you=1).reason.text == f"Ada failed{when}, and so forfeits."


def test_a_groups_reason_and_objectives_are_true_of_it():
    game = load_game("open-science", early_end=20)
    kinds = set()
    for seed in range(40):
        record = play_game(game, ["heuristic"] * 3, seed=seed)
        result = record.result
        ending = Ending(record, NAMES, you=0)
        text = ending.reason.text
        left = result["cards_left"]
        assert ending.score_words.startswith(
            f"{result['insights']} of 5 Insights, with {left} card"
        )
        assert not re.search(r"\d\.\d|\b[IMDA]\d\b", text + ending.objectives_words)
        card = next(each for each in game.cards if each.id == ending.reason.card)
        assert card.name in text
        end = record.replay()
        if result["group_victory"]:
            kinds.add("won")
            assert ending.headline == "The group wins!"
            assert card.id == record.moves[-1].card
            assert text.startswith("It was close") == (left <= 2)
            own, *others = result["personal_victories"]
            assert ("You met yours" in ending.objectives_words) == own
            assert [name in ending.objectives_words for name in NAMES[1:]] == others
            continue
        assert text.startswith(f"The deck ran out {5 - result['insights']} Insight")
        assert "only when the group wins" in ending.objectives_words
        hands = [end.view(seat).table.me.hand for seat in range(3)]
        tables = [player.outputs for player in end.view(0).table.players]
        named = {"You": 0, "Ben": 1, "Cy": 2}.get(text.split(". ")[1].split()[0])
        if "nobody held" in text:
            kinds.add("not drawn")
            assert all(card not in hand for hand in hands)
        elif " held " in text:
            kinds.add("held")
            assert card in hands[named]
        elif "not published" in text:
            kinds.add("unpublished")
            assert (card.id, "unpublished") in [(each.id, each.token) for each in tables[named]]
        elif "back into it" in text:
            kinds.add("lost")
            assert any(e.kind in ("lose", "retract") and e.card[0] == "I" for e in end.events())
        else:
            assert "still lacked" in text
    assert kinds == {"won", "not drawn", "held", "unpublished", "lost"}


def test_luck_is_in_words_and_the_journals_are_fair_on_average():
    extras = []
    for record in duels(range(40)):
        ending = Ending(record, NAMES[:2], you=0)
        found = re.search(r"gave you (\d+) IF (more|less)", ending.luck([0, 0], 0).text)
        extras.append(int(found[1]) * (1 if found[2] == "more" else -1) if found else 0)
    assert abs(sum(extras) / len(extras)) < 2 < max(extras)
    words = [ending.luck([luck, -luck], 0).stress for luck in (-0.9, -0.5, -0.2, 0.05, 0.5)]
    assert words == ["very unlucky", "unlucky", "a little unlucky", "about even", "lucky"]
    assert Ending(record, NAMES[:2]).luck([-0.5, 0.5], 1).text.startswith("Ben was lucky")


def test_a_reviews_sentence_and_turning_points_come_from_its_mistakes():
    counted = 0
    for record in duels(range(5)):
        found = review(record, 0, guesses=6)
        told = review_document(found, record, Cast(NAMES[:2], 0))
        steps = record.steps()
        points = told.turning_points()
        assert len({each.turn for each in points}) == len(points) <= 3
        assert {each.move - 1 for each in points} <= {each.number for each in found.mistakes}
        assert told.stress in told.summary
        for each in points:
            counted += 1
            view = steps[each.move - 1].view(0)
            assert each.turn == view.table.me.turn
            assert each.played == record.moves[each.move - 1].text
            assert each.played_label[0].isupper()
            assert each.reason
            assert each.figures is None or 0 <= each.chance - each.chance_lost < each.chance <= 1
        if drop := re.search(r"on turn (\d+), .* from (\d+%) to (\d+%)", told.summary):
            worst = max(told.mistakes, key=lambda each: each.chance_lost)
            assert drop.groups() == (str(worst.turn), *worst.figures)
        if paper := re.search(r"(your|Ben's) paper in (.+?) on turn (\d+)", told.summary):
            seat = int(paper[1] != "your")
            assert (seat, paper[2], int(paper[3])) in papers(record)
    assert counted >= 5


def papers(record):
    turn = 0
    for event in record.replay().events():
        turn = event.amount if event.kind == "turn" else turn
        if event.kind == "accepted":
            yield event.seat, event.card, turn


def test_a_slip_that_cost_only_score_claims_no_fall_in_the_chance():
    record = play_game(load_game("open-science"), ["heuristic"] * 3, seed=1)
    found = review(replace(record, moves=record.moves[:12]), 0, guesses=2)
    first = found.decisions[1]
    other = next(move for move in first.view.moves if move != first.played)
    slip = replace(first, chance=0.999, better=other, loss=0.04, chance_lost=0.001)
    told = review_document(replace(found, decisions=[slip], outcome=1), record, Cast(NAMES, 0))
    assert told.turning_points()[0].figures is None
    assert told.summary == "You made one slip, and the win was never in doubt."
