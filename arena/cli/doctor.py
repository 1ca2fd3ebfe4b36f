"""`arena doctor`"""

from arena.cli import options


def doctor(db: options.Db = None, as_json: options.Json = False) -> None:
    """Say what works on this machine.

    Example: arena doctor
    """
    import platform

    import engine
    from arena.cli.output import show_json
    from bots.isolation import Sandbox, host_for
    from engine.catalog import load_game
    from engine.errors import ArenaError
    from engine.words import count, printable
    from tournaments.store import open_store
    from tournaments.store.backends import backend_for
    from tournaments.runner.workers import core_count

    gaps, backend, is_sound = host_for(load_game(), Sandbox()).gaps, backend_for(db), True
    path = backend.path.absolute() if backend.path else backend.place
    is_made = backend.path is None or backend.path.exists()
    try:
        with open_store(db) as store:
            state = count(len(store.listings()), "tournament") if is_made else "not yet made"
    except ArenaError as error:
        state, is_sound = str(error), False
    facts = {
        "python": platform.python_version(),
        "cores": core_count(),
        "compiled": engine.COMPILED,
        "confined": not gaps,
        "confinement_gaps": gaps,
        "database": str(path),
        "database_is_sound": is_sound,
    }
    if as_json:
        show_json(facts)
        return
    uncompiled = f"not compiled, so much slower: {engine.build.why_uncompiled()}"
    lines = {
        "Python": f"{facts['python']} on {platform.system()}, {count(core_count(), 'core')}",
        "Engine": "compiled" if engine.COMPILED else uncompiled,
        "Bots": f"not confined: they can {'; '.join(gaps)}"
        if gaps
        else "confined by Landlock and seccomp",
        "Database": f"{path} ({state})",
    }
    for topic, words in lines.items():
        print(f"{topic:10}{printable(words)}")
