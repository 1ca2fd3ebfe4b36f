"""The requests by which a bot in another language searches."""

import json
import random
import shutil
from statistics import fmean

import pytest

from arena import load_game
from bots.forward.model import MOST_POSITIONS, ForwardModel
from bots.heuristic import policy_for
from bots.isolation.hosts import Hosts
from bots.isolation.remote import IsolatedBot
from bots.isolation.sandbox import Sandbox
from bots.loading.loader import Loader
from tests.engine.test_contract import PROBES

needs_node = [
    pytest.mark.external,
    pytest.mark.skipif(not shutil.which("node"), reason="needs Node"),
]


def model_of(view):
    model = ForwardModel(view, random.Random(1), None, allows_heuristic=True)
    return lambda **request: json.loads(model.respond(request, 0.0))


def midgame(name="mmoist", seed=3, moves=30):
    state = load_game(name).deal(seed)
    policy = policy_for(state.game)
    while moves > 0 or len(state.moves()) < 3:
        state.play(policy.choose(state))
        moves -= 1
    return state


def script(arena, body):
    """The JavaScript starter, with another way to choose."""
    arena("bot", "new", "js", "--language", "javascript", "--force")
    head = 'const { ask, run } = require("./arena.js");\n'
    arena.write("js/bot.js", f"{head}run((view) => {{ {body}; return view.moves[0]; }});")
    return arena.folder / "js"


@pytest.mark.parametrize("name", ["mmoist", "open-science"])
@pytest.mark.parametrize("policy", ["random", "heuristic"])
def test_playouts_score_as_a_python_bot_would(name, policy):
    state = midgame(name, moves=8)
    view = state.view(state.to_move)
    moves = view.moves[-1], view.moves[0]
    texts = [move.text for move in moves]
    response = model_of(view)(type="playouts", moves=texts, count=300, policy=policy)

    def score(move, seed):
        guess = view.sample(seed)
        guess.play(move)
        guess.playout(seed) if policy == "random" else policy_for(view.game).playout(guess)
        return guess.scores()[view.seat]

    expected = [fmean(score(move, seed) for seed in range(300)) for move in moves]
    assert response["count"] == 300
    assert response["scores"] == pytest.approx(expected, abs=0.13)


def test_a_sample_is_stepped_to_its_end_and_earlier_positions_stay():
    state = midgame()
    view = state.view(state.to_move)
    ask = model_of(view)
    guess = view.sample(7)
    position = root = ask(type="sample", seed=7, view=view.seat)
    assert root["view"]["table"] == json.loads(view.to_json())["table"]
    path = []
    while not position["is_over"]:
        assert position["to_move"] == guess.to_move
        assert position["moves"] == [move.text for move in guess.moves()]
        assert position["scores"] is None
        path.append(policy_for(view.game).choose(guess).text)
        guess.play(path[-1])
        position = ask(type="play", position=position["position"], moves=path[-1:])
    assert position["scores"] == list(guess.scores())
    assert ask(type="play", position=root["position"], moves=path)["scores"] == position["scores"]
    played_on = ask(type="playouts", position=root["position"], moves=path[:1], policy="heuristic")
    assert played_on["scores"] == [guess.score(view.seat)]


def test_only_the_positions_that_were_used_last_are_kept():
    state = midgame()
    ask = model_of(state.view(state.to_move))
    root = ask(type="sample")["position"]
    unused = ask(type="sample")["position"]
    for _ in range(MOST_POSITIONS):
        assert "error" not in ask(type="play", position=root, moves=[])
    assert "no such position" in ask(type="play", position=unused, moves=[])["error"]


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"type": "playouts", "cuont": 5}, "unknown field `cuont`"),
        ({"type": "playouts", "count": 0}, "$.count"),
        ({"type": "playouts", "count": 10**30}, "$.count"),
        ({"type": "playouts", "seconds": float("nan")}, "$.seconds"),
        ({"type": "playouts", "policy": "champion"}, "$.policy"),
        ({"type": "playouts", "moves": "end"}, "$.moves"),
        ({"type": "playouts", "moves": ["end"] * 1001}, "$.moves"),
        ({"type": "playouts", "moves": ["fly"]}, "not a move"),
        ({"type": "playouts", "moves": ["\ud800"]}, "not a move"),
        ({"type": "playouts", "\ud800": 1}, ""),
        ({"type": "playouts", "moves": ["bid 11"]}, "not legal now"),
        ({"type": "sample", "view": 2}, "from 0 to 1"),
        ({"type": "play", "moves": []}, "position"),
        ({"type": "play", "position": 9, "moves": []}, "no such position"),
    ],
)
def test_a_bad_request_is_answered_with_its_cause(fields, cause):
    state = midgame()
    assert cause in model_of(state.view(state.to_move))(**fields)["error"]


