"""Rates bots over a pool of stored games, or from a file of results."""

from dataclasses import replace

from arena.documents.provenance import Provenance
from arena.documents.rules import terms_fields
from arena.documents.tournaments.standings import (
    LeaderboardDocument,
    PoolDocument,
    RatingsDocument,
    standings_fields,
)
from arena.requests.tournaments import LeaderboardRequest, RateRequest
from arena.service.progress import Controls
from arena.service.tournaments.luck import measure_luck
from arena.service.tournaments.provenance import fields_of, provenance
from arena.service.tournaments.terms import rated_terms, read_anchor
from arena.service.workspace import Workspace
from bots.isolation.hosts import Hosts
from bots.isolation.sandbox import Sandbox
from bots.loading.loader import Loader
from engine.errors import UsageError
from engine.words import count
from tournaments.document import our_version
from tournaments.files.results_file import read_results
from tournaments.ratings.pools import PoolChoice, choose_pool, tally_pool
from tournaments.ratings.tally import Tally
from tournaments.schedule.terms import USUAL_CLOCK, Terms


def leaderboard(workspace: Workspace, request: LeaderboardRequest) -> LeaderboardDocument:
    """Rate the pool that the request names; for what it leaves out, the nearest to the defaults."""
    controls = Controls.of(request)
    game = request.rated_rules()
    clock = request.clock_from(USUAL_CLOCK)
    with Hosts(Sandbox()) as hosts:
        loader = Loader(hosts, workspace)
        wanted = rated_terms(
            game, clock, request.seating, request.partner, loader, request.openings
        )
    choice = PoolChoice(
        terms=wanted,
        names_game=bool(request.game),
        names_rules=request.gives_rules,
        names_move_time=request.move_time is not None,
        names_reserve=request.reserve is not None,
        names_seating=bool(request.seating),
        names_partners=bool(request.partner),
        names_openings=request.openings is not None,
    )
    pools = workspace.store.pools.sizes()
    terms = choose_pool(choice, [each for each, _ in pools])
    if request.adjust_luck:
        measure_luck(workspace, terms, None, controls)
    tally = pool_tally(workspace, terms, request.adjust_luck)
    tally.unlisted = off_the_ladder(workspace, terms)
    standings = tally.standings(read_anchor(request.anchor, terms, tally.labels, tally.keys))
    others = [
        PoolDocument(**terms_fields(each), games=games) for each, games in pools if each != terms
    ]
    for name, games in workspace.store.agents.unfinished_in(terms).items():
        unfinished = count(games, "unfinished game")
        controls.on_notice(f"The agent {name} has {unfinished}, not yet rated.")
    found = pool_provenance(workspace, tally, [row.bot for row in standings.rows])
    return LeaderboardDocument(
        **standings_fields(standings), **fields_of(found), other_pools=others
    )


def pool_provenance(workspace: Workspace, tally: Tally, listed: list[str]) -> Provenance:
    """Each bot has the spec, and so the prices, with which it was last entered."""
    terms = tally.terms
    tournaments = workspace.store.tournaments
    latest = tournaments.latest_bots_in(terms)
    keys = dict(zip(tally.labels, tally.keys, strict=True))
    bots = [replace(latest[key], label=label) for label in listed if (key := keys[label]) in latest]
    releases = tournaments.releases_in(terms)
    return provenance(workspace, terms.setup, [*bots, *terms.partners], releases)


def off_the_ladder(workspace: Workspace, terms: Terms) -> set[str]:
    """Return the bots that played only on a ladder, whose owners it does not rank."""
    entries = workspace.store.pools.only_on_ladders(terms)
    if not entries:
        return set()
    ranked = {each.name for each in workspace.store.ladders.ranked_entries(terms.setup.name)}
    return {bot for bot, entry in entries.items() if entry.rpartition("@")[0] not in ranked}


def pool_tally(workspace: Workspace, terms: Terms, adjusts_luck: bool | None = None) -> Tally:
    """Unless it is told, it rates a pool as its tournaments are rated."""
    if adjusts_luck is None:
        adjusts_luck = workspace.store.pools.adjusts_luck(terms)
    return tally_pool(workspace.store.pools.read(terms), adjusts_luck)


def rate_file(request: RateRequest) -> RatingsDocument:
    """Rate a CSV file of results from elsewhere."""
    if not 0 <= request.prior <= 1e6:
        raise UsageError(f"`prior` is a number of pseudo-deals, from 0 up, not {request.prior}.")
    tally = read_results(request.file, request.columns, request.no_first_move)
    anchor = read_anchor(request.anchor, tally.terms, tally.labels, tally.keys)
    fields = standings_fields(tally.standings(anchor, request.prior))
    fields.update(game=None, rules_version=None, move_time=None, reserve=None)
    return RatingsDocument(**fields, arena_version=our_version())
