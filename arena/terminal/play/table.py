"""The full-screen table."""

import asyncio
from collections.abc import Callable, Coroutine, Sequence
from concurrent.futures import Future
from functools import partial
from threading import Thread
from typing import Any, ClassVar, TypeVar

from rich.console import Group
from rich.text import Text
from textual import events
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.screen import ModalScreen
from textual.widgets import Footer, Static

from arena.service.play.table import Table
from arena.terminal.play import words
from arena.terminal.play.choosing import ChoosingScreen
from arena.terminal.play.listener import Listener
from arena.terminal.play.menu import Choice, menu
from arena.terminal.play.narration import entry, styled
from arena.terminal.play.screen import LOG_LINES, Page, Picker
from arena.terminal.play.talk_box import TalkBox
from arena.terminal.style import text
from bots.appraisal import default_move
from engine.guide import Line
from engine.move import Move
from engine.words import printable
from tournaments.referee.conversation import TALK

T = TypeVar("T")
AGAIN = "Play again"
LEAVE = "Leave"
# Seconds before an event is told
USUAL_PAUSE = 0.12
LONG_PAUSE = 0.35


async def in_background(work: Callable[[], T]) -> T:
    """Do some work on a daemon thread, so that leaving never waits for a bot."""
    future: Future[T] = Future()
    future.set_running_or_notify_cancel()

    def run() -> None:
        try:
            future.set_result(work())
        except Exception as error:
            future.set_exception(error)

    Thread(target=run, daemon=True).start()
    return await asyncio.wrap_future(future)


