"""Learns a game by self-play: workers practise while scikit-learn fits what they last played."""

from collections import deque
from collections.abc import Generator
from concurrent.futures import Executor, Future
from contextlib import suppress
from dataclasses import asdict, dataclass
from pathlib import Path
from threading import Event
from time import monotonic

import numpy as np

from bots.attachment import Attachment
from bots.features import features_of
from bots.ml.model import (
    Model,
    check_fits,
    check_width,
    read_model,
    rules_of,
    write_model,
)
from bots.ml.network import ONE_THREAD, Bytes, Floats, Network
from engine.errors import UsageError
from engine.game import Game
from tournaments.runner.workers import WorkerPool
from tournaments.schedule.seeds import derive
from tournaments.training.self_play import against, against_yardstick, calibrated, practise
from tournaments.waiting import wait_for_result

GAMES_A_BATCH = 100  # for one worker
# With no chance, targets are sure enough to be worth fitting again, with each of so many batches.
REVISIONS = 5
# A trial comes after a share more games, so that trials never take much of the time.
FIRST_ROUND = 2000
GROWTH = 0.25
TRIAL_DEALS = 1000  # at the most, and no more than a tenth of the games so far


@dataclass(frozen=True)
class Round:
    """A trial of the new network against the one kept so far, on deals that neither has seen."""

    games: int
    """Of self-play, from the very start."""
    lead: float | None
    """Its mean score less the other's; None if it is the first."""
    score: float
    """Against the game's heuristic, or random play; in a group, its own mean score."""

    @property
    def is_kept(self) -> bool:
        return self.lead is None or self.lead > 0


class Training:
    """Goes on from the model in the file, if there is one. The file holds the best so far."""

    def __init__(
        self, game: Game, path: Path, seed: str, command: str, parent: Attachment | None
    ) -> None:
        from bots.ml.learner import Learner

        self.game = game
        self.path = path
        self.seed = seed
        self.commands = [command]
        self.rounds: list[Round] = []
        self.kept: Network | None = None
        self.share_done = 0.0
        width = features_of(game).width
        if not path.parent.is_dir():
            raise UsageError(f"There is no folder {path.parent} for the model.")
        if path.exists():
            model = read_model(Attachment.read(str(path)))
            check_fits(model, game, path.name)
            self.kept = model.network
            self.commands = [*model.about.get("commands", []), command]
            with suppress(TypeError):  # its history is only for show
                self.rounds = [Round(**each) for each in model.about.get("rounds", [])]
        start = self.kept
        if start is None and parent is not None:
            model = read_model(parent)
            check_width(model, game, parent.name)
            start = model.network
        self.learner = Learner(width, derive(seed, "network"), start)
        self.games = self.rounds[-1].games if self.rounds else 0

    def run(
        self, minutes: float | None, games: int | None, workers: int, stop: Event
    ) -> Generator[None, None, None]:
        """Train for so many minutes or further games, yielding after each batch."""
        began = monotonic()
        first = self.games
        with WorkerPool(workers) as pool, ONE_THREAD:
            coming = self._practise(pool, workers, self.games)
            recent: deque[tuple[Bytes, Floats]] = deque(
                maxlen=workers * (1 if self.game.has_chance else REVISIONS)
            )
            while self.share_done < 1 and not stop.is_set():
                self.games += workers * GAMES_A_BATCH
                recent.extend(map(wait_for_result, coming))
                rows, targets = zip(*recent, strict=True)
                coming = self._practise(pool, workers, self.games)
                self.learner.learn(np.concatenate(rows), np.concatenate(targets), self.share_done)
                self.share_done = max(
                    (self.games - first) / games if games else 0,
                    (monotonic() - began) / (60 * minutes) if minutes else 0,
                )
                tried = self.rounds[-1].games if self.rounds else 0
                if self.games - tried >= max(FIRST_ROUND, GROWTH * tried) or self.share_done >= 1:
                    self._hold_trial(pool)
                yield

    def _practise(
        self, pool: Executor, parts: int, games: int
    ) -> list[Future[tuple[Bytes, Floats]]]:
        network = self.learner.latest()
        seeds = [derive(self.seed, "practice", games, part) for part in range(parts)]
        return [pool.submit(practise, self.game, network, seed, GAMES_A_BATCH) for seed in seeds]

    def _hold_trial(self, pool: Executor) -> None:
        game = self.game
        new = self.learner.mean
        deals = derive(self.seed, "trial", self.games), min(TRIAL_DEALS, self.games // 10)
        score = pool.submit(against_yardstick, game, new, *deals)
        lead = None
        if self.kept is not None and game.is_cooperative:
            old = pool.submit(against_yardstick, game, self.kept, *deals)
            lead = wait_for_result(score) - wait_for_result(old)
        elif self.kept is not None:
            lead = wait_for_result(pool.submit(against, game, new, self.kept, *deals))
        self.rounds.append(Round(self.games, lead, wait_for_result(score)))
        if self.kept is None or self.rounds[-1].is_kept:
            self.kept = wait_for_result(pool.submit(calibrated, game, new, *deals))
        rounds = [asdict(each) for each in self.rounds]
        about = {"rules": rules_of(game), "commands": self.commands, "rounds": rounds}
        write_model(Model(self.kept, about), self.path)
