"""Tests whether a change made a bot stronger, by playing until that is clear."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from arena.documents.tournaments.tournament import SprtDocument, sprt_fields
from arena.requests.tournaments import SprtRequest
from arena.service.progress import Controls
from arena.service.tournaments.aftermath import pass_over_forfeiters
from arena.service.tournaments.run import check_playable, store_and_play
from arena.service.workspace import Workspace
from bots.isolation.hosts import Hosts
from bots.loading.blueprint import Blueprint
from bots.loading.loader import Loader
from bots.loading.spec import PREVIOUS, parse_spec, split_version
from engine.errors import UsageError, quote
from engine.game import Game
from tournaments.ratings.judge import has_judge
from tournaments.ratings.sprt import NO_BETTER, Pairs
from tournaments.schedule.sprt import Sprt
from tournaments.schedule.terms import terms_for
from tournaments.schedule.tournament import organise

WHAT_TO_GIVE = "Give the bot that you changed, or two bots as NEW and OLD, or else `counts`."


def run_sprt(workspace: Workspace, request: SprtRequest) -> SprtDocument:
    """Play and store a test between two bots, or judge counts without playing."""
    test = Sprt(request.elo0, request.elo1, request.alpha, request.beta, request.model)
    if request.counts is not None:
        if request.new is not None or request.old is not None:
            raise UsageError(WHAT_TO_GIVE)
        if request.adjust_luck:
            raise UsageError("`counts` have no games whose luck could be measured. Leave one out.")
        return SprtDocument(**sprt_fields(test, Pairs(read_counts(request.counts))))
    if request.new is None:
        raise UsageError(WHAT_TO_GIVE)

    game = request.rated_rules()
    sandbox = request.sandbox()
    if game.is_cooperative:
        raise UsageError("This test is for rivals. Compare the bots with: arena tournament run")
    adjusts_luck = request.adjust_luck is not False and has_judge(game)
    with Hosts(sandbox) as hosts:
        loader = Loader(hosts, workspace)
        new = loader.resolve(request.new, game)
        if request.old is None:
            old = previous_version(request.new, new, loader, game)
        else:
            old = loader.resolve(request.old, game)
        if new.label == old.label:  # two files called bot.py, or two instances of a class
            new = replace(new, label="new")
            old = replace(old, label="old")
        tournament = organise(
            terms_for(game, request.clock(), openings=request.openings),
            [new, old],
            request.deals,
            name=request.name,
            seed=request.seed,
            sandbox=sandbox,
            sprt=replace(test, adjust_luck=adjusts_luck),
        )
        tournament = replace(tournament, adjusts_luck=adjusts_luck)
        check_playable(request, tournament, hosts)
    workspace.keep_versions(loader.files_read, "a test")
    for path, version in dict.fromkeys(loader.versions_named):
        request.tell(f"Comparing with {path}@{version.number}, which {version.last_played}.")
    # If the test is cut short, the earlier version remains the one to beat.
    named = {version.place for _, version in loader.versions_named}
    challengers = [place for place in named if place in loader.files_read]
    file_versions = workspace.store.file_versions
    for place in challengers:
        file_versions.pass_over(place, new.version)
    results = store_and_play(workspace, tournament, request, None, Controls.of(request))
    assert isinstance(results, SprtDocument)
    is_no_better = results.verdict == NO_BETTER
    for place in challengers:
        file_versions.pass_over(place, new.version, is_no_better)
    if challengers and is_no_better:
        request.tell(f"{old.label} is still the one to beat.")
    pass_over_forfeiters(workspace, loader.files_read, tournament, results)
    return results


def previous_version(text: str, new: Blueprint, loader: Loader, game: Game) -> Blueprint:
    """Return what a bot was before its last edit, with the same options if it takes them."""
    spec = parse_spec(text)
    if new.code is None or split_version(spec.source)[1]:
        raise UsageError(
            f"Name the bot to compare {quote(new.label)} with, as OLD. "
            "Only a file, a folder or an entry has a previous version to find."
        )
    previous = f"{spec.source}@{PREVIOUS}"
    if spec.options:
        with suppress(UsageError):  # the edit may have added them
            return loader.resolve(previous + spec.option_text, game)
    return loader.resolve(previous, game)


def read_counts(counts: str | Sequence[int]) -> list[int]:
    words = str(counts).strip("[]() ").replace(",", " ").split()
    if len(words) != 5 or not all(word.isdecimal() and len(word) < 10 for word in words):
        raise UsageError(f"`counts` takes five whole numbers, as 3,9,20,11,4, not {quote(counts)}.")
    if not any(map(int, words)):
        raise UsageError("`counts` needs at least one pair of games.")
    return [int(word) for word in words]