class Cover(ModalScreen[None]):
    """Hides the table while the screen changes hands."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter", "dismiss", "Show my cards"),
        Binding("q", "app.quit", "Quit"),
    ]

    def __init__(self, name: str, news: Sequence[Text]) -> None:
        super().__init__()
        self.lines = [*news, Text(), text(f"Pass to {name}, then press Enter.", "bold")]

    def compose(self) -> ComposeResult:
        yield Static(Group(*self.lines))
        yield Footer()


class FullScreenTable(ChoosingScreen):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("t", "talk", "Talk", priority=True),  # so that the very next key is typed
        Binding("h", "hint", "Hint"),
        Binding("u", "undo", "Undo"),
        Binding("s", "stop", "Stops"),
        Binding("a", "ask_for", "Ask"),
        Binding("g", "guide", "Guide"),
    ]

    def __init__(self, table: Table, pace: float = 1.0, is_guided: bool = False) -> None:
        self.viewer = None if table.needs_cover else table.people[0]
        super().__init__(table.names, None if self.viewer is None else table.view(self.viewer))
        self.table = table
        self.pace = pace
        self.is_guided = is_guided
        self.listener = Listener(table, 0)
        self.lines: list[Line] = []
        self.drafts: dict[int, str] = {}
        """What each person has typed and not said."""
        self.welcome = [text(line) for line in words.welcome(table)]
        self.forfeits_told = 0
        self.is_hurried = False

    def on_mount(self) -> None:
        self.retell()
        self.busy_with(self.proceed())

    def busy_with(self, work: Coroutine[Any, Any, None]) -> None:
        """Run some work with no choices on offer, so that nothing else touches the game."""

        async def guarded() -> None:
            try:
                await work
            except Exception as error:
                self.exit(error)

        self.list_choices("", [])
        self.run_worker(guarded())

    # The flow of the game

    async def proceed(self, *moves: Move) -> None:
        table = self.table
        self.is_hurried = False
        if moves:
            table.play(table.to_move, *moves)
        await self.follow_move()
        loop = asyncio.get_running_loop()

        def on_move() -> None:
            """Hold the bots' thread until their move has been told."""
            if loop.is_closed():
                raise RuntimeError("The player has left the table.")
            asyncio.run_coroutine_threadsafe(self.follow_move(), loop).result()

        await in_background(lambda: table.advance(on_move))
        if table.is_over:
            await self.conclude()
            return
        if table.to_move != self.viewer:
            await self.hand_over(table.to_move)
        self.ask()

    async def follow_move(self) -> None:
        """Tell what the latest move brought, and say if a bot is to move next."""
        table = self.table
        for sentence in table.forfeits(self.forfeits_told):
            self.notify(printable(sentence), severity="warning", timeout=10, markup=False)
        self.forfeits_told = len(table.forfeits())
        await self.tell_news()
        if not (table.is_over or table.awaits_person):
            self.question.update(text(f"{self.names[table.to_move]} is thinking...", "dim"))

    async def tell_news(self) -> None:
        """Tell the new events one by one, and only then draw the table that they led to."""
        if self.viewer is None:
            return
        for line in self.news():
            if not self.is_hurried:
                is_tense = line.kind in self.table.game.guide.suspense
                await asyncio.sleep(self.pace * (LONG_PAUSE if is_tense else USUAL_PAUSE))
            self.lines.append(line)
            self.tell(self.log_of(self.lines))
        self.view = self.table.view(self.viewer)
        self.show_talk()

    def news(self) -> list[Line]:
        if self.viewer is None:
            return []
        return self.listener.news(partial(self.table.story, self.viewer, up_to_now=True))

    def retell(self) -> None:
        """Draw the whole log and the table again, as the viewer knows them."""
        self.listener = Listener(self.table, 0)
        self.lines = self.news()
        self.view = None if self.viewer is None else self.table.view(self.viewer)
        self.tell(self.log_of(self.lines))
        self.show_talk()

    def log_of(self, lines: Sequence[Line]) -> list[Text]:
        told = [styled(line, self.names, self.table.game.guide) for line in lines[-LOG_LINES:]]
        return [*self.welcome, *told]

    def tell_recap(self, seat: int) -> None:
        """Bring all that has happened since a person's last choice into sight."""
        start = self.table.recap_start(seat)
        guide = self.table.game.guide
        since = [styled(line, self.names, guide) for line in self.lines if line.at >= start]
        if not self.table.has_person_moved:
            goal = [] if self.is_guided else [text(guide.goal(), "bold")]
            self.tell([*self.log_of(self.lines), *goal])
        elif any(line.seat != seat for line in self.lines if line.at >= start):
            before = self.log_of([line for line in self.lines if line.at < start])
            self.tell(before, [text("Since your last move:", "bold underline"), *since])

    async def hand_over(self, seat: int) -> None:
        if self.table.needs_cover:
            self.viewer = None
            self.teach("")
            self.retell()
            while len(self.screen_stack) > 1:  # a page of the last person's cards, say
                await self.pop_screen()
            news = [
                entry(event, self.names, self.table.game.guide)
                for event in self.table.public_events()[-12:]
            ]
            await self.push_screen_wait(Cover(self.names[seat], news))
        self.viewer = seat
        self.retell()

    async def conclude(self) -> None:
        self.viewer = self.table.people[0] if self.viewer is None else self.viewer
        self.teach("")
        self.retell()
        lines = words.farewell(self.table)
        await self.push_screen_wait(Page("The game is over", *map(text, lines)))
        self.list_choices("The game is over.", [Choice(each, "", ()) for each in (AGAIN, LEAVE)])

    # Choosing

    def ask(self, among: Sequence[Move] | None = None) -> None:
        assert self.view is not None
        seat = self.view.seat
        default = default_move(self.view)
        choices = menu(self.view, self.names, among, seat in self.table.pace.brisk, in_words=True)
        usual = [n for n, each in enumerate(choices) if each.moves == [default]][:1]
        who = f"{self.names[self.view.seat]}: " if len(self.table.people) > 1 else ""
        self.teach(words.lesson(self.view) if self.is_guided else "")
        self.list_choices(who + words.question(self.table, self.view), choices, *usual)
        self.tell_recap(seat)

    def on_key(self, event: events.Key) -> None:
        self.is_hurried = self.is_hurried or not self.choices

    def choose(self, choice: Choice) -> None:
        if not choice.moves:
            self.exit(choice.label)
        elif len(choice.moves) > 1:
            self.ask(choice.moves)
        else:
            self.busy_with(self.proceed(choice.moves[0], *choice.then))

    # Talking

    def talk_so_far(self) -> list[Text]:
        guide = self.table.game.guide
        return [styled(line, self.names, guide) for line in self.lines if line.kind == TALK]

    def show_talk(self) -> None:
        """Draw the table, with a partner's latest line in sight until the viewer's turn ends."""
        self.pin("" if self.viewer is None else words.latest_line(self.table, self.viewer))
        if isinstance(self.screen, TalkBox):
            self.screen.show(self.talk_so_far())

    async def action_talk(self) -> None:
        seat = self.viewer
        # The screen may change hands at any moment while the bots move.
        if seat is None or not (self.is_deciding or len(self.table.people) == 1):
            return

        def say(line: str) -> None:
            self.table.say(seat, line)
            self.lines += self.news()
            self.tell(self.log_of(self.lines))

        def keep(draft: str | None) -> None:
            self.drafts[seat] = draft or ""

        await self.push_screen(TalkBox(self.talk_so_far(), self.drafts.get(seat, ""), say), keep)

    # Coaching

    def action_guide(self) -> None:
        if self.is_deciding:
            self.is_guided = not self.is_guided
            self.ask()

    def action_hint(self) -> None:
        if self.is_deciding:
            self.busy_with(self.hint())

    async def hint(self) -> None:
        view = self.view
        assert view is not None
        self.question.update(text("Searching...", "dim"))
        best_first = await in_background(lambda: self.table.hint(view.seat))
        lines = words.hint(self.table, view, best_first, in_words=True)
        await self.push_screen_wait(Page("A hint (this game is now unrated)", *map(text, lines)))
        self.ask()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        if action == "stop" and not (self.table.game.guide.stop and self.table.pace.brisk):
            return False
        if action == "guide" and not self.table.game.guide.goal():
            return False
        if action == "talk" and not self.table.game.has_talk:
            return False
        if action == "ask_for" and not self.table.partners.sources:
            return False
        return super().check_action(action, parameters)

    def action_stop(self) -> None:
        if self.is_deciding:
            self.notify(words.switch_stop(self.table, self.table.to_move), timeout=3)
            self.busy_with(self.proceed())

    def action_ask_for(self) -> None:
        if self.is_deciding:
            self.busy_with(self.ask_for())

    async def ask_for(self) -> None:
        view = self.view
        assert view is not None
        wishes = view.game.guide.requestable(view)
        picked = await self.push_screen_wait(Picker("Ask your partners for", [*wishes, "Nothing"]))
        if picked:
            reply = words.ask_for(self.table, view.seat, wishes.get(picked))
            self.notify(printable(reply), timeout=3, markup=False)
            self.retell()
        self.ask()

    def action_undo(self) -> None:
        if self.is_deciding:
            self.busy_with(self.undo())

    async def undo(self) -> None:
        is_undone = self.table.undo()
        self.retell()
        await self.proceed()
        remark = "Taken back. This game is now unrated." if is_undone else "Nothing to take back."
        self.notify(remark, timeout=2)
