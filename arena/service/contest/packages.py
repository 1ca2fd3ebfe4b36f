"""The libraries that a contest's entries may import. They are looked up, and never installed."""

import json
import sys
from collections.abc import Sequence
from difflib import get_close_matches
from importlib import metadata
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from arena.documents.contest.settings import PackageDocument
from arena.requests.contest import TermsRequest
from arena.service.command_line import for_the_shell
from bots.isolation.sandbox import Sandbox
from bots.loading.libraries import PYTHON, Library, find_library, libraries_with, with_needs
from bots.loading.manifest import OUR_PACKAGES
from bots.loading.missing import WELL_KNOWN
from engine.errors import UsageError, quote, unknown
from engine.words import listing
from tournaments.contest.requirements import OURS
from tournaments.schedule.contest import Settings

ALWAYS = "numpy"  # a bot's observations and models are its arrays
USUAL = (ALWAYS, "scipy", "scikit-learn")
LONGEST_NAME = 200


def first_packages(request: TermsRequest) -> dict[str, Any]:
    """Return a new contest's settings. Those that are named take the place of the usual ones."""
    usual = [ALWAYS] if request.package else list(USUAL)
    before = Settings(packages=usual, imports=modules_in(usual))
    return {"packages": usual, "imports": before.imports} | changed_packages(request, before)


def changed_packages(request: TermsRequest, before: Settings) -> dict[str, Any]:
    """Return the settings that change. Only what a request takes away is lost to entries."""
    if not (request.package or request.drop_package or request.any_package is not None):
        return {}
    added = [installed_library(text).name for text in request.package]
    names = list(dict.fromkeys([*(before.packages or USUAL), *added]))
    dropped = {name_to_drop(text, names) for text in request.drop_package}
    names = [name for name in names if name not in dropped]
    takes_any = before.imports is None if request.any_package is None else request.any_package
    if takes_any:
        if dropped:
            request.tell("Entries can still import whatever is installed: see `any_package`.")
        return {"packages": names, "imports": None}
    if still := sorted(dropped & {each.name for each in with_needs(names)}):
        request.tell(f"Entries can still import {listing(still)}, which another library needs.")
    kept = [] if dropped else before.imports or []
    return {"packages": names, "imports": list(dict.fromkeys([*kept, *modules_in(names)]))}


def takes_imports_away(before: Settings, after: Settings) -> bool:
    if after.imports is None:
        return False
    return before.imports is None or not set(before.imports) <= set(after.imports)


def droppable(settings: Settings) -> list[str]:
    """Return the libraries that can be taken away. Under `any_package`, none can."""
    return [name for name in settings.packages if name != ALWAYS and settings.imports is not None]


def modules_in(names: Sequence[str]) -> list[str]:
    return list(dict.fromkeys(module for each in with_needs(names) for module in each.modules))


def installed_library(text: str) -> Library:
    """Return the library that an organiser means, by pip's name for it or by its module's."""
    from packaging.requirements import InvalidRequirement, Requirement

    try:
        wanted = Requirement(text[:LONGEST_NAME])
    except InvalidRequirement:
        wanted = None
    if wanted is None or wanted.url or wanted.marker or wanted.extras or len(text) > LONGEST_NAME:
        raise UsageError(f"Name one package at a time, such as onnxruntime, not {quote(text)}.")
    name = wanted.name
    if name in (*OUR_PACKAGES, *sys.stdlib_module_names):
        raise UsageError(f"Entries can always import {name}. Leave it out.")
    library = library_called(name)
    if library is None:
        # Strangers publish packages under the usual misspellings.
        known = [*WELL_KNOWN, *WELL_KNOWN.values()]
        if name not in known and (alike := get_close_matches(name, known, n=1, cutoff=0.85)):
            raise UsageError(
                f"{quote(name)} is not installed here. Did you mean {quote(alike[0])}? "
                "If not, install it first, with pip install."
            )
        command = install_command(f"{WELL_KNOWN.get(name, name)}{wanted.specifier}")
        raise UsageError(
            f"{quote(name)} is not installed here, and Academia Arena installs nothing. "
            f"If that is its name on PyPI, first run: {command}"
        )
    if library.name == OURS:
        raise UsageError("Entries can always import Academia Arena. Leave it out.")
    if not wanted.specifier.contains(library.version, prereleases=True):
        raise UsageError(
            f"The {library.name} here is {library.version}. Name it with no version, or first "
            f"run: {install_command(f'{library.name}{wanted.specifier}')}"
        )
    check_readable(library)
    return library


def library_called(name: str) -> Library | None:
    if library := find_library(name):
        return library
    found = libraries_with(name)
    if len(found) > 1:
        names = listing([each.name for each in found], "or")
        raise UsageError(f"Several packages have a module {quote(name)}. Name {names}.")
    return found[0] if found else None


def check_readable(library: Library) -> None:
    """A confined bot reads only the environment's own folders."""
    if sys.platform == "linux":
        from bots.isolation.confine import readable_paths

        found = metadata.distribution(library.name)
        origin = json.loads(found.read_text("direct_url.json") or "{}")
        folder = Path(str(found.locate_file(""))).resolve()
        is_inside = any(map(folder.is_relative_to, readable_paths(Sandbox())))
        if origin.get("dir_info", {}).get("editable") or not is_inside:
            raise UsageError(
                f"The files of {library.name} lie where a confined bot cannot read them. Install "
                "it in Academia Arena's own environment, with no -e, --target or PYTHONPATH."
            )


def install_command(requirement: str) -> str:
    words = [sys.executable, "-m", "pip", "install", requirement]
    if find_spec("pip") is None:  # as in an environment that uv made
        words = ["uv", "pip", "install", "--python", sys.executable, requirement]
    return for_the_shell(words)


def name_to_drop(text: str, names: Sequence[str]) -> str:
    """It may have been uninstalled since it was named."""
    from packaging.utils import canonicalize_name

    name: str = canonicalize_name(text.strip())
    if name not in names and (library := library_called(text.strip())):
        name = library.name
    if name == ALWAYS:
        raise UsageError(f"Entries can always import {ALWAYS}, since Academia Arena gives arrays.")
    if name not in names:
        raise unknown("package", text, names)
    return name


def package_documents(settings: Settings) -> list[PackageDocument]:
    """Return those that were named, and then those that they need, as they are installed now."""
    named = settings.packages or USUAL
    absent = [name for name in named if find_library(name) is None]
    documents = [
        PackageDocument(
            name=each.name,
            version=each.version,
            imports=[name for name in each.modules if not name.startswith("_")],
            is_named=each.name in named,
        )
        for each in with_needs(named)
        if settings.imports is None
        or set(each.modules) <= set(settings.imports)
        or each.name in named
    ]
    lost = [PackageDocument(name=name, version=None, imports=[], is_named=True) for name in absent]
    return lost + documents


def requirements_file(settings: Settings) -> str:
    """Return the kit's list for pip. What the named ones need differs from system to system."""
    lines = [
        f"# The contest's libraries, as its site has them under Python {PYTHON}. To get the same:",
        "#     python -m pip install -r requirements.txt",
    ]
    packages = package_documents(settings)
    for package in packages:
        library = find_library(package.name)
        if library is None or not package.is_named:
            continue
        if library.is_from_index:
            lines.append(f"{library.name}=={library.release}")
        else:
            lines.append(f"# Ask your organiser for {library.name} {library.version}.")
    if needed := [f"#     {each.name} {each.version}" for each in packages if not each.is_named]:
        lines += ["", "# They bring these along, and a bot may import them too:", *needed]
    return "\n".join(lines) + "\n"
