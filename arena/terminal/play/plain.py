"""The table a line at a time, for screen readers and pipes."""

import sys
from collections.abc import Sequence
from functools import partial

from arena.service.play.table import Table
from arena.terminal.play import words
from arena.terminal.play.lines import ask, ask_exactly, say
from arena.terminal.play.listener import Listener
from arena.terminal.play.menu import Choice, are_numerals, menu, position, typed_move
from bots.appraisal import default_move
from engine.errors import Conflict, UsageError, suggest
from engine.guide import Line
from engine.move import Move, spelling
from engine.view import View
from engine.words import printable
from tournaments.referee.conversation import REASON, REQUEST, TALK

HELP = (
    "Answer with a number or a move. Or type: table, cards, card NAME, rules, hint, undo, back, "
    "quit. A hint or an undo makes the game unrated."
)
STOP_HELP = "Type stop to be asked at every {stop}, and again to go back."
ASK_HELP = "Type ask IDEA to ask your partners for an Idea, or ask alone to stop asking."
SAY_HELP = "Type say WORDS to say one line to the table, or say alone to read back the talk."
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
        starts = {seat: count - len(table.view(seat).events) for seat in table.people}
        self.is_brisk = bool(table.pace.brisk)
        self.help = [HELP]
        if self.is_brisk:
            starts = {seat: table.recap_start(seat) for seat in table.people}
            if self.guide.stop:
                self.help.append(STOP_HELP.format(stop=self.guide.stop))
            if table.partners.sources:
                self.help.append(ASK_HELP)
        if table.game.has_talk:
            self.help.append(SAY_HELP)
        self.listeners = {seat: Listener(table, start) for seat, start in starts.items()}
        self.thinker: int | None = None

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
            self.tell_story(self.viewer)
        self.tell_who_thinks()
        sys.stdout.flush()  # or a pipe would get it only after a slow bot's move

    def tell_story(self, seat: int) -> None:
        listener = self.listeners[seat]
        for line in listener.news(partial(self.story, seat)):
            if line.kind == "end":
                break
            if line.kind == "turn":
                say([""])
            if (line.seat, line.kind) != (seat, REQUEST):  # which had its answer
                say([line.text])
        if not self.table.needs_cover:
            self.listeners = dict.fromkeys(self.listeners, listener)

    def story(self, seat: int, start: int) -> list[Line]:
        """Return what a seat has seen and heard from an event on. Scripts get every event."""
        table = self.table
        if self.is_brisk:
            return table.story(seat, start, up_to_now=True)
        told = table.story(seat, start, up_to_now=True) if table.game.has_talk else []
        said = [line for line in told if line.kind in (REASON, REQUEST, TALK)]
        events = [
            Line(at, each.seat, each.kind, each.sentence(self.names))
            for at, each in enumerate(table.events(seat, start), start)
        ]
        return sorted([*said, *events], key=lambda line: line.at)

    def tell_who_thinks(self) -> None:
        """Say that a language model is at work, as play passes to it."""
        mover = self.table.mover
        is_new = mover != self.thinker
        self.thinker = mover
        if is_new and self.is_brisk and mover is not None and self.table.bots[mover].model:
            say([f"{self.names[mover]} is thinking..."])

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
                count = self.table.event_count
                self.listeners = {seat: Listener(self.table, count) for seat in self.listeners}
                return
            elif answer.partition(" ")[0] == "say":
                self.speak(view.seat, typed[len("say") :])
            else:
                say(self.reply(answer, view, list(moves)))

    def speak(self, seat: int, line: str) -> None:
        """Say a person's line, or with none read back the talk."""
        table = self.table
        if not line.strip():
            said = [each.sentence(self.names) for each in table.free_words()]
            say(said or ["Nobody has spoken yet."])
            return
        try:
            table.say(seat, line)
        except (Conflict, UsageError) as refusal:
            say([str(refusal)])
        self.tell_story(seat)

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
