"""A game as pages to print and cut: its rules, its cards with their backs, and its tokens."""

from typing import Any

from arena.games.mmoist import printing as mmoist
from arena.games.open_science import printing as open_science
from arena.html.tabletop.pieces import TEMPLATES
from arena.html.tabletop.printing.parts import Printed
from arena.html.tabletop.viewer import inlined
from arena.requests.play import Paper
from engine.catalog import departures, variant
from engine.errors import UsageError
from engine.game import Game

KITS: dict[str, Any] = {"mmoist": mmoist, "open-science": open_science}
CARDS_A_PAGE = 9


def printed_cards(game: Game) -> dict[str, Printed]:
    """Return a game's cards, by their names in `Playtest.stock`. Another package's has none."""
    cards: dict[str, Printed] = KITS[game.name].cards(game) if game.name in KITS else {}
    return cards


def print_and_play(game: Game, paper: Paper, saves_ink: bool, styles: str = "") -> str:
    """Return the pages as HTML, which holds its own style sheets unless `styles` says where."""
    if game.name not in KITS:
        raise UsageError(f"{game.title} has no cards to print.")
    cards = [card for card in printed_cards(game).values() for _ in range(card.copies)]
    return TEMPLATES.get_template("print.html").render(
        game=game,
        rules=variant(game.setup),
        departures=departures(game.setup),
        kit=KITS[game.name].kit(game),
        pages=[cards[at : at + CARDS_A_PAGE] for at in range(0, len(cards), CARDS_A_PAGE)],
        paper=paper,
        saves_ink=saves_ink,
        styles=styles,
        inlined=inlined,
    )
