"""Makes an exam's positions, and scores bots on them."""

import hashlib
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from contextlib import closing
from dataclasses import replace
from itertools import islice
from pathlib import Path
from statistics import fmean
from typing import Any

from arena.documents.lab.exam import (
    AnswerDocument,
    ComparisonDocument,
    ExamDocument,
    ExamResultDocument,
    LossDocument,
)
from arena.documents.rules import rules_fields
from arena.requests.lab import ExamRequest
from arena.service.command_line import command
from arena.service.files import check_out
from arena.service.progress import Controls, PositionProgress, Progress
from arena.service.tournaments.export import Export, call_document
from arena.service.tournaments.provenance import fields_of, provenance
from arena.service.workspace import Workspace
from bots.appraisal import measure_of
from bots.catalog import can_play
from bots.isolation.hosts import Hosts
from bots.llm.types import BudgetSpent, Paused
from bots.loading.blueprint import Blueprint
from bots.loading.loader import Loader
from bots.ml import network_for
from engine.catalog import build_game, variant
from engine.errors import UsageError
from engine.game import Game
from engine.talk import TALK
from engine.words import count
from tournaments.analysis.exam.making import check_examinable, positions_for
from tournaments.analysis.exam.positions import (
    Exam,
    Position,
    read_exam,
    shipped_exam,
    ships_exam,
    write_exam,
)
from tournaments.analysis.exam.sitting import Answer, Conditions, answers_of, sit
from tournaments.ratings.means import Mean
from tournaments.ratings.standings import Usage, with_paid
from tournaments.record import distinct_names
from tournaments.runner.dispatcher import workers_for
from tournaments.runner.spending import SpendingLedger, check_servers, weights_at
from tournaments.runner.workers import core_count
from tournaments.schedule.seeds import secret_seed
from tournaments.store.calls import RunCalls

USUAL_SIZE = 100
USUAL_SEED = "exam"
SIZE_UNSHIPPED = 40  # positions, since they are found afresh for each sitting
AGAIN = "The replies so far are stored, so the same command goes on from here"


def run_exam(workspace: Workspace, request: ExamRequest) -> ExamDocument:
    controls = Controls.of(request)
    if not request.bot and (request.against or not request.make):
        raise UsageError("Name a bot to examine, or give `make` to write fresh positions.")
    if request.calls:
        check_calls_file(workspace, request, request.calls)
    exam = None if request.make else chosen_exam(request)
    game = exam.game if exam else rules_to_make(workspace, request)
    specs = [each for each in (request.bot, request.against) if each]
    with Hosts(request.sandbox()) as hosts:
        bots = [Loader(hosts, workspace).resolve(spec, game) for spec in specs]
    labels = distinct_names([bot.label for bot in bots])
    bots = [replace(bot, label=label) for bot, label in zip(bots, labels, strict=True)]
    check_servers(bots, request.limits())
    exam = exam or make_exam(game, request, controls)
    conditions = Conditions(game.setup, request.seed or "", request.clock(), request.sandbox())
    calls = calls_of(workspace, bots, exam, request)
    answers, stop_reason = collect_answers(calls, bots, exam, conditions, request, controls)
    paid = calls.paid_by_bot() if calls else {}
    asked = exam.positions[: len(answers[0])] if bots else exam.positions
    if request.calls:  # before the sitting ends, and its calls cease to be its own
        about = provenance(workspace, game.setup, bots)
        lines = (call_document(call, game.setup, about) for call in (calls.all() if calls else ()))
        Export("calls", "jsonl", lines.__iter__, None).save(request.calls)
    if calls and len(asked) == len(exam.positions):
        calls.end()
    results = [
        result_of(game, label, own, asked, paid.get(label))
        for label, own in zip(labels, answers, strict=True)
        if asked
    ]
    built_ins = yardsticks(game) if asked else []
    file = request.make or request.positions
    return ExamDocument(
        **rules_fields(game.setup),
        **fields_of(provenance(workspace, game.setup, [*bots, *built_ins])),
        title=f"{game.title}, {variant(game.setup)}",
        file=str(file) if file else None,
        command=exam.command,
        measure=exam.measure,
        positions=len(asked),
        results=results,
        built_ins=[
            result_of(
                game, bot.label, answers_of(bot, asked, conditions._replace(sandbox=None)), asked
            )
            for bot in built_ins
        ],
        comparison=compare(*results) if len(results) == 2 else None,
        stop_reason=stop_reason,
    )


