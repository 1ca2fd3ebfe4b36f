"""From a bot's spec to its blueprint."""

import os
import warnings
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Protocol

from bots.attachment import Attachment
from bots.base import Bot
from bots.catalog import BUILT_IN, NEWER_THAN_ENTRIES, PLUGINS, built_in_class, latest_version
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
from bots.loading.identity import as_stored, essential_arguments, identity_of
from bots.loading.manifest import MANIFEST, advice_on_notebook, manifest_of
from bots.loading.objects import OBJECT, ObjectBlueprint, blueprint_of
from bots.loading.python_file import read_bot_file
from bots.loading.spec import PREVIOUS, BotObject, Spec, parse_spec, split_version, stem_of
from bots.loading.versions import FileVersion, choose_version, place_of
from engine.catalog import load_game
from engine.errors import (
    ArenaError,
    ArenaWarning,
    BotFault,
    NotFound,
    UsageError,
    quote,
    quote_path,
    unknown,
)
from engine.game import Game
from engine.paths import expand_home
from engine.plugins import installed


class StoredBots(Protocol):
    """Where submitted bots are kept, and the bots and versions of files that have played."""

    def submitted(self, name: str) -> Blueprint | None:
        """Return the latest version for `name`, or the second for `name@2`."""

    def submitted_names(self) -> list[str]: ...

    def stored_like(self, bot: Blueprint) -> list[Blueprint]:
        """Return the stored bots that have the same code, and ask the same model."""

    def versions_at(self, place: str) -> list[FileVersion]: ...

    def code_of(self, version: FileVersion) -> bytes: ...


class Isolation(Protocol):
    """Runs a bot's own files in a process of their own. `bots.isolation.hosts` has one."""

    def isolates(self, bot: Blueprint) -> bool: ...

    def profile(self, bot: Blueprint, game: Game) -> Profile: ...


