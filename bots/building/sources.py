"""Lays out an entry for its build, without what its author's own machine compiled."""

import os
from codecs import BOM_UTF8
from contextlib import suppress
from pathlib import Path, PurePosixPath

from bots.loading.bundle import unpack
from bots.loading.contents.compiled import LIBRARIES, is_stale
from bots.loading.manifest import Files, Manifest

LONG_AGO = 1_000_000_000


def program_of(manifest: Manifest) -> str | None:
    """Return the file that an entry's command runs, unless that is an installed program."""
    program = manifest.command[0]
    return str(PurePosixPath(program)) if "/" in program else None


def sources_of(files: Files, manifest: Manifest) -> dict[str, bytes]:
    program = program_of(manifest)
    return {
        name: as_on_unix(name, data)
        for name, data in files.items()
        if not is_stale(name, data, program)
    }


def as_on_unix(name: str, data: bytes) -> bytes:
    """Undo what editors on Windows add to a file, for the tools that cannot read past it."""
    plain = data.removeprefix(BOM_UTF8)
    is_script = plain.startswith(b"#!") or name.casefold().endswith((".sh", ".java", "makefile"))
    return plain.replace(b"\r\n", b"\n") if is_script and b"\0" not in data else data


def lay_out(sources: Files, manifest: Manifest, folder: Path) -> None:
    """Write the sources, dated so that `make` remakes whatever it has a rule for."""
    unpack(sources, folder)
    program = program_of(manifest)
    if program and any(str(PurePosixPath(word)) == program for word in manifest.build):
        with suppress(OSError):  # an empty folder is never handed in, and `-o` does not make one
            (folder / program).parent.mkdir(parents=True, exist_ok=True)
    for name in sources:
        may_be_made = name == program or name.casefold().endswith(LIBRARIES)
        moment = LONG_AGO if may_be_made else LONG_AGO + 60
        os.utime(folder / name, (moment, moment))
