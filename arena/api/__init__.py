"""The Python API: `Arena` and `evaluate`. The command line calls these same methods.

Each method imports its use case when it is called, so that a short command starts quickly.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, ParamSpec

from arena.api.base import signature_of
from arena.api.contest import ContestMethods
from arena.api.course import CourseMethods
from arena.api.lab import LabMethods
from arena.api.play import PlayMethods
from arena.api.tournaments import TournamentMethods
from arena.requests.lab import EvaluationRequest

if TYPE_CHECKING:
    from arena.documents.system import DoctorDocument
    from arena.documents.tournaments.standings import EvaluationDocument

P = ParamSpec("P")


class Arena(TournamentMethods, PlayMethods, LabMethods, ContestMethods, CourseMethods):
    """Does whatever the `arena` command does, on one database. Threads may share it.

    A method's keywords are its command's options, so `--move-time 2` is `move_time=2`. Each method
    that plays or measures many games also takes `on_progress`, `on_notice` and `stop`. A bot is a
    spec, a `Bot` class or an instance, and a game that was played is an id, a file or a `Record`.
    """

    def doctor(self) -> DoctorDocument:
        """Say what works on this machine: `arena doctor`."""
        from arena.service.system import examine

        return examine(self._workspace)


def evaluator(kind: Callable[P, EvaluationRequest]) -> Callable[P, EvaluationDocument]:
    """Return `evaluate`, with the keywords of its request."""

    def evaluate(*arguments: P.args, **options: P.kwargs) -> EvaluationDocument:
        """Measure a bot against another, by default `heuristic`, on paired deals.

        Either may be a spec, a `Bot` class or an instance. In a co-operative game, `against` is the
        partner. Nothing is stored.
        """
        from arena.service.lab.evaluate import evaluate_bot
        from arena.service.workspace import Workspace

        with Workspace() as workspace:
            return evaluate_bot(workspace, kind(*arguments, **options))

    vars(evaluate).update(__signature__=signature_of(EvaluationRequest))
    evaluate.__qualname__ = "evaluate"
    return evaluate


evaluate = evaluator(EvaluationRequest)