@dataclass(frozen=True)
class Loader:
    """Turns specs into blueprints."""

    isolation: Isolation | None = None
    """Where a bot's own files are run, even to look at them. With None, in this process."""
    entries: StoredBots | None = None
    files_read: dict[str, Blueprint] = field(default_factory=dict)
    """The bots that it has read from files and folders so far, by their places."""
    versions_named: list[tuple[str, FileVersion]] = field(default_factory=list)
    """The stored versions that it has been asked for so far, each with its path."""

    def resolve_all(
        self, specs: Sequence[str], game: Game, taken: Sequence[str] = ()
    ) -> list[Blueprint]:
        """Resolve several. A class or an instance is numbered if another bot has its label."""
        bots = [self.resolve(spec, game) for spec in specs]
        labels = [*taken, *(bot.label for bot in bots)]
        used = set(labels)
        for place, bot in enumerate(bots):
            is_shared = labels.count(bot.label) > 1 or f"{bot.label} 1" in taken
            if bot.kind == OBJECT and is_shared:
                number = 1 + (bot.label in taken)
                while f"{bot.label} {number}" in used:
                    number += 1
                bots[place] = replace(bot, label=f"{bot.label} {number}")
                used.add(bots[place].label)
        return bots

    def resolve(self, text: str, game: Game | None = None) -> Blueprint:
        """Find a spec's bot, take a copy of its files, and check that it starts and plays."""
        draft = self.find(parse_spec(text))
        if draft.kind == "built-in" and game is not None:
            version = built_in_class(draft.source).version_in(game, dict(draft.options))
            draft = replace(draft, version=str(version))
        try:
            profile = self.profile(draft, game)
        except BotFault as fault:
            # Not a mistake to correct and try again: it is a contestant that will lose its games.
            warnings.warn(f"{quote(draft.label)} {fault}.", ArenaWarning, stacklevel=2)
            profile = Profile(dict(draft.options), None, "")
        if game is not None:
            check_plays(profile.games, draft.label, game)
            check_ready(draft, game)
        bot = identified(draft, profile)
        if bot.model and bot.kind != OBJECT and self.entries is not None:
            return as_stored(bot, profile, self.entries.stored_like(bot))
        return bot

    def find(self, spec: Spec) -> Blueprint:
        """Return a draft blueprint. Nothing has been run, so it has no identity to rely on."""
        if isinstance(spec.source, BotObject):
            return replace(blueprint_of(spec.source), label=spec.label)
        options = tuple(spec.options.items())
        name = spec.source
        if spec.is_path:
            return self._read(spec)
        if self._names_a_built_in(name):
            kind = "built-in"
            name = name.casefold()
        elif name in installed(PLUGINS):
            kind = "plugin"
        elif entry := self._submitted(name):
            if "base_url" not in spec.options:  # or the contest's key would go elsewhere
                options = tuple((dict(entry.options) | dict(options)).items())
            is_previous = split_version(name)[1] == PREVIOUS and not spec.has_own_label
            label = f"{entry.entry}{spec.option_text}" if is_previous else spec.label
            return with_attachments(replace(entry, label=label, options=options))
        elif os.path.isdir(split_version(name)[0]):  # noqa: PTH112  (never raises)
            return self._read(spec)
        else:
            raise unknown("bot", name, self._known_names(name))
        draft = Blueprint(spec.label, "", kind, name, version_of(kind, name, None), options)
        return with_attachments(draft)

    def _read(self, spec: Spec) -> Blueprint:
        """Return the draft of a file or a folder, or of a version of it that has played."""
        path, wanted = split_version(spec.source)
        label = spec.label
        if wanted:
            version, code = self._stored_version(path, wanted)
            kind = version.kind
            if not spec.has_own_label:
                label = f"{stem_of(Path(path))}@{version.number}{spec.option_text}"
        else:
            kind, code = read_code(Path(path))
        options = tuple(spec.options.items())
        draft = Blueprint(label, "", kind, path, version_of(kind, path, code), options, code)
        if not wanted:
            self.files_read[place_of(path)] = draft
        return with_attachments(draft)

    def _stored_version(self, path: str, wanted: str) -> tuple[FileVersion, bytes]:
        if self.entries is None:
            raise UsageError("A file's versions are kept in a database. Name one to an `Arena`.")
        place = place_of(path)
        versions = self.entries.versions_at(place)
        digest_now = None
        if not versions or (wanted == PREVIOUS and os.path.exists(place)):  # noqa: PTH110
            kind, code = read_code(Path(path))  # which says so if the path is misspelt
            digest_now = version_of(kind, path, code)
        version = choose_version(versions, path, wanted, digest_now)
        self.versions_named.append((path, version))
        return version, self.entries.code_of(version)

    def _submitted(self, name: str) -> Blueprint | None:
        if self.entries is None:
            return None
        owner, wanted = split_version(name)
        if wanted != PREVIOUS:
            return self.entries.submitted(name)
        latest = self.entries.submitted(owner)
        if latest is None:
            return None
        for number in range(latest.number - 1, 0, -1):
            earlier = self.entries.submitted(f"{latest.owner}@{number}")
            if earlier and earlier.identity != latest.identity:
                return earlier
        raise NotFound(f"{quote(latest.owner)} has no version before its latest. Name another bot.")

    def profile(self, draft: Blueprint, game: Game | None) -> Profile:
        """Load a bot, and return what that shows of it."""
        if isinstance(draft, ObjectBlueprint):
            profile = draft.profile()
        elif self.isolation is not None and self.isolation.isolates(draft):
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
    if draft.kind == OBJECT:  # which has had its own since it was taken
        return draft
    identity = identity_of(draft, essential_arguments(profile))
    product = profile.product or draft.product
    return replace(draft, identity=identity, model=profile.model, product=product)


def built_in_identities(spec: str) -> set[str]:
    """Return the identity of a built-in bot in each of its versions."""
    loader = Loader()
    draft = loader.find(parse_spec(spec))
    profile = loader.profile(draft, None)
    versions = range(1, latest_version(draft.source) + 1)
    return {identified(replace(draft, version=str(each)), profile).identity for each in versions}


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
