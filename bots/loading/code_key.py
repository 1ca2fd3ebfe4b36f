"""Tells whether two versions of an entry differ in more than their comments and layout."""

import hashlib
import io
import json
import tokenize

from bots.loading.blueprint import Blueprint
from bots.loading.bundle import thaw

MOST_READ = 512 * 1024  # bytes of Python in one entry; the rest is compared as it stands
MOST_LINES = 20_000
LONGEST_LINE = 1000
IGNORED = (tokenize.COMMENT, tokenize.NL, tokenize.ENCODING)
SPACING = (tokenize.INDENT, tokenize.DEDENT, tokenize.NEWLINE)


def code_key(bot: Blueprint) -> str:
    """Return a hash of an entry's owner and files, less the comments and spacing of its Python."""
    assert bot.code is not None
    files = {".py": bot.code} if bot.kind == "file" else thaw(bot.code)
    hashes = {}
    room = MOST_READ
    for name, data in files.items():
        if name.endswith(".py") and len(data) <= room:
            room -= len(data)
            data = bare_tokens(data)
        hashes[name] = hashlib.sha256(data).hexdigest()
    return hashlib.sha256(json.dumps([bot.owner, hashes], sort_keys=True).encode()).hexdigest()[:32]


def bare_tokens(source: bytes) -> bytes:
    """Return a file's tokens; or the file itself, if reading those could take long, or fails."""
    lines = source.split(b"\n")
    if len(lines) > MOST_LINES or max(map(len, lines)) > LONGEST_LINE:
        return source
    tokens = []
    try:
        for each in tokenize.tokenize(io.BytesIO(source).readline):
            if each.type == tokenize.ERRORTOKEN:
                return source
            if each.type not in IGNORED:
                tokens.append(tokenize.tok_name[each.type] if each.type in SPACING else each.string)
    except (tokenize.TokenError, SyntaxError, ValueError, LookupError):  # a file that is never run
        return source
    return json.dumps(tokens).encode()
