"""An entry's source as tokens, in which its own names, comments and layout make no difference."""

import builtins
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

from pygments.lexers import get_lexer_by_name
from pygments.token import Comment, Name, Number, String
from pygments.token import is_token_subtype as is_a

from bots.loading.contents.strays import ending_of, is_in_a_library
from bots.loading.manifest import MANIFEST, manifest_of

MOST_BYTES = 200_000  # of one entry's source
LONGEST_LINE = 400
LEXERS = {
    ".py": "python",
    ".js": "javascript",
    ".mjs": "javascript",
    ".cjs": "javascript",
    ".ts": "typescript",
    ".java": "java",
    ".go": "go",
    ".rs": "rust",
    ".pl": "perl",
    ".rb": "ruby",
    ".cs": "csharp",
    ".c": "c",
    ".h": "cpp",
    ".cc": "cpp",
    ".cpp": "cpp",
    ".cxx": "cpp",
    ".hpp": "cpp",
    ".kt": "kotlin",
    ".r": "r",
}
BUILT_INS = set(dir(builtins))


Word = tuple[Any, str, int]
"""Its kind as Pygments has it, its text, and its line."""


class Line(NamedTuple):
    file: str
    number: int
    text: str


class Token(NamedTuple):
    text: str
    line: int
    """Its place in the entry's `lines`."""
    is_number: bool = False


@dataclass(frozen=True)
class Source:
    lines: list[Line]
    """Those that are not blank."""
    tokens: list[Token]
    is_whole: bool


def source_of(files: Mapping[str, bytes], is_prompt: bool = False) -> Source:
    """Read an entry's code, or the words of its prompt, up to the limits."""
    code = [name for name in files if ending_of(name) in LEXERS]
    texts = {name: files[name] for name in code if not is_in_a_library(name)}
    if is_prompt and (prompt := manifest_of(files).prompt):
        texts = {prompt.name or MANIFEST: prompt.data}
    lines: list[Line] = []
    words: list[Word] = []
    room = MOST_BYTES
    is_whole = bool(texts) and not any(map(is_in_a_library, code))
    # By size, since names can be changed, and so that a large table cannot crowd the code out.
    for name, data in sorted(texts.items(), key=lambda pair: (len(pair[1]), pair[0])):
        written = data[: max(room, 0)].decode("utf-8-sig", "replace").splitlines()
        room -= len(data)
        is_whole &= room >= 0 and all(len(each) <= LONGEST_LINE for each in written)
        own = [
            Line(name, n, t[:LONGEST_LINE].rstrip()) for n, t in enumerate(written, 1) if t.strip()
        ]
        words += words_in(own, LEXERS.get(ending_of(name), "text"), len(lines))
        lines += own
    return Source(lines, list(without_names(words)), is_whole)


def words_in(lines: list[Line], language: str, first: int) -> Iterator[Word]:
    """Yield each word that is no comment, with its kind and its line."""
    lexer = get_lexer_by_name(language, stripnl=False)
    line = first
    for kind, text in lexer.get_tokens("\n".join(each.text for each in lines)):
        for offset, part in enumerate(text.split("\n")):
            if not (is_a(kind, Comment) or is_a(kind, String.Doc)):
                yield from ((kind, word.replace("'", '"'), line + offset) for word in part.split())
        line += text.count("\n")


def without_names(words: list[Word]) -> Iterator[Token]:
    """Blank the names that an author is free to choose. `view.moves` keeps its `moves`."""
    texts = ["", "", *(text for _, text, _ in words)]
    defined = {
        text
        for place, (kind, text, _) in enumerate(words)
        if kind in Name.Function or kind in Name.Class or texts[place : place + 2] == ["self", "."]
    }
    for place, (kind, text, line) in enumerate(words):
        is_given = text in BUILT_INS or (texts[place + 1] == "." and text not in defined)
        yield Token("name" if kind in Name and not is_given else text, line, kind in Number)
