"""How a student installs, checks and uploads: for the kit's README, and for the site."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from importlib.metadata import EntryPoint, metadata, version

from arena.service.contest.packages import package_documents
from arena.service.usual_terms import KIT_FILE
from bots.loading.libraries import PYTHON
from engine.catalog import BUILT_IN, PLUGINS, build_game, configure, load_game
from engine.game import Game
from engine.options import show
from engine.plugins import installed
from engine.words import listing
from tournaments.contest.requirements import REQUIREMENTS
from tournaments.schedule.contest import ContestTerms, Settings
from tournaments.schedule.terms import Terms

PACKAGE = "academia-arena"
DECK_FILE = "deck.toml"
# Without the ./, pip would fetch whatever has that name on PyPI.
SOURCE_FOLDER = "./academia-arena"
FROM_HOME = ("contest ladder", "bot show", "replay last", "review last", "bot debug bot.py")
POSIX = "Linux and macOS"
WINDOWS = "Windows, in Command Prompt"


@dataclass(frozen=True)
class Advice:
    text: str
    """With names in backticks."""
    commands: Mapping[str, Sequence[str]] = field(default_factory=dict)
    """By the systems that they are for, or under "" if they are for all."""


def first_steps(contest: ContestTerms, site: str) -> dict[str, list[Advice]]:
    """Return each step by its title."""
    game = build_game(contest.conditions.terms.setup)
    return {
        "Install": installing(game, contest.settings.install_from) + libraries(contest.settings),
        "Check your bot": checking(game, contest.conditions.terms),
        "Upload": uploading(site, contest.settings),
    }


def installing(game: Game, address: str | None) -> list[Advice]:
    package = metadata(PACKAGE)
    python = re.findall(r"\d+\.\d+", package["Requires-Python"])[0]
    source = f"You need Python {python} or later, and Academia Arena {package['Version']}. "
    if address is None:
        source += (
            "Ask your organiser for its source. Put that folder, which has `pyproject.toml` in it, "
            "inside the kit's folder, and name it `academia-arena`. "
        )
    elif address.startswith("git+"):
        source += "You need Git too. "
    install = (
        f'python -m pip install "{address}"'
        if address
        else f"python -m pip install {SOURCE_FOLDER}"
    )
    commands = {
        POSIX: ["python3 -m venv .venv", "source .venv/bin/activate", install],
        WINDOWS: ["py -m venv .venv", r".venv\Scripts\activate", install],
    }
    advice = [
        Advice(f"{source}Open a terminal in the kit's folder, and run:", commands),
        Advice(
            "This needs the internet, and takes some minutes. In each new terminal, go to the "
            "folder and run the second line again."
        ),
        Advice(
            "If your Python is too old, as the one that comes with macOS is, get one from "
            "python.org. Debian and Ubuntu need the package `python3-venv`. Without a C compiler "
            "everything works, but search is far slower."
        ),
    ]
    plugin = None if game.name in BUILT_IN else installed(PLUGINS).get(game.name.partition(":")[0])
    if plugin and (needed := requirements_of_extra(plugin)):
        command = f"python -m pip install {' '.join(needed)}"
        advice.append(Advice(f"{game.title} needs this too:", {"": [command]}))
    elif plugin and plugin.dist:
        advice.append(
            Advice(
                f"{game.title} comes in a package of its own, `{plugin.dist.name}`. Ask your "
                "organiser for that, and install it in the same way."
            )
        )
    return advice


def requirements_of_extra(plugin: EntryPoint) -> list[str]:
    """Return what a plug-in that comes with Academia Arena needs, in this machine's versions."""
    if plugin.dist is None or plugin.dist.name != PACKAGE:
        return []
    marker = f'extra == "{plugin.name}"'
    names = [re.split(r"[^\w.-]", each)[0] for each in plugin.dist.requires or () if marker in each]
    return [f"{name}=={version(name)}" for name in names]


