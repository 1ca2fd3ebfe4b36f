"""From a bot's spec to its blueprint."""

import hashlib
import json
import os
import warnings
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Protocol

from bots.attachment import Attachment
from bots.base import Bot
from bots.catalog import BUILT_IN, NEWER_THAN_ENTRIES, PLUGINS, built_in_class
from bots.loading.arguments import arguments_for
from bots.loading.blueprint import (
    Blueprint,
    Profile,
    find_class,
    profile_of,
    prompt_arguments,
    version_of,
)
from bots.loading.bundle import MOST_BYTES, freeze, thaw
from bots.loading.manifest import MANIFEST, advice_on_notebook, manifest_of
from bots.loading.python_file import read_bot_file
from bots.loading.spec import Spec, parse_spec
from engine.catalog import load_game
from engine.errors import ArenaError, ArenaWarning, BotFault, UsageError, quote, quote_path, unknown
from engine.game import Game
from engine.paths import expand_home
from engine.plugins import installed


class SubmittedBots(Protocol):
    """Where submitted bots are kept."""

    def submitted(self, name: str) -> Blueprint | None:
        """Return the latest version for `name`, or the second for `name@2`."""

    def submitted_names(self) -> list[str]: ...


class Isolation(Protocol):
    """Runs a bot's own files in a process of their own. `bots.isolation.hosts` has one."""

    def isolates(self, bot: Blueprint) -> bool: ...

    def profile(self, bot: Blueprint, game: Game) -> Profile: ...


@dataclass(frozen=True)
class Loader:
    """Turns specs into blueprints."""

    isolation: Isolation | None = None
    """Where a bot's own files are run, even to look at them. With None, in this process."""
    entries: SubmittedBots | None = None

    def resolve(self, text: str, game: Game | None = None) -> Blueprint:
        """Find a spec's bot, take a copy of its files, and check that it starts and plays."""
        draft = self.find(parse_spec(text))
        if draft.kind == "built-in" and game is not None:
            draft = replace(draft, version=str(built_in_class(draft.source).version_in(game)))
        try:
            profile = self.profile(draft, game)
        except BotFault as fault:
            # Not a mistake to correct and try again: it is a contestant that will lose its games.
            warnings.warn(f"{quote(draft.label)} {fault}.", ArenaWarning, stacklevel=2)
            profile = Profile(dict(draft.options), None, "")
        if game is not None:
            check_plays(profile.games, draft.label, game)
            check_ready(draft, game)
        return identified(draft, profile)

    def find(self, spec: Spec) -> Blueprint:
        """Return a draft blueprint. Nothing has been run, so it has no identity to rely on."""
        options = tuple(spec.options.items())
        name = spec.source
        kind = "plugin"
        code = None
        if spec.is_path:
            kind, code = read_code(Path(name))
        elif self._names_a_built_in(name):
            kind = "built-in"
            name = name.casefold()
        elif name not in installed(PLUGINS):
            if self.entries and (entry := self.entries.submitted(name)):
                if "base_url" not in spec.options:  # or the contest's key would go elsewhere
                    options = tuple((dict(entry.options) | dict(options)).items())
                return with_attachments(replace(entry, label=spec.label, options=options))
            if not os.path.isdir(name):  # noqa: PTH112  (never raises)
                raise unknown("bot", name, self._known_names(name))
            kind, code = read_code(Path(name))
        draft = Blueprint(spec.label, "", kind, name, version_of(kind, name, code), options, code)
        return with_attachments(draft)

    def profile(self, draft: Blueprint, game: Game | None) -> Profile:
        """Load a bot, and return what that shows of it."""
        if self.isolation is not None and self.isolation.isolates(draft):
            profile = self.isolation.profile(draft, game or load_game())
        elif draft.runs_own_code and draft.entry is not None:
            raise UsageError("Submitted bots always run isolated. Leave `isolation` out.")
        else:
            with draft.at_home():
                cls = find_class(draft.kind, draft.source, draft.code)
                name = Path(draft.source).name
                profile = profile_of(cls, dict(draft.options), name, prompt_arguments(draft))
        if draft.kind in ("bundle", "prompt") and draft.code is not None:
            return profile._replace(games=manifest_of(thaw(draft.code)).games or profile.games)
        return profile

    def _names_a_built_in(self, name: str) -> bool:
        if name.casefold() in NEWER_THAN_ENTRIES and self.entries and self.entries.submitted(name):
            return False
        return name.casefold() in BUILT_IN

    def _known_names(self, wanted: str) -> list[str]:
        files = [path.name for path in Path().glob("*.py") if path.stem == wanted]
        entries = self.entries.submitted_names() if self.entries else []
        return [*BUILT_IN, *installed(PLUGINS), *entries, *files]


def with_attachments(draft: Blueprint) -> Blueprint:
    if draft.runs_own_code:  # it must be run to be known, and brings its files in its folder
        return draft
    cls = find_class(draft.kind, draft.source, draft.code)
    arguments = arguments_for(cls, dict(draft.options), quote(draft.source))
    files = [(key, value) for key, value in arguments.items() if isinstance(value, Attachment)]
    return replace(draft, attachments=tuple(files))


def read_code(path: Path, most_bytes: int = MOST_BYTES) -> tuple[str, bytes]:
    path = expand_home(path)
    try:
        is_folder = path.is_dir()
        is_file = path.is_file()
    except OSError as error:
        raise ArenaError(f"Cannot read {quote_path(path)}: {error.strerror}.") from None
    if path.name.casefold() == MANIFEST and is_file:
        raise UsageError(f"Give the folder that holds {path.name}, so that its files go in too.")
    if path.suffix.casefold() == ".ipynb" and is_file:
        raise UsageError(advice_on_notebook(path.name))
    if is_folder or (path.suffix.casefold() == ".zip" and is_file):
        archive = freeze(path, most_bytes)
        return "prompt" if manifest_of(thaw(archive)).prompt else "bundle", archive
    return "file", read_bot_file(path)


def identified(draft: Blueprint, profile: Profile) -> Blueprint:
    """Return the draft with its identity: a hash of its code and arguments."""
    if draft.entry:  # two students who hand in the same bytes are still two entrants
        owner = draft.owner
    elif draft.code:
        owner = ""
    else:
        owner = draft.source
    essence = json.dumps([draft.kind, owner, draft.version, profile.arguments], sort_keys=True)
    identity = hashlib.sha256(essence.encode()).hexdigest()[:32]
    return replace(draft, identity=identity, model=profile.model)


def load_bot(spec: str | os.PathLike[str]) -> Bot:
    """A new bot from its spec, `[LABEL=]SOURCE[:KEY=VALUE,...]`: "mcts:sims=200", "eager.py".

    Like an import, it runs a file's code in this process. `play_game` isolates it instead.
    """
    return Loader().resolve(os.fspath(spec)).build()


def check_plays(games: tuple[str, ...] | None, label: str, game: Game) -> None:
    if games is not None and game.name not in games:
        raise UsageError(
            f"{quote(label)} does not play {game.name}: its games are {quote(games)}. "
            "Choose another `game`, or another bot."
        )


def check_ready(bot: Blueprint, game: Game) -> None:
    """Raise if a built-in bot lacks something for these rules, such as a model."""
    if bot.kind == "built-in":
        bot.build().start(game, 0)
