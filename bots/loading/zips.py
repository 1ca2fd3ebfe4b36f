"""Reads a stranger's zip in bounded memory, whatever it claims of itself."""

import bz2
import copy
import lzma
import zipfile
import zlib
from contextlib import suppress

LZMA_MEMORY = 128 << 20
DAMAGE = (
    *(zipfile.BadZipFile, zlib.error, lzma.LZMAError),
    *(EOFError, OSError, OverflowError, RuntimeError, ValueError),
)
"""What reading a damaged or encrypted zip, held in memory, can raise."""


def most_members(raw: bytes) -> int:
    """Return a bound on the number of members, which `ZipFile` would list all at once."""
    return raw.count(b"PK\x01\x02")


def name_of(member: zipfile.ZipInfo) -> str:
    """Return a member's name, which macOS writes in UTF-8 without saying so."""
    if not member.flag_bits & 0x800:
        with suppress(UnicodeError):
            return member.filename.encode("cp437").decode()
    return member.filename


def read_member(archive: zipfile.ZipFile, member: zipfile.ZipInfo, most: int) -> bytes:
    """Return a member's bytes, or only the first `most` of them."""
    if member.compress_type in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        with archive.open(member) as file:
            return file.read(most)
    # `zipfile` expands the other methods without limit, so it is asked only for the raw bytes.
    stored = copy.copy(member)
    stored.compress_type = zipfile.ZIP_STORED
    stored.file_size = member.compress_size
    del stored.CRC
    raw = archive.read(stored)
    size = min(most, member.file_size)
    if member.compress_type == zipfile.ZIP_BZIP2:
        data = bz2.BZ2Decompressor().decompress(raw, size)
    elif member.compress_type == zipfile.ZIP_LZMA:
        stream = raw[4:9] + b"\xff" * 8 + raw[9:]  # with the header of a .lzma file of unknown size
        data = lzma.LZMADecompressor(lzma.FORMAT_ALONE, LZMA_MEMORY).decompress(stream, size)
    else:
        raise zipfile.BadZipFile("its compression method is unusual, so zip it in the usual way")
    if len(data) < most and zlib.crc32(data) != member.CRC:
        raise zipfile.BadZipFile(f"{member.filename[:80]!r} is damaged")
    return data
