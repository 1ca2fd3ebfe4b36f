"""Seats say a line with their moves, and their partners hear it."""

import pickle
import shutil

import pytest

from arena import Bot, Message, load_game, play_game
from tournaments.referee.referee import Referee

TALKING = load_game("open-science", "heroic", talk="on")
SILENT = load_game("open-science", "heroic")

ECHO = """
from arena import Bot

class Echo(Bot):
    def act(self, view):
        self.note = "|".join(f"{each.seat} {each.text}" for each in view.messages)
        self.say(f"python {view.table.turn}")
        return view.moves[0]
"""

FOREIGN_ECHO = r"""
require("readline").createInterface({ input: process.stdin }).on("line", (line) => {
  const { type, view } = JSON.parse(line);
  if (type !== "act") return console.log('{"ready": true}');
  const note = view.messages.map((each) => `${each.seat} ${each.text}`).join("|");
  console.log(JSON.stringify({ move: view.moves[0], note, say: "foreign\n\x1b[2J" }));
});
"""


class Counter(Bot):
    """Numbers its lines, and keeps all that it hears."""

    def start(self, game, seat):
        self.heard, self.lines = [], 0

    def act(self, view):
        self.heard += view.messages
        self.lines += 1
        self.say(f"line {self.lines}")
        return view.moves[0]

    def finish(self, view):
        self.heard += view.messages


def test_each_partner_hears_each_line_once_and_in_order():
    bots = [Counter() for _ in range(3)]
    record = play_game(TALKING, bots, 1)
    assert [each.after for each in record.messages] == list(range(len(record.moves)))
    for seat, bot in enumerate(bots):
        assert bot.heard == [each for each in record.messages if each.seat != seat]


def test_with_talk_off_nothing_is_heard_or_kept():
    bot = Counter()
    record = play_game(SILENT, [bot, Counter, "heuristic"], 1)
    assert bot.lines > 3
    assert (bot.heard, record.messages, record.forfeits) == ([], (), ())


@pytest.mark.external
@pytest.mark.skipif(not shutil.which("node"), reason="needs Node")
@pytest.mark.parametrize("game", [TALKING, SILENT], ids=["talk", "no talk"])
def test_isolated_bots_in_any_language_speak_and_hear(tmp_path, game):
    (tmp_path / "echo.py").write_text(ECHO)
    (tmp_path / "foreign").mkdir()
    (tmp_path / "foreign/main.js").write_text(FOREIGN_ECHO)
    (tmp_path / "foreign/bot.toml").write_text('command = ["node", "main.js"]')
    record = play_game(game, [tmp_path / "echo.py", tmp_path / "foreign", "heuristic"], 1, 5)
    assert not record.forfeits
    heard = {0: "", 1: "", 2: ""}
    for number, state in enumerate(record.steps()[:-1]):
        heard[state.to_move] += record.notes.get(number, "")
    if game.has_talk:
        reason = next(each.text for each in record.messages if each.seat == 2)
        assert "1 foreign \\x1b[2J" in heard[0]
        assert "0 python 1" in heard[1]
        assert f"2 {reason}" in heard[0]
    else:
        assert not any(heard.values())


@pytest.mark.parametrize(
    ("said", "kept"),
    [
        ("  two\r\nlines\u2028here ", "two lines here"),
        ("\x1b[31m<b>\u202e\0\ud800", "\\x1b[31m<b>\\u202e?"),
        ("x" * 100_000, "x" * 200),
        (7, "7"),
        ("", None),
        (None, None),
    ],
    ids=["breaks", "controls", "long", "number", "empty", "none"],
)
def test_a_line_is_short_plain_text_and_is_said_once(said, kept):
    class Once(Bot):
        def start(self, game, seat):
            self.say = said

        def act(self, view):
            return view.moves[0]

    record = play_game(TALKING, [Once] * 3, 1)
    assert [each.text for each in record.messages] == ([kept] * 3 if kept else [])


@pytest.mark.parametrize("game", [TALKING, SILENT], ids=["talk", "no talk"])
def test_a_bot_keeps_a_method_of_its_own_called_say(game):
    class Old(Bot):
        def say(self, move):
            return move

        def act(self, view):
            return self.say(view.moves[0])

    record = play_game(game, [Old] * 3, 1)
    assert (record.forfeits, record.messages) == ((), ())


def test_built_in_bots_give_reasons_and_move_as_they_do_in_silence():
    class Beggar(Bot):
        def act(self, view):
            self.say("Can anyone get me M6 Chemical Synthesis?")
            return view.moves[0]

    for seed in range(3):
        table = [Beggar, "heuristic", "ml"]
        record = play_game(TALKING, table, seed)
        assert record.moves == play_game(SILENT, table, seed).moves
        assert {each.seat for each in record.messages} == {0, 1, 2}


def test_a_line_said_while_a_bot_chooses_is_in_its_next_view():
    bot = Counter()
    referee = Referee(TALKING, [bot, Counter(), Counter()], 1)
    answer = referee.ask()
    referee.hear(late := Message(1, "Wait!", after=0))
    referee.settle(answer)
    record = referee.run()
    assert bot.heard.count(late) == 1
    again = Counter()
    Referee(TALKING, [again, Counter(), Counter()], 1).retrace(record)
    assert again.heard == bot.heard


def test_a_copy_of_a_view_has_its_messages():
    referee = Referee(TALKING, [Counter() for _ in range(3)], 1)
    referee.step()
    view = referee.view(1)
    assert pickle.loads(pickle.dumps(view)).messages == (Message(0, "line 1"),)
    assert "Seat 0: \u201cline 1\u201d" in str(view)
    assert view != referee.state.view(1)


def test_undo_keeps_what_was_said_before_the_move_and_no_more(api):
    with api.open_table(["human", "heuristic", "heuristic"], game=TALKING) as table:
        table.advance()
        (seat,) = table.people
        before = table.messages
        table.play(seat, table.view(seat).moves[0], say="With the move")
        assert table.undo()
        assert table.messages == before
        table.say(seat, "Before the move")
        before = table.messages
        table.play(seat, table.view(seat).moves[0])
        table.say(seat, "After it")
        assert table.undo()
        assert table.messages == before
