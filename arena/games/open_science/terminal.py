"""The Open Science table in words: the players, a hand, and what each Insight needs."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from rich.console import Console, ConsoleOptions, Group, RenderableType, RenderResult
from rich.table import Column
from rich.table import Table as Grid
from rich.text import Text

from arena.games.open_science.terminal_insights import Insights, named
from arena.terminal.boards.pieces import Drawn, card_text, meter, times
from arena.terminal.play.narration import SEAT_COLOURS
from arena.terminal.style import text
from engine.open_science.game import OpenScience
from engine.open_science.guide import objective_of, progress
from engine.open_science.view import Card, Player, Table
from engine.view import View

ROWS = 13  # of a small screen, which leaves room for a lesson and the choices
FEWEST_INSIGHTS = 2
NAME_WIDTH = 14


def board(view: View, names: Sequence[str], is_roomy: bool, views: Mapping[int, View]) -> Group:
    table: Table = view.table
    game = view.game
    assert isinstance(game, OpenScience)
    players = [
        views[seat].table.me if seat in views else each for seat, each in enumerate(table.players)
    ]
    people = full_group(view, players, names) if is_roomy else brief_group(table, players, names)
    top = Group(Drawn(header(table, game.box.cards.size())), people)
    if not table.turn:
        return top
    top = Group(top, hand(view), *shelf(table))
    insights = Insights(game, table, players, names)
    return Group(top, *insights.in_full()) if is_roomy else Group(SmallBoard(top, insights))


@dataclass(frozen=True)
class SmallBoard:
    """All the players and the hand, and then as many of the nearest Insights as fit."""

    top: RenderableType
    insights: Insights

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        used = len(console.render_lines(self.top, options.update(height=None)))
        yield self.top
        rows = max(ROWS - used, FEWEST_INSIGHTS)
        yield from map(one_line, self.insights.in_brief(rows, options.max_width))


def one_line(line: Text) -> Drawn:
    line.no_wrap = True
    line.overflow = "ellipsis"
    return Drawn(line)


def header(table: Table, whole_deck: int) -> Text:
    return Text.assemble(
        (f"Insights {table.insights} of {table.target} ", "bold"),
        meter(table.insights, table.target, 2 * table.target, "green"),
        (f"   Deck {table.deck_size} ", "bold"),
        meter(table.deck_size, whole_deck, 20, "red" if table.deck_size < 10 else "cyan"),
        f"   Turn {table.turn}" if table.turn else "",
    )


def seat_name(table: Table, seat: int, names: Sequence[str]) -> Text:
    is_active = seat == table.active and table.step not in ("role", "over")
    return text(f"{'>' if is_active else ' '}{names[seat]}", f"bold {SEAT_COLOURS[seat]}")


def brief_group(table: Table, players: Sequence[Player], names: Sequence[str]) -> Grid:
    """Return a line for each player, cut short where it is too long."""
    columns = Column(no_wrap=True), Column(no_wrap=True), Column(no_wrap=True, ratio=1)
    grid = Grid.grid(*columns, padding=(0, 1), expand=True)
    for seat, player in enumerate(players):
        name = seat_name(table, seat, names)
        name.truncate(NAME_WIDTH, overflow="ellipsis")
        role = card_text(player.role.id, player.role.name) if player.role else Text("no Role yet")
        role.truncate(2 * NAME_WIDTH, overflow="ellipsis")
        facts = list(belongings(player, seat == table.seat)) if table.turn else []
        if table.turn and player.meets_objective:
            facts.append(Text("objective met", "green"))
        grid.add_row(name, role, Text("; ").join(facts))
    return grid


def full_group(view: View, players: Sequence[Player], names: Sequence[str]) -> Group:
    table: Table = view.table
    rows = []
    for seat, player in enumerate(players):
        row = Text.assemble(seat_name(table, seat, names))
        if role := player.role:
            aim = f" Objective: {objective_of(role)} ({progress(view, seat)})."
            row.append_text(card_text(role.id, f", the {role.name}."))
            row.append_text(card_text(role.id, aim, "green" if player.meets_objective else "dim"))
        rows.append(row)
        if table.turn and (facts := list(belongings(player, seat == table.seat))):
            rows.append(Text.assemble("   ", Text("; ").join(facts)))
    return Group(*rows)


def belongings(player: Player, is_mine: bool) -> Iterator[Text]:
    if not is_mine:
        yield Text(f"{player.hand_size} in hand")
    if player.tools:
        yield listed("uses ", player.tools, "cyan")
    if player.hand and not is_mine:
        yield listed("holds ", player.hand)
    if player.kept_events:
        yield listed("affected by ", player.kept_events, "yellow")
    if player.tools_in_hand:
        yield listed("could teach ", player.tools_in_hand, "dim")


def listed(opening: str, cards: Sequence[Card], style: str = "") -> Text:
    return Text.assemble(
        opening, Text(", ").join(card_text(card.id, card.name, style) for card in cards)
    )


def hand(view: View) -> Text:
    """Return the seat's Ideas, with a star on those that it can research now."""
    cards: Sequence[Card] = view.table.me.hand
    playable = {move.card for move in view.moves if move.kind == "research"}
    ideas = [
        Text.assemble("*" * (card.id in playable), named(card), times(cards.count(card)))
        for card in dict.fromkeys(cards)
    ]
    return Text.assemble(("Your hand: ", "bold"), Text(", ").join(ideas) or "empty")


def shelf(table: Table) -> Iterator[Text]:
    for topic, cards in ("Tool Box", table.tool_box), ("Next in the deck", table.deck_top):
        if cards:
            yield Text.assemble((f"{topic}: ", "bold"), listed("", cards, "cyan"))
