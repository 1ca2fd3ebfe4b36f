"""What a bot in another language gets from the forward model, and how the starters play."""

import os
import tempfile
from pathlib import Path

from arena import Arena, load_game
from benchmarks.figures import PLAIN, Figure, at_least, on_one_core, run_tournament, seconds
from bots.isolation.hosts import Hosts
from bots.isolation.sandbox import Sandbox
from bots.loading.loader import Loader
from bots.player import PlayerFactory
from bots.time_control import TimeControl
from tournaments.defaults import CONTEST_MOVE_TIME, CONTEST_RESERVE
from tournaments.referee.referee import Referee

LANGUAGES = ["javascript", "c++", "rust", "java"]
DEALS = 100
# Both play every move out from so many guesses, and then make the same move, so that they meet the
# same positions. Each prints how many playouts it has had.
PYTHON = """
from arena import Bot
from bots.heuristic import policy_for

class Searcher(Bot):
    def act(self, view):
        policy = policy_for(view.game)
        totals = [0.0] * len(view.moves)
        for _ in range({count}):
            seed = self.rng.getrandbits(64)
            guess = view.sample(seed)
            for place, move in enumerate(view.moves):
                state = guess.clone()
                state.play(move)
                {playout}
                totals[place] += state.score(view.seat)
        self.note = str({count} * len(totals))
        return view.moves[0]
"""
PLAYOUT = {"random": "state.playout(seed)", "heuristic": "policy.playout(state)"}
SEARCHER = """
const {{ ask, run }} = require("./arena.js");
run((view) => {{
  const moves = view.moves;
  const response = ask({{ type: "playouts", moves, count: {count}, policy: "{policy}" }});
  if (response.count !== {count} || response.scores.length !== moves.length) process.exit(1);
  return view.moves[0];
}});
"""
STEPS = 200
STEPPER = f"""
const {{ ask, run }} = require("./arena.js");
run((view) => {{
  let at = {{ is_over: true }};
  for (let step = 0; step < {STEPS}; step++) {{
    const moves = at.is_over ? [] : [at.moves[step % at.moves.length]];
    at = ask(at.is_over ? {{ type: "sample" }} : {{ type: "play", position: at.position, moves }});
  }}
  return view.moves[0];
}});
"""


def javascript(folder, source):
    Arena().new_bot(folder, language="javascript", force=True)
    (folder / "bot.js").write_text(source, encoding="utf-8")
    return folder


def games_of(path, game, hosts, deals):
    bot = Loader(hosts).resolve(str(path), game)
    table = [bot, *[Loader().resolve("random")] * (game.players - 1)]
    factory = PlayerFactory(hosts)
    records = [
        Referee(game, table, deal, clock=TimeControl(60), factory=factory).run() for deal in deals
    ]
    assert not any(record.forfeit for record in records)
    return records


def playout_rates(folder, game, policy, count):
    """Playouts for each second on the bot's own clock: from JavaScript, and in Python."""
    python = folder / "searcher.py"
    python.write_text(PYTHON.format(count=count, playout=PLAYOUT[policy]), encoding="utf-8")
    script = javascript(folder / "searcher", SEARCHER.format(count=count, policy=policy))
    ours = theirs = playouts = 0
    with Hosts(Sandbox()) as hosts:
        for deal in range(max(4, 200 // count)):
            (asked,) = games_of(script, game, hosts, [deal])
            (own,) = games_of(python, game, hosts, [deal])
            assert asked.moves == own.moves
            playouts += sum(map(int, own.notes.values()))
            ours += asked.seconds[0]
            theirs += own.seconds[0]
    return playouts / ours, playouts / theirs


def forward_model(folder):
    for name in "mmoist", "open-science":
        for policy in PLAYOUT:
            for count in 100, 10:
                ours, theirs = playout_rates(folder, load_game(name), policy, count)
                what = f"JavaScript / Python: {name}, {policy}, {count}"
                detail = f"({ours:,.0f} playouts a second against {theirs:,.0f})"
                yield at_least(what, ours / theirs, 0.8, "{:.0%}", detail)
    with Hosts(Sandbox()) as hosts:
        records = games_of(javascript(folder / "stepper", STEPPER), load_game(), hosts, range(5))
    steps = STEPS * sum(record.decisions[0] for record in records)
    spent = sum(record.seconds[0] for record in records)
    yield Figure("A request to play one move, from JavaScript", f"{spent / steps * 1e6:.0f} µs")


def starter(folder, language):
    path = folder / language.replace("+", "p")
    Arena().new_bot(path, language=language)
    with Hosts(Sandbox()) as hosts:
        building = seconds(lambda: Loader(hosts).resolve(str(path), load_game()))
    clock = "--move-time", CONTEST_MOVE_TIME, "--reserve", CONTEST_RESERVE
    standings = run_tournament(path, "casual", "--deals", DEALS, PLAIN, *clock)["standings"]
    (row,) = [each for each in standings if each["bot"] != "casual"]
    detail = f"({row['games']} games, {row['forfeits']} forfeits, loaded in {building:.1f} s)"
    yield at_least(
        f"The {language} starter against casual", row["mean_score"], 0.55, "{:.0%}", detail
    )


def measure():
    with tempfile.TemporaryDirectory() as folder:
        os.environ["XDG_CACHE_HOME"] = folder  # so that each starter is built afresh
        with on_one_core():
            yield from forward_model(Path(folder))
        for language in LANGUAGES:
            yield from starter(Path(folder), language)
