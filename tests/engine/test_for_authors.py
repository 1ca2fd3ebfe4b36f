"""What a bot's author reads: types, costs and effects, boards, help and events."""

import json
import pydoc
import random
import re
from dataclasses import asdict, replace
from itertools import islice
from typing import get_args

import pytest

import arena as package
from arena import IllegalMove, load_game, play_game
from engine.mmoist import view as mmoist
from engine.open_science import deck as open_science_deck
from engine.open_science import view as open_science
from tests.command import ROOT
from tests.engine.mmoist.test_own_cards import CARDS
from tests.engine.test_contract import VARIANTS


def decisions(game, deals=8):
    """Yield each view of some random games, a move from it, and the state after that move."""
    rng = random.Random(1)
    for seed in range(deals):
        state = game.deal(seed)
        while not state.is_over:
            view, mark = state.view(state.to_move), state.event_count
            state.play(move := rng.choice(view.moves))
            yield view, move, state, state.events(None, mark)


@pytest.mark.parametrize(("name", "options"), VARIANTS, ids=str)
def test_a_table_is_whole_and_its_json_is_as_the_standard_library_writes_it(name, options):
    for view, *_ in islice(decisions(load_game(name, **options), 1), 0, None, 4):
        table = asdict(view.table) | {"me": asdict(view.table.me)}
        assert replace(view.table) == view.table
        found = json.loads(text := view.to_json())
        assert found["table"] == json.loads(json.dumps(table))
        assert found["events"] == [asdict(event) for event in view.events]
        assert text.startswith(json.dumps(found)[: text.index('"table"')])


def test_json_stays_ascii_and_a_board_stays_text_whatever_the_cards_are_called(tmp_path):
    load_game().write_deck(path := tmp_path / "deck.toml")
    path.write_text(path.read_text("utf-8").replace("Undergrad", "<i>\u00c9l\u00e8ve"), "utf-8")
    view = next(v for v, *_ in decisions(load_game(deck=path)) if "<i>" in str(v))
    assert view.to_json().isascii()
    assert "\u00c9l" in str(json.loads(view.to_json()))
    assert "<i>" not in view._repr_html_()
    assert "&lt;i&gt;" in view._repr_html_()


def test_a_move_in_mmoist_costs_what_it_says():
    kinds = set()
    for view, move, state, events in decisions(load_game(preset="expansion"), 12):
        info, before, after = view.info(move), view.table.me, state.view(view.seat).table.me
        assert move.card in (None, info.staff.name if info.staff else info.card and info.card.name)
        if move.kind == "submit":
            assert info.bp == 1
            assert info.ap == before.ap
        elif not {"turn", "react", "end"} & {event.kind for event in events}:
            is_played = move.kind in ("hire", "play")
            bp, ap = (is_played and info.card.amount(kind) for kind in ("gain_bp", "first_ap"))
            has_paid = "pay" in {move.kind, *(event.kind for event in events)}
            assert move.kind == "fire" or after.bp == before.bp - info.bp + bp
            assert has_paid or move.kind == "fire" or after.ap == before.ap - info.ap + ap
            kinds.add(move.kind)
    assert kinds >= {"pay", "hire", "play", "set", "bid", "buy", "target", "discard"}


def test_a_move_in_open_science_costs_and_concerns_what_it_says():
    kinds = set()
    for view, move, state, _ in decisions(load_game("open-science"), 40):
        info, words = view.info(move), move.text.split()
        assert move.card == (info.card and info.card.id)
        assert info.seat == (int(words[-1]) if "seat" in words else None)
        assert info.token in words or info.token == ("open" if move.kind == "proxy" else None)
        order = [view.table.deck_top[int(n) - 1] for n in words[1:] if move.kind == "order"]
        assert list(info.order) == order
        before, after = state.view(view.seat).table, view.table
        if before.turn == after.turn and move.kind in ("research", "publish", "proxy", "look"):
            spent = after.points + after.research_points - before.points - before.research_points
            assert spent == info.points
        kinds.add(move.kind)
    assert kinds == {move.kind for move in view.game.all_moves}


def test_only_a_legal_move_has_a_cost():
    game = load_game()
    with pytest.raises(IllegalMove, match="submit"):
        game.deal(1).view(0).info(game.parse_move("submit"))


@pytest.fixture
def wide(arena):
    """A deck that has every effect."""
    return arena.write("wide.toml", load_game().default_deck.read_text("utf-8") + CARDS)


def test_cards_carry_their_effects(wide):
    cards = {card.name: card for card in load_game(preset="expansion", deck=wide).cards}
    grant, referee = cards["Big Grant I"], cards["Angry referee"]
    amounts = {effect.kind: effect.amount for effect in grant.effects}
    assert amounts == {"needs_staff": 5, "gain_bs": 2, "gain_if": 3, "gain_bp": 2}
    assert referee.when == "paper"
    assert referee.amount("halve") == 1
    assert referee.amount("deny") == 0
    kinds = {effect.kind for card in cards.values() for effect in card.effects}
    assert kinds == set(get_args(mmoist.EffectKind))
    assert set(open_science_deck.KINDS) == set(get_args(open_science.EffectKind))
    for card in load_game("open-science").cards:
        assert ("Objective" in card.text) == bool(card.objective)
        assert ("you cannot publish" in card.text.lower()) == bool(card.amount("no_open"))


@pytest.mark.parametrize("name", ["mmoist", "open-science"])
def test_things_show_as_boards_and_explain_themselves(name):
    game = load_game(name)
    record = play_game(game, ["heuristic"] * game.players, 1)
    state = record.replay(30)
    view = state.view(state.to_move)
    for thing, word in (view, "moves"), (state, "playout(seed)"), (record, "notes"):
        assert "Hand" in str(thing)
        assert "<table>" in thing._repr_html_()
        assert word in pydoc.render_doc(type(thing))
    assert all(move.text in str(view) for move in view.moves)
    assert "Over, with scores" in str(record.replay())
    assert "What one seat sees" in pydoc.render_doc(type(view.table))
    assert "playout(seed)" in package.State.__doc__


def test_every_kind_of_event_and_effect_is_documented(wide):
    sections = (ROOT / "docs/reference/games.md").read_text(encoding="utf-8").split("\n## ")[1:]
    small = load_game(preset="expansion", deck=wide, action_copies=1, affliction_turns=1)
    games = (small, mmoist), (load_game("open-science", target=2), open_science)
    for (game, types), section in zip(games, sections, strict=True):
        rows = section.split("| Event |")[1].split("\n\n")[0].splitlines()[2:]
        listed = {kind for row in rows for kind in re.findall("`(.*?)`", row.split("|")[1])}
        assert listed == {event.kind for *_, events in decisions(game, 60) for event in events}
        assert [kind for kind in get_args(types.EffectKind) if f"`{kind}`" not in section] == []


def test_slips_with_a_move_or_an_effect():
    view = load_game().deal(1).view(0)
    assert view.info("Done") == view.info(view.game.parse_move("done"))
    with pytest.raises(package.UsageError, match="Did you mean 'gain_if'"):
        view.table.me.hand[0].amount("gain_IF")
