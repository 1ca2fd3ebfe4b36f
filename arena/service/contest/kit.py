"""The starter kit, which carries a contest's terms to an entrant's own machine."""

import tempfile
import textwrap
from pathlib import Path
from typing import Any

from arena.documents.contest.settings import KitDocument
from arena.service.contest.first_steps import DECK_FILE, first_steps, has_own_deck
from arena.service.contest.packages import package_documents, requirements_file
from arena.service.files import check_free, write_files
from arena.service.usual_terms import KIT_FILE, entry_terms, limit_options
from arena.service.workspace import Workspace
from arena.starters import write_starter
from bots.loading.libraries import PYTHON
from engine.catalog import build_game
from tournaments.contest.requirements import REQUIREMENTS
from tournaments.schedule.contest import ContestTerms, Settings

README_WIDTH = 80


def kit_files(contest: ContestTerms, site: str) -> dict[str, bytes]:
    import tomli_w

    terms = contest.conditions.terms
    game = build_game(terms.setup)
    options: dict[str, Any] = {"game": game.name, **vars(terms.clock)}
    options |= limit_options(contest.conditions.sandbox)
    if terms.openings:
        options["openings"] = terms.openings
    with tempfile.TemporaryDirectory() as folder:
        write_starter(Path(folder, "bot.py"), game.name)
        if has_own_deck(game):
            game.write_deck(Path(folder, DECK_FILE))
            options["deck"] = DECK_FILE
        files = {path.name: path.read_bytes() for path in Path(folder).iterdir()}
    options["set"] = dict(game.setup.options)
    options["entries"] = entries_table(contest.settings)
    heading = "# The contest's terms. `arena bot check` uses them for any bot in this folder.\n"
    files[KIT_FILE] = (heading + tomli_w.dumps(options)).encode()
    files["README.txt"] = readme(contest, site).encode()
    files[REQUIREMENTS] = requirements_file(contest.settings).encode()
    return dict(sorted(files.items()))


def entries_table(settings: Settings) -> dict[str, Any]:
    versions = {each.name: each.version for each in package_documents(settings) if each.version}
    terms = entry_terms(settings)._replace(versions=versions, python=PYTHON)
    return {name: value for name, value in terms._asdict().items() if value is not None}


def readme(contest: ContestTerms, site: str) -> str:
    lines = [contest.settings.title, ""]
    lines += ["The rules, the bot's API and the marking scheme are at", f"{site}/handbook", ""]
    for number, (title, advice) in enumerate(first_steps(contest, site).items(), 1):
        lines += ["", f"{number}. {title.upper()}", ""]
        for each in advice:
            text = each.text.replace("`", "")
            lines += textwrap.wrap(
                text, README_WIDTH, break_long_words=False, break_on_hyphens=False
            )
            lines.append("")
            for system, commands in each.commands.items():
                if system:
                    lines.append(f"  {system}:")
                lines += [*(f"    {command}" for command in commands), ""]
    return "\n".join(lines)


def write_kit(workspace: Workspace, out: Path, force: bool = False) -> KitDocument:
    """Write the kit as a zip or a folder."""
    contest = workspace.store.terms.read()
    check_free(out, force)
    files = kit_files(contest, contest.settings.url or contest.settings.served_at)
    write_files(files, out)
    return KitDocument(kit=str(out), files=list(files))
