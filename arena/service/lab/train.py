"""Learns a game by self-play, for the ml and champion bots."""

from contextlib import closing
from dataclasses import asdict, dataclass

from arena.documents.lab.training import TrainingDocument, TrialDocument
from arena.requests.lab import TrainingRequest
from arena.service.command_line import command
from arena.service.progress import Controls
from bots.attachment import Attachment
from bots.catalog import plain_player
from engine.errors import UsageError
from engine.options import show
from tournaments.runner.workers import core_count
from tournaments.schedule.seeds import shown_seed
from tournaments.training.trainer import Training

USUAL_MINUTES = 5.0


@dataclass(frozen=True)
class TrainingProgress:
    games: int
    """Of self-play, since the model was begun."""
    share_done: float
    title: str
    """The game's."""
    length: str
    """How long the run is to take, in words."""
    so_far: TrainingDocument

    def __str__(self) -> str:
        return f"{self.games:,} games, {min(self.share_done, 1):.0%} done"


def train(request: TrainingRequest) -> TrainingDocument:
    """However it ends, the file has the best model so far."""
    if request.minutes is not None and not 0 < request.minutes < float("inf"):
        raise UsageError(f"`minutes` must be above 0, not {request.minutes}.")
    game = request.rated_rules()
    seed = shown_seed(request.seed)
    minutes = request.minutes or (None if request.games else USUAL_MINUTES)
    workers = request.workers or core_count()
    parent = Attachment.read(request.from_) if request.from_ else None
    settled = request.changed(minutes=minutes, seed=seed, workers=workers)
    training = Training(game, request.out, seed, command_for(settled, parent), parent)
    if training.rounds:
        learned = f"has learned from {training.games:,} games"
        request.tell(f"Going on from {request.out}, which {learned}.")
    controls = Controls.of(request)
    length = f"{request.games:,} games" if request.games else f"{minutes:g} min"
    with closing(training.run(minutes, request.games, workers, controls.stop)) as steps:
        for _ in steps:
            progress = TrainingProgress(
                games=training.games,
                share_done=training.share_done,
                title=game.title,
                length=length,
                so_far=training_document(training),
            )
            controls.on_progress(progress)
    return training_document(training)


def command_for(request: TrainingRequest, parent: Attachment | None) -> str:
    """Return the command that repeats a run. The model keeps it, so it names no folder."""
    flags = {
        "game": request.game_name,
        "preset": request.preset,
        "deck": request.deck.name if request.deck else None,
        "minutes": request.minutes,
        "games": request.games,
        "seed": request.seed,
        "workers": request.workers,
        "from": parent.name if parent else None,
    }
    settings = request.loaded_game.options if request.loaded_game else request.settings()
    words = [f"--{flag}={value}" for flag, value in flags.items() if value is not None]
    words += [f"--set={key}={show(value)}" for key, value in settings.items()]
    return command("train", *words)


def training_document(training: Training) -> TrainingDocument:
    rival = plain_player(training.game)
    return TrainingDocument(
        model=str(training.path),
        games=training.games,
        rounds=[TrialDocument(**asdict(each), kept=each.is_kept) for each in training.rounds],
        yardstick="mean score" if training.game.is_cooperative else f"score against {rival}",
    )
