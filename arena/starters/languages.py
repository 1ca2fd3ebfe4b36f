"""The search bots in other languages, which play any game."""

import json
from pathlib import Path
from typing import NamedTuple

from bots.loading.manifest import MANIFEST
from engine.errors import unknown


class Language(NamedTuple):
    name: str
    endings: tuple[str, ...]
    """Of its files. Each is also a name for it."""
    folder: str = ""
    main: str = "bot.py"


PYTHON = Language("python", ("py",))
OTHERS = (
    Language("javascript", ("js", "mjs", "cjs", "node"), "javascript", "bot.js"),
    Language("c++", ("cpp", "cc", "cxx"), "cpp", "bot.cpp"),
    Language("rust", ("rs",), "rust", "bot.rs"),
    Language("java", ("java",), "java", "Bot.java"),
)
NAMES = [each.name for each in (PYTHON, *OTHERS)]
BY_WORD = {word: each for each in (PYTHON, *OTHERS) for word in (each.name, *each.endings)}


def language_named(name: str) -> Language:
    word = name.strip().casefold()
    if word not in BY_WORD:
        raise unknown("language", name, NAMES)
    return BY_WORD[word]


def starter_files(language: Language, game: str | None = None) -> dict[str, str]:
    """Return a starter's files by name, with the main one first."""
    folder = Path(__file__).with_name(language.folder)
    paths = [folder / language.main, *sorted(folder.glob(f"*.{language.endings[0]}"))]
    paths += [*folder.glob("*.hpp"), folder / MANIFEST]
    files = {path.name: path.read_text(encoding="utf-8") for path in paths}
    if game:
        files[MANIFEST] += f"games = [{json.dumps(game)}]\n"
    return files
