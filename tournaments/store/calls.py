"""Every call to a language model that may have been billed, kept so that no run pays twice."""

import hashlib
import json
import secrets
from collections.abc import Iterator
from dataclasses import asdict, dataclass, replace
from datetime import UTC, datetime
from typing import Any

import sqlalchemy
from sqlmodel import col, func, select

from bots.llm.types import ROOMIER, Origin, Question, Reply, may_be_one_model
from tournaments.store.database import Database
from tournaments.store.interrupts import uninterrupted
from tournaments.store.schema.base import LADDER
from tournaments.store.schema.calls import CallRow, OpeningRow, ReuseRow
from tournaments.store.schema.tournaments import TournamentRow
from tournaments.store.transcripts import UNPAID, transcript

BOT = col(CallRow.bot)
HAS_REPLY = col(CallRow.question).is_not(None)
LADDERS = select(TournamentRow.id).where(TournamentRow.kind == LADDER)
COUNTS = "tokens_in", "tokens_cached", "tokens_out", "tokens_reasoning", "lost_calls"
AMOUNTS = "seconds", "cost"


@dataclass(frozen=True)
class RunCalls:
    """The calls of one run. An address and a name may lead to another model tomorrow, so only this
    run's own replies answer for it, unless it `reuses_any`.
    """

    database: Database
    run: str
    tournament: int | None = None
    reuses_any: bool = False

    def reply_to(self, question: Question) -> Reply | None:
        """Return a stored reply. Unless this very call paid for it, it is noted as reused."""
        row = self._answering(question)
        if row is None:
            return None
        reply = Reply(**row.reply)
        # A reply that paused the run would only pause it again.
        if reply.is_cut_off and question.request.max_tokens in ROOMIER:
            return None
        if row.run == self.run and was_asked_at(row, question.origin):
            return reply
        self._note_reuse(question, row)
        return replace(reply, **UNPAID)

    def _answering(self, question: Question) -> CallRow | None:
        """A reply that the run has had, paid for or not, comes before any later one."""
        query = select(CallRow).where(CallRow.question == question.key)
        with self.database.reading() as session:
            rows = session.exec(query.order_by(col(CallRow.created).desc())).all()
            fitting = [row for row in rows if may_be_one_model(row.weights, question.weights)]
            if not fitting:
                return None
            had = select(ReuseRow.call).where(ReuseRow.run == self.run)
            had = had.where(col(ReuseRow.call).in_([row.key for row in fitting]))
            reused = set(session.exec(had))
        usable = [row for row in fitting if row.run == self.run or row.key in reused]
        if self.reuses_any:
            usable += fitting
        return usable[0] if usable else None

    @uninterrupted
    def _note_reuse(self, question: Question, call: CallRow) -> None:
        essence = json.dumps([self.run, question.key, question.origin], sort_keys=True)
        row = ReuseRow(
            key=hashlib.sha256(essence.encode()).hexdigest()[:32],
            created=datetime.now(UTC),
            run=self.run,
            call=call.key,
            origin=dict(question.origin),
            **origin_columns(question.origin),
        )
        with self.database.writing(syncs=False, needs_claims=False) as session:
            if session.get(ReuseRow, row.key) is None:
                session.add(row)

    @uninterrupted
    def add(self, question: Question, reply: Reply, is_lost: bool = False) -> None:
        """Store a call. One that `is_lost` gave no reply, and so has only its cost."""
        first, *rest = question.request.messages
        opening = hashlib.sha256(json.dumps(first).encode()).hexdigest()
        unkept = {"is_rehearsal"} if reply.doubt else {"is_rehearsal", "doubt"}
        row = CallRow(
            key=secrets.token_hex(16),
            created=datetime.now(UTC),
            tournament=self.tournament,
            model=question.model,
            opening=opening,
            request=question.origin | question.request.fields() | {"messages": rest},
            reply={key: value for key, value in asdict(reply).items() if key not in unkept},
            question=None if is_lost else question.key,
            run=self.run,
            weights=question.weights or None,
            **origin_columns(question.origin),
        )
        with self.database.writing(needs_claims=False) as session:  # it has been paid for
            session.merge(OpeningRow(key=opening, message=first))
            session.flush()
            session.add(row)

    @uninterrupted
    def end(self) -> None:
        """Mark the run as finished, so that the next of its name asks afresh."""
        own = sqlalchemy.update(CallRow).where(col(CallRow.run) == self.run)
        with self.database.writing_rows() as connection:
            connection.execute(own.values(run=None))
            connection.execute(sqlalchemy.delete(ReuseRow).where(col(ReuseRow.run) == self.run))

    def replies_by_bot(self) -> dict[str, int]:
        return replies_by_bot(self.database, CallRow.run == self.run)

    def weights_by_bot(self) -> dict[str, str]:
        """Return what the server said of each bot's model, where it said anything."""
        paid = select(BOT, CallRow.weights).distinct().where(CallRow.run == self.run)
        reused = select(ReuseRow.bot, CallRow.weights).distinct().join(CallRow)
        with self.database.reading() as session:
            rows = [*session.exec(reused.where(ReuseRow.run == self.run)), *session.exec(paid)]
        return {bot or "": weights for bot, weights in rows if weights}

    def paid_by_bot(self) -> dict[str, dict[str, float]]:
        """Return all that each bot may have been billed for, under the keys of its usage."""
        reply = col(CallRow.reply)
        figures = [reply[name].as_float().label(name) for name in (*COUNTS, *AMOUNTS)]
        each = sqlalchemy.select(BOT, col(CallRow.question), *figures)
        calls = each.where(col(CallRow.run) == self.run).subquery()
        sums = [func.coalesce(func.sum(calls.c[one.name]), 0).label(one.name) for one in figures]
        replies = func.count(calls.c.question).label("replies")
        query = sqlalchemy.select(calls.c.bot, func.count().label("requests"), replies, *sums)
        paid = {}
        with self.database.reading() as session:
            for row in session.connection().execute(query.group_by(calls.c.bot)).mappings():
                usage: dict[str, float] = {name: round(row[name]) for name in COUNTS}
                usage |= {name: float(row[name]) for name in AMOUNTS}
                usage["calls"] = row["replies"]
                usage["lost_calls"] += row["requests"] - row["replies"]
                paid[row["bot"]] = usage
        return paid

    def all(self) -> Iterator[dict[str, Any]]:
        """Yield the run's whole transcript."""
        with self.database.reading() as session:
            yield from transcript(session, self.run, self.tournament)


