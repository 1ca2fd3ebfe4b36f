"""The table a line at a time, for screen readers and pipes."""

import shutil
import sys
import textwrap
from collections.abc import Iterable, Sequence

from arena.play import words
from arena.play.menu import Choice, menu
from arena.service.tables import Table
from engine.errors import suggest
from engine.move import Move, spelling
from engine.view import View
from engine.words import printable

HELP = (
    "Answer with a number or a move. Or type: table, cards, card NAME, rules, hint, undo, back, "
    "quit. A hint or an undo makes the game unrated."
)
CLEAR = "\x1b[2J\x1b[3J\x1b[H"  # the screen, and what has scrolled off it


def say(lines: Iterable[str]) -> None:
    for line in lines:
        line = printable(line)
        if sys.stdout.isatty():  # a terminal would break it in mid-word
            line = textwrap.fill(line, shutil.get_terminal_size().columns, break_long_words=False)
        print(line)


def ask(prompt: str) -> str:
    """Raises `EOFError` at the end of input."""
    print(prompt, end=" ", flush=True)
    line = sys.stdin.readline(1000)
    if not line.endswith("\n") or not sys.stdin.isatty():
        print()
    if not line:
        raise EOFError
    return spelling(line.lstrip("\ufeff"))


def pick(question: str, options: dict[str, str], usual: str) -> str:
    """One of the keys, by its number or by itself."""
    say(
        [question, *(f"  {n}. {key}: {about}" for n, (key, about) in enumerate(options.items(), 1))]
    )
    known = {str(n): key for n, key in enumerate(options, 1)} | {"": usual}
    known |= {spelling(key): key for key in options}
    while (answer := ask(f"[{usual}]>")) not in known:
        say([f"Answer with a number from 1 to {len(options)}."])
    return known[answer]


class PlainTable:
    def __init__(self, table: Table) -> None:
        self.table = table
        self.names = table.names
        self.guide = table.game.guide
        self.forfeits_told = 0
        self.viewer = table.people[0] if len(table.people) == 1 else None
        # Someone who resumes is told what happened since their last move.
        count = table.event_count
        self.told = {seat: count - len(table.view(seat).events) for seat in table.people}

    def run(self) -> None:
        """Until the game is over. Raises `EOFError` if the person leaves."""
        table = self.table
        say([*words.welcome(table), self.guide.goal(), HELP])
        while True:
            self.tell_news()
            if table.is_over:
                return
            if not table.awaits_person:
                table.advance(on_move=self.tell_news)
            elif table.to_move != self.viewer:
                self.hand_over(table.to_move)
            else:
                self.decide(table.view(table.to_move))

    def tell_news(self) -> None:
        if not self.table.is_over:
            say(self.table.forfeits(self.forfeits_told))
            self.forfeits_told = len(self.table.forfeits())
        if self.viewer is not None:
            for event in self.table.events(self.viewer, self.told[self.viewer]):
                if event.kind == "end":
                    break
                if event.kind == "turn":
                    say([""])
                say([event.sentence(self.names)])
            for seat in [self.viewer] if self.table.needs_cover else self.told:
                self.told[seat] = self.table.event_count

    def hand_over(self, seat: int) -> None:
        if self.table.needs_cover:
            if self.viewer is not None and sys.stdout.isatty():
                ask("Press Enter to hide your cards.")
            if sys.stdout.isatty():
                print(CLEAR, end="")
            if ask(printable(f"Pass to {self.names[seat]}, then press Enter.")) == "quit":
                raise EOFError
        self.viewer = seat

    def decide(self, view: View) -> None:
        say(["", *self.guide.position(view, self.names)])
        choices, usual = self.offer(view), self.guide.usual(view)
        moves = {spelling(move.text): move for move in view.moves}
        moves |= {spelling(self.guide.label(view, m, self.names)): m for m in view.moves}
        name = self.names[view.seat]
        while True:
            answer = ask(printable(f"{name} [{usual}]>" if usual else f"{name}>"))
            known = {str(n): each.moves for n, each in enumerate(choices, 1)}
            known |= {spelling(each.label.removesuffix("...")): each.moves for each in choices}
            known |= {text: [move] for text, move in moves.items()}
            if usual:
                known[""] = [usual]
            if len(chosen := known.get(answer, ())) == 1:
                self.table.play(view.seat, chosen[0])
                return
            if chosen or answer == "back":
                choices = self.offer(view, chosen or None)
            elif answer == "undo" and self.table.undo():
                say(["The move is taken back. This game is now unrated."])
                self.told = dict.fromkeys(self.told, self.table.event_count)
                return
            else:
                say(self.reply(answer, view, list(moves)))

    def offer(self, view: View, among: Sequence[Move] | None = None) -> list[Choice]:
        choices = menu(view, self.names, among)
        say([self.guide.question(view)])
        say(
            f"  {n}. {each.label} - {each.remark}".rstrip(" -") for n, each in enumerate(choices, 1)
        )
        return choices

    def reply(self, answer: str, view: View, moves: list[str]) -> list[str]:
        """To anything that is not a move."""
        word, _, rest = answer.partition(" ")
        cards = self.guide.cards(view)
        if answer in ("quit", "q", "exit"):
            raise EOFError
        if answer == "table":
            return self.guide.position(view, self.names)
        if answer == "rules":
            return view.game.rules_in_words()
        if answer == "hint":
            return words.hint(view, self.names, self.table.hint(view.seat))
        if answer == "undo":
            return ["There is no move to take back."]
        if answer in ("help", "?", ""):
            return [HELP]
        if word in ("card", "cards"):
            found = [str(card) for card in cards if rest in spelling(card.title)]
            return found or [f"There is no such card. {suggest(rest, (c.title for c in cards))}"]
        meant = [c for c in cards if c.hindrance and f" {spelling(c.key)} " in f" {answer} "]
        advice = str(meant[0]) if meant else "" if answer.isdecimal() else suggest(answer, moves)
        return [f"That is not one of the choices. {advice or 'Type help for more.'}"]
