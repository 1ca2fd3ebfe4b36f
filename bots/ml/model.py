"""A trained network in a file, with the rules that it is for. It is arrays, and never a pickle."""

import hashlib
import io
import json
import zipfile
import zlib
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np

from bots.attachment import MOST_BYTES, Attachment
from bots.features import features_of
from bots.ml.network import Network
from bots.ml.shared import narrowed
from engine.catalog import variant
from engine.errors import ArenaError, UsageError
from engine.game import Game
from engine.options import show

FORMAT = 1
TIDY_DECK = "deck is tidy"  # a model from release 0.1.0 knows its deck as the file spelt it
LARGEST_VALUE = 1e30  # well short of overflow
BOUNDED_METHODS = {zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED}


@dataclass(frozen=True)
class Model:
    network: Network
    about: dict[str, Any]
    """`rules`, as `rules_of` gives them, and how it was trained.

    A shared model has instead `serves`: the `rules` and `chances` of each variant.
    """

    @property
    def is_from_first_release(self) -> bool:
        return not self.about.get(TIDY_DECK)


def rules_of(game: Game) -> dict[str, Any]:
    """All that must be the same for a model to serve."""
    setup = game.setup
    features = features_of(game)
    return {
        "game": setup.name,
        "rules version": setup.version,
        "features version": features.version,
        "deck": setup.deck and deck_hash(setup.deck.json),
        **{key: value for key, value in setup.options if key not in features.ignores},
    }


def deck_hash(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:12]


def write_model(model: Model, path: Path) -> None:
    """Write a model to a file, whole or not at all."""
    fields = {"format": FORMAT, TIDY_DECK: True, **model.about, "chances": model.network.chances}
    about = json.dumps(fields).encode()
    arrays: dict[str, Any] = {"about": np.frombuffer(about, np.uint8)}
    for number, layer in enumerate(zip(model.network.weights, model.network.biases, strict=True)):
        arrays[f"weights_{number}"], arrays[f"biases_{number}"] = layer
    partial = path.with_name(f"{path.name}.partial")
    with partial.open("wb") as file:
        np.savez_compressed(file, **arrays)
    partial.replace(path)


def read_model(file: Attachment) -> Model:
    try:
        with zipfile.ZipFile(io.BytesIO(file.data)) as archive:
            if sum(member.file_size for member in archive.infolist()) > MOST_BYTES:
                raise ArenaError(
                    f"The model {file.name} is past the limit of {MOST_BYTES >> 20} MB."
                )
            if {member.compress_type for member in archive.infolist()} - BOUNDED_METHODS:
                raise ValueError
        with np.load(io.BytesIO(file.data), allow_pickle=False) as arrays:
            about = json.loads(arrays["about"].tobytes())
            if about["format"] != FORMAT:
                raise ArenaError(
                    f"The model {file.name} is from a newer version. Upgrade to use it."
                )
            layers = range((len(arrays) - 1) // 2)
            weights, biases = (
                tuple(arrays[f"{part}_{n}"].astype(np.float32, casting="safe") for n in layers)
                for part in ("weights", "biases")
            )
        chances = tuple((float(value), float(chance)) for value, chance in about["chances"])
        sizes = [len(weights[0]), *(len(each) for each in biases)]
        is_sound = sizes[-1] == 1 and isinstance(about["rules"], dict) and len(chances) > 0
        is_sound &= all(
            abs(value) < LARGEST_VALUE and 0 <= chance <= 1 for value, chance in chances
        )
        reach = 255.0  # the most that a layer's values could be
        for n in layers:
            is_sound &= weights[n].shape == (sizes[n], sizes[n + 1]) and biases[n].ndim == 1
            reach *= float(abs(weights[n]).sum(axis=0, dtype=float).max())
            reach += float(abs(biases[n]).max())
            is_sound &= reach < LARGEST_VALUE
    except (
        *(zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError),
        *(ValueError, LookupError, TypeError, AttributeError, MemoryError, OverflowError),
    ):
        is_sound = False
    if not is_sound:
        raise ArenaError(f"{file.name} is damaged, or is not a model from `arena train`.")
    return Model(Network(weights, biases, chances), about)


def check_fits(model: Model, game: Game, name: str) -> None:
    theirs = model.about["rules"]
    ours = rules_of(game)
    # An option at its default may be left out of either.
    unsaid = {key: value for key, value in game.options.items() if key in theirs}
    for key, value in (ours | unsaid).items():
        if theirs.get(key) != value and not (key == "deck" and has_old_spelling(model, game)):
            raise UsageError(
                f"The model {name} was trained with {key} {show(theirs.get(key))}, and this game "
                f"has {show(value)}. Train one for these rules with `arena train`."
            )
    check_width(model, game, name)


def has_old_spelling(model: Model, game: Game) -> bool:
    """Return whether a model from release 0.1.0 may be for this deck, before it was tidied.

    A stored deck has lost that spelling, but the model was checked when it entered.
    """
    deck = game.setup.deck
    if deck is None or not model.is_from_first_release:
        return False
    return deck.written is None or model.about["rules"].get("deck") == deck_hash(deck.written)


def check_width(model: Model, game: Game, name: str) -> None:
    if len(model.network.weights[0]) != features_of(game).width:
        raise UsageError(f"The model {name} is for other cards, or another number of players.")


@lru_cache(maxsize=16)
def own_network(game: Game, file: Attachment) -> Network:
    model = read_model(file)
    check_fits(model, game, file.name)
    return model.network


@lru_cache(maxsize=16)
def shipped_network(game: Game, first_release_only: bool = False) -> Network | None:
    return fitting_network(game, game.parts.models(), first_release_only)


@lru_cache(maxsize=16)
def retired_network(game: Game) -> Network | None:
    return fitting_network(game, game.parts.retired_models())


def fitting_network(
    game: Game, files: Iterable[Path], first_release_only: bool = False
) -> Network | None:
    """Return the network of a model in one of these files that is for these rules, if one is.

    A model that was trained for them alone comes before one that serves many.
    """
    if game.features is None:
        return None
    rules = rules_of(game)
    shared = None
    for path in files:
        model = read_model(Attachment.read(str(path)))
        if first_release_only and not model.is_from_first_release:
            continue
        if model.about["rules"] == rules:
            return model.network
        for served in model.about.get("serves", []):
            if served["rules"] == rules:
                chances = tuple(map(tuple, served["chances"]))
                shared = replace(narrowed(model.network, game.features), chances=chances)
    return shared


def no_model(game: Game) -> UsageError:
    features_of(game)
    return UsageError(
        f"No shipped model fits {game.name} ({variant(game.setup)}). Train one for these rules, "
        "then enter it as ml:model=my.npz."
    ).with_command_advice("Give the same options to `arena train --out my.npz`.")
