"""Finds out what works on this machine."""

import platform

import engine
from arena.documents.system import DoctorDocument
from arena.service.workspace import Workspace
from bots.building.toolchain import languages
from bots.isolation.hosts import Hosts
from bots.isolation.sandbox import Sandbox
from engine.catalog import load_game
from engine.errors import ArenaError
from engine.words import count
from tournaments.runner.workers import core_count


def examine(workspace: Workspace) -> DoctorDocument:
    with Hosts(Sandbox()) as hosts:
        gaps = hosts.host_for(load_game()).gaps
    store = workspace.store
    is_sound = True
    backend = store.database.backend
    try:
        state = count(len(store.tournaments.listings()), "tournament")
        if backend.path and not backend.path.exists():
            state = "not yet made"
    except ArenaError as error:
        state = str(error)
        is_sound = False
    return DoctorDocument(
        python=platform.python_version(),
        cores=core_count(),
        compiled=engine.COMPILED,
        confined=not gaps,
        confinement_gaps=list(gaps),
        languages=languages(),
        database=str(backend.path or backend.place),
        database_is_sound=is_sound,
        database_state=state,
    )
