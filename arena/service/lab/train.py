"""Learns a game by self-play, for the ml and champion bots."""

from contextlib import closing
from dataclasses import asdict, dataclass
from pathlib import Path

from arena.documents.lab.training import TrainingDocument, TrialDocument
from arena.service.command_line import command
from arena.service.options import Count, RulesOptions, Text, Workers
from arena.service.progress import Controls
from bots.attachment import Attachment
from engine.errors import UsageError
from engine.game import Game
from engine.options import show
from tournaments.runner.workers import core_count
from tournaments.schedule.seeds import shown_seed
from tournaments.training.trainer import Training

USUAL_MINUTES = 5.0


class TrainingRequest(RulesOptions):
    out: Path
    minutes: float | None = None
    games: Count | None = None
    from_: Text | None = None
    seed: Text | None = None
    workers: Workers | None = None


@dataclass(frozen=True)
class TrainingProgress:
    games: int
    """Of self-play, since the model was begun."""
    share_done: float

    def __str__(self) -> str:
        return f"{self.games:,} games, {min(self.share_done, 1):.0%} done"


class TrainingRun:
    """A run that is checked and ready. However `train` ends, the file has the best model so far."""

    def __init__(self, request: TrainingRequest) -> None:
        if request.minutes is not None and not 0 < request.minutes < float("inf"):
            raise UsageError(f"`minutes` must be above 0, not {request.minutes}.")
        game, seed = request.rated_rules(), shown_seed(request.seed)
        self.games = request.games
        self.minutes = request.minutes or (None if request.games else USUAL_MINUTES)
        self._workers = request.workers or core_count()
        parent = Attachment.read(request.from_) if request.from_ else None
        recipe = self._command(request, seed, parent)
        self.training = Training(game, request.out, seed, recipe, parent)

    def _command(self, request: TrainingRequest, seed: str, parent: Attachment | None) -> str:
        """Return the command that repeats this run. The model keeps it, so it names no folder."""
        flags = {
            "game": request.game_name,
            "preset": request.preset,
            "deck": request.deck.name if request.deck else None,
            "minutes": self.minutes,
            "games": self.games,
            "seed": seed,
            "workers": self._workers,
            "from": parent.name if parent else None,
        }
        settings = request.game.options if isinstance(request.game, Game) else request.settings()
        words = [f"--{flag}={value}" for flag, value in flags.items() if value is not None]
        words += [f"--set={key}={show(value)}" for key, value in settings.items()]
        return command("train", *words)

    def train(self, controls: Controls[TrainingProgress]) -> TrainingDocument:
        training = self.training
        with closing(training.run(self.minutes, self.games, self._workers, controls.stop)) as steps:
            for _ in steps:
                controls.on_progress(TrainingProgress(training.games, training.share_done))
        rounds = [TrialDocument(**asdict(each), kept=each.is_kept) for each in training.rounds]
        return TrainingDocument(model=str(training.path), games=training.games, rounds=rounds)
