"""The starter kit, which carries a contest's terms to an entrant's own machine."""

import tempfile
from pathlib import Path
from typing import Any

from arena.documents.contest.settings import KitDocument
from arena.service.files import check_folder, check_free, zipped
from arena.service.usual_terms import KIT_FILE, limit_options
from arena.service.workspace import Workspace
from arena.starters import starter_for, write_starter
from engine.catalog import build_game
from tournaments.schedule.contest import ContestTerms

DECK_FILE = "deck.toml"
README = """\
{title}

bot.py is a bot for {game} that works already. Make it better.

  arena rules {rules}
      explains the game.
  arena bot check bot.py
      plays your bot under the contest's rules and limits, which are in {kit_file}.
  arena bot submit bot.py --to {site}
      uploads it. Put the token from your account's page in the variable ARENA_TOKEN first.

You can also upload it at {site}/entry
If the organiser changes the terms, fetch this kit again.
"""


def kit_files(contest: ContestTerms, site: str) -> dict[str, bytes]:
    import tomli_w

    terms = contest.conditions.terms
    game = build_game(terms.setup)
    options: dict[str, Any] = {"game": game.name, **vars(terms.clock)}
    options |= limit_options(contest.conditions.sandbox)
    rules = game.name
    with tempfile.TemporaryDirectory() as folder:
        if starter_for(game.name):
            write_starter(Path(folder, "bot.py"), game.name)
        if game.default_deck and game.setup.deck != game.read_deck(game.default_deck):
            game.write_deck(Path(folder, DECK_FILE))
            options["deck"] = DECK_FILE
            rules += f" --deck {DECK_FILE}"
        files = {path.name: path.read_bytes() for path in Path(folder).iterdir()}
    options["set"] = dict(game.setup.options)
    heading = "# The contest's terms. `arena bot check` uses them for any bot in this folder.\n"
    files[KIT_FILE] = (heading + tomli_w.dumps(options)).encode()
    words = {"title": contest.settings.title, "game": game.title, "rules": rules, "site": site}
    files["README.txt"] = README.format(**words, kit_file=KIT_FILE).encode()
    return dict(sorted(files.items()))


def write_kit(workspace: Workspace, out: Path, force: bool = False) -> KitDocument:
    """Write the kit as a zip or a folder."""
    contest = workspace.store.terms.read()
    check_free(out, force)
    files = kit_files(contest, contest.settings.url or contest.settings.served_at)
    if out.suffix.casefold() == ".zip":
        out.write_bytes(zipped(files))
    else:
        check_folder(out)
        out.mkdir(parents=True, exist_ok=True)
        for name, data in files.items():
            (out / name).write_bytes(data)
    return KitDocument(kit=str(out), files=list(files))
