"""Puzzles in the terminal, full-screen or a line at a time."""

from collections.abc import Sequence

from arena.service.play.endings import comparison, merit_of
from arena.service.play.puzzles import TRIES, Puzzle, find_puzzle
from arena.terminal.play.choosing import ChoosingScreen
from arena.terminal.play.lines import ask, ask_exactly, say
from arena.terminal.play.menu import Choice, menu, position, typed_move
from arena.terminal.play.narration import styled
from arena.terminal.play.plain import numbered
from arena.terminal.play.screen import Page
from arena.terminal.style import text
from bots.measure import Measure
from engine.errors import NotFound
from engine.move import Move, spelling

HELP = "Find the best move. Answer with a number or a move. Or type: back, cards, rules, quit."


class PuzzleRound:
    """One puzzle after another, with two tries at each."""

    def __init__(self, game_name: str, number: int) -> None:
        self.game_name = game_name
        self.puzzle: Puzzle = find_puzzle(game_name, number)
        self.tried: list[Move] = []
        self.is_settled = False
        self.settled = 0
        self.solved = 0

    @property
    def next_number(self) -> int:
        """The first puzzle whose answer has not been shown. After the last comes the first."""
        number = self.puzzle.number
        return number % self.puzzle.total + 1 if self.is_settled else number

    def go_on(self) -> None:
        self.puzzle = find_puzzle(self.game_name, self.next_number)
        self.tried = []
        self.is_settled = False

    def heading(self) -> str:
        return f"Puzzle {self.puzzle.number} of {self.puzzle.total}"

    def choices(self, among: Sequence[Move] | None = None) -> list[Choice]:
        view = self.puzzle.view
        left = [move for move in among or view.game.guide.offer(view) if move not in self.tried]
        return menu(view, self.puzzle.names, left, in_words=True)

    def answer(self, move: Move) -> list[str]:
        """Judge a try. The best move is kept back while another try is left."""
        view = self.puzzle.view
        names = self.puzzle.names
        rated = self.puzzle.choices
        chosen = next(each for each in rated if each.move == move)
        best = chosen if chosen.is_best else rated[0]
        self.tried.append(move)
        measure = self.puzzle.measure
        figure = measure.figure(chosen.chance)
        gives = f"{self.label(move)} gives you a {figure} chance of winning"
        if measure is Measure.SCORE:
            gives = f"{self.label(move)} gives you an expected score of {figure}"
        if not chosen.is_best and len(self.tried) < min(TRIES, len(rated) - 1):
            return [f"Not quite. {gives}, and there is a better move. Try once more."]
        self.is_settled = True
        self.settled += 1
        self.solved += chosen.is_best
        if chosen.is_best:
            return [f"Right. {gives}.", merit_of(view, move, names)]
        better = f"The best move is {self.label(best.move)}, with {measure.figure(best.chance)}."
        return [f"Not quite. {gives}.", better, comparison(view, move, best.move, names)]

    def label(self, move: Move) -> str:
        view = self.puzzle.view
        return f'"{view.game.guide.button_label(view, move, self.puzzle.names)}"'

    def score(self) -> str:
        return f"You have solved {self.solved} of {self.settled}."


class FullScreenPuzzles(ChoosingScreen):
    def __init__(self, round_: PuzzleRound) -> None:
        super().__init__(round_.puzzle.names, round_.puzzle.view)
        self.round = round_

    def on_mount(self) -> None:
        self.set_out()

    def set_out(self) -> None:
        puzzle = self.round.puzzle
        self.names = puzzle.names
        self.view = puzzle.view
        self.teach(f"{self.round.heading()}. Find the best move.")
        self.tell([styled(line, self.names, self.view.game.guide) for line in puzzle.recap])
        self.ask()

    def ask(self, among: Sequence[Move] | None = None) -> None:
        view = self.round.puzzle.view
        self.list_choices(view.game.guide.brisk_question(view), self.round.choices(among))

    def choose(self, choice: Choice) -> None:
        if len(choice.moves) > 1:
            self.ask(choice.moves)
            return
        verdict = self.round.answer(choice.moves[0])
        if not self.round.is_settled:
            self.teach(" ".join(verdict))
            self.ask()
            return
        self.list_choices("", [])
        lines = [*verdict, "", f"{self.round.score()} Press Enter for the next puzzle."]
        self.push_screen(Page(self.round.heading(), *map(text, lines)), self.go_on)

    def go_on(self, _: object) -> None:
        try:
            self.round.go_on()
        except NotFound:  # no more can be found
            self.exit()
        else:
            self.set_out()


def solve_plainly(round_: PuzzleRound) -> None:
    """Set puzzles until the person leaves, which raises `EOFError`."""
    say([HELP])
    while True:
        puzzle = round_.puzzle
        say(["", f"{round_.heading()}.", *(line.text for line in puzzle.recap)])
        say(position(puzzle.view, puzzle.names, round_.choices()))
        while not round_.is_settled:
            say(round_.answer(ask_for_move(round_)))
        if ask(f"{round_.score()} Press Enter for the next, or type quit.") in ("quit", "q"):
            raise EOFError
        round_.go_on()


def ask_for_move(round_: PuzzleRound) -> Move:
    view = round_.puzzle.view
    guide = view.game.guide
    choices = round_.choices()
    say([guide.brisk_question(view), *numbered(choices)])
    while (answer := spelling(typed := ask_exactly(">"))) not in ("quit", "q", "exit"):
        known = {str(n): each.moves for n, each in enumerate(choices, 1)}
        known |= {spelling(each.label.removesuffix("...")): each.moves for each in choices}
        if (move := typed_move(typed, view.moves)) and move not in round_.tried:
            known[answer] = [move]
        moves = known.get(answer)
        if moves and len(moves) == 1:
            return moves[0]
        if moves or answer == "back":
            choices = round_.choices(moves)
            say(numbered(choices))
        elif answer == "cards":
            say(map(str, guide.cards(view)))
        elif answer == "rules":
            say(view.game.rules_in_words())
        else:
            say([f"That is not one of the choices. {HELP}"])
    raise EOFError