def origin_columns(origin: Origin) -> dict[str, Any]:
    place = {key: origin.get(key) for key in ("round", "slot")}
    return {"bot": str(origin.get("bot", "")), **place}


def was_asked_at(call: CallRow, origin: Origin) -> bool:
    """An earlier release stored less of a call's origin, so what is missing counts as the same."""
    stored = {"repeat": None} | call.request
    return all(stored.get(key, value) == value for key, value in origin.items())


class Calls:
    def __init__(self, database: Database) -> None:
        self.database = database

    def of_tournament(self, number: int | None, reuses_any: bool = False) -> RunCalls:
        return RunCalls(self.database, run_of(number), number, reuses_any)

    def of_run(self, name: str, reuses_any: bool = False) -> RunCalls:
        """Return the calls of a table, a match or an exam."""
        return RunCalls(self.database, name, None, reuses_any)

    def replies_on_ladders(self) -> dict[str, int]:
        return replies_by_bot(self.database, col(CallRow.tournament).in_(LADDERS))

    def replies_on_ladders_to(self, bot: str) -> int:
        is_own = BOT.in_([bot]) & col(CallRow.tournament).in_(LADDERS)
        return replies_by_bot(self.database, is_own).get(bot, 0)


def run_of(tournament: int | None) -> str:
    return f"tournament {tournament}"


def replies_by_bot(database: Database, which: Any) -> dict[str, int]:
    """Return how many replies were paid for, by the label of the bot that asked."""
    calls = select(BOT).where(which, HAS_REPLY).subquery()
    with database.reading() as session:
        return dict(session.exec(select(calls.c.bot, func.count()).group_by(calls.c.bot)).all())