def libraries(settings: Settings) -> list[Advice]:
    named = [each for each in package_documents(settings) if each.is_named and each.version]
    have = listing([f"`{each.name}` {each.version}" for each in named])
    more = "They are all that a bot may import, with the packages that they need. "
    return [
        Advice(
            f"The site has Python {PYTHON}, and the libraries {have}. "
            f"{'' if settings.imports is None else more}This installs the same versions:",
            {"": [f"python -m pip install -r {REQUIREMENTS}"]},
        ),
        Advice(
            f"If pip cannot find them for your Python, use Python {PYTHON}. The site installs "
            f"nothing for an entry: a `{REQUIREMENTS}` in yours is only checked."
        ),
    ]


def checking(game: Game, terms: Terms) -> list[Advice]:
    bot = f"`bot.py` is a bot for {game.title} that works already. Make it better."
    return [
        Advice(
            f"{bot} This plays it under the contest's rules and limits, which are in `{KIT_FILE}`:",
            {"": ["arena bot check bot.py --check-time 30"]},
        ),
        Advice("That stops after 30 seconds. Give it longer, and its scores are more exact."),
        comparing(game, terms),
        Advice(
            "To write in another language, start from a search bot in `javascript`, `c++`, `rust` "
            "or `java`:",
            {"": [f"arena bot new mine --game {game.name} --language rust"]},
        ),
        Advice("This prints the contest's rules and cards:", {"": [rules_command(game)]}),
        Advice("If the organiser changes the terms, fetch the kit again."),
    ]


def comparing(game: Game, terms: Terms) -> Advice:
    usual = configure(game.name, None, None, game.rated_options)
    words = ["--game", game.name, *rules_options(game, usual)]
    words += [f"--partner {bot.spec}" for bot in terms.partners]
    words += [f"--move-time {terms.clock.move_time:g} --reserve {terms.clock.reserve:g}"]
    if terms.openings or not game.has_chance:
        words.append(f"--openings {terms.openings}")
    if game.is_cooperative:  # which has no duels to test by
        return Advice(
            "Is the new one better? Keep a copy as `old.py` before an edit. This compares the two:",
            {"": [" ".join(["arena tournament run bot.py old.py", *words])]},
        )
    return Advice(
        "Is the new one better? After an edit, this plays it against the version that you last "
        "checked or played, until it can tell:",
        {"": [" ".join(["arena sprt bot.py", *words])]},
    )


def uploading(site: str, settings: Settings) -> list[Advice]:
    submit = f"arena bot submit bot.py --to {site}"
    commands = {
        POSIX: ["export ARENA_TOKEN=YOUR-TOKEN", submit],
        WINDOWS: ["set ARENA_TOKEN=YOUR-TOKEN", submit],
    }
    return [
        Advice(f"Sign in, and upload `bot.py` at {site}/entry"),
        Advice(f"Or make a token at {site}/account and upload from the terminal:", commands),
        Advice(
            "For a bot of several files, put them with `bot.py` in a new folder inside the kit's. "
            "Give the commands that folder, or upload it as a zip. "
            f"An entry may have up to {settings.entry_size} MB."
        ),
        Advice(
            "With the token set, these show the ladder and your games, replay and review your last "
            "game, and repeat your last forfeit:",
            {"": [f"arena {command} --to {site}" for command in FROM_HOME]},
        ),
    ]


def has_own_deck(game: Game) -> bool:
    return game.default_deck is not None and game.setup.deck != game.read_deck(game.default_deck)


def rules_command(game: Game) -> str:
    return " ".join(["arena rules", game.name, *rules_options(game, load_game(game.name))])


def rules_options(game: Game, usual: Game) -> list[str]:
    words = []
    if has_own_deck(game):
        words += ["--deck", DECK_FILE]
    for name, value in game.options.items():
        if value != usual.options.get(name):
            words += ["--set", f"{name}={show(value)}"]
    return words
