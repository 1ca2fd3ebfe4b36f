"""The MMOIST table: two labs, the race between them, and a hand."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence

from rich.console import Group, RenderableType
from rich.panel import Panel
from rich.rule import Rule
from rich.table import Table as Grid
from rich.text import Text

from arena.terminal.boards.pieces import Drawn, Hand, TerminalFace, card_text, meter, times
from arena.terminal.play.narration import SEAT_COLOURS
from arena.terminal.style import text
from engine.mmoist.cards import GOAL
from engine.mmoist.game import Mmoist
from engine.mmoist.guide import PLAYS_A_CARD, price, staff_label, wage_bill, work_a_turn
from engine.mmoist.view import Lab, Table, mean_impact
from engine.view import View

CROWDED = 20  # staff in both labs, past whom a small screen has no room for whole cards
KIND_COLOURS = {"conference": "cyan", "grant": "yellow", "attack": "red", "reaction": "magenta"}


def board(view: View, names: Sequence[str], is_roomy: bool, views: Mapping[int, View]) -> Group:
    table: Table = view.table
    rival = views.get(1 - view.seat)
    parts: list[RenderableType] = [hand(rival, is_roomy, has_text=False)] if rival else []
    for seat, lab in (
        (1 - view.seat, rival.table.me if rival else table.opponent),
        (view.seat, table.me),
    ):
        is_active = table.active == seat and table.step != "over"
        title = Text.assemble(
            text(names[seat], f"bold {SEAT_COLOURS[seat]}"),
            f", playing turn {lab.turn}" if is_active else "",
        )
        rows: list[RenderableType] = [
            Drawn(race(lab, SEAT_COLOURS[seat], is_active)),
            *staff(view, lab, is_roomy),
            *extras(lab, shows_hand=lab is table.opponent),
        ]
        if is_roomy:
            colour = SEAT_COLOURS[seat] if is_active else "dim"
            parts.append(Panel(Group(*rows), title=title, title_align="left", border_style=colour))
        else:
            parts += [Rule(title, align="left", style="dim"), *rows]
    if is_roomy:
        parts.append(text(f" Deck {table.deck_size}, discards {len(table.discards)}", "dim"))
    is_submitting = table.step == "manuscript" and view.moves
    return Group(*parts, journals(table) if is_submitting else hand(view, is_roomy, not rival))


def race(lab: Lab, colour: str, is_active: bool) -> Text:
    purse = (f"{lab.bp} BP  {lab.ap} AP", "bold") if is_active else f"Hand {lab.hand_size}"
    return Text.assemble(
        (f"IF {lab.impact:2} ", "bold"),
        meter(lab.impact, GOAL, GOAL // 2, colour),
        f" {GOAL}   ",
        purse,
        f"   Budget {lab.slots}, wages {wage_bill(lab)}, work {work_a_turn(lab)} AP",
    )


def colours_of(view: View) -> dict[str, str]:
    assert isinstance(view.game, Mmoist)
    # Plain blue is hard to read on black.
    return {card.name: card.colour.replace("blue", "bright_blue") for card in view.game.box.cards}


def staff(view: View, lab: Lab, is_roomy: bool) -> list[Text]:
    colours = colours_of(view)
    fields = []
    for field in sorted({member.field for member in lab.staff}):
        members = Counter(member for member in lab.staff if member.field == field)
        colour = colours[next(iter(members)).name]
        labels = [
            card_text(
                member.name,
                staff_label(member, member.name.removeprefix(f"{field} ")) + times(n),
                colour,
            )
            for member, n in members.items()
        ]
        fields.append(Text.assemble(text(f"{field}: ", f"bold {colour}"), Text(", ").join(labels)))
    if not fields:
        return [text("No staff", "dim")]
    return fields if is_roomy else [Text("  ").join(fields)]


def extras(lab: Lab, shows_hand: bool) -> Iterator[Text]:
    parts = {
        "Reactions": [
            card_text(r.name or "", f"[{r.name or '???'} {price(r.bp, r.ap)}]", "magenta")
            for r in lab.reactions
        ],
        "Perks": [card_text(perk.name, f"[{perk.name} {perk.turns}]") for perk in lab.perks],
        "Holds": [card_text(card.name, f"[{card.name}]") for card in lab.hand if shows_hand],
    }
    lists = [Text(" ").join([Text(f"{topic}:"), *each]) for topic, each in parts.items() if each]
    if lists:
        yield Text("  ").join(lists)


def hand(view: View, is_roomy: bool, has_text: bool) -> Hand:
    colours = colours_of(view)
    playable = {move.card for move in view.moves if move.kind in PLAYS_A_CARD}
    faces = [
        TerminalFace(
            card.name,
            card.name,
            " ".join(filter(None, [card.bp and f"{card.bp}BP", card.ap and f"{card.ap}AP"])),
            KIND_COLOURS.get(card.kind) or colours[card.name],
            card.text,
            card.name in playable,
        )
        for card in view.table.me.hand
    ]
    table: Table = view.table
    is_crowded = not is_roomy and len(table.me.staff) + len(table.opponent.staff) > CROWDED
    return Hand(faces, 0 if is_crowded else 2, 5 if is_roomy and has_text else 0)


def journals(table: Table) -> Group:
    """Where a manuscript would land, trying each journal in turn."""
    cells = [
        (f"{odds.chance:4.0%}", text(f"{odds.impact:2} IF {odds.journal}")) for odds in table.odds
    ]
    cells.append(("", text(f"{mean_impact(table):.1f} IF on average", "bold")))
    grid = Grid.grid(padding=(0, 2))
    height = (len(cells) + 1) // 2
    for row in range(height):
        grid.add_row(*(each for cell in cells[row::height] for each in cell))
    return Group(Rule(Text("Where a manuscript would land"), align="left", style="dim"), grid)
