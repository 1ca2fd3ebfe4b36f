"""A bot of several files, read from a folder or a zip and frozen as one archive."""

import ast
import io
import os
import stat
import sys
import tomllib
import unicodedata
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from bots.attachment import Attachment
from engine.errors import ArenaError, quote, suggest
from engine.text_files import decode

MOST_BYTES = 20 * 1024 * 1024
MOST_FILES = 1000
MANIFEST = "bot.toml"
PROTOCOL = 1
LITTER = {"__macosx", "__pycache__", "thumbs.db", "desktop.ini", "venv"}
OUR_PACKAGES = {"arena", "bots", "engine", "tournaments"}

Files = dict[str, bytes]


class Manifest(NamedTuple):
    """How to start a bundle: with a command, from a Python file, or else as a prompt."""

    command: tuple[str, ...]
    file: str
    games: tuple[str, ...] | None
    model: str | None = None
    prompt: Attachment | None = None


def freeze(path: Path) -> bytes:
    """The same files always give the same bytes, however they were packed."""
    files: Files = {}
    size = 0
    try:
        for name, data in files_in_folder(path) if path.is_dir() else files_in_zip(path):
            files[unicodedata.normalize("NFC", name)] = data
            size += len(data)
            if size > MOST_BYTES or len(files) > MOST_FILES:
                raise too_large(path)
    except OSError as error:
        raise ArenaError(f"Cannot read {quote(path.name)}: {error.strerror or error}.") from None
    while files and len({name.split("/")[0] for name in files}) == 1 and "/" in min(files):
        files = {name.split("/", 1)[1]: data for name, data in files.items()}  # a wrapping folder
    if len(files) == 1 and path.is_dir() and min(files).casefold().endswith(".zip"):
        return freeze(next(path.rglob("*.[zZ][iI][pP]")))  # as a course's site hands it over
    folded = {name.casefold() for name in files}
    if len(folded) < len(files) or folded & {
        str(p) for n in folded for p in PurePosixPath(n).parents
    }:
        raise ArenaError(f"{quote(path.name)} has two files or folders of the same name.")
    manifest_of(files)
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w") as packed:
        for name in sorted(files):
            member = zipfile.ZipInfo(name)
            member.create_system = 0
            packed.writestr(member, files[name])
    return archive.getvalue()


def too_large(path: Path) -> ArenaError:
    limits = f"{MOST_BYTES >> 20} MB and {MOST_FILES:,} files"
    return ArenaError(f"{quote(path.name)} is past the limit of {limits}.")


def is_litter(name: str) -> bool:
    return name.startswith(".") or name.casefold() in LITTER


def files_in_folder(top: Path) -> Iterator[tuple[str, bytes]]:
    for folder, folders, names in os.walk(top):
        folders[:] = [name for name in folders if not is_litter(name)]
        for name in [*folders, *names]:
            path = Path(folder, name)
            inside = path.relative_to(top).as_posix()
            if is_litter(name):
                continue
            if path.is_symlink() or not (path.is_dir() or path.is_file()):
                raise ArenaError(
                    f"{quote(inside)} is a link or a special file. Copy it in instead."
                )
            if path.is_file():
                with path.open("rb") as file:
                    yield checked(inside), file.read(MOST_BYTES + 1)


def files_in_zip(path: Path) -> Iterator[tuple[str, bytes]]:
    if path.stat().st_size > 2 * MOST_BYTES:
        raise too_large(path)
    try:
        with zipfile.ZipFile(path) as archive:
            for member in archive.infolist():
                name = checked(spelt(member).replace("\\", "/"))
                if stat.S_ISLNK(member.external_attr >> 16):
                    raise ArenaError(f"{quote(name)} is a link. Put the file itself in the zip.")
                is_folder = member.filename.endswith(("/", "\\"))
                if not is_folder and not any(map(is_litter, name.split("/"))):
                    with archive.open(member) as file:
                        yield name, file.read(MOST_BYTES + 1)
    except (zipfile.BadZipFile, RuntimeError, EOFError, zlib.error, ValueError) as error:
        raise ArenaError(f"{quote(path.name)} is not a zip that can be read: {error}.") from None


def spelt(member: zipfile.ZipInfo) -> str:
    """macOS writes names in UTF-8 without saying so."""
    with suppress(UnicodeError):
        return (
            member.filename
            if member.flag_bits & 0x800
            else member.filename.encode("cp437").decode()
        )
    return member.filename


def checked(name: str) -> str:
    path = PurePosixPath(name)
    if path.is_absolute() or ".." in path.parts or ":" in name:
        raise ArenaError(f"The path {quote(name)} leads outside the entry.")
    if not name.isprintable() or len(name.encode()) > 200:
        raise ArenaError(f"The path {quote(name)} is too long, or not printable.")
    return str(path)