class TestFromNode:
    pytestmark = needs_node

    @pytest.mark.parametrize("name", ["mmoist", "open-science"])
    def test_answers_are_the_same_bytes_when_only_hidden_cards_differ(self, arena, name):
        arena.write("raw/bot.toml", 'command = ["node", "bot.js"]')
        arena.write(
            "raw/bot.js",
            """
            const say = (reply) => console.log(JSON.stringify(reply));
            let requests, hash, move;
            const lines = require("node:readline").createInterface({ input: process.stdin });
            lines.on("line", (line) => {
              const message = JSON.parse(line);
              if (message.type === "start") return say({ ready: true });
              if (message.error) return say({ error: message.error });
              if (message.type === "act") {
                move = message.view.moves[0];
                hash = require("node:crypto").createHash("sha256");
                requests = [
                  { type: "sample", view: 0 },
                  { type: "sample", view: 1, seed: 0 },
                  { type: "play", position: 1, moves: [move], view: 1 },
                  { type: "playouts", position: 2, moves: [move], policy: "heuristic" },
                  { type: "playouts", moves: [move], count: 5 },
                  { type: "playouts", moves: [move], count: 5, policy: "heuristic" },
                ];
              } else hash.update(line);
              if (requests.length) say({ request: requests.shift() });
              else say({ move, note: hash.digest("hex") });
            });
            """,
        )
        game = load_game(name)
        rng = random.Random(5)
        notes = set()
        disguises = 0
        with Hosts(Sandbox()) as hosts:
            blueprint = Loader(hosts).resolve(str(arena.folder / "raw"), game)
            twins = [IsolatedBot(hosts.host_for(game), blueprint, deal, 9) for deal in (1, 2)]
            for bot in twins:
                bot.start(game, 0)
            state = game.deal(4)
            while not state.is_over and len(notes) < 40:
                seat = state.to_move
                disguised = state.clone()
                PROBES[name].disguise(disguised, seat, rng)
                disguises += PROBES[name].cards(disguised) != PROBES[name].cards(state)
                twins[0].act(state.view(seat))
                twins[1].act(disguised.view(seat))
                assert twins[0].note == twins[1].note
                notes.add(twins[0].note)
                state.play(policy_for(game).choose(state))
        assert min(len(notes), disguises) > 20

    @pytest.mark.parametrize(
        "body",
        [
            'ask({ type: "playouts", count: 1000000 })',
            'for (;;) ask({ type: "playouts", count: 50 })',
            'for (;;) ask({ type: "sample", junk: Array(50000).fill([]) })',
        ],
    )
    def test_the_hosts_work_comes_off_the_bots_clock(self, arena, bench, body):
        record = bench.play(script(arena, body), move_time=0.05)
        assert "ran out of time: over 0.05 s" in record.forfeit.reason
        assert 0.05 < record.seconds[0] < 1

    def test_a_bot_can_limit_its_playouts_and_read_its_clock(self, arena, bench):
        body = """
            if (globalThis.isDone) return view.moves[0];
            globalThis.isDone = true;
            const { count } = ask({ type: "playouts", count: 1000000, seconds: 0.05 });
            for (let n = 0; n < 200; n++) ask({ type: "sample" });
            console.error(JSON.stringify({ count, ...ask({ type: "clock" }) }))
        """
        record = bench.play(script(arena, body), move_time=0.04, reserve=5)
        told = json.loads(record.outputs[0])
        assert record.forfeit is None
        assert 0 < told["count"] < 1_000_000
        assert told["time_left"] == 0
        assert 0 < told["reserve_left"] < 4.99

    def test_the_heuristic_is_barred_with_the_built_in_bots(self, arena, bench):
        body = 'console.error(ask({ type: "playouts", policy: "heuristic" }).error)'
        record = bench.play(script(arena, body), allows_built_ins=False)
        assert "barred here" in record.outputs[0]
