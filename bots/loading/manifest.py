"""How a bot of several files starts: as its `bot.toml` says, or else from its main file."""

import codecs
import json
import os
import re
import sys
from collections.abc import Mapping
from pathlib import Path, PurePosixPath, PureWindowsPath
from typing import NamedTuple

from bots.attachment import Attachment
from engine.errors import ArenaError, quote, suggest
from engine.options import SWITCH_WORDS
from engine.text_files import decode, parse_toml

MANIFEST = "bot.toml"
LAYOUT = ".layout.json"
"""Written as an entry is frozen. No file of an author's has this name, since it is hidden."""
PROTOCOL = 1
LONGEST_PATH = 200
OUR_PACKAGES = {"arena", "bots", "engine", "tournaments"}

FILE_NAME = re.compile(r".*\.(txt|md)|[\w ./()-]{1,100}\.[a-z]{2,5}")

# The heading of a class, or else a string or a comment, in which there can be none.
CLASS_OR_TEXT = re.compile(
    rb"^class\s(?P<heading>[^:]{0,1000})"
    rb"""|'{3}.*?(?:'{3}|\Z)|"{3}.*?(?:"{3}|\Z)|'[^'\n]*'?|"[^"\n]*"?|#[^\n]*""",
    re.MULTILINE | re.DOTALL,
)
BOT_BASE = re.compile(rb"Bot\s*[,)#]")

Files = Mapping[str, bytes]


class Manifest(NamedTuple):
    """How to start a bundle: with a command, from a Python file, or else as a prompt."""

    command: tuple[str, ...]
    file: str
    games: tuple[str, ...] | None
    model: str | None = None
    prompt: Attachment | None = None
    build: tuple[str, ...] = ()
    """A command that compiles it."""
    folder: str = ""
    """A Python bot's working folder, if that is not the top."""
    memory: bool = False
    """Whether a prompt's model keeps a note to itself."""


class Layout(NamedTuple):
    """Where a Python bot lies in its bundle. One that `main_file` starts rightly has none."""

    file: str = ""
    folder: str = ""
    manifest: str = ""


def working_folder(top: Path) -> Path:
    """Return where the bot that is unpacked in this folder runs."""
    path = top / LAYOUT
    return top / Layout(**json.loads(path.read_bytes())).folder if path.exists() else top


def manifest_of(files: Files) -> Manifest:
    """Stored bundles are read by this too, so what it makes of given files must never change."""
    layout = Layout(**json.loads(files[LAYOUT])) if LAYOUT in files else Layout()
    name = layout.manifest or next((each for each in files if each.casefold() == MANIFEST), None)
    fields = {} if name is None else read_manifest(files[name])
    command = words(fields, "command")
    build = words(fields, "build")
    if build and not command:
        raise ArenaError(f"In {MANIFEST}, build goes with a command, which runs what it made.")
    games = words(fields, "games") or None
    if fields.get("protocol", PROTOCOL) not in (PROTOCOL, str(PROTOCOL)):
        wanted = quote(fields["protocol"])
        raise ArenaError(f"{MANIFEST} asks for protocol {wanted}, but we speak only {PROTOCOL}.")
    model = fields.get("model")
    if model is not None and not (isinstance(model, str) and model.strip() and model.isprintable()):
        raise ArenaError(f"In {MANIFEST}, model must be a model's name, in quotes.")
    memory = SWITCH_WORDS.get(str(fields.get("memory", False)).casefold())
    if memory is None or (memory and "prompt" not in fields):
        raise ArenaError(
            f"In {MANIFEST}, memory must be true or false, and goes with a prompt. "
            "In a subclass of LlmBot, set `memory = True`."
        )
    if "prompt" in fields or (model and not command):
        if command or "file" in fields or not model or "prompt" not in fields:
            raise ArenaError(f"In {MANIFEST}, a prompt goes with a model, and with no code.")
        prompt = prompt_of(fields["prompt"], files)
        return Manifest((), "", games, model.strip(), prompt, memory=memory)
    if command:
        program = command[0].replace("\\", "/")
        if "/" in program and checked(program) not in files and not build:
            raise ArenaError(f"{MANIFEST} names the program {quote(program)}, which is not there.")
        return Manifest((program, *command[1:]), "", games, model, build=build)
    file = str(layout.file or fields.get("file") or main_file(files))
    if file not in files:
        raise ArenaError(
            f"{MANIFEST} names {quote(file)}, which is missing. {suggest(file, files)}"
        )
    beside = file[: file.rfind("/") + 1]
    for other in sorted(files.keys() - {file}):
        module = other.removeprefix(beside).split("/")[0].removesuffix(".py")
        is_taken = module in OUR_PACKAGES or module in sys.stdlib_module_names
        if is_taken and other in (f"{beside}{module}.py", f"{beside}{module}/__init__.py"):
            raise ArenaError(f"{other} has the name of a module of Python's or ours. Rename it.")
    return Manifest((), file, games, folder=layout.folder)


