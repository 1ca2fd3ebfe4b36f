"""The box in which a line of table talk is typed, under what has been said."""

from collections.abc import Callable, Sequence
from typing import ClassVar

from rich.console import Group
from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Vertical, VerticalScroll
from textual.screen import ModalScreen
from textual.widgets import Footer, Input, Static

from arena.terminal.style import text
from engine.errors import Conflict, UsageError
from engine.talk import LONGEST_LINE


class TalkBox(ModalScreen[str]):
    """It closes once its line is said, or on Esc, and gives back what is typed and unsaid."""

    DEFAULT_CSS = """
    TalkBox { align: center bottom; }
    TalkBox #talk { height: auto; padding: 0 1; border: round $primary; background: $surface; }
    TalkBox #said { height: auto; max-height: 45vh; scrollbar-size-vertical: 1; }
    """
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("escape", "close", "Close"),
        Binding("up", "read_back(-1)", "Read back", priority=True),
        Binding("down", "read_back(1)", show=False, priority=True),
    ]

    def __init__(self, said: Sequence[Text], draft: str, say: Callable[[str], None]) -> None:
        super().__init__()
        self.say = say
        self.said = Static()
        self.scroll = VerticalScroll(self.said, id="said", can_focus=False)
        self.prompt = Static(text("Say something to the table, and press Enter", "bold"))
        self.box = Input(draft, max_length=LONGEST_LINE, compact=True, select_on_focus=False)
        self._first_said = said

    def compose(self) -> ComposeResult:
        yield Vertical(self.scroll, self.prompt, self.box, id="talk")
        yield Footer(compact=True)

    def on_mount(self) -> None:
        self.set_focus(self.box)
        self.show(self._first_said)

    def show(self, said: Sequence[Text]) -> None:
        self.said.update(Group(*said) if said else text("Nobody has spoken yet.", "dim"))
        self.call_after_refresh(self.scroll.scroll_end, animate=False)

    def on_input_submitted(self) -> None:
        try:
            self.say(self.box.value)
        except (Conflict, UsageError) as refusal:
            self.prompt.update(text(refusal, "bold yellow"))
        else:
            self.dismiss("")

    def action_close(self) -> None:
        self.dismiss(self.box.value)

    def action_read_back(self, rows: int) -> None:
        self.scroll.scroll_relative(y=rows, animate=False)
