"""`arena bot new`, in each language."""

import json
import shutil

import pytest

from arena import Bot, load_game, play_game
from tests.command import ROOT


def case(language, program, *marks):
    is_missing = pytest.mark.skipif(not shutil.which(program), reason=f"needs {program}")
    return pytest.param(language, marks=[pytest.mark.external, is_missing, *marks])


every_language = pytest.mark.parametrize(
    "language",
    [
        case("javascript", "node"),
        case("c++", "g++", pytest.mark.release),
        case("rust", "rustc", pytest.mark.release),
        case("java", "javac", pytest.mark.release),
    ],
)


@every_language
def test_a_starter_searches_with_or_without_the_heuristic_among_any_cards(arena, language):
    arena("bot", "new", "mine", "--language", language)
    deck = (ROOT / "engine/mmoist/deck.toml").read_text(encoding="utf-8")
    odd = json.dumps('Pöst "doc" \\ 研究 🧪', ensure_ascii=False)
    assert '"Postdoc"' in deck
    deck = arena.write("odd.toml", deck.replace('name = "Postdoc"', f"name = {odd}"))
    game = load_game("mmoist", deck=deck)
    record = play_game(game, [arena.folder / "mine", "random"], seed=2, move_time=None)
    assert record.forfeit is None
    assert record.scores == (1, 0)
    assert any("🧪" in move.text for move in record.moves)
    terms = "--no-builtins", "--set", "turn_cap=3"
    assert arena.json("match", "mine", "random", *terms)["forfeits"] == []


ECHOES = {
    "javascript": (
        "bot.js",
        "function choose(view) {",
        "for (const each of view.messages) say(each.text); return view.moves[0];",
    ),
    "c++": (
        "bot.cpp",
        "std::string choose(const Json& view) {",
        'if (view["messages"].size()) say(view["messages"][0]["text"].text);'
        'return view["moves"][0].text;',
    ),
    "rust": (
        "bot.rs",
        "fn choose(view: &Json) -> String {",
        'for each in view["messages"].items() { arena::say(each["text"].text()); }'
        'return view["moves"].items()[0].text().to_string();',
    ),
    "java": (
        "Bot.java",
        "static String choose(Json view) {",
        'Json heard = view.get("messages");'
        'if (heard.size() > 0) Arena.say(heard.get(0).get("text").text());'
        'if (true) return view.get("moves").get(0).text();',
    ),
}


@every_language
def test_a_starter_hears_and_says_any_line(arena, language):
    line = '"M1", {or}: [\\] 研究 🧪'
    unsaid = [line]

    class Greeter(Bot):
        def act(self, view):
            self.say(unsaid.pop() if unsaid else "")
            return view.moves[0]

    arena("bot", "new", "mine", "--language", language)
    name, start, echo = ECHOES[language]
    source = (arena.folder / "mine" / name).read_text(encoding="utf-8")
    arena.write(f"mine/{name}", source.replace(start, start + echo))
    game = load_game("open-science", players=2, talk=True, early_end=48)
    record = play_game(game, [Greeter, arena.folder / "mine"], seed=2, move_time=None)
    assert record.forfeit is None
    assert [(each.seat, each.text) for each in record.messages] == [(0, line), (1, line)]


@pytest.mark.parametrize(
    ("words", "main"),
    [
        (["x.rs"], "x/bot.rs"),
        (["x.CPP"], "x/bot.cpp"),
        (["Mine.java", "--language", "Java"], "Mine/Bot.java"),
        (["x", "--language", "js"], "x/bot.js"),
        (["v1.2"], "v1.2/bot.py"),
        (["x.py"], "x.py"),
    ],
)
def test_a_files_ending_chooses_its_language(arena, words, main):
    written = arena.json("bot", "new", *words)
    assert (arena.folder / written["main"]).samefile(arena.folder / main)
    assert len(list(arena.folder.rglob("*.py"))) == main.endswith(".py")


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["x.go"], "no starter for a file that ends in '.go'"),
        (["x.py", "--language", "rust"], "no name for rust"),
        (["x", "--language", "rsut"], "Did you mean 'rust'?"),
        (["old", "--language", "rust"], "bot.toml already exists"),
    ],
)
def test_a_starter_that_cannot_be_written_writes_nothing(arena, words, cause):
    kept = arena.write("old/bot.toml", "mine")
    assert cause in arena.refuses("bot", "new", *words)
    assert set(arena.folder.rglob("*")) == {kept, kept.parent}
    assert kept.read_text() == "mine"
