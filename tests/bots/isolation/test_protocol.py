"""Bots in any language."""

import json
import shutil

import pytest

from arena import load_game, play_game
from tests.bots.isolation.entries import confined
from tests.command import ROOT

pytestmark = [
    pytest.mark.external,
    pytest.mark.skipif(not shutil.which("node"), reason="needs Node"),
]

SCRIPT = """
const say = (reply) => console.log(JSON.stringify(reply));
let view;
require("node:readline").createInterface({ input: process.stdin }).on("line", (line) => {
  const message = JSON.parse(line);
  if (message.type === "act") { view = message.view; ACT; }
  else if (message.type === "response") say({ move: view.moves[0], note: message.error });
  else { if (message.type === "start") console.error(line); say({ ready: true }); }
});
"""


def play(arena, act, options=""):
    arena.write("js/bot.toml", 'command = ["node", "bot.js"]')
    arena.write("js/bot.js", SCRIPT.replace("ACT", act))
    return play_game(load_game(), [f"{arena.folder / 'js'}{options}", "random"], seed=1)


@pytest.mark.slow
def test_the_example_is_accepted_and_beats_random(arena):
    arena("bot", "submit", ROOT / "examples/javascript")
    best, _ = arena.run("--submitted", "random", "--deals", 20)["standings"]
    assert best["bot"] == "javascript"
    assert best["forfeits"] == 0
    assert best["mean_score"] >= 0.9


def test_a_bot_is_told_the_terms_and_may_ask_the_host(arena):
    record = play(arena, 'say({ request: { type: "completion" } })', ":depth=2")
    start = json.loads(record.outputs[0])
    assert start["protocol"] == 1
    assert start["game"] == "mmoist"
    assert start["seat"] == 0
    assert start["bot_options"] == {"depth": "2"}
    assert start["options"]["ceiling"] == 12
    assert record.forfeit is None
    assert set(record.notes.values()) == {"the host offers no such service"}


@pytest.mark.parametrize(
    ("act", "reason"),
    [
        ('console.log("thinking...")', "malformed reply"),
        ("say({})", "no move in it"),
        ("say({ move: 3 })", "3 is not a move"),
        ('say({ move: "bid 11" })', "not legal now"),
        ("for (;;) {}", "ran out of time"),
        ("process.exit(4)", "exited with status 4"),
        pytest.param(f'require("fs").readFileSync("{__file__}")', "status 1", marks=confined),
    ],
)
def test_a_fault_forfeits_with_its_reason(arena, act, reason):
    assert reason in play(arena, act).forfeit.reason


def test_a_program_that_is_not_installed_is_named(arena):
    arena.write("odd/bot.toml", 'command = "no-such-interpreter bot"')
    assert "needs 'no-such-interpreter'" in arena("bot", "submit", "odd", status=1).stdout
