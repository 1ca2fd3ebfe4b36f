"""The Open Science table: the chains from Method to Insight, the players, and a hand."""

from collections.abc import Iterator, Mapping, Sequence

from rich.console import Group, RenderableType
from rich.rule import Rule
from rich.table import Column
from rich.table import Table as Grid
from rich.text import Text

from arena.terminal.boards.pieces import Drawn, Hand, TerminalFace, card_text, meter
from arena.terminal.play.narration import SEAT_COLOURS
from arena.terminal.style import text
from engine.open_science.game import OpenScience
from engine.open_science.guide import objective_of, progress, titled
from engine.open_science.progress import holders, still_needed
from engine.open_science.view import Card, Player, Table
from engine.view import View

COLUMNS = {"method": "Methods", "data": "Data", "analysis": "Analyses", "insight": "Insights"}
KIND_COLOURS = {"method": "bright_blue", "data": "cyan", "analysis": "magenta", "insight": "yellow"}
TOKENS = {
    "open": ("O", "bold green"),
    "restricted": ("R", "bold red"),
    "unpublished": ("u", "yellow"),
    "hand": ("h", "dim"),
}
LEGEND = "< needs  + you have Access  O Open  R Restricted  u unpublished  h in hand"


def board(view: View, names: Sequence[str], is_roomy: bool, views: Mapping[int, View]) -> Group:
    table: Table = view.table
    assert isinstance(view.game, OpenScience)
    players = [
        views[seat].table.me if seat in views else each for seat, each in enumerate(table.players)
    ]
    parts: list[RenderableType] = [Drawn(header(table, view.game.box.cards.size()))]
    people = group(view, players, names, is_roomy)
    if not table.turn:
        return Group(*parts, people)
    parts += [
        chains(view.game, table, players, short_names(names), is_roomy),
        Rule(text(LEGEND, "dim"), align="left", style="dim"),
        *shelf(table),
    ]
    playable = {move.card for move in view.moves if move.kind == "research"}
    faces = [
        TerminalFace(
            card.id, titled(card), needs(card), KIND_COLOURS[card.kind], "", card.id in playable
        )
        for card in table.me.hand
    ]
    if is_roomy or len(players) < 3:
        return Group(*parts, people, Hand(faces, 2))
    # What does not fit scrolls, so what a decision needs most comes first.
    return Group(*parts, Hand(faces, 0), people)


def needs(card: Card) -> str:
    return f"<{','.join(card.requires)}" if card.requires else ""


def short_names(names: Sequence[str]) -> list[str]:
    short = [name[:2] + name[-1] if name[-1].isdigit() and name[3:] else name[:3] for name in names]
    return [each if short.count(each) == 1 else f"{each[:2]}{n}" for n, each in enumerate(short)]


def header(table: Table, whole_deck: int) -> Text:
    return Text.assemble(
        (f"Insights {table.insights} of {table.target} ", "bold"),
        meter(table.insights, table.target, 2 * table.target, "green"),
        (f"   Deck {table.deck_size} ", "bold"),
        meter(table.deck_size, whole_deck, 20, "red" if table.deck_size < 10 else "cyan"),
        f"   Turn {table.turn}" if table.turn else "",
    )


def chains(
    game: OpenScience, table: Table, players: Sequence[Player], names: Sequence[str], is_roomy: bool
) -> Grid:
    lacks = still_needed(table, {card.id: card for card in game.cards})

    def cell(card: Card) -> Text:
        has_access = card.id in table.me.access
        style = f"{'bold' if has_access else ''} {KIND_COLOURS[card.kind]}".strip()
        line = card_text(card.id, f"{'+' if has_access else ' '}{card.id}{needs(card)}", style)
        held_by = holders(players, card)
        for token, (letter, colour) in TOKENS.items():
            if token in held_by:
                who = ",".join(names[seat] for seat in held_by[token])
                line.append_text(text(f" {letter}:{who}", colour))
        if rest := lacks.get(card.id, [])[:-1]:
            line.append_text(card_text(card.id, f" lacks {','.join(rest)}", "not bold"))
        if is_roomy:
            line.append_text(card_text(card.id, f" {card.name}", "dim not bold"))
        return line

    columns = [[cell(card) for card in game.cards if card.kind == kind] for kind in COLUMNS]
    heads = [
        Column(f" {title}", no_wrap=is_roomy, overflow="ellipsis", ratio=1 if is_roomy else None)
        for title in COLUMNS.values()
    ]
    # Without room for headings, an Idea's letter tells its kind.
    grid = Grid(*heads, box=None, padding=(0, 1, 0, 0), expand=True, show_header=is_roomy)
    for row in range(max(map(len, columns))):
        grid.add_row(*(column[row] if row < len(column) else "" for column in columns))
    return grid


def group(view: View, players: Sequence[Player], names: Sequence[str], is_roomy: bool) -> Group:
    rows = []
    for seat, player in enumerate(players):
        is_active = seat == view.table.active and view.table.step not in ("role", "over")
        row = text(f"{'>' if is_active else ' '}{names[seat]} ", f"bold {SEAT_COLOURS[seat]}")
        row = Text.assemble(row)
        if role := player.role:
            goal = f"{objective_of(role)}; " if is_roomy else "aim "
            row.append_text(card_text(role.id, role.name))
            style = "green" if player.meets_objective else "dim"
            row.append_text(card_text(role.id, f" ({goal}{progress(view, seat)})", style))
        kit = Text(" ").join([Text(f"Hand {player.hand_size}"), *belongings(player)])
        if view.table.turn:
            row.append_text(Text.assemble("\n   " if is_roomy else " ", kit))
        rows.append(row)
    return Group(*rows)


def belongings(player: Player) -> Iterator[Text]:
    yield from (card_text(each.id, f"[{each.name}]", "cyan") for each in player.tools)
    yield from (card_text(each.id, f"({each.name})", "dim") for each in player.tools_in_hand)
    yield from (card_text(each.id, f"!{each.name}", "yellow") for each in player.kept_events)


def shelf(table: Table) -> Iterator[Text]:
    for topic, cards in ("Tool Box", table.tool_box), ("Next cards", table.deck_top):
        if cards:
            chips = [card_text(card.id, f"[{titled(card)}]", "cyan") for card in cards]
            yield Text(" ").join([Text(f" {topic}:"), *chips])
