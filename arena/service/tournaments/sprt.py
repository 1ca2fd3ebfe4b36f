"""Tests whether a change made a bot stronger, by playing until that is clear."""

from collections.abc import Sequence
from dataclasses import replace

from arena.documents.tournaments.tournament import SprtDocument, sprt_fields
from arena.requests.tournaments import SprtRequest
from arena.service.progress import Controls
from arena.service.tournaments.run import check_playable, store_and_play
from arena.service.workspace import Workspace
from bots.isolation.hosts import Hosts
from bots.loading.loader import Loader
from bots.loading.spec import parse_spec
from engine.errors import UsageError, quote
from tournaments.ratings.judge import has_judge
from tournaments.ratings.sprt import Pairs
from tournaments.schedule.sprt import Sprt
from tournaments.schedule.terms import terms_for
from tournaments.schedule.tournament import organise


def run_sprt(workspace: Workspace, request: SprtRequest) -> SprtDocument:
    """Play and store a test between two bots, or judge counts without playing."""
    test = Sprt(request.elo0, request.elo1, request.alpha, request.beta, request.model)
    specs = [spec for spec in (request.new, request.old) if spec is not None]
    if len(specs) != (2 if request.counts is None else 0):
        raise UsageError("Give two bots, NEW and OLD, or else `counts`.")
    if request.counts is not None:
        if request.adjust_luck:
            raise UsageError("`counts` have no games whose luck could be measured. Leave one out.")
        return SprtDocument(**sprt_fields(test, Pairs(read_counts(request.counts))))

    game = request.rated_rules()
    sandbox = request.sandbox()
    if game.is_cooperative:
        raise UsageError("This test is for duels. Compare the bots with: arena tournament run")
    adjusts_luck = request.adjust_luck is not False and has_judge(game)
    if parse_spec(specs[0]).label == parse_spec(specs[1]).label:  # two files called bot.py
        specs = [f"new={request.new}", f"old={request.old}"]
    with Hosts(sandbox) as hosts:
        tournament = organise(
            terms_for(game, request.clock()),
            [Loader(hosts, workspace).resolve(spec, game) for spec in specs],
            request.deals,
            name=request.name,
            seed=request.seed,
            sandbox=sandbox,
            sprt=replace(test, adjust_luck=adjusts_luck),
        )
        tournament = replace(tournament, adjusts_luck=adjusts_luck)
        check_playable(request, tournament, hosts)
    results = store_and_play(workspace, tournament, request, None, Controls.of(request))
    assert isinstance(results, SprtDocument)
    return results


def read_counts(counts: str | Sequence[int]) -> list[int]:
    words = str(counts).strip("[]() ").replace(",", " ").split()
    if len(words) != 5 or not all(word.isdecimal() and len(word) < 10 for word in words):
        raise UsageError(f"`counts` takes five whole numbers, as 3,9,20,11,4, not {quote(counts)}.")
    if not any(map(int, words)):
        raise UsageError("`counts` needs at least one pair of games.")
    return [int(word) for word in words]
