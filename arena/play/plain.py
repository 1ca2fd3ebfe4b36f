"""The table a line at a time, for screen readers and pipes."""

import shutil
import sys
import textwrap
from collections.abc import Iterable, Sequence

from arena.play import words
from arena.play.menu import Choice, menu
from engine.errors import suggest
from engine.move import Move, spelling
from engine.view import View
from engine.words import printable
from tournaments.referee.session import TableSession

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
    def __init__(self, sitting: TableSession) -> None:
        self.sitting = sitting
        self.names = sitting.names
        self.guide = sitting.game.guide
        self.forfeits_told = 0
        self.viewer = sitting.people[0] if len(sitting.people) == 1 else None
        # Someone who resumes is told what happened since their last move.
        count = sitting.referee.state.event_count
        self.told = {seat: count - len(sitting.view(seat).events) for seat in sitting.people}

    def run(self) -> None:
        """Until the game is over. Raises `EOFError` if the person leaves."""
        sitting = self.sitting
        say([*words.welcome(sitting), self.guide.goal(), HELP])
        while True:
            self.tell_news()
            if sitting.is_over:
                return
            if not sitting.awaits_person:
                sitting.think()
                sitting.save()
            elif sitting.to_move != self.viewer:
                self.hand_over(sitting.to_move)
            else:
                self.decide(sitting.view(sitting.to_move))

    def tell_news(self) -> None:
        if not self.sitting.is_over:
            say(self.sitting.forfeits(self.forfeits_told))
            self.forfeits_told = len(self.sitting.forfeits())
        if self.viewer is not None:
            for event in self.sitting.events(self.viewer, self.told[self.viewer]):
                if event.kind == "end":
                    break
                say([*[""] * (event.kind == "turn"), event.sentence(self.names)])
            for seat in [self.viewer] if self.sitting.needs_cover else self.told:
                self.told[seat] = self.sitting.referee.state.event_count

    def hand_over(self, seat: int) -> None:
        if self.sitting.needs_cover:
            if self.viewer is not None and sys.stdout.isatty():
                ask("Press Enter to hide your cards.")
            print(CLEAR * sys.stdout.isatty(), end="")
            if ask(printable(f"Pass to {self.names[seat]}, then press Enter.")) == "quit":
                raise EOFError
        self.viewer = seat

    def decide(self, view: View) -> None:
        say(["", *self.guide.position(view, self.names)])
        choices, usual = self.offer(view), self.guide.usual(view)
        moves = {spelling(move.text): move for move in view.moves}
        moves |= {spelling(self.guide.label(view, m, self.names)): m for m in view.moves}
        while True:
            answer = ask(printable(f"{self.names[view.seat]}{f' [{usual}]' * bool(usual)}>"))
            known = {str(n): each.moves for n, each in enumerate(choices, 1)}
            known |= {spelling(each.label.removesuffix("...")): each.moves for each in choices}
            known |= {text: [move] for text, move in moves.items()} | (
                {"": [usual]} if usual else {}
            )
            if len(chosen := known.get(answer, ())) == 1:
                self.sitting.play(chosen[0])
                return
            if chosen or answer == "back":
                choices = self.offer(view, chosen or None)
            elif answer == "undo" and self.sitting.undo():
                say(["The move is taken back. This game is now unrated."])
                self.told = dict.fromkeys(self.told, self.sitting.referee.state.event_count)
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
            self.sitting.save(is_rated=False)
            return words.hint(view, self.names, self.sitting.hint(view))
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
