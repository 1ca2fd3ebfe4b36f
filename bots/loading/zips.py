"""Reads a stranger's zip in bounded memory, whatever it claims of itself."""

import bz2
import copy
import lzma
import struct
import zipfile
import zlib
from contextlib import suppress

IN_UTF8 = 0x800
UNICODE_PATH = 0x7075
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
    """Return a member's name, even if the zip's own field has it in a computer's code page."""
    if not member.flag_bits & IN_UTF8:
        with suppress(UnicodeError):
            raw = member.orig_filename.encode("cp437")
            # macOS writes UTF-8 without saying so.
            return (unicode_path(member.extra, raw) or raw).decode().partition("\0")[0]
    return member.filename


def unicode_path(extra: bytes, raw_name: bytes) -> bytes:
    """Return the name in Info-ZIP's Unicode Path field, unless the member was renamed since."""
    start = 0
    while start + 4 <= len(extra):
        kind, size = struct.unpack_from("<HH", extra, start)
        field = extra[start + 4 : start + 4 + size]
        if kind == UNICODE_PATH and field[:5] == struct.pack("<BL", 1, zlib.crc32(raw_name)):
            return field[5:]
        start += 4 + size
    return b""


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
