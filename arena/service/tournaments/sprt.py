"""Tests whether a change made a bot stronger, by playing until that is clear."""

from typing import Literal

from arena.documents.tournaments.tournament import SprtDocument, sprt_fields
from arena.service.options import BotOptions, RulesOptions, Text
from arena.service.tournaments.run import RunControls, RunOptions, store_and_play
from arena.service.workspace import Workspace
from bots.isolation.hosts import Hosts
from bots.loading.loader import Loader
from bots.loading.spec import parse_spec
from engine.errors import UsageError, quote
from tournaments.ratings.sprt import Pairs
from tournaments.schedule.sprt import Sprt
from tournaments.schedule.terms import terms_for
from tournaments.schedule.tournament import organise


class SprtRequest(RulesOptions, BotOptions, RunOptions):
    new: Text | None = None
    old: Text | None = None
    elo0: float = Sprt.elo0
    elo1: float = Sprt.elo1
    alpha: float = Sprt.alpha
    beta: float = Sprt.beta
    model: Literal["logistic", "normalized"] = "logistic"
    counts: str | list[int] | None = None
    """Pairs that were played elsewhere, by the new bot's points from 0 to 2."""
    deals: int = 20_000
    name: str | None = None
    seed: Text | None = None


def run_sprt(workspace: Workspace, request: SprtRequest, controls: RunControls) -> SprtDocument:
    """Play and store a test between two bots, or judge counts without playing."""
    adjusts_luck = bool(request.adjust_luck)
    test = Sprt(
        request.elo0, request.elo1, request.alpha, request.beta, request.model, adjusts_luck
    )
    specs = [spec for spec in (request.new, request.old) if spec is not None]
    if len(specs) != (2 if request.counts is None else 0):
        raise UsageError("Give two bots, NEW and OLD, or else `counts`.")
    if request.counts is not None:
        if request.adjust_luck:
            raise UsageError("`counts` have no games whose luck could be measured. Leave one out.")
        return SprtDocument(**sprt_fields(test, Pairs(read_counts(request.counts))))

    game, sandbox = request.rated_rules(), request.sandbox()
    if game.is_cooperative:
        raise UsageError("This test is for duels. Compare the bots with: arena tournament run")
    if parse_spec(specs[0]).label == parse_spec(specs[1]).label:  # two files called bot.py
        specs = [f"new={request.new}", f"old={request.old}"]
    with Hosts(sandbox) as hosts:
        tournament = organise(
            terms_for(game, request.move_time),
            [Loader(hosts, workspace).resolve(spec, game) for spec in specs],
            request.deals,
            name=request.name,
            seed=request.seed,
            sandbox=sandbox,
            sprt=test,
        )
        request.check_playable(tournament, hosts)
    results = store_and_play(workspace, tournament, request, None, controls)
    assert isinstance(results, SprtDocument)
    return results


def read_counts(counts: str | list[int]) -> list[int]:
    words = str(counts).strip("[] ").replace(",", " ").split()
    if len(words) != 5 or not all(word.isdecimal() and len(word) < 10 for word in words):
        raise UsageError(f"`counts` takes five whole numbers, as 3,9,20,11,4, not {quote(counts)}.")
    if not any(map(int, words)):
        raise UsageError("`counts` needs at least one pair of games.")
    return [int(word) for word in words]