def thaw(archive: bytes) -> Files:
    with zipfile.ZipFile(io.BytesIO(archive)) as packed:
        return {checked(name): packed.read(name) for name in packed.namelist()}


def unpack(files: Files, folder: Path) -> None:
    for name, data in files.items():
        path = folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(data)
        path.chmod(0o700)  # any of them may be the command


def manifest_of(files: Files) -> Manifest:
    name = next((each for each in files if each.casefold() == MANIFEST), None)
    fields = {} if name is None else read_manifest(files[name])
    command, games = words(fields, "command"), words(fields, "games") or None
    if fields.get("protocol", PROTOCOL) not in (PROTOCOL, str(PROTOCOL)):
        raise ArenaError(f"{MANIFEST} asks for another protocol, but we speak only {PROTOCOL}.")
    model = fields.get("model")
    if model is not None and not (isinstance(model, str) and model.strip() and model.isprintable()):
        raise ArenaError(f"In {MANIFEST}, model must be a model's name, in quotes.")
    if "prompt" in fields or (model and not command):
        if command or "file" in fields or not model or "prompt" not in fields:
            raise ArenaError(f"In {MANIFEST}, a prompt goes with a model, and with no code.")
        return Manifest((), "", games, model.strip(), prompt_of(fields["prompt"], files))
    if command:
        program = command[0].replace("\\", "/")
        if "/" in program and checked(program) not in files:
            raise ArenaError(f"{MANIFEST} names the program {quote(program)}, which is not there.")
        return Manifest(command, "", games, model)
    file = str(fields.get("file") or main_file(files))
    if file not in files:
        raise ArenaError(
            f"{MANIFEST} names {quote(file)}, which is missing. {suggest(file, files)}"
        )
    for other in files:
        module = other.split("/")[0].removesuffix(".py")
        is_taken = module in OUR_PACKAGES or module in sys.stdlib_module_names
        if is_taken and other != file and other in (f"{module}.py", f"{module}/__init__.py"):
            raise ArenaError(f"{other} has the name of a module of Python's or ours. Rename it.")
    return Manifest((), file, games)


def prompt_of(value: object, files: Files) -> Attachment:
    """The file that it names, or else its own words."""
    if not isinstance(value, str):
        raise ArenaError(f"In {MANIFEST}, prompt must be text, or a file's name, in quotes.")
    name = next((each for each in files if each.casefold() == value.strip().casefold()), None)
    if name is None and value.strip().casefold().endswith((".txt", ".md")):
        raise ArenaError(
            f"{MANIFEST} names {quote(value)}, which is missing. {suggest(value, files)}"
        )
    return Attachment(name, files[name]) if name else Attachment(MANIFEST, value.encode())


def read_manifest(raw: bytes) -> dict[str, object]:
    if len(raw) > 32 * 1024:
        raise ArenaError(f"{MANIFEST} is larger than the limit of 32 KB.")
    try:
        fields = {key.casefold(): value for key, value in tomllib.loads(decode(raw)).items()}
    except (ValueError, RecursionError) as error:
        raise ArenaError(f"{MANIFEST} is not valid TOML in UTF-8: {error}.") from None
    if fields.keys() & {"base_url", "key_env", "api_key"}:
        raise ArenaError(f"{MANIFEST} cannot name a server or a key: those are the organiser's.")
    known = ("command", "file", "games", "model", "prompt", "protocol")
    for key in fields.keys() - known:
        raise ArenaError(f"{MANIFEST} has an unknown key {quote(key)}. {suggest(key, known)}")
    return fields


def words(fields: dict[str, object], key: str) -> tuple[str, ...]:
    value = fields.get(key, [])
    value = value.split() if isinstance(value, str) else value
    if not (isinstance(value, list) and all(isinstance(w, str) and w.isprintable() for w in value)):
        raise ArenaError(f'In {MANIFEST}, {key} must be a list of text, such as ["a", "b"].')
    return tuple(word.strip().casefold() if key == "games" else word for word in value)


def main_file(files: Files) -> str:
    modules = [name for name in files if name.endswith(".py") and "/" not in name]
    found = [name for name in modules if name.casefold() == "bot.py"]
    found = found or (modules if len(modules) == 1 else [m for m in modules if has_bot(files[m])])
    if len(found) == 1:
        return found[0]
    trouble = f"Several files have bots ({', '.join(found)})" if found else "No file has a bot"
    raise ArenaError(
        f"{trouble}. Call the main file bot.py, or name it or a command in {MANIFEST}."
    )


def has_bot(code: bytes) -> bool:
    """Judged without running it."""
    try:
        classes = [node for node in ast.parse(code).body if isinstance(node, ast.ClassDef)]
        return any(ast.unparse(base).endswith("Bot") for each in classes for base in each.bases)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return b"Bot" in code  # loading it will say what is wrong
