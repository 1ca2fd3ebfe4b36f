"""Ordinary code works in isolation, and what cannot work is given its true cause."""

import subprocess
import sys
from importlib.util import find_spec

import pytest

from arena import load_game, play_game
from tests.bots.isolation.entries import IN_SCRATCH, MOVE, ONCE, c_program, confined, program, rogue

ORDINARY = {
    "copying": "shutil.copy(__file__, '.'); shutil.copytree(os.path.dirname(__file__), 'copy')",
    "sqlite": "import sqlite3; c = sqlite3.connect('c.db'); c.execute('create table t(x)')",
    "sqlite's log": (
        "import sqlite3; c = sqlite3.connect('c.db'); c.execute('pragma journal_mode = wal')\n"
        "c.execute('create table t(x)')"
    ),
    "shelve": "import shelve\nwith shelve.open('s') as shelf: shelf['a'] = 1",
    "moving": "os.mkdir('a'); os.mkdir('b'); open('a/x', 'w').close(); os.replace('a/x', 'b/x')",
    "a memory map": "import numpy; numpy.memmap(tempfile.TemporaryFile(), mode='w+', shape=9)",
    "asyncio": "import asyncio; asyncio.run(asyncio.to_thread(int))",
    "32 threads": (
        "from concurrent.futures import ThreadPoolExecutor\n"
        "with ThreadPoolExecutor(32) as pool:\n"
        "    list(pool.map(lambda n: ([0] * 2000, time.sleep(0.1)), range(32)))"
    ),
}


@confined
@pytest.mark.parametrize("name", ORDINARY)
def test_ordinary_python_works(arena, bench, name):
    path = rogue(arena, "ada", ONCE + IN_SCRATCH + ORDINARY[name] + MOVE)
    assert bench.reason(path) == "no forfeit"


@confined
@pytest.mark.parametrize(
    ("act", "advice"),
    [
        ("import multiprocessing; multiprocessing.Pool(2)", "cannot start other processes. Use a"),
        ("import subprocess; subprocess.run('true')", "cannot start other processes"),
        ("os.fork()", "cannot start other processes"),
        ("import socket; socket.socket()", "cannot use the network"),
        ("open('notes', 'w')", "may write only in TMPDIR"),
        (f"open({__file__!r})", "may read only its own folder"),
        (
            "for _ in range(200): threading.Thread(target=time.sleep, args=[99]).start()",
            "Use fewer, or call threading.stack_size",
        ),
    ],
    ids=lambda value: value[:20],
)
def test_what_cannot_work_gets_its_cause_and_advice(arena, bench, act, advice):
    reason = bench.reason(rogue(arena, "ada", act))
    assert advice in reason
    assert "(ada.py, line" in reason


PICKLED = """
import pickle
from arena import Bot

class Table:
    pick = 0

class Mine(Bot):
    def start(self, game, seat):
        with open("table.pkl", "rb") as file:
            self.table = pickle.load(file)

    def act(self, view):
        return view.moves[self.table.pick]

if __name__ == "__main__":
    with open("table.pkl", "wb") as file:
        pickle.dump(Table(), file)
"""


@pytest.mark.usefixtures("either_launcher")
def test_a_bot_reads_what_its_own_script_pickled(arena, bench, monkeypatch):
    # As under `python -m arena`
    monkeypatch.setattr(sys.modules["__main__"], "__spec__", find_spec("arena.__main__"))
    folder = arena.write("ada/bot.py", PICKLED).parent
    subprocess.run([sys.executable, "bot.py"], cwd=folder, check=True)
    assert bench.play(folder).forfeit is None
    unisolated = play_game(load_game(), [folder, "random"], 1, isolated=False)
    assert "move it to a module" in unisolated.forfeit.reason


