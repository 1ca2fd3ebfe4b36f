"""Tools for a bot's author and a deck's designer."""

from __future__ import annotations

from typing import TYPE_CHECKING

from arena.api.base import Methods, takes
from arena.requests.lab import (
    BalanceRequest,
    CheckRequest,
    DebugRequest,
    EvaluationRequest,
    ExamRequest,
    NewBotRequest,
    TrainingRequest,
    TuningRequest,
)

if TYPE_CHECKING:
    from arena.documents.lab.balance import BalanceDocument
    from arena.documents.lab.check import CheckDocument, StarterDocument
    from arena.documents.lab.exam import ExamDocument
    from arena.documents.lab.training import TrainingDocument, TuningDocument
    from arena.documents.tournaments.standings import EvaluationDocument


class LabMethods(Methods):
    @takes(NewBotRequest)
    def new_bot(self, request: NewBotRequest) -> StarterDocument:
        """Write a first bot: `arena bot new`."""
        from arena.service.lab.new_bot import new_bot

        return new_bot(request)

    @takes(CheckRequest)
    def check(self, request: CheckRequest) -> CheckDocument:
        """Play a bot as a contest would, and report on it: `arena bot check`."""
        from arena.service.lab.check import check_bot

        return check_bot(self._workspace, request)

    @takes(DebugRequest)
    def debug(self, request: DebugRequest) -> object:
        """Repeat a failed decision, and return the bot's answer: `arena bot debug`."""
        from arena.service.lab.debug import answer_again

        return answer_again(self._workspace, request)

    @takes(EvaluationRequest)
    def evaluate(self, request: EvaluationRequest) -> EvaluationDocument:
        """As `arena.evaluate`, but it also knows this database's submitted bots."""
        from arena.service.lab.evaluate import evaluate_bot

        return evaluate_bot(self._workspace, request)

    @takes(ExamRequest)
    def exam(self, request: ExamRequest) -> ExamDocument:
        """Score a bot's choices in fixed positions, or `make` fresh ones: `arena exam`."""
        from arena.service.lab.exam import run_exam

        return run_exam(self._workspace, request)

    @takes(TuningRequest)
    def tune(self, request: TuningRequest) -> TuningDocument:
        """Search a bot's numeric options, and test the best on fresh deals: `arena tune`."""
        from arena.service.lab.tune import tune_bot

        return tune_bot(self._workspace, request)

    @takes(TrainingRequest)
    def train(self, request: TrainingRequest) -> TrainingDocument:
        """Learn a game by self-play, for the ml and champion bots: `arena train`."""
        from arena.service.lab.train import train

        return train(request)

    @takes(BalanceRequest)
    def balance(self, request: BalanceRequest) -> BalanceDocument:
        """Play-test a game's cards and numbers: `arena balance`."""
        from arena.documents.lab.balance import BalanceDocument
        from arena.service.lab.balance import play_test

        results = play_test(self._workspace, request)
        if request.out:
            from arena.html.reports.balance import page

            request.out.write_text(page(results), encoding="utf-8")
        return BalanceDocument.of(results)
