"""`arena tournament run --config`"""

from arena import load_game
from tests.command import bot_source


def test_a_config_finds_a_folder_beside_it_by_its_bare_name(arena):
    arena.bot("league/ada/bot.py")
    config = arena.write("league/t.toml", 'bots = ["ada", "random"]\ndeals = 1\nseed = 1')
    assert {row["bot"] for row in arena.run("--config", config)["standings"]} == {"ada", "random"}


def test_files_pasted_from_a_chat_read_like_clean_ones(arena):
    def pasted(text):
        return f"```toml\n{text}\n```\n".replace("= ", "=\xa0")

    arena("rules", "--export-deck", "clean.toml")
    deck = arena.write("deck.toml", pasted((arena.folder / "clean.toml").read_text("utf-8")))
    assert load_game(deck=deck) == load_game()
    arena.bot("ada/main.py")
    arena.write("ada/bot.toml", pasted('file = "main.py"'))
    config = arena.write("t.toml", pasted('bots = ["ada/", "random"]\ndeals = 1\nseed = 1'))
    assert arena.run("--config", config)["games"] == 2


def test_a_flag_overrides_what_only_went_with_a_configs_choice(arena):
    duel = 'bots = ["casual", "random"]\ndeals = 1\nseed = 1\n'
    swiss = arena.write("swiss.toml", duel + 'format = "swiss"\nrounds = 1')
    assert arena.run("--config", swiss, "--format", "round-robin")["format"] == "round-robin"
    group = arena.write("group.toml", duel + 'game = "open-science"\npartner = ["casual"]')
    assert arena.run("--config", group, "--seating", "team")["seating"] == "team"
    team = arena.write("team.toml", duel + 'game = "open-science"\nseating = "team"')
    assert arena.run("--config", team, "--partner", "casual")["seating"] == "partner"


def test_a_config_names_a_bot_as_the_command_line_does(arena):
    act = "return view.moves[self.n]\ndef __init__(self, n=0): self.n = n"
    arena.write("league/ada.py", bot_source(act).replace("        def ", "    def "))
    config = arena.write("league/t.toml", 'bots = ["ada.py:n=-1", "random"]\ndeals = 1\nseed = 1')
    assert "ada:n=-1" in {row["bot"] for row in arena.run("--config", config)["standings"]}
