"""What the full-screen table, puzzles and replay share."""

import unicodedata
from collections.abc import Sequence
from typing import ClassVar

from rich.cells import cell_len
from rich.console import Group, RenderableType
from rich.segment import Segment
from rich.text import Text
from textual import events
from textual.app import App, ComposeResult
from textual.binding import Binding, BindingType
from textual.color import Color
from textual.containers import VerticalScroll
from textual.filter import LineFilter
from textual.screen import ModalScreen
from textual.widgets import Footer, OptionList, Static

from arena.documents.rules import RulebookDocument
from arena.terminal.boards import ROOMY_HEIGHT, board
from arena.terminal.boards.pieces import TO_ASCII
from arena.terminal.play.menu import Choice
from arena.terminal.play.rulebook import rulebook
from arena.terminal.style import Terminal, text
from engine.guide import Guide
from engine.view import View

LOG_LINES = 200
LEAST_BELOW = 7  # rows; a board that would take them scrolls instead


class AsciiOnly(LineFilter):
    def apply(self, segments: list[Segment], background: Color) -> list[Segment]:
        return [each._replace(text="".join(map(plainly, each.text))) for each in segments]


def plainly(letter: str) -> str:
    bare = unicodedata.normalize("NFKD", letter.translate(TO_ASCII))[0]
    return bare if bare.isascii() else "?" * cell_len(letter)


class Page(ModalScreen[None]):
    """Something to read, over the table."""

    BINDINGS: ClassVar[list[BindingType]] = [Binding("escape,enter,space,q", "dismiss", "Close")]

    def __init__(self, title: str, *parts: RenderableType) -> None:
        super().__init__()
        self.heading = title
        self.parts = parts

    def compose(self) -> ComposeResult:
        with VerticalScroll(id="page"):
            yield Static(Group(text(self.heading, "bold"), "", *self.parts))
        yield Footer()


class Picker(ModalScreen[str | None]):
    """A list to pick from, over the table."""

    BINDINGS: ClassVar[list[BindingType]] = [Binding("escape,q", "dismiss", "Close")]

    def __init__(self, title: str, options: Sequence[str]) -> None:
        super().__init__()
        self.heading = title
        self.options = options

    def compose(self) -> ComposeResult:
        with VerticalScroll(id="page", can_focus=False):
            yield Static(text(self.heading, "bold"))
            yield OptionList(*(text(each) for each in self.options))
        yield Footer()

    def on_option_list_option_selected(self, event: OptionList.OptionSelected) -> None:
        event.stop()
        self.dismiss(self.options[event.option_index])

    def on_option_list_option_highlighted(self, event: OptionList.OptionHighlighted) -> None:
        event.stop()


