"""Drawings and flavour lines at the site's tables."""

import pytest
import tomli_w

from arena import load_game

SECTIONS = ("staff", "action", "reaction", "idea", "event", "tool", "role")


def uploaded(game, **fields):
    """A deck with these fields on every card."""
    data = load_game(game).setup.deck.data()
    for section in SECTIONS:
        for entry in data.get(section, ()):
            entry |= fields
    return {"deck": ("mine.toml", tomli_w.dumps(data).encode())}


def drawn(visitor, code):
    """The board, without the drawings that its page only holds."""
    return visitor.socket(code).catch_up().frame["html"]


@pytest.mark.parametrize(("game", "art"), [("mmoist", "grant"), ("open-science", "snake")])
def test_a_decks_drawings_show_at_its_table_alone_and_after_a_restart(serve, game, art):
    ada = serve().visitor()
    own = ada.deal(game, files=uploaded(game, art=art))
    usual = ada.deal(game)
    assert f'#art-{art}"' in drawn(ada, own)
    serve()
    assert f'#art-{art}"' in drawn(ada, own)
    assert f'<symbol id="art-{art}"' in ada.get(f"/t/{own}").text
    assert f'#art-{art}"' not in drawn(ada, usual)


def test_a_table_has_our_flavour_lines_and_no_uploaders(site):
    ada = site.visitor()
    data = load_game().setup.deck.data() | {"action": [], "reaction": []}
    for own in ({"flavour": "A private joke."}, {}):
        undergrad = data["staff"][0] | {"hire": 0} | own
        deck = tomli_w.dumps(data | {"staff": [undergrad]}).encode()
        board = drawn(ada, ada.deal(files={"deck": ("mine.toml", deck)}))
        assert "Is this side up?" in board
        assert "A private joke." not in board
