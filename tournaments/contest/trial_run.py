"""A few games that an entrant asks for, to watch a bot before entering it. It stores nothing."""

from collections.abc import Iterator
from time import monotonic
from typing import Any, Self

from bots.llm.connection import Rehearsal
from bots.loading.blueprint import Blueprint
from bots.player import PlayerFactory
from engine.game import Game
from engine.naming import read_moves
from engine.talk import Message
from tournaments.contest.check import with_place
from tournaments.contest.trial import Rejection, Trial, on_trial
from tournaments.document import Document
from tournaments.record import Forfeit, Record
from tournaments.referee.referee import Referee
from tournaments.schedule.contest import ContestTerms
from tournaments.schedule.fixtures import fixtures, ladder_deal
from tournaments.schedule.seating import Fixture
from tournaments.schedule.tournament import Tournament

DEALS = 2
OUTPUT_KEPT = 20_000  # bytes from each end of what a bot prints in a game
TRIED = 0
RIVAL = 1


class TrialGame(Document):
    seats: list[int]
    """Who sat where: `TRIED`, `RIVAL`, or below zero one of the contest's partners."""
    deal: int
    moves: list[str]
    scores: list[float]
    """Empty if the time ran out first."""
    forfeits: list[Forfeit]
    result: dict[str, Any]
    notes: dict[int, str]
    outputs: dict[int, str]
    output_marks: dict[int, list[tuple[int, int]]]
    openings: int = 0
    messages: tuple[Message, ...] = ()

    @classmethod
    def of(cls, record: Record, fixture: Fixture) -> Self:
        moves = [move.text for move in record.moves]
        fields = {name: getattr(record, name, None) for name in cls.model_fields}
        return cls.model_validate(
            fields | {"seats": fixture.seats, "deal": record.seed, "moves": moves}
        )

    def record(self, game: Game) -> Record:
        return Record(
            game=game,
            seed=self.deal,
            moves=read_moves(game, self.deal, self.moves),
            scores=tuple(self.scores),
            forfeits=tuple(self.forfeits),
            result=self.result,
            notes=self.notes,
            outputs=self.outputs,
            output_marks=self.output_marks,
            openings=self.openings,
            messages=self.messages,
        )

    def seats_of(self, bot: int) -> list[int]:
        return [seat for seat, each in enumerate(self.seats) if each == bot]


class TrialResult(Document):
    terms: str = ""
    """The key of those that its games were played under."""
    games: tuple[TrialGame, ...] = ()
    fault: str | None = None
    """Why the bot could not play, or why it forfeited the last of the games."""
    output: str = ""
    """What it printed, if it could not play at all."""
    remark: str | None = None
    """On its requirements.txt."""
    trouble: str | None = None
    """Why there is nothing to show, through no fault of the bot's."""
    is_rehearsed: bool = False
    """Whether a bot asked a language model, and got a stand-in's answers."""


def play_trial_run(
    contest: ContestTerms, name: str, file: str, content: bytes, rival: Blueprint, seconds: float
) -> TrialResult:
    """Run in a worker. It ends at the bot's first fault, or once the time is up."""
    terms = contest.conditions.terms
    games = []
    fault = None
    remark = None
    with on_trial(contest, file, content) as (trial, path):
        try:
            draft = trial.read(path, name)
            remark = trial.remark_on(draft)
            with trial.loaded(draft) as (bot, profile, rules):
                until = monotonic() + seconds  # a build takes none of it
                both = Tournament("", terms, (bot, rival), trial.seed, DEALS, contest.sandbox)
                for game in play_games(trial, both, rules, until):
                    games.append(game)
                    if fault := fault_in(game, profile.act_at):
                        break
        except Rejection as error:
            return TrialResult(fault=str(error), output=error.output, remark=remark)
        finally:
            trial.hosts.forget(rival)
    return TrialResult(
        terms=terms.key,
        games=tuple(games),
        fault=fault,
        remark=remark,
        is_rehearsed=both.asks_models,
    )


def play_games(trial: Trial, both: Tournament, rules: Game, until: float) -> Iterator[TrialGame]:
    """Seat the bots as the contest does. A game that the time cuts short is the last."""
    factory = PlayerFactory(trial.hosts, Rehearsal(), OUTPUT_KEPT)
    for number in range(both.deals):
        for fixture in fixtures_of(both, number):
            bots = [both.bot(each) for each in fixture.seats]
            referee = Referee(
                rules,
                bots,
                fixture.deal,
                bot_seeds=fixture.bot_seeds,
                clock=trial.clock,
                factory=factory,
                openings=both.terms.openings,
            )
            while not referee.is_over and monotonic() < until:
                referee.step()
            if not referee.is_over:
                referee.adjourn()
            yield TrialGame.of(referee.record(), fixture)
            if not referee.is_over:
                return


def fixtures_of(both: Tournament, number: int) -> list[Fixture]:
    """Among three or more rivals, the tried bot has one seat, as it will on the ladder."""
    if both.terms.seating.has_tables:
        return ladder_deal(both, number, [TRIED, *[RIVAL] * (both.terms.players - 1)])
    return fixtures(both, number)


def fault_in(game: TrialGame, act_at: str) -> str | None:
    for forfeit in game.forfeits:
        if game.seats[forfeit.seat] == TRIED:
            return f"It {with_place(forfeit.reason, act_at)}."
    return None
