"""The kinds of file and folder that lie beside a bot. Each is left out unless the bot names it."""

import posixpath
import re
from functools import lru_cache

DOCUMENTS = {
    *(".pdf", ".doc", ".docx", ".odt", ".rtf", ".pages", ".ppt", ".pptx", ".odp", ".key", ".tex"),
    *(".bib", ".aux", ".html", ".htm", ".css", ".xls", ".xlsx", ".ods", ".numbers", ".drawio"),
    *(".png", ".jpg", ".jpeg", ".gif", ".bmp", ".heic", ".webp", ".svg", ".tif", ".tiff", ".eps"),
    *(".mp4", ".mov", ".mkv", ".avi", ".webm", ".mp3", ".m4a", ".wav"),
}
LEAVINGS = {
    *(".ipynb", ".log", ".bak", ".orig", ".tmp", ".swp", ".pyc", ".iml", ".lnk", ".url", ".prof"),
    *(".zip", ".rar", ".7z", ".tar", ".tgz", ".whl", ".dmg", ".pdb", ".code-workspace"),
}
SOURCES = {
    *(".js", ".mjs", ".cjs", ".ts", ".java", ".kt", ".scala", ".go", ".rs", ".cs", ".swift"),
    *(".c", ".h", ".cc", ".cpp", ".cxx", ".hpp", ".hh", ".pl", ".pm", ".rb", ".r", ".lua", ".jl"),
}
SETTINGS = {".json", ".toml", ".yaml", ".yml", ".ini", ".cfg"}
BUILD_FILE = re.compile(r"(gnu)?makefile|cmakelists\.txt|cargo\.toml|pom\.xml|.*\.(mk|cmake|sh)")
# Students' projects have AGENTS.md and CLAUDE.md too, which instruct their coding tools.
PROSE = re.compile(
    r"(.*[ _-])?(readme|licen[cs]e|copying|changelog|report|write-?up|notes|todo|agents|claude)"
    r"([ _-].*)?\.(md|txt|rst)|readme|licen[cs]e|copying"
)
OF_TOOLS = re.compile(
    r"arena\.db.*|~\$.*|.*~|.*\.tar\.\w+|pyproject\.toml|setup\.cfg|(uv|poetry|pipfile)\.lock"
    r"|pipfile|(pytest|tox|mypy)\.ini|environment\.ya?ml|dockerfile|arena-contest\.toml"
)
# Modules that work on a bot, or that it once was
TOOL = re.compile(
    r"(tests?|train|trainer|training|eval|evaluate|bench|benchmark|self_?play|tune)([ _-].*|\d*)"
    r"|conftest|setup|.*[ _-](tests?|old|backup|copy)( \(?\d+\)?)?"
)
PLAINLY_A_TOOL = re.compile(r"train|.*[ _-](old|backup|copy)( \(?\d+\)?)?")
SIDE_FOLDER = re.compile(
    r"(.*[ _-])?(tests?|old|backups?|copy)( \(?\d+\)?)?|(old|backup|copy of)[ _-].*|__tests__"
    r"|docs?|reports?|screenshots|notebooks|examples|opponents|baselines|archive|scratch"
    r"|logs|wandb|mlruns|lightning_logs|htmlcov|node_modules|site-packages|.*\.(egg-info|dsym)"
)
LIBRARY_FOLDERS = {"node_modules", "site-packages"}


def ending_of(name: str) -> str:
    return posixpath.splitext(name)[1].casefold()


def stem_of(name: str) -> str:
    return posixpath.splitext(posixpath.basename(name))[0].casefold()


def is_a_document(name: str) -> bool:
    """Whether it is for people to read or watch."""
    return ending_of(name) in DOCUMENTS or bool(PROSE.fullmatch(posixpath.basename(name).lower()))


def is_stray(name: str) -> bool:
    is_of_a_tool = OF_TOOLS.fullmatch(posixpath.basename(name).casefold())
    return is_a_document(name) or ending_of(name) in LEAVINGS or bool(is_of_a_tool)


@lru_cache(maxsize=4096)
def is_side_folder(name: str) -> bool:
    return bool(SIDE_FOLDER.fullmatch(name.casefold().removesuffix(".zip")))


def is_in_a_library(name: str) -> bool:
    return not LIBRARY_FOLDERS.isdisjoint(name.split("/"))


def is_plainly_a_tool(name: str) -> bool:
    """Whether it is no name that anyone gives the bot that they hand in."""
    return bool(PLAINLY_A_TOOL.fullmatch(stem_of(name)))


def side_folders_in(name: str) -> int:
    return sum(map(is_side_folder, name.split("/")[:-1]))


def distance_from_the_work(name: str) -> int:
    """Count the signs in a file's path that it is a test, a tool or an older version."""
    return side_folders_in(name) + bool(TOOL.fullmatch(stem_of(name)))
