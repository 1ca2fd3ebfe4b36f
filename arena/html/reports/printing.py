"""A game to print and play, as one file."""

from arena.documents.rules import PrintFileDocument
from arena.html.tabletop.printing import print_and_play, printed_cards
from arena.requests.play import PrintRequest
from arena.service.files import check_file
from engine.errors import UsageError


def write_print(request: PrintRequest) -> PrintFileDocument:
    out = request.path
    game = request.rules()
    check_file(out, request.force, keyword="print")
    if out.suffix.casefold() not in (".html", ".htm"):
        raise UsageError("End `print` with .html. Your browser can then print it, or save a PDF.")
    out.write_text(print_and_play(game, request.paper, request.save_ink), encoding="utf-8")
    cards = sum(card.copies for card in printed_cards(game).values())
    return PrintFileDocument(game=game.name, file=str(out), cards=cards)
