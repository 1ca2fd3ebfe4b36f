"""The cards that a comparison changed, on the terminal."""

from rich.console import RenderableType
from rich.table import Column

from arena.terminal.style import heading, table, text
from engine.playtest import Stock
from tournaments.analysis.balance.edits import edits
from tournaments.analysis.balance.results import Results

MOST_SHOWN = 12


def changed_cards(results: Results) -> list[RenderableType]:
    found = edits(results.versions)
    if not found:
        return []
    first, *others = results.versions
    titles = "Card", first.label, others[0].label if len(others) == 1 else "Changed to"
    grid = table([Column(text(title), overflow="fold") for title in titles])
    for version, card, before, after in found[:MOST_SHOWN]:
        name = card if len(others) == 1 else f"{card}, in {version.label}"
        grid.add_row(text(name), text(words(before, after)), text(words(after, before)))
    note = f"{MOST_SHOWN} of {len(found):,}; --out shows all" if len(found) > MOST_SHOWN else ""
    return ["", heading("Cards that changed", note), grid]


def words(stock: Stock | None, other: Stock | None) -> str:
    """Say only what the other version does not share."""
    if stock is None:
        return "Not in the deck."
    copies = "1 copy." if stock.copies == 1 else f"{stock.copies} copies."
    if other is None:
        return f"{copies} {stock.text}"
    own = [each for each in stock.text[:-1].split(". ") if each not in other.text[:-1].split(". ")]
    counted = [] if stock.copies == other.copies else [copies]
    return " ".join(counted + [f"{each}." for each in own]) or "-"
