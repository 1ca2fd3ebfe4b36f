"""The table a line at a time, for screen readers and pipes."""

import sys
from collections.abc import Sequence

from arena.service.play.table import Table
from arena.terminal.play import words
from arena.terminal.play.lines import ask, ask_exactly, say
from arena.terminal.play.menu import Choice, are_numerals, menu, position, typed_move
from bots.appraisal import default_move
from engine.errors import suggest
from engine.move import Move, spelling
from engine.view import View
from engine.words import printable

HELP = (
    "Answer with a number or a move. Or type: table, cards, card NAME, rules, hint, undo, back, "
    "quit. A hint or an undo makes the game unrated."
)
STOP_HELP = "Type stop to be asked at every {stop}, and again to go back."
ASK_HELP = "Type ask IDEA to ask your partners for an Idea, or ask alone to stop asking."
CLEAR = "\x1b[2J\x1b[3J\x1b[H"  # the screen, and what has scrolled off it


def numbered(choices: Sequence[Choice]) -> list[str]:
    if are_numerals(choices):
        return [f"  {each.label} - {each.remark}".rstrip(" -") for each in choices]
    return [
        f"  {n}. {each.label} - {each.remark}".rstrip(" -") for n, each in enumerate(choices, 1)
    ]


class PlainTable:
    def __init__(self, table: Table, is_guided: bool = False) -> None:
        self.table = table
        self.is_guided = is_guided
        self.names = table.names
        self.guide = table.game.guide
        self.forfeits_told = 0
        self.viewer = table.people[0] if len(table.people) == 1 else None
        # Someone who resumes is told what happened since their last move.
        count = table.event_count
        self.told = {seat: count - len(table.view(seat).events) for seat in table.people}
        self.is_brisk = bool(table.pace.brisk)
        self.help = [HELP]
        if self.is_brisk:
            self.told = {seat: table.recap_start(seat) for seat in table.people}
            if self.guide.stop:
                self.help.append(STOP_HELP.format(stop=self.guide.stop))
            if table.partners.sources:
                self.help.append(ASK_HELP)

    def run(self) -> None:
        """Play until the game is over. Raises `EOFError` if the person leaves."""
        table = self.table
        say([*words.welcome(table), self.guide.goal(), *self.help])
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
            for kind, sentence in self.news(self.viewer):
                if kind == "end":
                    break
                if kind == "turn":
                    say([""])
                say([sentence])
            for seat in [self.viewer] if self.table.needs_cover else self.told:
                self.told[seat] = self.table.event_count

    def news(self, seat: int) -> list[tuple[str, str]]:
        """Return what a seat has not been told, as kinds and sentences. Scripts get every event."""
        start = self.told[seat]
        if self.is_brisk:
            return [(line.kind, line.text) for line in self.table.story(seat, start)]
        return [(each.kind, each.sentence(self.names)) for each in self.table.events(seat, start)]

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
        say(["", *position(view, self.names, menu(view, self.names, None, self.is_brisk))])
        if self.is_guided and (lesson := words.lesson(view)):
            say([lesson])
        choices = self.offer(view)
        usual = default_move(view) if self.is_brisk else self.guide.usual(view)
        moves = {spelling(move.text): move for move in view.moves}
        moves |= {spelling(self.guide.label(view, m, self.names)): m for m in view.moves}
        name = self.names[view.seat]
        while True:
            typed = ask_exactly(printable(f"{name} [{usual}]>" if usual else f"{name}>"))
            answer = spelling(typed)
            known = {str(n): each for n, each in enumerate(choices, 1)}
            known |= {spelling(each.label.removesuffix("...")): each for each in choices}
            known |= {text: Choice(text, "", [move]) for text, move in moves.items()}
            if move := typed_move(typed, view.moves):
                known[answer] = Choice(answer, "", [move])
            if usual:
                known[""] = Choice("", "", [usual])
            chosen = known.get(answer)
            if chosen and len(chosen.moves) == 1:
                self.table.play(view.seat, chosen.moves[0], *chosen.then)
                return
            if chosen or answer == "back":
                choices = self.offer(view, chosen.moves if chosen else None)
            elif answer == "stop" and self.is_brisk and self.guide.stop:
                say([words.switch_stop(self.table, view.seat)])
                return
            elif answer == "undo" and self.table.undo():
                say(["The move is taken back. This game is now unrated."])
                self.told = dict.fromkeys(self.told, self.table.event_count)
                return
            else:
                say(self.reply(answer, view, list(moves)))

    def offer(self, view: View, among: Sequence[Move] | None = None) -> list[Choice]:
        choices = menu(view, self.names, among, self.is_brisk)
        say([words.question(self.table, view)])
        say(numbered(choices))
        return choices

    def reply(self, answer: str, view: View, moves: list[str]) -> list[str]:
        """Return the reply to anything that is not a move."""
        word, _, rest = answer.partition(" ")
        cards = self.guide.cards(view)
        if answer in ("quit", "q", "exit"):
            raise EOFError
        if answer == "table":
            return position(view, self.names, ())
        if answer == "rules":
            return view.game.rules_in_words()
        if answer == "hint":
            return words.hint(self.table, view, self.table.hint(view.seat))
        if answer == "undo":
            return ["There is no move to take back."]
        if answer in ("help", "?", ""):
            return self.help
        if word == "ask" and self.table.partners.sources:
            return [words.ask_for(self.table, view.seat, rest or None)]
        if word in ("card", "cards"):
            found = [str(card) for card in cards if rest in spelling(card.title)]
            return found or [f"There is no such card. {suggest(rest, (c.title for c in cards))}"]
        meant = [c for c in cards if c.hindrance and f" {spelling(c.key)} " in f" {answer} "]
        advice = str(meant[0]) if meant else "" if answer.isdecimal() else suggest(answer, moves)
        return [f"That is not one of the choices. {advice or 'Type help for more.'}"]