class TableScreen(App[object]):
    """A board above, and a log."""

    ENABLE_COMMAND_PALETTE = False
    CSS = """
    * { scrollbar-size-vertical: 0; }
    #felt { height: auto; scrollbar-size-vertical: 1; }
    #lesson { display: none; height: auto; background: $primary 30%; }
    #heard { display: none; height: auto; background: $warning 25%; }
    #lower { height: 1fr; border-top: solid $primary; }
    #asking { width: 1fr; }
    #log { width: 1fr; padding-left: 1; border-left: solid $primary; }
    #detail { height: auto; min-height: 2; max-height: 3; background: $panel; }
    #choices, #choices:focus { height: 1fr; border: none; padding: 0; background: transparent;
        text-wrap: nowrap; text-overflow: ellipsis; scrollbar-size-vertical: 1; }
    #choices > .option-list--option-highlighted { text-style: reverse; color: $foreground;
        background: $background; }
    Page, Picker { align: center middle; }
    #page { width: 96%; max-width: 110; height: auto; max-height: 90%; padding: 0 1;
        border: round $primary; background: $surface; }
    Picker OptionList { max-height: 70vh; border: none; }
    Cover { align: center middle; background: $background; }
    Cover Static { width: 70; max-width: 100%; }
    """
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("c", "cards", "Cards"),
        Binding("r,question_mark", "rules", "Rules"),
        Binding("q", "quit", "Quit"),
        Binding("pageup", "scroll_log(-1)", show=False, priority=True),
        Binding("pagedown", "scroll_log(1)", show=False, priority=True),
        Binding("b", "board", "Board"),
        Binding("ctrl+c", "interrupt", show=False, priority=True),
    ]

    def __init__(self, names: Sequence[str], view: View | None) -> None:
        super().__init__()
        self.names = names
        self.view = view
        self.others: Sequence[View] = ()
        self.choices: list[Choice] = []
        self.is_ascii = Terminal().options.ascii_only
        self.board = Static()
        self.felt = VerticalScroll(self.board, id="felt", can_focus=False)
        self.story = Static()
        self.recap = Static()
        self.scroll = VerticalScroll(self.story, self.recap, id="log", can_focus=False)
        self.detail = Static(id="detail")

    def get_line_filters(self) -> Sequence[LineFilter]:
        filters = super().get_line_filters()
        return [*filters, AsciiOnly()] if self.is_ascii else filters

    def rows_wanted(self) -> int:
        """Return how many rows to keep free below the board."""
        return 0

    def draw(self) -> None:
        self.felt.styles.max_height = max(
            3, self.size.height - max(LEAST_BELOW, self.rows_wanted())
        )
        is_roomy = self.size.height >= ROOMY_HEIGHT and self.size.width >= 100
        self.board.update(
            board(self.view, self.names, is_roomy, self.others, self.choices) if self.view else ""
        )

    def tell(self, lines: Sequence[Text], recap: Sequence[Text] = ()) -> None:
        """Show the end of a log; or, if a recap follows it, as much as keeps its start in sight."""
        self.story.update(Group(*lines[-LOG_LINES:]))
        self.recap.update(Group(*recap))
        self.recap.display = bool(recap)
        self.scroll.anchor(not recap)
        if recap:
            # Anchoring a short log to the foot of its pane scrolls it by less than nothing.
            self.scroll.scroll_y = max(self.scroll.scroll_y, 0)
            self.call_after_refresh(
                self.scroll.scroll_to_widget, self.recap, top=True, animate=False
            )

    def on_resize(self) -> None:
        self.call_later(self.draw)

    def on_click(self, event: events.Click) -> None:
        if self.view and (key := event.style.meta.get("card")):
            self.point_at(key)

    def point_at(self, key: str) -> None:
        assert self.view is not None
        for card in self.view.game.guide.cards(self.view):
            if card.key == key:
                self.detail.update(text(card))

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        if action == "cards" and self.view and type(self.view.game.guide).cards is Guide.cards:
            return False
        return len(self.screen_stack) == 1 or action in ("quit", "interrupt")

    def action_scroll_log(self, pages: int) -> None:
        self.scroll.scroll_relative(y=pages * (self.scroll.size.height - 1), animate=False)

    def action_board(self) -> None:
        if self.view:
            whole = board(self.view, self.names, True, self.others)
            self.push_screen(Page("The whole board (arrows scroll)", whole))

    def action_cards(self) -> None:
        if self.view:
            cards = [text(card) for card in self.view.game.guide.cards(self.view)]
            for card in cards:
                card.highlight_regex(r"^[^:]*:|Not now:.*", "bold")
            self.push_screen(Page("The cards, yours first", *cards))

    def action_rules(self) -> None:
        if self.view:
            self.push_screen(
                Page("The rules (arrows scroll)", rulebook(RulebookDocument.of(self.view.game)))
            )

    def action_interrupt(self) -> None:
        self.exit(KeyboardInterrupt())

    def show(self) -> object:
        """Run to the end, and raise any error that ended it."""
        result = self.run()
        if isinstance(result, BaseException):
            raise result
        return result