def checked(name: str) -> str:
    if leads_outside(name):
        raise ArenaError(f"The path {quote(name)} leads outside the entry.")
    # A Mac names its screenshots with a narrow space.
    is_printable = name.replace("\u202f", "").isprintable()
    if ":" in name or not is_printable or len(name.encode()) > LONGEST_PATH:
        raise ArenaError(f"The path {quote(name)} is too long, not printable, or has a colon.")
    return str(PurePosixPath(name))


def leads_outside(name: str) -> bool:
    path = PureWindowsPath(name)  # which knows both separators, and drives
    return bool(path.anchor) or ".." in path.parts


def prompt_of(value: object, files: Files) -> Attachment:
    """Return the file that a manifest's `prompt` names, or else the words of `prompt` itself."""
    if not isinstance(value, str):
        raise ArenaError(f"In {MANIFEST}, prompt must be text, or a file's name, in quotes.")
    wanted = value.strip().casefold().replace("\\", "/").removeprefix("./")
    spellings = wanted, f"{wanted}.txt", f"{wanted}.md"  # Windows hides endings
    name = next((each for form in spellings for each in files if each.casefold() == form), None)
    if name is None and FILE_NAME.fullmatch(wanted):
        raise ArenaError(
            f"{MANIFEST} names {quote(value)}, which is missing. {suggest(value, files)}"
        )
    return Attachment(name, files[name]) if name else Attachment(MANIFEST, value.encode())


def read_manifest(raw: bytes) -> dict[str, object]:
    if len(raw) > 32 * 1024:
        raise ArenaError(f"{MANIFEST} is larger than the limit of 32 KB.")
    try:
        fields = {key.casefold(): value for key, value in parse_toml(decode(raw)).items()}
    except (ValueError, RecursionError) as error:
        raise ArenaError(f"{MANIFEST} is not valid TOML in UTF-8: {error}.") from None
    if fields.keys() & {"base_url", "key_env", "api_key"}:
        raise ArenaError(f"{MANIFEST} cannot name a server or a key: those are the organiser's.")
    known = ("build", "command", "file", "games", "memory", "model", "prompt", "protocol")
    if strays := fields.keys() - known:
        key = min(strays)
        raise ArenaError(f"{MANIFEST} has an unknown key {quote(key)}. {suggest(key, known)}")
    return fields


def words(fields: dict[str, object], key: str) -> tuple[str, ...]:
    value = fields.get(key, [])
    value = value.split() if isinstance(value, str) else value
    if not (isinstance(value, list) and all(isinstance(w, str) and w.isprintable() for w in value)):
        raise ArenaError(f'In {MANIFEST}, {key} must be a list of text, such as ["a", "b"].')
    return tuple(word.strip().casefold() if key == "games" else word for word in value)


def main_file(files: Files) -> str:
    modules = [name for name in files if name.casefold().endswith(".py")]
    shared = os.path.commonprefix(modules)  # noqa: RUF071  (only its slashes count)
    modules = [name for name in modules if name.count("/") == shared.count("/")]
    found = [name for name in modules if PurePosixPath(name).name.casefold() == "bot.py"]
    found = found or (modules if len(modules) == 1 else [m for m in modules if has_bot(files[m])])
    if len(found) == 1:
        return found[0]
    raise no_one_bot(files, found)


def no_one_bot(files: Files, found: list[str]) -> ArenaError:
    seen = ", ".join(sorted(files)[:5]) or "it is empty"
    if len(files) > 5:
        seen += ", ..."
    trouble = (
        f"Several files have bots ({', '.join(sorted(found)[:5])})"
        if found
        else f"No file has a bot ({seen})"
    )
    notebooks = [name for name in files if name.casefold().endswith(".ipynb")]
    if notebooks and not found:
        return ArenaError(f"{trouble}. {advice_on_notebook(notebooks[0])}")
    return ArenaError(
        f"{trouble}. Call the main file bot.py, or name it or a command in {MANIFEST}."
    )


def advice_on_notebook(name: str) -> str:
    return (
        f"{quote(name)} is a notebook, which cannot play. Save it as a .py file: in Colab with "
        "File > Download > Download .py, or in Jupyter with File > Save and Export Notebook As > "
        "Executable Script. Then delete all but the imports and the bot's own code."
    )


def has_bot(code: bytes) -> bool:
    """Return whether a file seems to define a bot. Parsing it could take gigabytes."""
    if b"Bot" not in code:
        return False
    for escape in (b"\\\\", b"\\'", b'\\"', codecs.BOM_UTF8):
        code = code.replace(escape, b"")
    pieces = CLASS_OR_TEXT.finditer(code.replace(b"\r", b"\n"))
    return any(piece["heading"] and BOT_BASE.search(piece["heading"]) for piece in pieces)