def check_calls_file(workspace: Workspace, request: ExamRequest, out: Path) -> None:
    if out.suffix.casefold() == ".csv":
        raise UsageError("Calls are written as JSON Lines, not as CSV.")
    if request.make and request.make.resolve() == out.resolve():
        raise UsageError("`make` and `calls` name the same file. Give each its own.")
    check_out(workspace, out, request.force, request.positions, request.deck, keyword="calls")


def chosen_exam(request: ExamRequest) -> Exam | None:
    """Return the first so many of a file's positions, or None if none ship for the game."""
    if request.positions:
        exam = read_exam(request.positions)
    elif ships_exam(request.game_name):
        exam = shipped_exam(request.game_name)
    else:
        return None
    if request.gives_rules:
        asked = request.rated_rules(exam.game.name)
        game = with_talk_of(asked, exam.game)
        if game != asked and not sets_only_talk(request):
            raise UsageError(
                f"The positions are of {game.title}, {variant(exam.game.setup)}. For other rules, "
                "write your own with `make`."
            )
        exam = replace(exam, game=game)
    if request.game and request.game_name != exam.game.name:
        raise UsageError(f"The positions are of {exam.game.title}. Leave `game` out.")
    size = request.size or (len(exam.positions) if request.positions else USUAL_SIZE)
    if size > len(exam.positions):
        there = count(len(exam.positions), "position")
        raise UsageError(f"`size` is past the {there} that there are. Write more with `make`.")
    return replace(exam, positions=exam.positions[:size])


def sets_only_talk(request: ExamRequest) -> bool:
    keys = [key.strip().casefold() for key in request.settings()]
    return keys == [TALK.name] and not (request.preset or request.deck)


def with_talk_of(asked: Game, game: Game) -> Game:
    """Return a game with talk on or off as asked, which changes none of its positions."""
    if asked.name != game.name or asked.has_talk == game.has_talk:
        return game
    options = {**game.options, TALK.name: asked.has_talk}
    return build_game(replace(game.setup, options=tuple(sorted(options.items()))))


def rules_to_make(workspace: Workspace, request: ExamRequest) -> Game:
    """Return the rules for new positions: the shipped ones', unless others are asked for."""
    if request.make is None:
        return request.rated_rules()
    if request.positions:
        raise UsageError("`make` writes new positions, and `positions` reads old ones. Give one.")
    check_out(workspace, request.make, request.force, request.deck, keyword="make")
    asked = request.rated_rules()
    if not ships_exam(request.game_name) or (request.gives_rules and not sets_only_talk(request)):
        return asked
    return with_talk_of(asked, shipped_exam(request.game_name).game)


def make_exam(game: Game, request: ExamRequest, controls: Controls[Progress]) -> Exam:
    """Find positions, and write them if asked to. If it is stopped, those so far are the exam.

    Unless they are to be written, they are the same each time.
    """
    check_examinable(game)
    if request.make:
        seed = request.seed or secret_seed()
        size = request.size or USUAL_SIZE
    else:
        seed = USUAL_SEED
        size = request.size or SIZE_UNSHIPPED
        controls.on_notice(f"No positions ship for {game.title}, so some are being found.")
    positions = []
    with closing(positions_for(game, seed, request.workers or core_count())) as found:
        for position in islice(found, size):
            positions.append(position)
            controls.on_progress(PositionProgress(len(positions), size))
            if controls.stop.is_set():
                break
    flags = ["--game", game.name, *(["--preset", request.preset] if request.preset else [])]
    flags += [
        word for key, value in request.settings().items() for word in ("--set", f"{key}={value}")
    ]
    flags += ["--deck", request.deck.name] if request.deck else []
    flags += ["--size", str(len(positions)), "--seed", seed]
    name = request.make.name if request.make else "exam.json"
    exam = Exam(game, positions, seed, command("exam", "--make", name, *flags), measure_of(game))
    if len(positions) < size and not controls.stop.is_set():
        controls.on_notice(f"Only {count(len(positions), 'different position')} could be found.")
    if request.make:
        write_exam(exam, request.make)
        controls.on_notice(f"Wrote {count(len(positions), 'position')} to {request.make}.")
    return exam