JAVA = r"""
import java.io.*;
import java.nio.file.*;
public class Main {
    public static void main(String[] arguments) throws Exception {
        Files.writeString(Files.createTempFile("id", ".txt"), "" + java.util.UUID.randomUUID());
        System.err.print(Runtime.getRuntime().maxMemory() >> 20);
        BufferedReader input = new BufferedReader(new InputStreamReader(System.in));
        for (String line; (line = input.readLine()) != null; ) {
            String[] moves = line.split("\"moves\": \\[\"");
            if (moves.length < 2) System.out.println("{\"ready\": true}");
            else System.out.println("{\"move\": \"" + moves[1].split("\"")[0] + "\"}");
        }
    }
}
"""
PERL = r"""
use JSON::PP; use File::Temp 'tempfile';
tempfile(); $| = 1;
while (<STDIN>) { print encode_json({move => decode_json($_)->{view}{moves}[0]}), "\n" }
"""
NODE = """
const fs = require("node:fs");
fs.copyFileSync(__filename, require("node:os").tmpdir() + "/copy.js");
require("node:readline").createInterface({ input: process.stdin }).on("line", (line) =>
  console.log(JSON.stringify({ move: JSON.parse(line).view?.moves[0] })));
"""
RUST = r"""
fn main() {
    std::fs::copy("bot.rs", std::env::temp_dir().join("copy.rs")).unwrap();
    std::thread::spawn(|| for line in std::io::stdin().lines() {
        let line = line.unwrap();
        let moves = line.split("\"moves\": [\"").nth(1).unwrap_or("");
        println!("{{\"move\": \"{}\"}}", moves.split('"').next().unwrap());
    }).join().unwrap();
}
"""
GO = r"""
package main
import ("bufio"; "os"; "strings")
func main() {
    os.CreateTemp("", "notes")
    for lines := bufio.NewScanner(os.Stdin); lines.Scan(); {
        _, moves, _ := strings.Cut(lines.Text(), `"moves": ["`)
        move, _, _ := strings.Cut(moves, `"`)
        os.Stdout.WriteString(`{"move": "` + move + "\"}\n")
    }
}
"""


@confined
@pytest.mark.external
@pytest.mark.release
@pytest.mark.parametrize(
    ("command", "files", "build"),
    [
        ("java Main.java", {"Main.java": JAVA}, None),
        ("perl bot.pl", {"bot.pl": PERL}, None),
        ("node bot.js", {"bot.js": NODE}, None),
        ("./bot", {"bot.rs": RUST}, "rustc bot.rs"),
        ("./bot", {"bot.go": GO}, "go build bot.go"),
    ],
    ids=["java", "perl", "node", "rust", "go"],
)
def test_the_usual_runtimes_play(arena, bench, command, files, build):
    folder = program(arena, "ada", command, files, build)
    assert bench.reason(folder, start_time=30) == "no forfeit"


@confined
@pytest.mark.external
def test_c_plays(arena, bench):
    assert bench.reason(c_program(arena, "ada", "")) == "no forfeit"


@pytest.mark.external
@pytest.mark.release
@pytest.mark.usefixtures("either_launcher")
def test_javas_heap_follows_the_limit_and_not_the_machine(arena, bench):
    command = "java -XX:MaxRAM=64g Main"
    folder = program(arena, "ada", command, {"Main.java": JAVA}, build="javac Main.java")
    record = bench.play(folder, memory=256)
    assert record.forfeit is None
    assert 100 < int(record.outputs[0]) < 256


@confined
@pytest.mark.external
@pytest.mark.release
@pytest.mark.parametrize(
    ("command", "script", "cause"),
    [
        ("java Main", "", "Could not find or load main class Main. Compile it"),
        ("perl bot", "use Missing;", "Can't locate Missing.pm"),
        ("perl bot", "fork() // die $!", "cannot start other processes"),
        ("node bot", "require('fs').writeFileSync('x', '')", "may write only in TMPDIR"),
        ("node bot", "for (let a = []; ; ) a.push([a])", "ran out of memory, with 128 MB"),
        ("node bot", "null.move", "TypeError: Cannot read properties of null"),
        ("./bot", "MZ, for Windows", "(Exec format error). A program must be built for this"),
    ],
)
def test_a_program_that_fails_is_given_its_cause(arena, bench, command, script, cause):
    limits = {"memory": 128} if "memory" in cause else {}
    record = bench.play(program(arena, "ada", command, {"bot": script}), **limits)
    assert cause in record.forfeit.reason
    assert "zygote" not in record.outputs.get(0, "")
