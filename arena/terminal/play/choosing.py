"""A board with a list of choices under it: what a table and a puzzle share."""

import textwrap
from collections.abc import Sequence
from contextlib import suppress
from typing import ClassVar

from rich.cells import cell_len, set_cell_size
from textual import events
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal, Vertical
from textual.content import Content
from textual.widgets import Footer, OptionList, Static

from arena.terminal.boards import ROOMY_HEIGHT
from arena.terminal.play.menu import Choice
from arena.terminal.play.screen import TableScreen
from arena.terminal.style import text
from engine.move import Move
from engine.view import View
from engine.words import printable

FRAME_ROWS = 4  # a border, the detail and the footer
FEWEST_SHOWN = 3  # of the choices, however full the board; twice as many on a tall screen
HEARD_ROWS = 3  # for a line of talk
BESIDE_A_LABEL = 4  # columns, for its number, an ellipsis and the scroll bar


def shortened(label: str, width: int) -> str:
    """Cut a label in the middle, since its last word may be all that tells it from the next."""
    start, _, end = label.rpartition(" ")
    room = width - cell_len(end) - 2
    if cell_len(label) <= width or not start or room < 1:
        return label
    return f"{set_cell_size(start, room).rstrip()}… {end}"


class ChoosingScreen(TableScreen):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("escape,left,backspace", "whole_list", "Back", key_display="esc"),
    ]

    def __init__(self, names: Sequence[str], view: View | None) -> None:
        super().__init__(names, view)
        self.asked = ""
        self.taught = ""
        self.lesson = Static(id="lesson")
        self.pinned = ""
        self.heard = Static(id="heard")
        self.question = Static()
        self.options = OptionList(id="choices")

    def compose(self) -> ComposeResult:
        yield self.felt
        yield self.heard
        yield self.lesson
        yield Horizontal(
            Vertical(self.question, self.options, id="asking"), self.scroll, id="lower"
        )
        yield self.detail
        yield Footer(compact=True)

    def choose(self, choice: Choice) -> None:
        raise NotImplementedError

    def ask(self, among: Sequence[Move] | None = None) -> None:
        """List the choices of the decision in hand: all of them, or those among some moves."""
        raise NotImplementedError

    @property
    def is_deciding(self) -> bool:
        return bool(self.choices and self.choices[0].moves)

    def rows_wanted(self) -> int:
        question = textwrap.wrap(self.asked, max(10, self.size.width // 2))
        lesson = textwrap.wrap(self.taught, max(10, self.size.width))
        shown = FEWEST_SHOWN * (2 if self.size.height >= ROOMY_HEIGHT else 1)
        heard = min(len(textwrap.wrap(self.pinned, max(10, self.size.width))), HEARD_ROWS)
        return FRAME_ROWS + heard + len(lesson) + len(question) + min(len(self.choices), shown)

    def teach(self, lesson: str) -> None:
        """Show a few sentences between the board and the choices, or none."""
        self.taught = lesson
        self.lesson.update(text(lesson))
        self.lesson.display = bool(lesson)
        self.draw()

    def pin(self, line: str) -> None:
        """Show what someone has said under the board, or nothing."""
        self.pinned = line
        self.heard.update(text(line))
        self.heard.styles.max_height = HEARD_ROWS
        self.heard.display = bool(line)
        self.draw()

    def list_choices(self, question: str, choices: list[Choice], usual: int = 0) -> None:
        self.choices = choices
        self.asked = question
        self.draw()
        self.question.update(text(question, "bold"))
        self.detail.update("")
        width = self.size.width // 2 - BESIDE_A_LABEL
        self.options.set_options(
            Content.assemble(
                f"{n if n <= 9 else ' '} {shortened(printable(each.label), width)}  ",
                (printable(each.remark), "dim"),
            )
            for n, each in enumerate(choices, 1)
        )
        if choices:
            self.options.highlighted = usual
            self.options.focus()

    def on_option_list_option_highlighted(self, event: OptionList.OptionHighlighted) -> None:
        with suppress(IndexError):
            self.detail.update(text(self.choices[event.option_index].remark))

    def on_option_list_option_selected(self, event: OptionList.OptionSelected) -> None:
        if event.option in self.options.options:  # and not left over from an earlier list
            self.choose_at(event.option_index)

    def on_key(self, event: events.Key) -> None:
        if event.key in list("123456789") and len(self.screen_stack) == 1:
            self.choose_at(int(event.key) - 1)

    def choose_at(self, place: int) -> None:
        if place < len(self.choices):
            self.choose(self.choices[place])

    def on_click(self, event: events.Click) -> None:
        """A click on a square or a card makes its move, or lists its moves."""
        ids = event.style.meta.get("moves", ())
        moves = [move for choice in self.choices for move in choice.moves if move.id in ids]
        if moves and event.chain == 1 and len(self.screen_stack) == 1:
            whole = [choice for choice in self.choices if list(choice.moves) == moves]
            self.choose(whole[0] if len(whole) == 1 else Choice("", "", moves))

    def point_at(self, key: str) -> None:
        for place, choice in enumerate(self.choices):
            if any(move.card == key for move in choice.moves):
                self.options.highlighted = place
                return
        super().point_at(key)

    def action_whole_list(self) -> None:
        if self.is_deciding:
            self.ask()