def calls_of(
    workspace: Workspace, bots: Sequence[Blueprint], exam: Exam, request: ExamRequest
) -> RunCalls | None:
    """Return the store of this sitting's calls. Until it ends, the same command finds it again."""
    if not any(bot.model for bot in bots):
        return None
    sitters = [(bot.identity, weights_at(bot) if bot.model else "") for bot in bots]
    essence = sitters, [each.deal for each in exam.positions], request.seed
    name = hashlib.sha256(repr(essence).encode()).hexdigest()[:32]
    return workspace.store.calls.of_run(f"exam {name}", request.reuse_replies)


def collect_answers(
    calls: RunCalls | None,
    bots: Sequence[Blueprint],
    exam: Exam,
    conditions: Conditions,
    request: ExamRequest,
    controls: Controls[Progress],
) -> tuple[list[list[Answer]], str | None]:
    """Return each bot's answers, and why they stop short, if a limit was reached."""
    answers: list[list[Answer]] = [[] for _ in bots]
    total = len(exam.positions)
    models = sum(bool(bot.model) for bot in bots)
    if models:
        controls.on_notice(f"Expect about {count(total * models, 'call')} to language models.")
    if calls and (stored := sum(calls.replies_by_bot().values())):
        controls.on_notice(
            f"Going on with a sitting that was stopped after {count(stored, 'call')}. "
            "Another `seed` starts afresh."
        )
    ledger = SpendingLedger(calls, request.limits())
    workers = workers_for(bots, request.workers)
    again = f"{AGAIN}, with `positions` in place of `make`." if request.make else f"{AGAIN}."
    try:
        with closing(sit(bots, exam.positions, conditions, workers, ledger, controls.stop)) as each:
            for done, row in enumerate(each, 1):
                for own, answer in zip(answers, row, strict=True):
                    own.append(answer)
                controls.on_progress(PositionProgress(done, total))
    except BudgetSpent as error:
        anew = " Add `force`, to write all of its calls afresh." if request.calls else ""
        return answers, f"{error} {again}{anew}"
    except Paused as error:
        error.add_note(again)
        raise
    return answers, None


def yardsticks(game: Game) -> list[Blueprint]:
    """Return the built-in bots that answer at once."""
    names = ["random", "casual", "heuristic"] + (["ml"] if network_for(game, None) else [])
    return [Loader().resolve(name, game) for name in names if can_play(name, game)]


def result_of(
    game: Game,
    bot: str,
    answers: Sequence[Answer],
    asked: Sequence[Position],
    paid: Mapping[str, float] | None = None,
) -> ExamResultDocument:
    marked = [
        AnswerDocument(
            position=number,
            kind=position.kind_in(game),
            move=answer.move.text if answer.move else None,
            best=position.best,
            chance=position.chance,
            loss=position.loss_of(answer.move),
            note=answer.note,
        )
        for number, (position, answer) in enumerate(zip(asked, answers, strict=True), 1)
    ]
    by_kind: defaultdict[str, list[float]] = defaultdict(list)
    for each in marked:
        by_kind[each.kind].append(each.loss)
    commonest = sorted(by_kind, key=lambda kind: (-len(by_kind[kind]), kind))
    return ExamResultDocument(
        **loss_fields([each.loss for each in marked]),
        bot=bot,
        failures=sum(each.move is None for each in marked),
        kinds={kind: LossDocument(**loss_fields(by_kind[kind])) for kind in commonest},
        answers=marked,
        llm=total_usage([each.usage for each in answers], paid),
    )


def total_usage(
    usages: Sequence[Mapping[str, float]], paid: Mapping[str, float] | None
) -> Usage | None:
    total: Counter[str] = Counter()
    for each in usages:
        total.update(each)
    return with_paid(Usage.of(total) if total else None, paid)


def loss_fields(losses: Sequence[float]) -> dict[str, Any]:
    best_share = fmean(loss == 0 for loss in losses)
    mean = fmean(losses)
    return {
        "positions": len(losses),
        "loss": mean,
        "margin": margin_of(losses),
        "best_share": best_share,
    }


def margin_of(values: Sequence[float]) -> float | None:
    return Mean(len(values), sum(values), sum(value**2 for value in values)).margin


def compare(first: ExamResultDocument, second: ExamResultDocument) -> ComparisonDocument:
    leads = [b.loss - a.loss for a, b in zip(first.answers, second.answers, strict=True)]
    return ComparisonDocument(
        lead=fmean(leads),
        margin=margin_of(leads),
        better=sum(lead > 0 for lead in leads),
        worse=sum(lead < 0 for lead in leads),
    )
