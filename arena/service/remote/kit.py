"""A contest's starter kit, from its site. Its files are only written, and never run."""

import io
import re
import zipfile
from pathlib import Path

from arena.documents.contest.settings import KitDocument
from arena.service.files import check_free, write_files
from arena.service.remote.client import SiteClient
from bots.loading.zips import DAMAGE, most_members, read_member
from engine.errors import SiteError, quote

MOST_BYTES = 8 << 20
MOST_FILES = 100
# A kit has no folders and no hidden files, so no name can lead anywhere on any system.
PLAIN_NAME = re.compile(r"\w[\w.-]{0,62}\w", re.ASCII)
DEVICES = re.compile(r"(con|prn|aux|nul|com\d|lpt\d)(\..*)?", re.IGNORECASE)  # on Windows


def fetch_kit(to: str, out: Path, force: bool) -> KitDocument:
    check_free(out, force)
    with SiteClient(to) as site:
        packed = site.fetch("/kit", most_bytes=MOST_BYTES)
    try:
        files = files_in(packed)
    except DAMAGE as error:
        raise SiteError(f"The kit of {site.host} was not written: {error}.") from None
    write_files(files, out)
    return KitDocument(kit=str(out), files=list(files))


def files_in(packed: bytes) -> dict[str, bytes]:
    if not 0 < most_members(packed) <= MOST_FILES:
        raise ValueError(f"it is not a zip of at most {MOST_FILES} files")
    files = {}
    room = MOST_BYTES
    with zipfile.ZipFile(io.BytesIO(packed)) as archive:
        for member in archive.infolist():
            name = member.filename
            if not PLAIN_NAME.fullmatch(name) or DEVICES.fullmatch(name):
                raise ValueError(f"{quote(name)} is not a plain file's name")
            files[name] = read_member(archive, member, room + 1)
            room -= len(files[name])
            if room < 0:
                raise ValueError(f"it unpacks to more than {MOST_BYTES >> 20} MB")
    return files
